// Lists whatever on the page is too small, too faint or off the screen.
() => {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((value) => {
      const share = value / 255;
      return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
    });
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const background = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === "rgba(0, 0, 0, 0)" ? background(element.parentElement) : colour;
  };
  const faults = [];
  for (const element of document.body.querySelectorAll("*")) {
    if (!element.checkVisibility()) continue;
    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    const fault = (kind) => faults.push(`${kind}: ${element.id || element.textContent}`);
    if (element.matches("button, textarea, a")) {
      if (Math.min(box.width, box.height) < 60) fault("small target");
      if (box.left < 0 || box.right > innerWidth || box.bottom > innerHeight) fault("off the screen");
    }
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const shades = [luminance(style.color), luminance(background(element))];
    if (Math.max(...shades) / Math.min(...shades) < 4.5) fault("faint");
    if (parseFloat(style.fontSize) < (element.matches("header p, .aside, b") ? 20 : 28)) fault("small text");
  }
  return faults;
}

// What is wrong with the open page: overflow, broken words, injected markup, unnamed or small controls, faint text.
() => {
  const faults = [];
  const name = (element) => element.outerHTML.slice(0, 90);
  const shown = (selector) =>
    [...document.querySelectorAll(selector)].filter((e) => e.checkVisibility() && !e.closest(".unseen, .skip"));
  for (const details of document.querySelectorAll("details")) details.open = true;

  if (document.documentElement.scrollWidth > innerWidth) faults.push("scrolls sideways");
  if (document.querySelector("body script:not([src]), [onerror]")) faults.push("text became markup");
  if (shown("h1").length !== 1) faults.push("needs one heading");

  for (const control of shown("input, select, textarea")) {
    if (!control.labels.length) faults.push(`no label: ${name(control)}`);
  }
  // A link within a line of text is as tall as that line.
  for (const control of shown("a:not(.sentence, p a), button, summary, input, select, textarea")) {
    const { width, height } = (control.closest("label") ?? control).getBoundingClientRect();
    if (Math.min(width, height) < 43.5) faults.push(`small: ${name(control)}`);
  }

  for (const label of shown(".tag, .button")) {
    for (const node of [...label.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE)) {
      for (const word of node.data.matchAll(/(?<!\S)[A-Za-z]{2,14}(?!\S)/g)) {
        const range = new Range();
        range.setStart(node, word.index);
        range.setEnd(node, word.index + word[0].length);
        if (range.getClientRects().length > 1) faults.push(`broken word: ${name(label)}`);
      }
    }
  }

  const channels = (colour) => colour.match(/[\d.]+/g).map(Number);
  const luminance = (colour) => {
    const [r, g, b] = channels(colour).map((c) => (c <= 10 ? c / 3294 : ((c / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const ground = (element) => {
    const colour = getComputedStyle(element).backgroundColor;
    return channels(colour)[3] === 0 ? ground(element.parentElement) : colour;
  };
  for (const element of shown("body *")) {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const ratio = luminance(getComputedStyle(element).color) / luminance(ground(element));
    if (Math.max(ratio, 1 / ratio) < 4.5) faults.push(`faint: ${name(element)}`);
  }
  return faults;
}

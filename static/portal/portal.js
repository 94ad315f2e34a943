// Small comforts. Every page works without them.

for (const button of document.querySelectorAll("[data-reveal]")) {
  const input = document.getElementById(button.dataset.reveal);
  button.hidden = false;
  button.addEventListener("click", () => {
    input.type = input.type === "password" ? "text" : "password";
    button.setAttribute("aria-pressed", input.type === "text");
  });
}

for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  const field = document.getElementById(button.dataset.copy);
  button.hidden = false;
  button.addEventListener("click", () => {
    field.select();
    // If the browser refuses, the link is at least selected.
    navigator.clipboard.writeText(field.value).then(() => (button.textContent = button.dataset.done), () => {});
  });
}

// Opening and closing a sentence's source neither moves the page nor fills the Back button's history.
for (const link of document.querySelectorAll(".sentence, [data-close]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    const { scrollX, scrollY } = window;
    location.replace(link.hash);
    scrollTo(scrollX, scrollY);
    const sheet = document.querySelector(".sheet:target");
    const covered = sheet ? link.getBoundingClientRect().bottom + 16 - sheet.offsetTop : 0;
    if (covered > 0) scrollBy(0, covered);
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") document.querySelector(".sheet:target [data-close]")?.click();
});

document.querySelector(".chips [aria-current]")?.scrollIntoView({ block: "nearest", inline: "center" });

// One voice at a time, and none from a source that has been closed.
const voices = document.querySelectorAll(".voice");
const hush = (except) => voices.forEach((voice) => voice !== except && voice.pause());
voices.forEach((voice) => voice.addEventListener("play", () => hush(voice)));
addEventListener("hashchange", () => hush());

for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

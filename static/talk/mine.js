// The pages of her own things: reading them aloud, and leaving them when the device is no longer hers.
import { deviceStatus } from "./status.js";
import { Voice } from "./voice.js";

const RECHECK_MS = 3000;
const SENTENCE = /[^。！？!?.\n]{1,200}[。！？!?.”」]*/gu;
const main = document.querySelector("main");
const button = document.getElementById("read");
const speech = document.getElementById("speech");
const voice = new Voice(document.documentElement.lang, main.dataset.dialect, () => {});
voice.outsideAllowed = "outsideAllowed" in main.dataset;
const player = new Audio();
/** Stands for the reading in progress, so that one which was stopped does not go on. */
let reading = null;

function post(address, text = "") {
  const body = new FormData(speech);
  body.set("text", text);
  return fetch(address, { method: "POST", body, redirect: "error" });
}

/** For a browser with no voice in her language. */
async function sayByServer(text, mine) {
  try {
    const response = await post(speech.action, text);
    if (!response.ok) return false;
    const sound = await response.blob();
    if (reading !== mine) return true;
    URL.revokeObjectURL(player.src);
    player.src = URL.createObjectURL(sound);
    await player.play();
    await new Promise((resolve) => (player.onended = player.onpause = player.onerror = resolve));
    return true;
  } catch {
    return false;
  }
}

async function read(asked) {
  const mine = (reading = {});
  button.setAttribute("aria-pressed", true);
  for (const part of main.querySelectorAll("[data-say]")) {
    part.classList.add("being-read");
    if (asked) part.scrollIntoView({ block: "nearest" });
    for (const sentence of (part.value ?? part.innerText).match(SENTENCE) ?? []) {
      if (!sentence.trim()) continue;
      const spoken = (await voice.say(sentence, () => {})) || (reading === mine && (await sayByServer(sentence, mine)));
      if (reading !== mine) return;
      // A browser may refuse sound that no tap began, which is no fault.
      document.getElementById("no-voice").hidden = spoken || !asked;
      if (!spoken) return stop();
    }
    part.classList.remove("being-read");
    const story = part.closest("[data-played]");
    if (story) post(story.dataset.played).catch(() => {});
  }
  stop();
}

function stop() {
  reading = null;
  voice.stop();
  player.pause();
  button.setAttribute("aria-pressed", false);
  main.querySelector(".being-read")?.classList.remove("being-read");
}

async function checkBinding() {
  const status = await deviceStatus();
  if (!status || status.binding === main.dataset.binding) return;
  stop();
  main.replaceChildren();
  location.replace(main.dataset.home);
}

button.addEventListener("click", () => {
  if (reading) return stop();
  voice.forgive();
  read(true);
});
// The back button may bring a page out of the browser's cache, with what has since been forgotten.
window.addEventListener("pagehide", () => {
  stop();
  main.hidden = true;
});
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
document.addEventListener("visibilitychange", () => (document.hidden ? stop() : checkBinding()));
setInterval(checkBinding, RECHECK_MS);
// Browsers load their voices late.
setTimeout(() => reading || read(false), 400);

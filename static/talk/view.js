// Everything that she sees. People's words only ever go in as text.
const MOST_CAPTIONS = 60;

export const element = (id) => document.getElementById(id);
const words = Object.fromEntries(
  [...element("words").content.children].map((line) => [line.dataset.key, line.textContent.trim()]),
);
const captions = element("captions");
let reply = null;

export function showState(state) {
  element("call").dataset.state = state;
  if (element("state").textContent !== words[state]) element("state").textContent = words[state];
  element("interrupt").hidden = state !== "speaking";
  element("unmute").hidden = state !== "typing" || !window.isSecureContext;
}

/** Loudness from 0 to 1, so that she can see her voice arrive. */
export function showLevel(level) {
  element("status").style.setProperty("--level", level.toFixed(2));
}

/** A key that has no words, such as an ordinary ending, clears the notice. */
export function showNotice(key) {
  element("notice").textContent = words[key] ?? "";
  element("notice").hidden = !(key in words);
}

export function clearNotice() {
  showNotice(null);
}

export function showHers(text) {
  reply = null;
  addCaption("elder").append(text);
  scrollToEnd();
}

export function showSentence(text) {
  reply ??= addCaption("companion");
  reply.append(/[ -~’”]$/.test(reply.textContent) ? ` ${text}` : text);
  scrollToEnd();
}

export function showKeyboard(shown) {
  element("typing").hidden = !shown;
  element("keyboard").setAttribute("aria-expanded", shown);
}

function addCaption(who) {
  const caption = Object.assign(document.createElement("div"), { className: `caption ${who}` });
  const name = Object.assign(document.createElement("b"), { textContent: words[who] });
  const text = document.createElement("p");
  caption.append(name, text);
  captions.append(caption);
  if (captions.children.length > MOST_CAPTIONS) captions.firstElementChild.remove();
  return text;
}

function scrollToEnd() {
  captions.scrollTop = captions.scrollHeight;
}

new ResizeObserver(scrollToEnd).observe(captions);

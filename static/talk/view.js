// Everything that she sees. People's words only ever go in as text.
import { checkPhoto, hidePhoto } from "./photo.js";

const MOST_CAPTIONS = 60;

export const element = (id) => document.getElementById(id);
const words = Object.fromEntries(
  [...element("words").content.children].map((line) => [line.dataset.key, line.textContent.trim()]),
);
const captions = element("captions");
/** The latest reply's caption, and the sentences in it. */
let reply = null;

/** `wording` is the key of its words, where the state alone does not settle them. */
export function showState(state, wording = state) {
  const holdToTalk = "holdToTalk" in element("call").dataset;
  const before = element("call").dataset.state;
  element("call").dataset.state = state;
  if (state === "idle") hidePhoto();
  // The server offers a photo once it knows that the reply was heard, which is when it listens again.
  else if (before !== state && ["speaking", "thinking"].includes(before)) checkPhoto();
  if (element("state").textContent !== words[wording]) element("state").textContent = words[wording];
  element("interrupt").hidden = holdToTalk || state !== "speaking";
  element("unmute").hidden = holdToTalk || state !== "typing" || !window.isSecureContext;
  element("end").hidden = !holdToTalk || state === "idle";
}

export function showHeld(held) {
  element("call").toggleAttribute("data-held", held);
}

export function showConsents({ keeps_words, keeps_voice }) {
  element("not-kept").hidden = keeps_words;
  element("voice-kept").hidden = !keeps_voice;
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
  addCaption("elder").append(text);
  scrollToEnd();
}

export function beginReply() {
  reply = { caption: null, sentences: [] };
}

export function showSentence({ id, text }) {
  reply.caption ??= addCaption("companion");
  const node = new Text(/[ -~’”]$/.test(reply.caption.textContent) ? ` ${text}` : text);
  reply.caption.append(node);
  reply.sentences.push({ id, node });
  scrollToEnd();
}

/** Takes back what she did not hear, as the transcript does. */
export function cutReply({ id, text }) {
  if (!reply) return;
  reply.sentences.filter((sentence) => sentence.id >= id).forEach(({ node }) => node.remove());
  if (text) showSentence({ id, text });
  if (reply.caption?.textContent) reply.caption.classList.add("cut");
  else reply.caption?.parentElement.remove();
  reply = null;
}

/** Leaves nothing of hers on the screen, even if the reload that follows is slow. */
export function wipe() {
  captions.replaceChildren();
  hidePhoto();
  element("text").value = "";
  element("call").hidden = true;
  element("lent-to")?.remove();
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

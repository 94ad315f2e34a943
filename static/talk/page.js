// Her side of a call: what each tap does, and what each message from the server changes.
import { Line } from "./line.js";
import { microphoneProblem, openMicrophone } from "./microphone.js";
import { Speaker } from "./speaker.js";
import { deviceStatus } from "./status.js";
import * as view from "./view.js";

const { element } = view;
const { dialect, mostCharacters } = element("call").dataset;
// An unsteady finger taps twice, which must not end the call that it has just begun.
const DOUBLE_TAP_MS = 700;
const REFUSALS = ["too_long", "busy", "not_saved", "malformed", "oversized"];

const speaker = new Speaker(document.documentElement.lang, dialect, reportVoice);
/** The call in progress: its line, state, microphone, wake lock, and any typing that awaits its caption. */
let call = null;
let tappedAt = -Infinity;

function begin() {
  speaker.forgive();
  call = { state: "connecting" };
  keepAwake();
}

function connect() {
  const mine = call;
  mine.line ??= new Line((message) => receive(mine, message));
  reportVoice();
}

function end() {
  call.closeMicrophone?.();
  call.wakeLock?.release();
  call = null;
  speaker.stop();
  render();
}

async function listen() {
  const mine = call;
  mine.asking = true;
  render();
  try {
    const close = await openMicrophone(speaker.context, hear, () => loseMicrophone("microphone_failed"));
    if (call !== mine) return close();
    mine.closeMicrophone = close;
    connect();
  } catch (error) {
    if (call !== mine) return;
    view.showNotice(microphoneProblem(error));
    view.showKeyboard(true);
    if (!mine.line) end();
  }
  mine.asking = false;
  render();
}

function hear(frame) {
  if (!call?.line || call.state === "speaking" || speaker.busy) return;
  call.line.sendFrame(frame);
  const peak = frame.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  view.showLevel(Math.min(1, Math.sqrt(peak / 16000)));
}

function loseMicrophone(notice) {
  call.closeMicrophone?.();
  call.closeMicrophone = null;
  view.showNotice(notice);
  view.showKeyboard(true);
  render();
}

function reportVoice() {
  if (!call?.line || call.hasVoice === speaker.hasVoice) return;
  call.hasVoice = speaker.hasVoice;
  call.line.send({ type: "voice", available: call.hasVoice });
}

async function keepAwake() {
  const mine = call;
  // Refused on a low battery, and missing from older browsers; the call goes on either way.
  mine.wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
  if (call !== mine) mine.wakeLock?.release();
}

function render() {
  if (!call) view.showState("idle");
  else if (call.state !== "listening" || call.closeMicrophone) view.showState(call.state);
  else view.showState(call.asking ? "connecting" : "typing");
}

function receive(mine, message) {
  // Her last words are captioned even after she has ended the call.
  if (message.type === "heard") return caption(mine, message);
  if (message.type === "error") return explain(mine, message.code);
  if (call !== mine) return;
  if (message.type === "state") {
    call.state = message.state;
    if (call.state !== "speaking") speaker.stop();
    if (call.state === "hearing") view.clearNotice();
    render();
  } else if (message.type === "consents") {
    element("not-kept").hidden = message.keeps_words;
    speaker.outsideAllowed = message.outside_services;
    reportVoice();
  } else if (message.type === "sentence") {
    speak(mine, message);
  } else if (message.type === "ended") {
    end();
    view.showNotice(`ended_${message.reason}`);
    deviceStatus().then((status) => status && !status.paired && location.reload());
  }
}

function caption(mine, { text, typed }) {
  view.showHers(text);
  if (!typed || !mine.sent) return;
  // Her typing leaves the box only now that the server has it.
  const box = element("text");
  if (box.value.startsWith(mine.sent)) box.value = box.value.slice(mine.sent.length);
  mine.sent = null;
}

function explain(mine, code) {
  view.showNotice(code === "malformed" ? "not_saved" : code);
  if (REFUSALS.includes(code)) mine.sent = null;
  if (code === "cannot_listen" && call === mine) loseMicrophone(code);
}

async function speak(mine, { id, text, audio }) {
  view.showSentence(text);
  if (!(await speaker.say(text, audio)) && !mine.toldNoVoice) {
    mine.toldNoVoice = true;
    view.showNotice("no_voice");
  }
  mine.line.send({ type: "played", id });
}

function sendTyped() {
  const text = element("text").value;
  if (!text.trim() || call?.sent) return;
  if ([...text.trim()].length > Number(mostCharacters)) return view.showNotice("too_long");
  view.clearNotice();
  speaker.unlock();
  if (!call) begin();
  connect();
  call.sent = text;
  call.line.send({ type: "text", text: text.trim() });
  render();
}

element("talk").addEventListener("click", ({ timeStamp }) => {
  if (timeStamp - tappedAt < DOUBLE_TAP_MS) return;
  tappedAt = timeStamp;
  view.clearNotice();
  if (call) {
    call.line?.send({ type: "stop" });
    end();
  } else {
    speaker.unlock();
    begin();
    listen();
  }
});

element("unmute").addEventListener("click", () => {
  view.clearNotice();
  listen();
});

element("interrupt").addEventListener("click", () => {
  call.line.send({ type: "interrupt" });
  speaker.stop();
});

element("keyboard").addEventListener("click", () => {
  view.showKeyboard(element("typing").hidden);
  element("text").focus();
});

element("typing").addEventListener("submit", (event) => {
  event.preventDefault();
  sendTyped();
});

element("text").addEventListener("keydown", (event) => {
  // Enter also picks a candidate in an input method. Safari ends the composition first, but marks the key 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  sendTyped();
});

document.addEventListener("visibilitychange", () => {
  if (!call || document.hidden) return;
  speaker.context.resume();
  keepAwake();
});

window.addEventListener("offline", () => {
  if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) call?.line?.drop();
});

if (!window.isSecureContext) {
  view.showNotice("insecure");
  view.showKeyboard(true);
}

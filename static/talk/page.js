// Her page: what each tap does, and noticing when the device is no longer hers.
import { Call, HOLD_TO_TALK } from "./call.js";
import { watchHolding } from "./hold.js";
import { Speaker } from "./speaker.js";
import { deviceStatus } from "./status.js";
import * as view from "./view.js";
import { Voice } from "./voice.js";

const { element } = view;
const { binding, dialect, mostCharacters } = element("call").dataset;
// An unsteady finger taps twice, which must not end the call that it has just begun.
const DOUBLE_TAP_MS = 700;
const RECHECK_MS = 5000;

/** The latest call, which may be over. */
let call = null;
let tappedAt = -Infinity;
const speaker = new Speaker();
const voice = new Voice(document.documentElement.lang, dialect, () => call?.reportVoice());

function unlock() {
  speaker.unlock();
  voice.unlock();
}

/** The call in progress, begun now if there is none. */
function liveCall() {
  view.clearNotice();
  if (call?.live) return call;
  const begun = new Call(speaker, voice, (reason) => {
    if (reason === "revoked") startOver();
    else if (call === begun) view.showNotice(`ended_${reason}`);
  });
  return (call = begun);
}

function startOver() {
  call?.end();
  call?.line?.close();
  view.wipe();
  location.reload();
}

/** A connected call hears of a change from the server. */
async function checkBinding() {
  if (call?.line?.readyAt) return;
  const status = await deviceStatus();
  if (status && status.binding !== binding) startOver();
}

function sendTyped() {
  const text = element("text").value;
  if (!text.trim() || (call?.live && call.typed)) return;
  if ([...text.trim()].length > Number(mostCharacters)) return view.showNotice("too_long");
  unlock();
  liveCall().type(text);
}

function stop() {
  view.clearNotice();
  call.stop();
}

function tap({ timeStamp }) {
  if (timeStamp - tappedAt < DOUBLE_TAP_MS) return;
  tappedAt = timeStamp;
  if (call?.live) return stop();
  unlock();
  liveCall().listen();
}

function hold(held) {
  // A touch counts as a gesture only when the finger lifts.
  if (held) speaker.unlock();
  else unlock();
  if (held) liveCall().hold(true);
  else if (call.live) call.hold(false);
}

if (HOLD_TO_TALK) watchHolding(element("talk"), hold);
else element("talk").addEventListener("click", tap);
// Until now a tap would have done nothing.
element("talk").disabled = false;
element("end").addEventListener("click", stop);
element("unmute").addEventListener("click", () => liveCall().listen());
element("interrupt").addEventListener("click", () => call.interrupt());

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
  if (document.hidden) return;
  checkBinding();
  if (!call?.live) return;
  speaker.context.resume();
  call.keepAwake();
});

setInterval(checkBinding, RECHECK_MS);

window.addEventListener("offline", () => {
  if (!["localhost", "127.0.0.1", "[::1]"].includes(location.hostname)) call?.line?.drop();
});

if (!window.isSecureContext) {
  view.showNotice("insecure");
  view.showKeyboard(true);
}

// Hold-to-talk: the button, and the margins that keep her first and last syllables.
const FRAME_MS = 32;
const MARGIN_FRAMES = Math.ceil(400 / FRAME_MS);

/** Calls `onChange(true)` when a finger, the mouse or the space bar first holds the button, and false when none does. */
export function watchHolding(button, onChange) {
  const holders = new Set();
  const hold = (holder) => {
    const first = !holders.size;
    holders.add(holder);
    if (first) onChange(true);
  };
  const release = (holder) => holders.delete(holder) && !holders.size && onChange(false);
  const releaseAll = () => holders.forEach(release);

  button.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    // Her finger may slide off while she talks.
    button.setPointerCapture(event.pointerId);
    hold(event.pointerId);
  });
  for (const type of ["pointerup", "pointercancel", "lostpointercapture"]) {
    button.addEventListener(type, ({ pointerId }) => release(pointerId));
  }
  button.addEventListener("contextmenu", (event) => event.preventDefault());

  window.addEventListener("keydown", (event) => {
    const ours = event.target === button ? [" ", "Enter"] : [" "];
    if (!ours.includes(event.key) || event.target.matches("textarea")) return;
    event.preventDefault();
    if (!event.repeat) hold(event.key);
  });
  window.addEventListener("keyup", (event) => {
    // Firefox would otherwise click whichever button has the focus.
    if (holders.has(event.key)) event.preventDefault();
    release(event.key);
  });
  // No key-up or pointer-up comes once the page has lost the focus.
  window.addEventListener("blur", releaseAll);
  document.addEventListener("visibilitychange", releaseAll);
}

/** Passes on the microphone's frames from a little before each press to a little after its release. */
export class HeldTurns {
  constructor(line) {
    this.line = line;
    this.recent = [];
    this.framesLeft = 0;
  }

  get open() {
    return this.framesLeft > 0;
  }

  /** A finger that slips and comes straight back goes on with the same turn. */
  press() {
    if (!this.open) this.announce();
    this.framesLeft = Infinity;
    this.recent.splice(0).forEach((frame) => this.line.sendFrame(frame));
  }

  announce() {
    this.line.send({ type: "listen", mode: "manual" });
  }

  release() {
    this.framesLeft = Math.min(this.framesLeft, MARGIN_FRAMES);
  }

  hear(frame) {
    if (!this.open) {
      this.recent = [...this.recent.slice(1 - MARGIN_FRAMES), frame];
      return;
    }
    this.line.sendFrame(frame);
    if (this.framesLeft === 1) this.close();
    else this.framesLeft--;
  }

  /** What was heard a moment ago may be the companion's own voice. */
  forgetRecent() {
    this.recent = [];
  }

  close() {
    if (this.open) this.line.send({ type: "end_turn" });
    this.framesLeft = 0;
  }
}

// One call: what goes up from her microphone, and what each message from the server changes.
import { HeldTurns } from "./hold.js";
import { Line } from "./line.js";
import { microphoneProblem, openMicrophone } from "./microphone.js";
import { Reply } from "./reply.js";
import * as view from "./view.js";

const { binding, holdToTalk } = view.element("call").dataset;
export const HOLD_TO_TALK = holdToTalk !== undefined;
const REFUSALS = ["too_long", "busy", "not_saved", "malformed", "oversized"];

export class Call {
  /** `onEnded` gets the server's reason, which may come well after she has ended the call herself. */
  constructor(speaker, voice, onEnded) {
    Object.assign(this, { speaker, voice, onEnded });
    this.live = true;
    this.state = "connecting";
    voice.forgive();
    this.keepAwake();
  }

  /** Whether she would be heard, and not the companion's echo, if she spoke during the reply. */
  get duplex() {
    return Boolean(this.microphone?.cancelsEcho) && !this.reply?.usesOwnVoice;
  }

  async listen() {
    if (this.asking) return;
    this.asking = true;
    this.render();
    try {
      const lost = () => this.loseMicrophone("microphone_failed");
      const microphone = await openMicrophone(this.speaker.context, (frame) => this.hear(frame), lost);
      if (!this.live) return microphone.close();
      this.microphone = microphone;
      this.connect();
      this.line.send({ type: "wake" });
      this.reportMode();
      if (this.held) this.hold(true);
    } catch (error) {
      if (!this.live) return;
      this.loseMicrophone(microphoneProblem(error));
      if (!this.line) this.end();
    }
    this.asking = false;
    this.render();
  }

  hold(held) {
    this.held = held;
    if (!held) this.turns?.release();
    else if (!this.microphone) this.listen();
    else {
      this.reply?.stop();
      this.turns.press();
    }
    this.render();
  }

  type(text) {
    this.connect();
    this.reply?.stop();
    this.typed = text;
    this.line.send({ type: "text", text: text.trim() });
    this.render();
  }

  interrupt() {
    this.reply?.stop();
    this.line.send({ type: "interrupt" });
  }

  stop() {
    this.end();
    this.line?.stop();
  }

  async keepAwake() {
    // Refused on a low battery, and missing from older browsers; the call goes on either way.
    this.wakeLock = await navigator.wakeLock?.request("screen").catch(() => null);
    if (!this.live) this.wakeLock?.release();
  }

  reportVoice() {
    if (!this.line || this.hasVoice === this.voice.available) return;
    this.hasVoice = this.voice.available;
    this.line.send({ type: "voice", available: this.hasVoice });
  }

  reportMode() {
    if (this.turns?.open) this.turns.announce();
    if (this.microphone && !HOLD_TO_TALK) {
      this.line.send({ type: "listen", mode: this.microphone.cancelsEcho ? "realtime" : "auto" });
    }
  }

  connect() {
    if (this.line) return;
    this.line = new Line(binding, (message) => this.receive(message));
    if (HOLD_TO_TALK) this.turns = new HeldTurns(this.line);
    this.reportVoice();
  }

  end() {
    if (!this.live) return;
    this.live = false;
    this.microphone?.close();
    this.wakeLock?.release();
    this.dropReply();
    view.showHeld(false);
    view.showState("idle");
  }

  dropReply() {
    this.reply?.stop();
    this.reply = null;
  }

  hear(frame) {
    if (!this.microphone) return;
    if (this.reply && !this.reply.stopped && !this.duplex) return this.turns?.forgetRecent();
    if (this.turns) this.turns.hear(frame);
    else this.line.sendFrame(frame);
    const peak = frame.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    view.showLevel(Math.min(1, Math.sqrt(peak / 16000)));
  }

  loseMicrophone(notice) {
    this.microphone?.close();
    this.microphone = null;
    this.turns?.close();
    view.showNotice(notice);
    view.showKeyboard(true);
    this.render();
  }

  render() {
    if (!this.live) return;
    const { state } = this;
    const held = Boolean(this.held && this.microphone);
    view.showHeld(held);
    if (state === "reconnecting") view.showState("connecting", state);
    else if (held) view.showState("hearing", "held");
    else if (state === "speaking") view.showState(state, this.duplex && !HOLD_TO_TALK ? "speaking_and_listening" : state);
    else if (state === "hearing" && HOLD_TO_TALK) view.showState("thinking");
    else if (state !== "listening") view.showState(state);
    else if (this.microphone) view.showState(HOLD_TO_TALK ? "waiting" : state);
    else view.showState(this.asking ? "connecting" : "typing");
  }

  receive(message) {
    // Her last words are captioned, and the reply cut back, even after she has ended the call.
    if (message.type === "heard") this.caption(message);
    else if (message.type === "error") this.explain(message.code);
    else if (message.type === "cut") {
      view.cutReply(message);
      this.dropReply();
    } else if (message.type === "ended") {
      this.end();
      this.onEnded(message.reason);
    } else if (this.live && message.type === "audio") this.play(message.data);
    else if (this.live) {
      this.follow(message);
      this.render();
    }
  }

  follow(message) {
    switch (message.type) {
      case "state":
        this.state = message.state;
        if (this.state === "hearing") view.clearNotice();
        if (this.state !== "speaking" && this.reply?.finished) this.dropReply();
        break;
      case "consents":
        view.showConsents(message);
        this.voice.outsideAllowed = message.outside_services;
        this.reportVoice();
        break;
      case "manner":
        this.voice.manner = message;
        break;
      case "tone":
        this.toneRate = message.rate;
        break;
      case "sentence":
        if (this.reply?.finished) this.dropReply();
        this.reply ??= new Reply(this.speaker, this.voice, (report) => this.report(report), () => this.excuseSilence());
        this.reply.add(message);
        break;
      case "finished":
        this.reply?.finish();
        break;
      case "reconnecting":
        this.state = "reconnecting";
        if (message.hadBegun) this.startAfresh();
    }
  }

  play(pcm) {
    if (this.toneRate) this.speaker.queue(pcm, this.toneRate);
    else this.reply?.addAudio(pcm);
    this.toneRate = null;
  }

  /** A report means nothing to the next socket, whose sentences are numbered from 1 again. */
  report(message) {
    if (this.line.readyAt) this.line.send(message);
  }

  /** The next socket knows nothing of the last. Typing that may have arrived stays in its box, and is not resent. */
  startAfresh() {
    this.dropReply();
    this.typed = this.hasVoice = this.toneRate = null;
    this.reportVoice();
    this.reportMode();
  }

  caption({ text, typed }) {
    view.showHers(text);
    if (!typed || !this.typed) return;
    // Her typing leaves the box only now that the server has it.
    const box = view.element("text");
    if (box.value.startsWith(this.typed)) box.value = box.value.slice(this.typed.length);
    this.typed = null;
  }

  explain(code) {
    view.showNotice(code === "malformed" ? "not_saved" : code);
    if (REFUSALS.includes(code)) this.typed = null;
    if (code === "cannot_listen" && this.live) this.loseMicrophone(code);
  }

  excuseSilence() {
    if (!this.toldNoVoice) view.showNotice("no_voice");
    this.toldNoVoice = true;
  }
}

// One reply: its sentences sound in order, each caption shows as its sentence begins, and the server is told how far.
import * as view from "./view.js";

const TICK_MS = 40;
const REPORT_MS = 200;
// A suspended context never plays. She still gets the captions.
const STALLED_MS = 1500;

export class Reply {
  /** `send` takes a message for the server. `onUnspoken` is called for a sentence that she can only read. */
  constructor(speaker, voice, send, onUnspoken) {
    Object.assign(this, { speaker, voice, send, onUnspoken });
    this.sentences = [];
    this.usesOwnVoice = false;
    this.runningAt = performance.now();
    this.ticker = setInterval(() => this.advance(), TICK_MS);
    speaker.context.resume();
    view.beginReply();
  }

  add({ id, text, rate, spoken }) {
    this.sentences.push({ id, text, rate, spoken, chunks: [], spans: [], reportedAt: -Infinity });
    this.usesOwnVoice ||= !rate && this.voice.available;
    this.advance();
  }

  addAudio(pcm) {
    this.sentences.at(-1)?.chunks.push(pcm);
    this.advance();
  }

  finish() {
    this.finished = true;
    this.advance();
  }

  /** Says exactly how far it had got, then falls silent for good. */
  stop() {
    if (this.stopped) return;
    if (this.sentences[0]?.shown) this.report(this.sentences[0]);
    this.stopped = true;
    clearInterval(this.ticker);
    this.speaker.stop();
    this.voice.stop();
  }

  advance() {
    if (this.stopped) return;
    if (this.speaker.context.state === "running") this.runningAt = performance.now();
    this.queueAudio();
    const [sentence] = this.sentences;
    if (!sentence) return;
    if (sentence.rate) this.follow(sentence);
    else if (!sentence.shown) this.pronounce(sentence);
    const sounding = sentence.shown && sentence === this.sentences[0];
    if (sounding && performance.now() - sentence.reportedAt >= REPORT_MS) this.report(sentence);
  }

  /** Audio that comes after a sentence in the browser's voice has to wait for it. */
  queueAudio() {
    for (const { rate, chunks, spans } of this.sentences) {
      if (!rate) return;
      for (const pcm of chunks.splice(0)) spans.push(this.speaker.queue(pcm, rate, spans.length > 0));
    }
  }

  follow(sentence) {
    const { now } = this.speaker;
    const stalled = performance.now() - this.runningAt > STALLED_MS;
    const whole = this.finished || this.sentences.length > 1;
    const over = whole && (stalled || sentence.spans.every(({ start, seconds }) => now >= start + seconds));
    if (over || now >= sentence.spans[0]?.start) this.show(sentence);
    if (over) this.pass(sentence, !stalled);
  }

  async pronounce(sentence) {
    this.show(sentence);
    const voiced = await this.voice.say(sentence.spoken, () => (sentence.beganAt = performance.now()));
    if (!this.stopped) this.pass(sentence, voiced);
  }

  show(sentence) {
    if (!sentence.shown) view.showSentence(sentence);
    sentence.shown = true;
  }

  pass({ id }, voiced) {
    this.sentences.shift();
    if (!voiced) this.onUnspoken();
    this.send({ type: "played", id });
    this.advance();
  }

  report(sentence) {
    const { now } = this.speaker;
    const audible = sentence.spans.reduce((sum, span) => sum + Math.max(0, Math.min(span.seconds, now - span.start)), 0);
    sentence.reportedAt = performance.now();
    const ms = sentence.beganAt ? sentence.reportedAt - sentence.beganAt : audible * 1000;
    this.send({ type: "playing", id: sentence.id, ms: Math.round(ms) });
  }
}

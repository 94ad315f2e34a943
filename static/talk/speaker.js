// Plays the server's audio as it arrives, each chunk starting on the sample after the last.
import "./resampler.js";

const LEAD_SECONDS = 0.04;
// A sentence that has run dry once is likely to again, and one pause is easier on the ear than many.
const LEAD_AFTER_GAP_SECONDS = 0.2;

export class Speaker {
  constructor() {
    this.sources = new Set();
    this.nextFrame = 0;
  }

  /** Call it from a tap: iOS allows no sound that a gesture did not start. */
  unlock() {
    this.context ??= new AudioContext();
    this.context.resume();
  }

  /** The moment, on the context's clock, that is coming out of the loudspeaker. */
  get now() {
    return this.context.currentTime - (this.context.outputLatency || 0);
  }

  /** Queues 16-bit audio, and returns when it will sound: {start, seconds}. */
  queue(pcm, rate, midSentence = false) {
    const { context } = this;
    const samples = this.resample(pcm, rate);
    const soonest = context.currentTime + (context.baseLatency || 0);
    if (this.nextFrame < soonest * context.sampleRate) {
      this.nextFrame = Math.ceil((soonest + (midSentence ? LEAD_AFTER_GAP_SECONDS : LEAD_SECONDS)) * context.sampleRate);
    }
    const start = this.nextFrame / context.sampleRate;
    this.nextFrame += samples.length;
    if (samples.length) this.sound(samples, start);
    return { start, seconds: samples.length / context.sampleRate };
  }

  stop() {
    this.sources.forEach((source) => source.stop());
    this.sources.clear();
    this.nextFrame = 0;
    this.rate = null;
  }

  /** Left to the browser, each chunk would be resampled alone, and click where it meets the next. */
  resample(pcm, rate) {
    if (rate !== this.rate) this.resampler = new Resampler(rate, this.context.sampleRate);
    this.rate = rate;
    const samples = [];
    this.resampler.push(new Int16Array(pcm), (sample) => samples.push(sample / 32768));
    return samples;
  }

  sound(samples, start) {
    const buffer = this.context.createBuffer(1, samples.length, this.context.sampleRate);
    buffer.getChannelData(0).set(samples);
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    source.onended = () => this.sources.delete(source);
    source.start(start);
    this.sources.add(source);
  }
}

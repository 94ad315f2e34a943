// Runs on the audio thread: the microphone, at whatever rate it has, becomes 16 kHz 16-bit frames.
// resampler.js must be added to the worklet first.
const RATE = 16000;
// One frame of the server's voice detector, 32 ms. Anything longer would delay her breaking in.
const FRAME = 512;

class Capture extends AudioWorkletProcessor {
  constructor() {
    super();
    this.resampler = new Resampler(sampleRate, RATE);
    this.frame = new Int16Array(FRAME);
    this.filled = 0;
    this.open = true;
    this.port.onmessage = () => (this.open = false);
  }

  process([channels]) {
    if (channels.length) this.resampler.push(channels[0], (sample) => this.add(sample));
    return this.open;
  }

  add(sample) {
    this.frame[this.filled++] = Math.round(Math.max(-1, Math.min(1, sample)) * 32767);
    if (this.filled === FRAME) {
      this.port.postMessage(this.frame.slice());
      this.filled = 0;
    }
  }
}

registerProcessor("capture", Capture);

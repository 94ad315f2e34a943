// Shared by the page and the capture worklet as a global, since some browsers allow no imports in a worklet.
const ZERO_CROSSINGS = 16;
const PHASES = 128;

/** Changes a stream's sample rate through a windowed-sinc filter, so that hiss does not fold down into speech. */
globalThis.Resampler = class {
  constructor(fromRate, toRate) {
    this.step = fromRate / toRate;
    const cutoff = 0.92 * Math.min(1, 1 / this.step);
    this.reach = Math.ceil(ZERO_CROSSINGS / cutoff);
    this.filters = Array.from({ length: PHASES + 1 }, (_, phase) => filter(this.reach, cutoff, phase / PHASES));
    this.held = new Float32Array(this.reach);
    this.position = this.reach;
  }

  /** Calls `emit` with each output sample that `input` completes. */
  push(input, emit) {
    const samples = new Float32Array(this.held.length + input.length);
    samples.set(this.held);
    samples.set(input, this.held.length);
    for (; this.position + this.reach < samples.length; this.position += this.step) {
      const centre = Math.floor(this.position);
      const taps = this.filters[Math.round((this.position - centre) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < taps.length; tap++) sum += taps[tap] * samples[centre - this.reach + tap];
      emit(sum);
    }
    const used = Math.floor(this.position) - this.reach;
    this.held = samples.subarray(used);
    this.position -= used;
  }
};

function filter(reach, cutoff, offset) {
  const taps = Float32Array.from({ length: 2 * reach + 1 }, (_, tap) => {
    const distance = tap - reach - offset;
    const angle = Math.PI * cutoff * distance;
    const hann = 0.5 + 0.5 * Math.cos((Math.PI * distance) / (reach + 1));
    return hann * (angle === 0 ? 1 : Math.sin(angle) / angle);
  });
  const gain = taps.reduce((sum, tap) => sum + tap);
  return taps.map((tap) => tap / gain);
}

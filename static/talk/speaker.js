// Speaks a sentence: the server's audio if it sent any, or else in the browser's own voice.
const synthesis = window.speechSynthesis;
const RATE = 0.9;
const NEVER_STARTED_MS = 4000;
const SLOWEST_MS_A_CHARACTER = 450;

const CANTONESE = ["yue", "zh-hk"];
const TAGS = {
  "zh-Hans": ["zh-cn", "cmn", "zh-hans", "zh-sg", "zh-tw"],
  "zh-Hant": ["zh-tw", "cmn", "zh-hant-tw", "zh-cn"],
  en: [navigator.language.toLowerCase().startsWith("en") ? navigator.language.toLowerCase() : "en", "en"],
};

export class Speaker {
  /** `onVoices` is called when `hasVoice` may have changed: most browsers load their voices late. */
  constructor(language, dialect, onVoices) {
    this.tags = [...(dialect === "cantonese" && language !== "en" ? CANTONESE : []), ...TAGS[language]];
    this.onVoices = onVoices;
    this.outsideAllowed = false;
    this.broken = new Set();
    this.halt = null;
    if (synthesis) {
      synthesis.onvoiceschanged = onVoices;
      synthesis.getVoices();
    }
  }

  get hasVoice() {
    return Boolean(this.voice());
  }

  get busy() {
    return this.halt !== null;
  }

  /** Call it from a tap: iOS allows no sound that a gesture did not start. */
  unlock() {
    this.context ??= new AudioContext();
    this.context.resume();
    if (synthesis && !this.unlocked) synthesis.speak(new SpeechSynthesisUtterance(""));
    this.unlocked = true;
  }

  /** A voice that failed in one call is given another chance in the next. */
  forgive() {
    this.broken.clear();
  }

  stop() {
    this.halt?.();
  }

  /** Resolves when the sentence is over or stopped: false if it could not be spoken. */
  say(text, audio) {
    this.stop();
    if (audio) return this.play(audio);
    const voice = this.voice();
    return voice ? this.pronounce(text, voice) : Promise.resolve(false);
  }

  /** A voice that is not local sends the text to its maker, so it needs her consent and comes last. */
  voice() {
    const voices = (synthesis?.getVoices() ?? []).filter((voice) => !this.broken.has(voice.voiceURI));
    const best = (candidates) =>
      this.tags
        .map((tag) => candidates.filter((voice) => voice.lang.toLowerCase().replaceAll("_", "-").startsWith(tag)))
        .flatMap((matches) => [...matches.filter((voice) => voice.default), ...matches])[0];
    return best(voices.filter((voice) => voice.localService)) ?? (this.outsideAllowed ? best(voices) : undefined);
  }

  play({ samples, rate }) {
    const buffer = this.context.createBuffer(1, samples.length, rate);
    buffer.getChannelData(0).set(Float32Array.from(samples, (sample) => sample / 32768));
    const source = new AudioBufferSourceNode(this.context, { buffer });
    source.connect(this.context.destination);
    return new Promise((resolve) => {
      const finish = (spoken) => {
        clearTimeout(watchdog);
        source.onended = this.halt = null;
        source.stop();
        resolve(spoken);
      };
      // A suspended context never plays, and so never ends.
      const watchdog = setTimeout(() => finish(this.context.state === "running"), buffer.duration * 1000 + 1500);
      source.onended = this.halt = () => finish(true);
      this.context.resume();
      source.start();
    });
  }

  pronounce(text, voice) {
    // Held here because Chrome drops the events of an utterance that is garbage-collected.
    const utterance = (this.utterance = new SpeechSynthesisUtterance(text));
    Object.assign(utterance, { voice, lang: voice.lang, rate: RATE });
    const began = Date.now();
    let started = false;
    return new Promise((resolve) => {
      const finish = (spoken) => {
        clearInterval(watchdog);
        utterance.onend = utterance.onerror = this.halt = null;
        if (synthesis.speaking || synthesis.pending) synthesis.cancel();
        if (!spoken) {
          this.broken.add(voice.voiceURI);
          this.onVoices();
        }
        resolve(spoken);
      };
      // Some browsers never fire `end`, and some never stop claiming to speak.
      const watchdog = setInterval(() => {
        const elapsed = Date.now() - began;
        started ||= synthesis.speaking;
        if (!started && elapsed > NEVER_STARTED_MS) finish(false);
        else if (started && (!synthesis.speaking || elapsed > text.length * SLOWEST_MS_A_CHARACTER + 2500)) finish(true);
      }, 250);
      utterance.onstart = () => (started = true);
      utterance.onend = this.halt = () => finish(true);
      utterance.onerror = () => finish(false);
      synthesis.resume();
      synthesis.speak(utterance);
    });
  }
}

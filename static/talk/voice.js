// The browser's own voice, for sentences that come without audio.
const synthesis = window.speechSynthesis;
const USUAL_RATE = 0.9;
// Short of the most, 1, so that asking for louder does something.
const USUAL_VOLUME = 0.7;
const NEVER_STARTED_MS = 4000;
const SLOWEST_MS_A_CHARACTER = 450;

const CANTONESE = ["yue", "zh-hk"];
const TAGS = {
  "zh-Hans": ["zh-cn", "cmn", "zh-hans", "zh-sg", "zh-tw"],
  "zh-Hant": ["zh-tw", "cmn", "zh-hant-tw", "zh-cn"],
  en: [navigator.language.toLowerCase().startsWith("en") ? navigator.language.toLowerCase() : "en", "en"],
};

export class Voice {
  /** `onVoices` is called when `available` may have changed: most browsers load their voices late. */
  constructor(language, dialect, onVoices) {
    this.tags = [...(dialect === "cantonese" && language !== "en" ? CANTONESE : []), ...TAGS[language]];
    this.onVoices = onVoices;
    this.outsideAllowed = false;
    this.manner = { gain: 1, speed: 1 };
    this.broken = new Set();
    this.halt = null;
    if (synthesis) {
      synthesis.onvoiceschanged = onVoices;
      synthesis.getVoices();
    }
  }

  get available() {
    return Boolean(this.voice());
  }

  /** Call it from a tap: iOS allows no sound that a gesture did not start. */
  unlock() {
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
  say(text, onStart) {
    this.stop();
    const voice = this.voice();
    return voice ? this.pronounce(text, voice, onStart) : Promise.resolve(false);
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

  pronounce(text, voice, onStart) {
    // Held here because Chrome drops the events of an utterance that is garbage-collected.
    const utterance = (this.utterance = new SpeechSynthesisUtterance(text));
    const { gain, speed } = this.manner;
    const volume = Math.min(1, USUAL_VOLUME * gain);
    Object.assign(utterance, { voice, lang: voice.lang, rate: USUAL_RATE * speed, volume });
    const longest = (text.length * SLOWEST_MS_A_CHARACTER) / speed + 2500;
    const began = Date.now();
    let started = false;
    const start = () => {
      if (!started) onStart();
      started = true;
    };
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
        if (synthesis.speaking) start();
        if (!started && elapsed > NEVER_STARTED_MS) finish(false);
        else if (started && (!synthesis.speaking || elapsed > longest)) finish(true);
      }, 250);
      utterance.onstart = start;
      utterance.onend = this.halt = () => finish(true);
      utterance.onerror = () => finish(false);
      synthesis.resume();
      synthesis.speak(utterance);
    });
  }
}

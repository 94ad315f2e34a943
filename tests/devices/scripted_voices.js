// A speechSynthesis at its worst: its voices come late, and it never fires `end`.
let voices = [];
window.spoken = [];
window.SpeechSynthesisUtterance = class {
  constructor(text) {
    this.text = text;
  }
};
const synthesis = {
  getVoices: () => voices,
  cancel() {},
  resume() {},
  speak(utterance) {
    const { text, lang, rate, volume } = utterance;
    window.spoken.push({ text, lang, rate, volume });
    setTimeout(() => (window.failing ? utterance.onerror?.() : utterance.onstart?.()));
  },
};
Object.defineProperty(window, "speechSynthesis", { value: synthesis });
window.offer = (...offered) => {
  voices = offered.map(([lang, localService]) => ({ lang, localService, voiceURI: lang }));
  synthesis.onvoiceschanged();
};

// A microphone that speaks when it is told to, and a record of what the page plays.
window.cancelsEcho = true;
let room, microphone;
navigator.mediaDevices.getUserMedia = async () => {
  room = new AudioContext();
  microphone = room.createMediaStreamDestination();
  const quiet = new ConstantSourceNode(room, { offset: 0 });
  quiet.connect(microphone);
  quiet.start();
  MediaStreamTrack.prototype.getSettings = () => ({ echoCancellation: window.cancelsEcho });
  return microphone.stream;
};
window.listenedFor = () => room.currentTime;
window.say = (samples) => {
  const buffer = room.createBuffer(1, samples.length, 16000);
  buffer.getChannelData(0).set(samples);
  const source = new AudioBufferSourceNode(room, { buffer });
  window.hasSpoken = false;
  source.onended = () => (window.hasSpoken = true);
  source.connect(microphone);
  source.start();
};

const played = new Map();
const { start, stop } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function (from) {
  if (this.context !== room) played.set(this, { from, until: from + this.buffer.duration });
  start.call(this, from);
};
AudioBufferSourceNode.prototype.stop = function () {
  played.get(this).until = Math.min(played.get(this).until, this.context.currentTime);
  stop.call(this);
};
const total = (seconds) => [...played].reduce((sum, [{ context }, span]) => sum + Math.max(0, seconds(span, context.currentTime)), 0);
window.sounded = () => total(({ from, until }, now) => Math.min(until, now) - from);
window.stillToSound = () => total(({ from, until }, now) => until - Math.max(from, now));

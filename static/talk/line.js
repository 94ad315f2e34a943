// One call's socket. docs/call-protocol.md describes the messages.
const CONNECT_MS = 15000;
// Twenty seconds of audio that have not left this device mean that the network has gone, whatever the socket says.
const MOST_UNSENT_BYTES = 20 * 32000;

export class Line {
  /** `onMessage` gets a sentence together with its audio, and exactly one `ended`, however the call ends. */
  constructor(onMessage) {
    this.onMessage = onMessage;
    this.waiting = [];
    this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/talk/`);
    this.socket.binaryType = "arraybuffer";
    this.deadline = setTimeout(() => this.drop(), CONNECT_MS);
    this.socket.onopen = () => {
      clearTimeout(this.deadline);
      this.waiting.splice(0).forEach((frame) => this.socket.send(frame));
    };
    this.socket.onmessage = ({ data }) => (typeof data === "string" ? this.read(JSON.parse(data)) : this.collect(data));
    this.socket.onclose = () => this.drop();
  }

  send(message) {
    this.sendFrame(JSON.stringify(message));
  }

  sendFrame(frame) {
    if (this.socket.readyState === WebSocket.CONNECTING) this.waiting.push(frame);
    else if (this.socket.bufferedAmount > MOST_UNSENT_BYTES) this.drop();
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(frame);
  }

  drop() {
    this.read({ type: "ended", reason: "dropped" });
  }

  read(message) {
    if (this.ended) return;
    if (message.type === "ended") {
      this.ended = true;
      clearTimeout(this.deadline);
      this.socket.close();
    }
    if (message.audio) {
      message.audio.samples = new Int16Array(message.audio.bytes / 2);
      this.arriving = { message, filled: 0 };
    } else {
      this.onMessage(message);
    }
  }

  collect(chunk) {
    if (this.ended) return;
    const { message, filled } = this.arriving;
    message.audio.samples.set(new Int16Array(chunk), filled);
    this.arriving.filled += chunk.byteLength / 2;
    if (this.arriving.filled === message.audio.samples.length) this.onMessage(message);
  }
}

// One call's connection, which outlives a socket that drops. docs/devices/call-protocol.md describes the messages.
const CONNECT_MS = 15000;
const RETRY_MS = [300, 1000, 3000, 6000, 10000];
// A socket that drops sooner counts as one more failure, so that a flapping network is not tried for ever.
const STEADY_MS = 30000;
// Twenty seconds of audio that have not left this device mean that the network has gone, whatever the socket says.
const MOST_UNSENT_BYTES = 20 * 32000;

export class Line {
  /**
   * `onMessage` gets the server's messages, a binary one as `audio`; `reconnecting` after each drop;
   * and exactly one `ended`. Nothing is sent until the server has shown that the device still has this `binding`.
   */
  constructor(binding, onMessage) {
    this.binding = binding;
    this.onMessage = onMessage;
    this.waiting = [];
    this.failures = 0;
    this.open();
  }

  open() {
    this.socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/talk/`);
    this.socket.binaryType = "arraybuffer";
    this.timer = setTimeout(() => this.drop(), CONNECT_MS);
    this.socket.onmessage = ({ data }) => this.read(typeof data === "string" ? JSON.parse(data) : { type: "audio", data });
    this.socket.onclose = () => this.drop();
  }

  send(message) {
    this.sendFrame(JSON.stringify(message));
  }

  sendFrame(frame) {
    if (this.ended) return;
    if (!this.readyAt) this.waiting.push(frame);
    else if (this.socket.bufferedAmount > this.backlog + MOST_UNSENT_BYTES) this.drop();
    else if (this.socket.readyState === WebSocket.OPEN) this.socket.send(frame);
  }

  /** A socket that is still opening gets the chance to deliver what she has said. */
  stop() {
    this.stopping = true;
    if (this.socket) this.send({ type: "stop" });
    else this.end("stopped");
  }

  drop() {
    if (!this.socket) return;
    const { readyAt } = this;
    if (readyAt && Date.now() - readyAt > STEADY_MS) this.failures = 0;
    if (this.stopping || this.failures === RETRY_MS.length) return this.end("dropped");
    this.close();
    this.timer = setTimeout(() => this.open(), RETRY_MS[this.failures++]);
    this.onMessage({ type: "reconnecting", hadBegun: Boolean(readyAt) });
  }

  end(reason) {
    this.close();
    this.ended = true;
    this.onMessage({ type: "ended", reason });
  }

  close() {
    clearTimeout(this.timer);
    if (this.socket) this.socket.onmessage = this.socket.onclose = null;
    this.socket?.close();
    this.socket = this.readyAt = null;
  }

  read(message) {
    if (message.type === "ready") this.begin(message);
    else if (message.type !== "ended") this.onMessage(message);
    else if (["dropped", "restarting"].includes(message.reason)) this.drop();
    else this.end(message.reason);
  }

  begin({ binding }) {
    if (binding !== this.binding) return this.end("revoked");
    clearTimeout(this.timer);
    this.readyAt = Date.now();
    this.waiting.splice(0).forEach((frame) => this.socket.send(frame));
    this.backlog = this.socket.bufferedAmount;
  }
}

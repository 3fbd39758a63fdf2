// Asks the server for frames of the visitor's network. server/learn_socket.py is the other half.
//
// Nothing is computed unless it is asked for, and a tab that is out of sight gives its place up.

import { randomKey } from "../api.js";
import { toMessage } from "../drawing.js";
import { unpack } from "../network/frames.js";
import { PacedSocket } from "../paced-socket.js";
import { recall, store } from "../storage.js";

const KEY = "learn-key";
const WAIT_MS = 2000; // before asking again for a place

export class Connection {
  isPlaying = false;
  isOutdated = true;
  intervalMs = 0; // between frames while playing. The server says, as it knows how full the room is
  nextAt = 0; // the earliest time for the next frame
  replies = Promise.resolve(); // unpacking takes a moment, and must not change their order

  // The listener has `state()`, which gives {design, settings, canvas}, `onReply(reply, request)` and
  // `onConnection(isOpen)`.
  constructor(listener, signal) {
    Object.assign(this, { listener, signal, key: recall(KEY) ?? randomKey() });
    store(KEY, this.key);
    document.addEventListener("visibilitychange", () => this.followVisibility(), { signal });
    signal.addEventListener("abort", () => this.followVisibility());
    this.followVisibility();
  }

  followVisibility() {
    clearTimeout(this.timer);
    this.opened?.abort();
    if (document.hidden || this.signal.aborted) return;
    this.opened = new AbortController();
    this.socket = new PacedSocket("learn", this, this.opened.signal);
  }

  refresh() {
    this.isOutdated = true;
    this.onRoom();
  }

  play(isPlaying) {
    this.isPlaying = isPlaying;
    this.refresh();
  }

  // Something that the visitor pressed. It is sent at once or not at all, so it never happens twice.
  command(name, details) {
    if (!this.socket?.isOpen) throw new Error("DigitLab cannot be reached");
    if (name === "step" || name === "reset") this.isOutdated = false;
    this.send({ do: name, ...details });
  }

  send(request) {
    const { canvas, ...state } = this.listener.state();
    const { drawing, isPenDown } = canvas;
    const news = drawing === this.sentDrawing ? {} : { drawing: toMessage(drawing) };
    this.sentDrawing = drawing;
    const strokes = drawing.strokes.length;
    this.socket.send(
      { key: this.key, ...state, ...news, ...request },
      { ...state, ...request, strokes, isPenDown },
    );
  }

  onOpen() {
    this.sentDrawing = null;
    this.listener.onConnection(true);
    this.refresh();
  }

  onClose() {
    this.listener.onConnection(false);
  }

  onRoom() {
    if (!this.isPlaying && !this.isOutdated) return;
    clearTimeout(this.timer);
    const wait = this.nextAt - performance.now();
    if (wait > 0) {
      this.timer = setTimeout(() => this.onRoom(), wait);
    } else if (this.socket?.hasRoom(false)) {
      this.isOutdated = false;
      this.send({ do: this.isPlaying ? "play" : "look" });
      if (!this.isPlaying) return;
      this.nextAt = Math.max(this.nextAt + this.intervalMs, performance.now() + this.intervalMs / 2);
      this.onRoom();
    }
  }

  onReply(data, request) {
    if (data.wait)
      Object.assign(this, { isOutdated: true, sentDrawing: null, nextAt: performance.now() + WAIT_MS });
    this.replies = this.replies
      .then(async () => {
        const reply = data instanceof ArrayBuffer ? await unpack(data) : data;
        if (reply.interval) this.intervalMs = 1000 * reply.interval;
        if (!this.signal.aborted) this.listener.onReply(reply, request);
      })
      .catch(reportError);
  }
}

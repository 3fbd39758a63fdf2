// Keeps the server's reading up with the pen, over a WebSocket or, failing that, by a POST at pen-up.

import { call } from "./api.js";
import { toMessage } from "./drawing.js";
import { PacedSocket } from "./paced-socket.js";

export class LiveReader {
  seq = 0;
  lastAsked = null;
  lastAnswered = { seq: 0 };

  // `onReading` gets a reading or an `error`, and the strokes that it is about.
  // Without `followsPen`, only finished strokes are read.
  constructor(canvas, { onReading, followsPen }, signal) {
    Object.assign(this, { canvas, onReading, followsPen, signal });
    this.socket = new PacedSocket("live", this, signal);
    canvas.addEventListener("change", () => this.update());
    addEventListener("focus", () => this.askAgain(), { signal }); // the models may have changed in another tab
  }

  askAgain() {
    this.lastAsked = null;
    this.update();
  }

  onOpen() {
    this.send(); // even if it has been answered: this measures the link
  }

  onReply(message, question) {
    const { seq, ...reply } = message;
    if (reply.late && seq === this.lastAnswered.seq) this.deliver(this.lastAnswered, reply);
    else if (question && !reply.skipped) this.deliver(question, reply);
  }

  onRoom() {
    this.update();
  }

  onClose() {
    if (this.lastAsked !== this.lastAnswered || this.lastAnswered.hasFailed) this.lastAsked = null;
    this.update();
  }

  get hasQuestion() {
    const { lastAsked, canvas } = this;
    if (lastAsked?.drawing.strokes !== canvas.drawing.strokes || lastAsked.generation !== canvas.generation)
      return true;
    // Slow models are left out while the pen is down.
    return lastAsked.isPenDown && !canvas.isPenDown && this.lastAnswered.isPartial;
  }

  update() {
    if (this.signal.aborted || !this.hasQuestion) return;
    const isFinal = !this.canvas.isPenDown;
    if (!isFinal && !this.followsPen) return;
    if (this.socket.hasRoom(isFinal)) this.send();
    else if (!this.socket.isOpen && isFinal && !this.isPosting) this.post();
  }

  newQuestion() {
    const { drawing, isPenDown, generation } = this.canvas;
    this.lastAsked = { seq: ++this.seq, drawing, isPenDown, generation };
    return this.lastAsked;
  }

  send() {
    const question = this.newQuestion();
    const { seq, drawing, isPenDown } = question;
    this.socket.send({ seq, board: true, pen_down: isPenDown, ...toMessage(drawing) }, question);
  }

  async post() {
    const question = this.newQuestion();
    this.isPosting = true;
    const reply = await call("predict?board", toMessage(question.drawing)).catch((error) => {
      question.hasFailed = true; // and is asked again after the socket's next attempt
      return { error: error.message };
    });
    this.isPosting = false;
    this.deliver(question, reply);
    this.update();
  }

  deliver(question, reply) {
    if (this.signal.aborted || question.seq < this.lastAnswered.seq) return;
    question.isPartial = Boolean(reply.pending?.length);
    this.lastAnswered = question;
    if (question.generation === this.canvas.generation) this.onReading(reply, question.drawing.strokes);
  }
}

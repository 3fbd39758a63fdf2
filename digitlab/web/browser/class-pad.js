// The pad that asks for a digit and sends it to the class's collection.
//
// The prompt changes only when the pad and its history are empty, so ink is always stored under the digit
// that was shown while it was drawn.

import { call, randomKey } from "./api.js";
import { Collection, NO_INK, wasTakenBack } from "./collection.js";
import { EMPTY, isEmpty } from "./drawing.js";
import { Pad } from "./pad.js";
import { recall, store } from "./storage.js";

const UNSENT = "unsent";
const RETRY_MS = 2000;

export class ClassPad extends Pad {
  constructor(root, signal) {
    super(root, signal);
    this.sendButton = root.querySelector('[data-action="send"]');
    this.collection = new Collection(this);
    this.addActions({ send: () => this.send() });
    this.canvas.addEventListener("change", () => this.save());
  }

  async start() {
    const first = this.settings.prompt ?? (await this.fetchPrompt());
    if (this.signal.aborted) return;
    const unsent = recall(UNSENT) ?? { digit: first.digit, drawing: EMPTY };
    this.collection.showPaused(first.paused);
    this.ask(unsent);
    this.acceptInk();
  }

  async fetchPrompt() {
    while (!this.signal.aborted) {
      try {
        const prompt = await call("prompt", {});
        this.report("");
        return prompt;
      } catch (error) {
        this.reportFailure(error.message);
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  ask({ digit, key = null, drawing }) {
    Object.assign(this, { digit, key });
    const [article, large] = this.root.querySelector(".dl-ask").childNodes;
    article.textContent = digit === 8 ? "Draw an " : "Draw a ";
    large.textContent = digit;
    this.canvas.reset(drawing);
  }

  save() {
    if (!this.canvas.isPenDown)
      store(UNSENT, { digit: this.digit, key: this.key, drawing: this.canvas.drawing });
  }

  async send() {
    if (this.isSending) return;
    const { strokes } = this.canvas.beforeStroke ?? this.canvas.drawing;
    if (!strokes.length) {
      if (this.status.textContent) return; // a double click must not wipe what the first one had to say
      throw new Error(NO_INK);
    }
    // The key lasts until a send is acknowledged, so after a lost reply even a redrawn digit makes one row.
    if (!this.key || wasTakenBack(this.key)) this.key = randomKey();
    this.save();
    const message = { key: this.key, strokes, label: this.digit };
    this.setSending(true);
    const reply = await this.collection
      .inTurn(() => this.collection.add(message))
      .finally(() => this.setSending(false));
    if (reply.stored) this.moveOn(strokes, reply.digit);
  }

  // Ink that was drawn during the send stays, and so does the prompt that it answers.
  moveOn(sent, nextDigit) {
    const finished = this.canvas.beforeStroke ?? this.canvas.drawing;
    const unsent = { ...finished, strokes: finished.strokes.filter((stroke) => !sent.includes(stroke)) };
    const isClear = isEmpty(unsent) && !this.canvas.isPenDown;
    this.ask(isClear ? { digit: nextDigit, drawing: EMPTY } : { digit: this.digit, drawing: unsent });
  }

  setSending(isSending) {
    this.isSending = isSending;
    this.sendButton.setAttribute("aria-disabled", isSending);
  }
}

// Keeps a panel's frames up with the pen and with its controls.

import { PacedSocket } from "../paced-socket.js";
import { unpack } from "./frames.js";

export class Feed {
  ink = null;
  lastAsked = null;
  delivered = Promise.resolve(); // frames are unpacked side by side, and shown in order

  constructor(panel, signal) {
    Object.assign(this, { panel, signal });
    this.socket = new PacedSocket("network", this, signal);
  }

  setInk(ink, isPenDown) {
    const isPenUp = this.isPenDown && !isPenDown;
    Object.assign(this, { ink, isPenDown });
    this.update(isPenUp);
  }

  update(isUrgent = false) {
    const { ink, lastAsked } = this;
    if (!ink) return;
    const { chosen, ...settings } = this.panel.view;
    const question = { ink, chosen: JSON.stringify(chosen), settings: JSON.stringify(settings) };
    const repaint = ink !== lastAsked?.ink || question.settings !== lastAsked.settings;
    if ((!repaint && question.chosen === lastAsked.chosen) || !this.socket.hasRoom(isUrgent)) return;
    this.lastAsked = question;
    this.socket.send(
      { ...ink.message, ...settings, chosen, repaint: repaint || Boolean(lastAsked.hasFailed) },
      question,
    );
  }

  onOpen() {
    this.update();
  }

  onRoom() {
    this.update();
  }

  onClose() {
    this.lastAsked = null;
    this.deliver({ error: "DigitLab cannot be reached. Trying again…" });
  }

  onReply(reply, { ink }) {
    // After an error the picture is dark, so the next question must be for all of it.
    if (reply.error && this.lastAsked) this.lastAsked.hasFailed = true;
    this.deliver(reply.error ? reply : unpack(reply), ink);
  }

  deliver(frame, ink) {
    this.delivered = Promise.all([frame, this.delivered]).then(([unpacked]) => {
      if (!this.signal.aborted) this.panel.show(unpacked, ink);
    });
  }
}

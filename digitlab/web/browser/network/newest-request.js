// Posts to one route, one request at a time. Only the newest question is answered.

import { call } from "../api.js";

export class NewestRequest {
  wanted = null;
  isBusy = false;

  // `onReply` gets the reply, or an `error`.
  constructor(path, onReply) {
    Object.assign(this, { path, onReply });
  }

  // Returns whether the question is new. Null withdraws it.
  ask(question) {
    if (JSON.stringify(question) === JSON.stringify(this.wanted)) return false;
    this.wanted = question;
    this.send();
    return true;
  }

  async send() {
    const question = this.wanted;
    if (this.isBusy || !question) return;
    this.isBusy = true;
    const reply = await call(this.path, question).catch((error) => ({ error: error.message }));
    this.isBusy = false;
    if (question === this.wanted) this.onReply(reply);
    else this.send();
  }
}

// The light page /pen: a pad whose ink goes to the presenter's, stroke by stroke.

import { randomKey } from "../api.js";
import { EMPTY } from "../drawing.js";
import { PacedSocket } from "../paced-socket.js";
import { Pad } from "../pad.js";
import { ALL_TABS, recall, store } from "../storage.js";

const ASK_MS = 300; // how often to ask whether the pad has been cleared, or the pen taken back
const HOLDER = "pen-holder";
const WATCHED = "You have the pen for the presenter's pad.";
const UNWATCHED = "You have the pen, but the pad is not on show.";

// Scanning the code again opens another tab, which is still the same holder. The next code gets a new key.
function deviceKey(token) {
  const last = recall(HOLDER, ALL_TABS);
  const device = last?.token === token ? last.device : randomKey();
  store(HOLDER, { token, device }, ALL_TABS);
  return device;
}

class HeldPen {
  token = location.hash.slice(1);
  device = deviceKey(this.token);
  sent = { drawing: EMPTY, isPenDown: false };
  wipes = recall(`pen-wipes-${this.token}`); // how often the presenter has cleared or undone

  constructor(root) {
    this.root = root;
    this.ending = new AbortController();
    this.pad = new Pad(root.querySelector(".dl-pad"), this.ending.signal);
    this.pad.keepInk(`pen-drawing-${this.token}`);
    this.socket = new PacedSocket("pen/hold", this, this.ending.signal);
    this.pad.canvas.addEventListener("change", () => this.onRoom());
    this.timer = setInterval(() => !this.socket.inFlight.length && this.onOpen(), ASK_MS);
    addEventListener("storage", ({ key }) => key?.endsWith(HOLDER) && this.giveWay(), {
      signal: this.ending.signal,
    });
  }

  // To a newer tab, whose ink this one would overwrite. After a reload it asks for that ink.
  giveWay() {
    store(`pen-wipes-${this.token}`, null);
    this.end("The pen is in another tab. Reload this one to draw here.");
  }

  send(ink = {}) {
    this.socket.send({ token: this.token, device: this.device, wipes: this.wipes ?? undefined, ...ink });
  }

  say(text) {
    const heading = this.root.querySelector("h1");
    if (heading.textContent !== text) heading.textContent = text;
  }

  onOpen() {
    if (this.socket.isOpen) this.send();
  }

  onRoom() {
    const { drawing, isPenDown } = this.pad.canvas;
    const isSent = drawing === this.sent?.drawing && isPenDown === this.sent.isPenDown;
    if (isSent || this.wipes === null || !this.socket.hasRoom(!isPenDown)) return;
    this.sent = { drawing, isPenDown };
    this.send({ strokes: drawing.strokes, frame: drawing.frame, is_pen_down: isPenDown });
  }

  onReply({ wipes, kept, isWatched, ended, error }) {
    if (ended) return this.end(ended);
    if (error) return this.pad.reportFailure(error);
    const isBehind = wipes !== this.wipes;
    this.wipes = wipes;
    store(`pen-wipes-${this.token}`, wipes);
    if (isBehind) this.keep(kept);
    this.pad.acceptInk();
    this.say(isWatched ? WATCHED : UNWATCHED);
  }

  // A stroke under the finger ends too, or it would bring back what the presenter wiped.
  keep({ strokes, frame }) {
    const { canvas, pointerPen } = this.pad;
    const drawing = strokes.length ? { strokes, frame: frame ?? undefined } : EMPTY;
    pointerPen.letGo();
    canvas.mirror(drawing, false);
    canvas.reset(drawing);
  }

  onClose() {
    this.sent = null;
    this.say("DigitLab cannot be reached. Trying again…");
  }

  end(reason) {
    clearInterval(this.timer);
    this.ending.abort();
    this.pad.root.remove();
    this.say(reason);
  }
}

new HeldPen(document.querySelector(".dl-pen-page"));
addEventListener("hashchange", () => location.reload()); // a new code was scanned

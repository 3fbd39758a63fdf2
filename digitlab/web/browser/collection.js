// Adding a drawing to the collection, and taking it back. Nothing is sent unless a button is pressed.
//
// The browser makes a key for each drawing. The server keeps one row a key, so a send is safe to repeat,
// and a send with another label is a correction.

import { call } from "./api.js";
import { recall, store } from "./storage.js";

const PAUSE_POLL_MS = 2000;
const DOUBLE_CLICK_MS = 1000;
const MAX_NAMES = 4;
const NOT_ADDED = "Not added.";
export const NO_INK = "draw something first";

const SENT = "sent-keys"; // for every pad of the tab, since the last drawing may have been sent from another
const TAKEN_BACK = "taken-back";
const MAX_TAKEN_BACK = 100;

// The server refuses such a key, so the drawing needs a new one.
export const wasTakenBack = (key) => (recall(TAKEN_BACK) ?? []).includes(key);

export class Collection {
  queue = Promise.resolve();
  takenBackAt = Number.NEGATIVE_INFINITY;

  constructor(pad) {
    this.pad = pad;
    this.pauseNotice = pad.root.querySelector(".dl-paused");
    this.takeBackButton = pad.root.querySelector('[data-action="takeBack"]');
    this.setKeys(recall(SENT) ?? []);
    pad.addActions({ takeBack: () => this.inTurn(() => this.takeBack()) });
    pad.canvas.addEventListener("change", () => pad.withdraw(NO_INK));
  }

  // Requests go one after another, so that the last press is the one that counts.
  inTurn(task) {
    const result = this.queue.then(task);
    this.queue = result.catch(() => {});
    return result;
  }

  // `message` has a key, strokes and a label. Returns the server's reply.
  async add(message) {
    this.pad.report("Sending…");
    const reply = await call("drawings", message).catch((error) => {
      // It may have been stored. If not, the drawing before it is still the last one.
      this.setKeys([...this.keys.filter((key) => key !== message.key), message.key]);
      throw new Error(`${error.message}. Your drawing is still here, and it is safe to send it again`);
    });
    if (this.pad.signal.aborted) return { stored: false }; // the page was left: as if the reply were lost
    this.showPaused(reply.paused);
    const isRefused = !reply.stored || reply.removed || reply.presenterLabel !== null;
    if (!isRefused) this.setKeys([message.key]);
    this.lastOutcome = reply.stored ? outcome(message.label, reply) : NOT_ADDED;
    this.pad.report(this.lastOutcome);
    return reply;
  }

  async takeBack() {
    const key = this.keys[this.keys.length - 1];
    if (!key || performance.now() - this.takenBackAt < DOUBLE_CLICK_MS) return;
    this.pad.report("Taking it back…");
    const { removed } = await call("take-back", { key }).catch((error) => {
      throw new Error(`${error.message}, so the drawing may not have been taken back. Try again`);
    });
    this.setKeys(removed ? [] : this.keys.slice(0, -1));
    store(TAKEN_BACK, [...(recall(TAKEN_BACK) ?? []), key].slice(-MAX_TAKEN_BACK));
    if (this.keys.length) this.takenBackAt = performance.now();
    const next = this.keys.length ? " Press again to take back the one before it." : "";
    this.pad.report(
      removed ? "Taken back." : `Nothing was taken back: your last drawing is not stored.${next}`,
    );
  }

  // Of the drawings that may be the last one stored, oldest first.
  setKeys(keys) {
    this.keys = keys;
    this.takeBackButton.hidden = !keys.length;
    store(SENT, keys);
  }

  // From here on the notice follows the presenter's switch.
  showPaused(paused) {
    this.pauseNotice.hidden = !paused;
    clearTimeout(this.pollTimer);
    this.pollTimer = setTimeout(() => this.checkPaused(paused), PAUSE_POLL_MS);
  }

  async checkPaused(wasPaused) {
    if (this.pad.signal.aborted) return;
    const { paused } = await call("collecting").catch(() => ({ paused: wasPaused }));
    this.showPaused(paused);
    if (paused || this.pad.status.textContent !== NOT_ADDED) return;
    this.lastOutcome = "Collecting has resumed. You can send it now.";
    this.pad.report(this.lastOutcome);
  }
}

function outcome(label, { held, removed, presenterLabel, closed, text, fooled, asked }) {
  if (removed) return "The presenter has removed this drawing.";
  if (presenterLabel !== null) return `The presenter has already saved this drawing as ${presenterLabel}.`;
  if (closed)
    return `This drawing is stored as ${label} in an earlier collection. Draw another for the new one.`;
  if (held) return "Sent. The lab did not see one digit, so the presenter will look first.";
  const added = `Added as ${label}. The lab read it as ${text}.`;
  if (!asked) return added;
  if (!fooled.length) return `${added} It fooled no model.`;
  const others = fooled.length > MAX_NAMES ? ` and ${fooled.length - MAX_NAMES} more` : "";
  return `${added} It fooled ${fooled.length} of ${asked} models: ${fooled.slice(0, MAX_NAMES).join(", ")}${others}.`;
}

// The presenter's side of handing over the pen: the QR code, and the holder's ink on this page's pad.

import { call } from "../api.js";
import { EMPTY, sameInk } from "../drawing.js";
import { linkParameter } from "../link.js";
import { PacedSocket } from "../paced-socket.js";
import { storedDrawing } from "../sources.js";
import { recall, store } from "../storage.js";

const OFFER = "pen-offer"; // stored, so that the pen stays handed over on the next page and after a reload
const OWN_INK = "pen-own-ink"; // what the holder's ink replaced
const HELD = "The pen is handed over. C clears, P takes it back.";

export class HandOver {
  seen = null;

  // `address` is where a phone reaches the pen's page, or null if only this computer can.
  constructor(root, address, signal) {
    Object.assign(this, { root, address, signal });
    this.button = root.querySelector('.dl-stage-bar [data-action="pen"]');
    this.button.hidden = false;
    for (const button of root.querySelectorAll('[data-action="pen"]')) button.onclick = () => this.toggle();
    document.addEventListener("digitlab:ink", ({ detail }) => this.drive(detail), { signal });
    signal.addEventListener("abort", () => this.watching?.abort());
    document.dispatchEvent(new Event("digitlab:repaint"));
    this.set(recall(OFFER));
  }

  get isWaiting() {
    return !this.root.querySelector(".dl-pen-offer").hidden;
  }

  drive(pad) {
    if (pad === this.pad) return;
    this.pad = pad;
    pad.canvas.isLent = Boolean(this.isHeld);
    const { clear, undo } = pad.actions;
    pad.addActions({
      clear: () => (this.isHeld ? this.wipe() : clear()),
      undo: () => (this.isHeld && linkParameter("digit") === null ? this.undo() : undo()),
    });
  }

  async toggle() {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      const address = this.address ?? new URL("pen", location.href).href;
      const reply = await (this.offer ? call("pen/take-back", {}) : call("pen/offer", { address }));
      this.set(reply.token ? reply : null);
    } catch (error) {
      this.say(`The pen has not changed hands: ${error.message}.`);
    }
    this.isBusy = false;
  }

  set(offer) {
    this.watching?.abort();
    if (this.isHeld && this.pad?.canvas.isPenDown) this.pad.canvas.mirror(this.pad.canvas.drawing, false);
    if (!offer) this.returnOwnInk();
    Object.assign(this, { offer, seen: null, isHeld: false });
    store(OFFER, offer);
    this.button.textContent = offer ? "Take the pen back (P)" : "Hand over the pen (P)";
    this.showOffer(false);
    if (!offer || this.signal.aborted) return;
    this.watching = new AbortController();
    this.socket = new PacedSocket("pen/watch", this, this.watching.signal);
  }

  // So that Undo brings it back.
  returnOwnInk() {
    const ownInk = recall(OWN_INK);
    if (ownInk) this.pad?.sources.putInHistory(ownInk);
    store(OWN_INK, null);
  }

  showOffer(isShown) {
    const element = this.root.querySelector(".dl-pen-offer");
    element.hidden = !isShown;
    if (this.pad) this.pad.canvas.isLent = this.isHeld;
    this.say(this.isHeld ? HELD : "");
    if (!isShown) return;
    element.classList.toggle("dl-reachable", Boolean(this.address));
    element.querySelector("img").src = this.offer.code;
    element.querySelector("a").href = this.offer.link;
  }

  say(text) {
    const status = this.root.querySelector(".dl-pen-status");
    if (status.textContent !== text) status.textContent = text;
  }

  // Also in the middle of a stroke, which the pad by itself would let finish.
  async wipe() {
    this.pad.canvas.mirror(EMPTY, false);
    await call("pen/wipe", { token: this.offer.token });
  }

  // On the holder's pad too, or their next stroke would bring it back.
  async undo() {
    await call("pen/wipe", { token: this.offer.token, is_undo: true });
  }

  onOpen() {
    this.onRoom();
  }

  onRoom() {
    if (this.offer && this.socket.isOpen) this.socket.send({ token: this.offer.token, seen: this.seen });
  }

  onReply({ error, version, isHeld, ink }) {
    // A take-back may be heard of here first. Showing it then would invite a P that `toggle` still ignores.
    if (error && this.isBusy) return;
    if (error) return this.set(null);
    const isLinked = linkParameter("digit") !== null;
    if (isHeld && this.pad && !recall(OWN_INK))
      store(OWN_INK, isLinked ? storedDrawing() : this.pad.canvas.drawing);
    this.isHeld = isHeld;
    this.showOffer(!isHeld);
    const isOlderThanLink = isLinked && this.seen === null;
    if (isHeld && version !== this.seen && !isOlderThanLink) {
      const { strokes, frame, isPenDown } = ink;
      const drawing = strokes.length ? { strokes, frame: frame ?? undefined } : EMPTY;
      // A new page has the same ink from storage, and with it the chosen digit.
      const isRestored = this.seen === null && this.pad && sameInk(drawing, this.pad.canvas.drawing);
      if (!isRestored) this.pad?.canvas.mirror(drawing, Boolean(isPenDown));
    }
    this.seen = version;
  }

  onClose() {
    this.say("DigitLab cannot be reached. Trying again…");
  }
}

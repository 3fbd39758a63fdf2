// Turns a mouse, a stylus or fingers into strokes and taps.
//
// Of several contacts, the one that travels farthest is the pen, so a resting thumb or palm does no harm.

import { givesWay } from "./drawing.js";

const TAP_SLOP = 8; // pixels that a tap may slip
const RESTING_SLOP = 24; // pixels that a resting thumb may drift
const LONGEST_TAP_MS = 1000; // a finger that stays longer without moving was resting
const SMALLEST_STEP = 1; // pixels between the points of a stroke

const distance = ([x1, y1], [x2, y2]) => Math.hypot(x2 - x1, y2 - y1);

class Contact {
  points = [];
  reach = 0; // the farthest that it has been from where it began

  constructor(event, origin, isPainted) {
    Object.assign(this, { origin, isPainted, target: event.target, pressedAt: event.timeStamp });
    this.follow(event);
  }

  // Returns whether it moved.
  follow(event) {
    const before = this.points.length;
    const coalesced = event.getCoalescedEvents?.() ?? [];
    for (const { clientX, clientY } of coalesced.length ? coalesced : [event]) {
      const point = [clientX - this.origin.left, clientY - this.origin.top];
      const last = this.points[this.points.length - 1];
      if (last && distance(last, point) < SMALLEST_STEP) continue;
      this.points.push(point);
      this.reach = Math.max(this.reach, distance(this.points[0], point));
    }
    return this.points.length > before;
  }
}

export class PointerPen {
  contacts = new Map();
  pen = null; // the contact that draws the active stroke

  constructor(canvas, signal) {
    this.canvas = canvas;
    const { element } = canvas;
    const pressOnCanvas = (event) => {
      if (event.isTrusted) element.setPointerCapture(event.pointerId); // the box that it began in may go
      this.press(event);
    };
    element.addEventListener("pointerdown", pressOnCanvas, { signal });
    // Or iOS would magnify and select on a second touch.
    element.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false, signal });
    const listen = (type, handler) => document.addEventListener(type, handler, { capture: true, signal });
    listen("pointermove", (event) => this.move(event));
    listen("pointerup", (event) => this.lift(event));
    listen("pointercancel", (event) => this.lift(event));
  }

  // `isPainted` says that something which lies over the canvas paints this contact's stroke.
  press(event, isPainted = false) {
    const { canvas, pen } = this;
    const isTaken = pen ? pen.reach > RESTING_SLOP : canvas.isPenDown;
    if (isTaken || event.button !== 0 || canvas.element.dataset.ready !== "true") return;
    const contact = new Contact(event, canvas.element.getBoundingClientRect(), isPainted);
    this.contacts.set(event.pointerId, contact);
    if (!pen && !isPainted && !event.target.closest("button")) canvas.preview(contact.points);
  }

  move(event) {
    const contact = this.contacts.get(event.pointerId);
    if (!contact?.follow(event) || contact.reach <= TAP_SLOP) return;
    if (this.canvas.isLent || (this.pen && this.pen.reach > contact.reach)) return;
    this.pen = contact;
    this.canvas.preview(contact.isPainted ? [] : contact.points);
    this.canvas.setActiveStroke(contact.points);
  }

  lift(event) {
    const contact = this.contacts.get(event.pointerId);
    if (!contact) return;
    if (event.type === "pointerup") this.move(event);
    this.contacts.delete(event.pointerId);
    if (contact === this.pen) {
      this.letGo();
      this.canvas.finishStroke();
    } else if (!this.canvas.isPenDown) {
      this.canvas.preview([]);
      const rested = event.pointerType === "touch" && event.timeStamp - contact.pressedAt > LONGEST_TAP_MS;
      if (event.type === "pointerup" && !rested) this.tap(contact);
    }
  }

  // Whatever touches the pad now draws no more.
  letGo() {
    this.pen = null;
    this.contacts.clear();
  }

  // A tap leaves a dot, unless a listener has another use for it.
  tap({ points: [point], target }) {
    const { canvas } = this;
    const isUnused = canvas.dispatchEvent(
      new CustomEvent("tap", { cancelable: true, detail: { point, target } }),
    );
    if (!isUnused || canvas.isLent || givesWay(canvas.drawing)) return;
    canvas.setActiveStroke([point]);
    canvas.finishStroke();
  }
}

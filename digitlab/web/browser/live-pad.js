// The pad that is read while the pen moves.
//
// It announces on the document each change of ink ("digitlab:ink", with itself as the detail) and each view of
// a reading ("digitlab:reading"). What mounts later dispatches "digitlab:repaint" to hear both again.

import { Answer } from "./answer.js";
import { Boxes } from "./boxes.js";
import { isEmpty } from "./drawing.js";
import { Labelling } from "./labelling.js";
import { LiveReader } from "./live-reader.js";
import { Pad } from "./pad.js";
import { Sources } from "./sources.js";

const BLANK = { text: null, reason: "blank", models: {} };
const STALE_AFTER_MS = 800;

export class LivePad extends Pad {
  reading = BLANK;
  readStrokes = null; // the strokes that the reading is about
  settledStrokes = 0; // how many finished strokes the last complete reading covered
  chosen = null; // which digit of a number is shown; null is the last
  isStale = false;

  constructor(root, signal) {
    super(root, signal);
    this.canvas.addEventListener("change", () => this.changed());
    this.canvas.addEventListener("resize", () => this.paint());
    this.boxes = new Boxes(this, (digit) => {
      this.choose(digit);
      this.sources.saveChoice();
    });
    if (root.querySelector(".dl-answer")) this.answer = new Answer(this);
    if (root.querySelector(".dl-labels")) this.labelling = new Labelling(this);
    this.sources = new Sources(this);
    const onReading = (reply, strokes) => this.receive(reply, strokes);
    const followsPen = Boolean(this.answer); // the boxes alone can wait for pen-up
    this.reader = new LiveReader(this.canvas, { onReading, followsPen }, signal);
    for (const type of ["change", "choose"]) this.canvas.addEventListener(type, () => this.announceInk());
    document.addEventListener("digitlab:repaint", () => this.repaint(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.staleTimer));
  }

  async start() {
    await this.sources.start();
    this.acceptInk();
  }

  announceInk() {
    document.dispatchEvent(new CustomEvent("digitlab:ink", { detail: this }));
  }

  repaint() {
    this.announceInk();
    this.paint();
  }

  changed() {
    const { drawing, isPenDown } = this.canvas;
    this.chosen = null;
    if (isEmpty(drawing)) {
      this.receive(BLANK, drawing.strokes);
      return;
    }
    this.watchForStaleness();
    // The last move's answer usually covers the whole stroke, so pen-up needs no round trip.
    if (!isPenDown) this.paint();
  }

  choose(digit) {
    this.chosen = digit;
    this.paint();
    this.canvas.dispatchEvent(new Event("choose"));
  }

  receive(reply, strokes) {
    if (this.error) this.withdraw(this.error);
    this.error = reply.error;
    if (reply.error) this.reportFailure(reply.error);
    this.reading = reply.error ? BLANK : reply;
    this.readStrokes = reply.error ? null : strokes;
    this.readGeneration = this.canvas.generation;
    this.isStale = false;
    clearTimeout(this.staleTimer);
    this.staleTimer = null;
    if (strokes !== this.canvas.drawing.strokes) this.watchForStaleness();
    this.paint();
  }

  // An answer about earlier ink may stay for a moment, but not at full strength for long.
  watchForStaleness() {
    if (this.canvas.drawing.strokes === this.readStrokes) return;
    this.staleTimer ??= setTimeout(() => {
      this.isStale = true;
      this.paint();
    }, STALE_AFTER_MS);
  }

  // What the answer, the boxes and the board show.
  view() {
    const { reading, canvas } = this;
    const digits = reading.digits ?? [];
    const chosen = Math.min(this.chosen ?? Infinity, digits.length - 1);
    const isCurrent = this.readStrokes === canvas.drawing.strokes;
    return {
      reading,
      chosen, // an index into `reading.digits`
      shown: digits[chosen] ?? reading, // the reading of that digit
      isSettled: isCurrent && !canvas.isPenDown, // it is about the finished drawing
      isStale: this.isStale && !isCurrent, // it is about earlier ink, and the next is overdue
      isInkGone: this.readGeneration !== canvas.generation && !isCurrent, // that ink is no longer on the pad
    };
  }

  paint() {
    const view = this.view();
    const isComplete = this.reading.late || !this.reading.pending?.length;
    if (view.isSettled && isComplete) this.settledStrokes = this.canvas.drawing.strokes.length;
    this.boxes.paint(view);
    this.answer?.paint(view);
    document.dispatchEvent(
      new CustomEvent("digitlab:reading", { detail: { ...view, strokes: this.settledStrokes } }),
    );
  }
}

// The one record of what is drawn, its undo history, and its picture.
//
// Pens give it points in the pad's pixels. It fires "change" when the ink changes and "resize" when its size does.

import { contains, EMPTY, givesWay, isEmpty, Viewport } from "./drawing.js";

const MAX_UNDO_STEPS = 200;
const THINNEST_INK = 0.5; // of the pen's width
const PENS_DOWN_THE_PAD = 32; // on a large pad the pen grows

const pathOf = (strokes) => strokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");

export class StrokeCanvas extends EventTarget {
  drawing = EMPTY; // with the active stroke, if the pen is down
  beforeStroke = null; // the drawing that the active stroke began on
  history = [];
  generation = 0; // counts the times that ink was taken away, so that late answers about it can be dropped

  constructor(element, signal) {
    super();
    this.element = element;
    this.svg = element.querySelector("svg");
    this.layer = element.querySelector("g");
    this.image = element.querySelector("image");
    [this.finishedPath, this.activePath] = element.querySelectorAll("path");
    this.measure();
    const observer = new ResizeObserver(() => this.measure());
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  get isPenDown() {
    return this.beforeStroke !== null;
  }

  // To another device, whose ink it mirrors. That would overwrite any stroke that was drawn here.
  get isLent() {
    return this.element.hasAttribute("data-lent");
  }

  set isLent(isLent) {
    this.element.toggleAttribute("data-lent", isLent);
  }

  get viewport() {
    return new Viewport(this.size, this.drawing.frame);
  }

  // In pixels. A drawing that was shrunk to fit has thinner ink, or it would run into blots.
  get inkWidth() {
    return this.penWidth * Math.min(Math.max(this.viewport.scale, THINNEST_INK), 1);
  }

  measure() {
    this.size = { width: this.element.clientWidth, height: this.element.clientHeight };
    const thinnest = Number(this.svg.getAttribute("stroke-width"));
    this.penWidth = Math.max(thinnest, Math.round(this.size.height / PENS_DOWN_THE_PAD));
    this.paint();
    this.dispatchEvent(new Event("resize"));
  }

  // Only paints. Whether the points become ink is for the pen to say.
  preview(points) {
    this.activePath.setAttribute("d", points.length ? pathOf([points]) : "");
  }

  setActiveStroke(points) {
    const isNew = !this.isPenDown;
    if (isNew) this.beforeStroke = this.drawing;
    if (givesWay(this.drawing)) this.generation++;
    const base = givesWay(this.beforeStroke) ? EMPTY : this.beforeStroke;
    const viewport = new Viewport(this.size, base.frame);
    const stroke = points.map((point) => viewport.toUnits(point));
    const frame = base.frame && contains(base.frame, stroke) ? base.frame : viewport.visible;
    this.drawing = { ...base, frame, strokes: [...base.strokes, stroke] };
    if (isNew) this.paint();
    this.dispatchEvent(new Event("change"));
  }

  finishStroke() {
    this.remember(this.beforeStroke);
    this.beforeStroke = null;
    this.preview([]);
    this.paint();
    this.dispatchEvent(new Event("change"));
  }

  undo() {
    if (this.isPenDown || (!this.history.length && isEmpty(this.drawing))) return;
    // Where the history ends, strokes can still go one by one.
    const fewer = { ...this.drawing, strokes: this.drawing.strokes.slice(0, -1) };
    const earlier = this.history[this.history.length - 1];
    this.history = this.history.slice(0, -1);
    this.show(earlier ?? (fewer.photo || isEmpty(fewer) ? EMPTY : fewer));
  }

  clear() {
    if (!isEmpty(this.drawing)) this.replace(EMPTY);
  }

  // As a step that Undo takes back.
  replace(drawing) {
    if (this.isPenDown) return;
    this.remember(this.drawing);
    this.show(drawing);
  }

  // With no way back, but to `history`. A stroke under the pen goes on, over the new drawing.
  reset(drawing, history = []) {
    this.history = history;
    if (this.isPenDown) {
      this.beforeStroke = drawing;
      this.show({ ...this.drawing, strokes: [...drawing.strokes, ...this.drawing.strokes.slice(-1)] });
    } else {
      this.show(drawing);
    }
  }

  // Shows another pad's drawing. If its pen is down, the last stroke is the active one.
  mirror(drawing, isPenDown) {
    if (drawing.strokes.length < this.drawing.strokes.length || givesWay(this.drawing)) this.generation++;
    this.drawing = drawing;
    this.beforeStroke = isPenDown ? { ...drawing, strokes: drawing.strokes.slice(0, -1) } : null;
    this.paint();
    const { viewport } = this;
    this.preview(
      isPenDown ? drawing.strokes[drawing.strokes.length - 1].map((point) => viewport.toPixels(point)) : [],
    );
    this.dispatchEvent(new Event("change"));
  }

  remember(drawing) {
    this.history = [...this.history, drawing].slice(-MAX_UNDO_STEPS);
  }

  show(drawing) {
    this.drawing = drawing;
    this.generation++;
    this.paint();
    this.dispatchEvent(new Event("change"));
  }

  paint() {
    const { strokes, frame, photo, pixels } = this.drawing;
    const { scale, x, y } = this.viewport;
    const finished = this.isPenDown ? strokes.slice(0, -1) : strokes;
    this.svg.style.strokeWidth = `${this.inkWidth}px`;
    this.layer.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    this.finishedPath.setAttribute("d", photo ? "" : pathOf(finished));
    this.element.dataset.shows = pixels ? "pixels" : photo ? "photo" : strokes.length ? "strokes" : "nothing";
    if (!photo) return;
    const [, , width, height] = frame;
    for (const [name, value] of Object.entries({ href: photo, width, height }))
      this.image.setAttribute(name, value);
  }
}

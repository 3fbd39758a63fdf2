// The one record of what is drawn.
//
// The drawable canvas lies on top: it takes the pointer and paints the stroke under the pen. It reports
// late and drops points, so we note its pointer events ourselves and paint the finished strokes from those.

const CANVAS_STYLE = `
  .dc-toolbar { display: none !important; }
  .lower-canvas { visibility: hidden; }
  .dc-root, .dc-scroll, .dc-container, .canvas-container, canvas {
    width: 100% !important; height: var(--dl-pad-height) !important; overflow: hidden !important; outline: none !important;
  }`;

function svgElement(name, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return element;
}

class Slate {
  strokes = [];
  picture = null; // a photo or data-set digit, shown in place of its strokes
  wet = null; // the stroke under the pen
  version = 0;
  past = [];

  constructor(element, pen, onChange, signal) {
    Object.assign(this, { element, pen, onChange, svg: element.querySelector("svg") });
    this.frame = element.closest('[class*="st-key-dl-pad-"]');
    const listen = (type, handler) => document.addEventListener(type, handler, { capture: true, signal });
    listen("pointerdown", (event) => this.press(event));
    listen("pointermove", (event) => this.move(event));
    listen("pointerup", (event) => this.lift(event));
    listen("pointercancel", (event) => this.lift(event));
    this.watchCanvas(signal);
  }

  get size() {
    return { width: this.element.clientWidth, height: this.element.clientHeight };
  }

  get allStrokes() {
    return this.wet ? [...this.strokes, this.wet] : this.strokes;
  }

  // An example or a data-set digit, which must not pass for the room's handwriting.
  get borrowed() {
    return Boolean(this.picture?.pixels || this.strokes[0]?.borrowed);
  }

  // The canvas mounts by itself, perhaps after us, and page CSS cannot reach into it.
  watchCanvas(signal) {
    if (signal.aborted) return;
    if (!this.canvasRoot?.host.isConnected) {
      const hosts = this.frame.querySelectorAll('[class*="st-key-dl-canvas-"] *');
      this.canvasRoot = [...hosts].map((host) => host.shadowRoot).find((root) => root?.querySelector(".upper-canvas"));
      this.canvasRoot?.append(Object.assign(document.createElement("style"), { textContent: CANVAS_STYLE }));
      this.element.dataset.ready = Boolean(this.canvasRoot);
    }
    // Its own copies of finished strokes are hidden, and would pile up.
    if (!this.wet) this.canvasRoot?.querySelector('button[aria-label="Undo"]:enabled')?.click();
    setTimeout(() => this.watchCanvas(signal), this.canvasRoot ? 400 : 10);
  }

  press(event) {
    const [target] = event.composedPath();
    const onCanvas = target.tagName === "CANVAS" && target.getRootNode() === this.canvasRoot;
    if (!onCanvas || this.wet || !event.isPrimary || event.button !== 0) return;
    this.origin = this.element.getBoundingClientRect();
    this.begin(event.pointerId);
    this.move(event);
  }

  move(event) {
    if (!this.wet || event.pointerId !== this.pointerId) return;
    const coalesced = event.getCoalescedEvents?.() ?? [];
    const { left, top } = this.origin;
    this.extend((coalesced.length ? coalesced : [event]).map(({ clientX, clientY }) => [clientX - left, clientY - top]));
  }

  lift(event) {
    if (!this.wet || event.pointerId !== this.pointerId) return;
    if (event.type === "pointerup") this.move(event);
    this.finish();
  }

  // One pen at a time owns the wet stroke: a pointer, or the keyboard.
  begin(pointerId) {
    this.remember();
    if (this.picture) this.replace([], null);
    Object.assign(this, { pointerId, wet: [] });
    this.element.classList.add("dl-inked");
  }

  extend(points) {
    const before = this.wet.length;
    for (const [x, y] of points) {
      const last = this.wet.at(-1);
      if (!last || Math.hypot(x - last[0], y - last[1]) >= 1) this.wet.push([x, y].map((n) => Math.round(n * 10) / 10));
    }
    if (this.wet.length === before) return;
    this.version++;
    this.onChange();
  }

  finish() {
    this.strokes = [...this.strokes, this.wet];
    this.wet = null;
    this.paint();
    this.onChange();
  }

  remember() {
    this.past = [...this.past.slice(-200), [this.strokes, this.picture]];
  }

  undo() {
    if (!this.wet) this.replace(...(this.past.pop() ?? [this.picture ? [] : this.strokes.slice(0, -1), null]));
  }

  clear() {
    if (this.wet || (!this.strokes.length && !this.picture)) return;
    this.remember();
    this.replace([], null);
  }

  replace(strokes, picture) {
    Object.assign(this, { strokes, picture });
    this.replacedAt = ++this.version;
    this.paint();
    this.onChange();
  }

  // Take a drawing from a pad of another size, or from none.
  load({ strokes = [], photo, pixels, borrowed, ...given }) {
    const { left = 0, top = 0, width, height } = given.width ? given : Slate.roomFor(strokes);
    const own = this.size;
    const scale = Math.min(own.width / width, own.height / height);
    const [x, y] = [(own.width - width * scale) / 2, (own.height - height * scale) / 2];
    const place = (point) => [(point[0] - left) * scale + x, (point[1] - top) * scale + y];
    const picture = photo && { photo, pixels, x, y, width: width * scale, height: height * scale };
    this.replace(strokes.map((stroke) => Object.assign(stroke.map(place), { borrowed })), picture || null);
  }

  static roomFor(strokes) {
    const [xs, ys] = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
    const [left, top] = [Math.min(...xs), Math.min(...ys)];
    const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
    const margin = Math.max(width, height) / 4 || 1;
    return { left: left - margin, top: top - margin, width: width + 2 * margin, height: height + 2 * margin };
  }

  // What `load` needs to bring this back.
  snapshot() {
    if (!this.picture) return { strokes: this.strokes, borrowed: this.borrowed, ...this.size };
    const { x, y, ...picture } = this.picture;
    return { strokes: this.strokes, left: x, top: y, ...picture };
  }

  message() {
    if (this.picture?.pixels) return { pixels: this.picture.pixels };
    return { strokes: this.allStrokes };
  }

  paint() {
    const { photo, pixels, ...place } = this.picture ?? {};
    const path = this.allStrokes.map((stroke) => `M${stroke[0]}L${stroke.join(" ")}`).join("");
    this.svg.replaceChildren(
      photo
        ? svgElement("image", { href: photo, class: pixels ? "dl-crisp" : "", ...place })
        : svgElement("path", { d: path, "stroke-width": this.pen }),
    );
    this.element.classList.toggle("dl-inked", Boolean(photo || path));
  }
}

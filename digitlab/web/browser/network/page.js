// The live picture on Inside: a panel for each model, following the page's pad. ui/inside/live.py is the other half.

import { componentOf } from "../component.js";
import { toMessage } from "../drawing.js";
import { Panel } from "./panel.js";

class LiveNetworks {
  panels = [];

  constructor(root, signal) {
    Object.assign(this, { root, signal });
    document.addEventListener("digitlab:ink", ({ detail }) => this.follow(detail), { signal });
    document.addEventListener("digitlab:reading", () => this.pad && this.follow(this.pad), { signal });
    signal.addEventListener("abort", () => this.controller.abort());
    const observer = new ResizeObserver(() => this.fitScreen());
    observer.observe(root.closest('[data-testid="stMainBlockContainer"]'));
    signal.addEventListener("abort", () => observer.disconnect());
  }

  update({ data }) {
    if (data === this.html) return;
    this.controller?.abort();
    this.controller = new AbortController();
    this.root.innerHTML = this.html = data;
    this.root.dataset.strokes = 0;
    const listener = () => this.countStrokes();
    this.panels = [...this.root.children].map(
      (element, n) => new Panel(element, n === 0, listener, this.controller.signal),
    );
    this.fitScreen();
    document.dispatchEvent(new Event("digitlab:repaint"));
  }

  // Of a number, the digit that is chosen on the pad.
  follow(pad) {
    this.pad = pad;
    const { drawing, isPenDown } = pad.canvas;
    const { shown, isSettled } = pad.view();
    const strokes = (isSettled && shown.strokes) || drawing.strokes;
    if (strokes !== this.ink?.strokes) this.ink = { strokes, message: toMessage({ ...drawing, strokes }) };
    for (const panel of this.panels) panel.feed.setInk(this.ink, isPenDown);
    this.countStrokes();
  }

  // As on the board, `data-strokes` counts the finished strokes that are on show.
  countStrokes() {
    const { canvas } = this.pad ?? {};
    if (canvas && !canvas.isPenDown && this.panels.every((panel) => panel.paintedInk === this.ink)) {
      this.root.dataset.strokes = canvas.drawing.strokes.length;
    }
  }

  fitScreen() {
    const page = this.root.closest('[data-testid="stMainBlockContainer"]');
    if (!page) return;
    const top = this.root.getBoundingClientRect().top - page.getBoundingClientRect().top;
    this.root.style.setProperty("--top", `${Math.round(top)}px`);
  }
}

export default componentOf(LiveNetworks, ".dl-network");

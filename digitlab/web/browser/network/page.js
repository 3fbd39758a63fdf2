// The live picture on Inside: a panel for each model, following the page's pad. ui/inside/live.py is the other half.

import { componentOf } from "../component.js";
import { toMessage } from "../drawing.js";
import { Panel } from "./panel.js";

class LiveNetworks {
  panels = [];

  constructor(root, signal) {
    this.root = root;
    document.addEventListener("digitlab:ink", ({ detail }) => this.follow(detail), { signal });
    document.addEventListener("digitlab:reading", () => this.pad && this.follow(this.pad), { signal });
    signal.addEventListener("abort", () => {
      for (const panel of this.panels) panel.remove();
    });
    const observer = new ResizeObserver(() => this.fitScreen());
    observer.observe(root.closest('[data-testid="stMainBlockContainer"]'));
    signal.addEventListener("abort", () => observer.disconnect());
  }

  // `data` has each panel's HTML. One that is unchanged stays, with all that its viewer has done to it.
  update({ data }) {
    const before = this.panels;
    const stays = (n) => before[n]?.html === data[n];
    if (before.length === data.length && data.every((_, n) => stays(n))) return;
    for (const [n, panel] of before.entries()) if (!stays(n)) panel.remove();
    this.root.dataset.strokes = 0;
    this.panels = data.map((html, n) => (stays(n) ? before[n] : this.addPanel(html, n === 0)));
    this.fitScreen();
    document.dispatchEvent(new Event("digitlab:repaint"));
  }

  addPanel(html, isFirst) {
    this.root.insertAdjacentHTML(isFirst ? "afterbegin" : "beforeend", html);
    const element = isFirst ? this.root.firstElementChild : this.root.lastElementChild;
    return new Panel(element, html, isFirst, () => this.countStrokes());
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

// Lays streamlit-drawable-canvas over the stroke canvas, on Streamlit's pages.
//
// It takes the pointer and paints the stroke under the pen. It reports late and drops points, so the pad
// notes its pointer events, and paints finished strokes from those.

const STYLE = `
  .dc-toolbar { display: none !important; }
  .lower-canvas { visibility: hidden; }
  .dc-root, .dc-scroll, .dc-container, .canvas-container, canvas {
    width: 100% !important;
    height: var(--dl-overlay-height) !important;
    overflow: hidden !important;
    outline: none !important;
  }`;
const SEARCH_MS = 10;
const TIDY_MS = 400;

export class DrawableCanvas {
  constructor(pad) {
    this.pad = pad;
    this.container = pad.root.closest('[class*="st-key-dl-pad-"]');
    pad.canvas.addEventListener("resize", () => this.cover());
    this.cover();
    this.found = new Promise((resolve) => this.watch(resolve));
  }

  cover() {
    const outer = this.container.getBoundingClientRect();
    const { left, top, width, height } = this.pad.canvas.element.getBoundingClientRect();
    const place = { left: left - outer.left, top: top - outer.top, width, height };
    for (const [name, pixels] of Object.entries(place)) {
      this.container.style.setProperty(`--dl-overlay-${name}`, `${pixels}px`);
    }
  }

  // It mounts by itself, perhaps after the pad.
  watch(onFound) {
    if (this.pad.signal.aborted) return;
    if (!this.shadowRoot?.host.isConnected) this.attach();
    if (this.shadowRoot) onFound();
    // Its own copies of finished strokes are hidden, and would pile up.
    const isIdle = !this.pad.pointerPen.contacts.size;
    if (isIdle) this.shadowRoot?.querySelector('button[aria-label="Undo"]:enabled')?.click();
    setTimeout(() => this.watch(onFound), this.shadowRoot ? TIDY_MS : SEARCH_MS);
  }

  attach() {
    const { pointerPen, signal } = this.pad;
    const hosts = this.container.querySelectorAll('[class*="st-key-dl-canvas-"] *');
    this.shadowRoot = Array.from(hosts, (host) => host.shadowRoot).find((root) =>
      root?.querySelector(".upper-canvas"),
    );
    if (!this.shadowRoot) return;
    // The page's CSS cannot reach into it.
    this.shadowRoot.append(Object.assign(document.createElement("style"), { textContent: STYLE }));
    // It paints only the first finger.
    const press = (event) => pointerPen.press(event, event.isPrimary);
    this.shadowRoot.addEventListener("pointerdown", press, { capture: true, signal });
  }
}

// Where a drawing comes from, other than the pen: the tab's storage, the address, an example or a photo.
//
// While the address names a digit, the pad shows that one, and the visitor's own drawing waits in storage.

import { call } from "./api.js";
import { drawingFrom, EMPTY, isEmpty, sameInk } from "./drawing.js";
import { linkParameter, setLinkParameters } from "./link.js";
import { recall, store } from "./storage.js";

const OWN = "own-drawing";
const HISTORY = "own-history";
const STORED_UNDO_STEPS = 30;

// What Undo brings back, on every page. It is large, so it is stored only when the tab reloads or leaves.
let ownHistory = recall(HISTORY) ?? [];
addEventListener("pagehide", () => store(HISTORY, ownHistory.slice(-STORED_UNDO_STEPS)));

// The menu drops the address's parameters, yet a linked digit should come along to the next page.
let carriedLink = null;
addEventListener("popstate", () => {
  carriedLink = linkParameter("digit");
});

export const storedDrawing = () => recall(OWN)?.drawing ?? EMPTY;

export class Sources {
  link = null;
  placeholder = null; // a drawing that is on the pad without being the visitor's own
  requests = 0;

  constructor(pad) {
    this.pad = pad;
    const { root, canvas, signal } = pad;
    const picker = root.querySelector('input[type="file"]');
    picker.onchange = () => {
      const [file] = picker.files;
      picker.value = ""; // so that the same file can be chosen again
      if (file) pad.attempt(() => this.loadPhoto(file));
    };
    pad.addActions({ example: () => this.loadExample(), photo: () => picker.click() });
    canvas.addEventListener("change", () => this.save());
    const { pathname } = location;
    addEventListener("popstate", () => location.pathname === pathname && this.followLink(), { signal });
  }

  async start() {
    this.restore();
    if (carriedLink !== null && linkParameter("digit") === null) setLinkParameters({ digit: carriedLink });
    await this.followLink();
  }

  restore() {
    const { drawing = EMPTY, chosen = null } = recall(OWN) ?? {};
    const { firstDrawing } = this.pad.settings;
    this.placeholder = isEmpty(drawing) && firstDrawing ? drawingFrom(firstDrawing) : drawing;
    this.pad.canvas.reset(this.placeholder, ownHistory);
    this.pad.choose(chosen);
  }

  save() {
    const { drawing, isPenDown } = this.pad.canvas;
    if (isPenDown || drawing === this.placeholder) return;
    this.placeholder = null;
    ownHistory = this.pad.canvas.history;
    store(OWN, { drawing, chosen: this.pad.chosen });
    if (this.link === null) return;
    this.link = null;
    setLinkParameters({ digit: null }); // or a reload would bring the linked digit back
  }

  putInHistory(drawing) {
    const { history } = this.pad.canvas;
    if (history.length && sameInk(drawing, history[history.length - 1])) return;
    this.pad.canvas.remember(drawing);
    ownHistory = this.pad.canvas.history;
  }

  saveChoice() {
    const own = recall(OWN);
    if (own && this.link === null) store(OWN, { ...own, chosen: this.pad.chosen });
  }

  followLink() {
    const link = linkParameter("digit");
    if (link !== this.link) {
      this.link = link;
      this.linkLoaded = this.pad.attempt(() => (link === null ? this.leaveLink() : this.loadLink(link)));
    }
    return this.linkLoaded;
  }

  leaveLink() {
    this.requests++;
    this.restore();
  }

  async loadLink(link) {
    carriedLink = null;
    const drawing = await this.fetchDrawing(
      "the linked digit",
      `linked-digit?link=${encodeURIComponent(link)}`,
    );
    if (!drawing) return;
    carriedLink = link;
    this.placeholder = drawing;
    this.pad.canvas.replace(drawing);
  }

  checkNotLent() {
    if (this.pad.canvas.isLent) throw new Error("take the pen back first");
  }

  async loadExample() {
    this.checkNotLent();
    const drawing = await this.fetchDrawing("the example", "example");
    if (drawing) this.pad.canvas.replace({ ...drawing, borrowed: true });
  }

  async loadPhoto(file) {
    this.checkNotLent();
    const { maxPictureBytes } = this.pad.settings;
    if (file.size > maxPictureBytes)
      throw new Error(`a picture may take at most ${maxPictureBytes / 1e6} MB`);
    this.pad.report("Looking for ink…");
    const drawing = await this.fetchDrawing("the photo", "ink", file);
    this.pad.withdraw("Looking for ink…");
    if (drawing) this.pad.canvas.replace({ ...drawing, traced: true });
  }

  // Returns null if another was asked for since. Ink that was drawn since is never replaced.
  async fetchDrawing(name, path, body) {
    const { canvas, signal } = this.pad;
    const request = ++this.requests;
    const before = canvas.drawing;
    const reply = await call(path, body);
    if (request !== this.requests || signal.aborted) return null;
    const wasDrawnOn = canvas.isPenDown || (canvas.drawing !== before && !isEmpty(canvas.drawing));
    if (wasDrawnOn) throw new Error(`you drew in the meantime, so ${name} was not put on the pad`);
    return drawingFrom(reply);
  }
}

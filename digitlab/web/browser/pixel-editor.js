// Paints and erases single pixels of the 28×28 input, with a board that follows. markup/fooling.py has its HTML.

import { Board } from "./board.js";
import { componentOf } from "./component.js";
import { actionOf } from "./keys.js";
import { LiveReader } from "./live-reader.js";
import { FULL, fill, INK } from "./network/colours.js";
import { recall, store } from "./storage.js";

const SIDE = 28;
const MAX_PAINTINGS = 10;
const TOOLS = { paint: 255, erase: 0 };
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BLANK = { text: null, reason: "blank", models: {} };

const fromHex = (hex) => Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
const toHex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const isOnGrid = (cell) => cell.every((n) => 0 <= n && n < SIDE);

const paintings = () => recall("paintings") ?? [];

// Each digit keeps its own, since the pad's Undo may bring an earlier one back.
function keepPainting(original, pixels) {
  const others = paintings().filter((each) => each.original !== original);
  const all = pixels === original ? others : [...others, { original, pixels }];
  store("paintings", all.slice(-MAX_PAINTINGS));
}

// It shows the readings that it is given, and not those of the pad beside it.
class OwnBoard extends Board {
  show(reading, changes) {
    this.view = { reading, shown: reading, strokes: changes, isStale: false };
    this.paint();
  }

  paint() {
    if (this.view) super.paint(this.view);
  }
}

// To the reader it is a canvas, whose drawing is a data-set picture. Its "strokes" are the changed pixels.
class PixelEditor extends EventTarget {
  tool = "paint";
  cursor = [SIDE / 2, SIDE / 2];
  isPenDown = false;
  generation = 0;
  history = [];

  constructor(root, signal) {
    super();
    Object.assign(this, { root, signal, grid: root.querySelector(".dl-pixel-grid") });
    this.status = root.querySelector('.dl-pixels [role="status"]');
    this.board = new OwnBoard(root.querySelector(".dl-board"), signal);
    root.querySelector(".dl-tools").onclick = ({ target }) => target.value && this.press(target.value);
    this.grid.onpointerdown = (event) => this.startStroke(event);
    this.grid.onpointermove = (event) =>
      event.pointerId === this.pointerId && this.moveTo(this.cellAt(event));
    this.grid.onlostpointercapture = () => {
      this.pointerId = null;
    };
    this.grid.onkeydown = (event) => this.pressKey(event);
    root.addEventListener("keydown", (event) => actionOf(event) === "undo" && this.undo(), { signal });
  }

  update({ data }) {
    if (data.rows !== this.data?.rows) this.board.setRows(data.rows);
    const isNewDigit = data.pixels !== this.data?.pixels;
    this.data = data;
    if (isNewDigit) {
      this.history = [];
      const kept = paintings().find(({ original }) => original === data.pixels);
      this.startFrom(kept?.pixels ?? data.pixels);
    }
    const onReading = (reading, changes) => this.receive(reading, changes);
    this.reader ??= new LiveReader(this, { onReading }, this.signal);
  }

  press(name) {
    if (name === "restore") {
      this.remember();
      this.startFrom(this.data.pixels);
      return;
    }
    this.tool = name;
    for (const button of this.root.querySelectorAll(".dl-tools [aria-pressed]")) {
      button.setAttribute("aria-pressed", button.value === name);
    }
  }

  remember() {
    this.history.push(toHex(this.pixels));
  }

  // The second click of a double click changed nothing, and is no step.
  undo() {
    while (this.history.at(-1) === toHex(this.pixels)) this.history.pop();
    if (this.history.length) this.startFrom(this.history.pop());
  }

  startFrom(pixels) {
    this.original = fromHex(this.data.pixels);
    this.pixels = fromHex(pixels);
    this.changed();
  }

  cellAt({ clientX, clientY }) {
    const { left, top, width } = this.grid.getBoundingClientRect();
    return [clientX - left, clientY - top].map((offset) => Math.floor((offset / width) * SIDE));
  }

  startStroke(event) {
    if (event.button !== 0 || !event.isPrimary) return;
    this.remember();
    this.pointerId = event.pointerId;
    this.grid.setPointerCapture(event.pointerId);
    this.cursor = this.cellAt(event);
    this.moveTo(this.cursor);
  }

  // A quick move skips cells, so the tool is used all along the line to the new one.
  moveTo(cell) {
    const from = this.cursor;
    const steps = Math.max(...cell.map((n, axis) => Math.abs(n - from[axis])), 1);
    for (let step = 1; step <= steps; step++) {
      this.useTool(from.map((n, axis) => Math.round(n + ((cell[axis] - n) * step) / steps)));
    }
    this.cursor = cell;
    this.changed();
  }

  useTool([column, row]) {
    if (isOnGrid([column, row])) this.pixels[row * SIDE + column] = TOOLS[this.tool];
  }

  pressKey(event) {
    const move = event.key === " " ? [0, 0] : MOVES[event.key];
    if (!move) return;
    event.preventDefault();
    this.cursor = this.cursor.map((n, axis) => Math.min(Math.max(n + move[axis], 0), SIDE - 1));
    if (event.key === " ") {
      this.remember();
      this.useTool(this.cursor);
    }
    this.changed();
  }

  changed() {
    const [column, row] = this.cursor;
    this.grid.style.cssText = `--column: ${column}; --row: ${row}`;
    const pixels = toHex(this.pixels);
    if (pixels === this.drawing?.pixels) return;
    keepPainting(this.data.pixels, pixels);
    const levels = this.pixels.map((value) => Math.round((value * FULL) / TOOLS.paint));
    fill(this.grid.firstElementChild, levels, INK);
    const strokes = [...this.pixels.keys()].filter((place) => this.pixels[place] !== this.original[place]);
    this.drawing = { pixels, strokes };
    this.dispatchEvent(new Event("change"));
  }

  receive(reading, { length }) {
    this.board.show(reading.error ? BLANK : reading, length);
    this.status.textContent = reading.error ?? `${length} pixel${length === 1 ? "" : "s"} changed`;
  }
}

export default componentOf(PixelEditor, ".dl-pixel-editor");

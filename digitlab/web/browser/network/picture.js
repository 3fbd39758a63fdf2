// Paints a network: the layout and frames of markup/network.py, wherever they come from.

import { GROUND, SIGNED } from "./colours.js";
import { paintConnections } from "./connections.js";
import { place } from "./geometry.js";
import { paintMarks } from "./marks.js";
import { paintOutputs } from "./outputs.js";
import { canvasOf, paintInput, paintMaps, paintNeurons } from "./units.js";

const NOTE_EMS = 4.3; // the width of "96 maps"
const FADED = 0.22; // the other connections, while one unit's are shown

// A spot is {layer, unit, row, column}, where the input is layer -1.
export class NetworkPicture {
  columns = [];
  blocks = [];
  frame = {};
  marks = {};

  // Fills `element`, which must get its size from elsewhere.
  constructor(element, signal) {
    this.element = element;
    this.canvas = canvasOf(1, 1);
    this.context = this.canvas.getContext("2d");
    this.titles = document.createElement("div");
    element.classList.add("dl-picture");
    element.append(this.canvas, this.titles);
    const observer = new ResizeObserver(() => this.arrange());
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  setLayout(columns) {
    this.columns = columns;
    this.frame = {};
    this.arrange();
  }

  // Columns that the frame lacks are dark. `onPainted` runs once it is on the canvas.
  show(frame, onPainted) {
    Object.assign(this, { frame, onPainted });
    this.repaint();
  }

  // Any of {chosen: spot, connections: into the chosen spot, field: a square of the input, off: [spots]}.
  mark(marks) {
    const before = JSON.stringify(this.marks);
    if (JSON.stringify(Object.assign(this.marks, marks)) === before) return;
    this.repaint();
  }

  spotAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const spots = this.blocks.map((block) => block.at(clientX - left, clientY - top));
    const index = spots.findIndex(Boolean);
    return index < 0 ? null : { layer: index - 1, ...spots[index] };
  }

  // Whether a spot is in the lower half.
  isLow({ layer, unit }) {
    const block = this.blocks[layer + 1];
    return (
      block?.corner(Math.min(unit, block.column.shown - 1))[1] + block?.size / 2 >
      this.element.clientHeight / 2
    );
  }

  arrange() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height || !this.columns.length) return;
    const style = getComputedStyle(this.element);
    Object.assign(this, { em: parseFloat(style.fontSize), font: style.fontFamily, ratio: devicePixelRatio });
    Object.assign(this.canvas, {
      width: Math.round(width * this.ratio),
      height: Math.round(height * this.ratio),
    });
    this.blocks = place(this.columns, width, height, this.em);
    this.element.dataset.shape = this.blocks[0].isWide ? "wide" : "tall";
    const isCrowded = this.blocks.some((block) => block.isWide && block.room < NOTE_EMS * this.em);
    this.titles.replaceChildren(...this.blocks.map((block) => title(block, isCrowded)));
    this.paint();
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.paint();
    });
  }

  paint() {
    const { blocks, marks, context, ratio, canvas } = this;
    if (!blocks.length) return;
    const parts = this.frame.columns ?? [];
    const [input] = blocks;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    context.fillStyle = GROUND.css;
    context.fillRect(0, 0, canvas.width / ratio, canvas.height / ratio);
    context.fillStyle = SIGNED.css[0];
    context.fillRect(...input.corner(0), input.size, input.size);

    const paintEach = (kind, paint) => {
      for (const [index, block] of blocks.entries()) {
        if (block.column.kind === kind) paint(this, block, parts[index]);
      }
    };
    const connect = (index, connections, opacity) => {
      if (connections) paintConnections(this, blocks[index - 1], blocks[index], connections, opacity);
    };
    paintEach("maps", paintMaps);
    for (const [index, part] of parts.entries())
      connect(index, part?.connections, marks.connections ? FADED : 1);
    if (marks.chosen) connect(marks.chosen.layer + 1, marks.connections, 1);
    paintEach("input", paintInput);
    paintEach("neurons", paintNeurons);
    paintEach("outputs", paintOutputs);
    paintMarks(this, marks);
    this.onPainted?.();
    this.onPainted = null;
  }
}

function title({ column, along, length, room }, isCrowded) {
  const label = document.createElement("p");
  const text = isCrowded ? column.note.replace(/ (map|unit)s?$/, "").replace(" of ", "/") : column.note;
  const note = Object.assign(document.createElement("small"), { textContent: text });
  label.append(column.title, note);
  label.style.cssText = `--middle: ${along + length / 2}px; --room: ${room}px`;
  return label;
}

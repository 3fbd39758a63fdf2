// Paints a network: the layout and frames of markup/network.py, wherever they come from.

import { FULL, INK, LINES, NEGATIVE, POSITIVE, SIGNED, fill } from "./colours.js";
import { place } from "./geometry.js";
import { paintOutputs } from "./outputs.js";

const GROUND = "#070a12";
const MARK = "#fff";
const OFF = "#7fe3c4";
const NEURON_RADIUS = 0.36; // of the distance between neurons
const GLOW_FROM = 0.45 * FULL;
const FADED = 0.22; // the other connections, while one unit's are shown

const canvasOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height });

function glow(colour) {
  const canvas = canvasOf(64, 64);
  const context = canvas.getContext("2d");
  context.fillStyle = context.createRadialGradient(32, 32, 0, 32, 32, 32);
  for (const [stop, alpha] of [[0, 0.7], [0.4, 0.22], [1, 0]]) {
    context.fillStyle.addColorStop(stop, `rgb(${colour} / ${alpha})`);
  }
  context.fillRect(0, 0, 64, 64);
  return canvas;
}

// A spot is {layer, unit, row, column}, where the input is layer -1.
export class NetworkPicture {
  columns = [];
  blocks = [];
  frame = {};
  marks = {};
  glows = [glow(POSITIVE), glow(NEGATIVE)];

  // Fills `element`, which must get its size from elsewhere.
  constructor(element, signal) {
    this.element = element;
    this.canvas = canvasOf(1, 1);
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
    this.atlases = columns.map(({ side, shown }) => side > 1 && canvasOf(side, side * shown));
    this.arrange();
  }

  // Columns that the frame lacks are dark. `onPainted` runs once it is on the canvas.
  show(frame, onPainted) {
    Object.assign(this, { frame, onPainted });
    this.repaint();
  }

  // Any of {chosen: spot, connections: into the chosen spot, field: a square of the input, off: [spots]}.
  mark(marks) {
    Object.assign(this.marks, marks);
    this.repaint();
  }

  spotAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const spots = this.blocks.map((block) => block.at(clientX - left, clientY - top));
    const index = spots.findIndex(Boolean);
    return index < 0 ? null : { layer: index - 1, ...spots[index] };
  }

  arrange() {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height || !this.columns.length) return;
    const style = getComputedStyle(this.element);
    Object.assign(this, { em: parseFloat(style.fontSize), font: style.fontFamily, ratio: devicePixelRatio });
    Object.assign(this.canvas, { width: Math.round(width * this.ratio), height: Math.round(height * this.ratio) });
    this.blocks = place(this.columns, width, height, this.em);
    this.element.dataset.shape = this.blocks[0].isWide ? "wide" : "tall";
    this.titles.replaceChildren(...this.blocks.map(title));
    this.paint();
  }

  repaint() {
    this.request ??= requestAnimationFrame(() => {
      this.request = null;
      this.paint();
    });
  }

  paint() {
    const { blocks, marks } = this;
    if (!blocks.length) return;
    const parts = this.frame.columns ?? [];
    const context = this.canvas.getContext("2d");
    context.setTransform(this.ratio, 0, 0, this.ratio, 0, 0);
    context.fillStyle = GROUND;
    context.fillRect(0, 0, this.canvas.width / this.ratio, this.canvas.height / this.ratio);
    this.context = context;

    blocks.forEach((block, index) => block.column.side > 1 && this.paintMaps(index, parts[index]));
    parts.forEach((part, index) => this.paintConnections(index, part?.connections, marks.connections ? FADED : 1));
    if (marks.chosen) this.paintConnections(marks.chosen.layer + 1, marks.connections, 1);
    blocks.forEach((block, index) => block.column.kind === "neurons" && this.paintNeurons(block, parts[index]));
    paintOutputs(this, blocks.at(-1), parts[blocks.length - 1]);
    this.paintMarks();
    this.onPainted?.();
    this.onPainted = null;
  }

  paintMaps(index, part) {
    const { context, ratio } = this;
    const block = this.blocks[index];
    const { side, shown } = block.column;
    const atlas = this.atlases[index];
    fill(atlas, part?.values ?? new Int8Array(shown * side ** 2), index || part?.signed ? SIGNED : INK);
    const snap = (length) => Math.round(length * ratio) / ratio;
    const size = snap(block.size);
    context.imageSmoothingEnabled = false;
    for (let unit = 0; unit < shown; unit++) {
      const [left, top] = block.corner(unit);
      context.drawImage(atlas, 0, unit * side, side, side, snap(left), snap(top), size, size);
    }
  }

  // Without a graphics card a line wider than a pixel is twenty times slower, so strong ones are several thin.
  paintConnections(index, connections, opacity) {
    if (!connections) return;
    const { context, em } = this;
    const [from, to] = [this.blocks[index - 1], this.blocks[index]];
    const [sources, targets, strengths] = connections;
    const thickness = Math.max(1, em / 28);
    context.lineWidth = thickness;
    const weakestFirst = [...strengths.keys()].sort((a, b) => Math.abs(strengths[a]) - Math.abs(strengths[b]));
    for (const n of weakestFirst) {
      const size = Math.abs(strengths[n]) / FULL;
      const [start, end] = [from.centre(sources[n]), to.centre(targets[n])];
      context.strokeStyle = LINES.css[strengths[n] & 255];
      context.globalAlpha = opacity * (0.1 + 0.75 * size);
      const strands = Math.ceil((size ** 2 * em) / (6 * thickness));
      for (let strand = 0; strand < strands; strand++) {
        curve(context, start, end, 0.5 * thickness * (strand - (strands - 1) / 2), to.isWide);
      }
    }
    context.globalAlpha = 1;
  }

  paintNeurons(block, part) {
    const { context } = this;
    const values = part?.values ?? new Int8Array(block.column.shown);
    values.forEach((value, unit) => this.paintGlow(block.centre(unit), block.pitch, value));
    values.forEach((value, unit) => {
      context.fillStyle = SIGNED.css[value & 255];
      context.beginPath();
      context.arc(...block.centre(unit), NEURON_RADIUS * block.pitch, 0, 2 * Math.PI);
      context.fill();
    });
  }

  paintGlow([x, y], radius, value) {
    if (Math.abs(value) < GLOW_FROM) return;
    const { context } = this;
    context.globalAlpha = Math.abs(value) / FULL;
    context.drawImage(this.glows[value > 0 ? 0 : 1], x - radius, y - radius, 2 * radius, 2 * radius);
    context.globalAlpha = 1;
  }

  paintMarks() {
    const { chosen, field, off = [] } = this.marks;
    for (const spot of off) this.outline(spot, OFF, true);
    if (!chosen) return;
    this.outline(chosen, MARK);
    if (this.blocks[chosen.layer + 1].column.side > 1) {
      this.outlinePixels(chosen.layer, chosen.unit, { top: chosen.row, left: chosen.column, height: 1, width: 1 }, MARK);
    }
    if (field) this.outlinePixels(-1, 0, field, OFF);
  }

  outline({ layer, unit }, colour, isCrossed = false) {
    const { context } = this;
    const block = this.blocks[layer + 1];
    if (!block || unit >= block.column.shown) return;
    const [left, top] = block.corner(unit);
    const { size } = block;
    Object.assign(context, { strokeStyle: colour, lineWidth: this.em / 8 });
    context.beginPath();
    if (isCrossed) {
      context.moveTo(left, top);
      context.lineTo(left + size, top + size);
      context.moveTo(left + size, top);
      context.lineTo(left, top + size);
    } else {
      context.roundRect(left, top, size, size, block.column.side > 1 ? 0 : size);
    }
    context.stroke();
  }

  outlinePixels(layer, unit, { top, left, height, width }, colour) {
    const block = this.blocks[layer + 1];
    if (unit >= block.column.shown) return;
    const [x, y] = block.corner(unit);
    const pixel = block.size / block.column.side;
    Object.assign(this.context, { strokeStyle: colour, lineWidth: this.em / 8 });
    this.context.strokeRect(x + left * pixel, y + top * pixel, width * pixel, height * pixel);
  }
}

function curve(context, start, end, offset, isWide) {
  const [x0, y0, x1, y1] = [...start, ...end].map((length) => length + offset);
  context.beginPath();
  context.moveTo(x0, y0);
  if (isWide) context.bezierCurveTo((x0 + x1) / 2, y0, (x0 + x1) / 2, y1, x1, y1);
  else context.bezierCurveTo(x0, (y0 + y1) / 2, x1, (y0 + y1) / 2, x1, y1);
  context.stroke();
}

function title({ column, along, length, room }) {
  const label = document.createElement("p");
  const note = Object.assign(document.createElement("small"), { textContent: column.note });
  label.append(column.title, note);
  label.style.cssText = `--middle: ${along + length / 2}px; --room: ${room}px`;
  return label;
}

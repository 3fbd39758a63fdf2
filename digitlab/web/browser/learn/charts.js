// Paints how the run is going: its curves, gradients, first-layer weights and confusion matrix.

import { FULL, fill } from "../network/colours.js";

const FEWEST_STEPS = 10; // on the curves' axis
const MARK_ROWS = 3; // only so many of the latest marks have their text, each at a height of its own

export const asPercent = (share) => `${(100 * share).toFixed(1)}%`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

export class Charts {
  constructor(root) {
    this.root = root;
  }

  setLayout([{ side }, ...layers]) {
    this.tiles = Array.from({ length: layers[0].units }, (_, unit) =>
      element("canvas", { width: side, height: side, title: `Neuron ${unit}` }),
    );
    this.root.querySelector(".dl-first-layer div").replaceChildren(...this.tiles);
    const names = [...layers.slice(1).map((_, index) => `Hidden ${index + 1}`), "Output"];
    this.bars = names.map((name) =>
      element("p", { innerHTML: `<small>${name}</small><small></small><i></i>` }),
    );
    this.root.querySelector(".dl-gradients div").replaceChildren(...this.bars);
  }

  paint(charts, weights) {
    const highestLoss = Math.ceil(Math.max(...charts.loss.training, ...charts.loss.test));
    this.paintCurve(charts, "accuracy", 1, "100%", asPercent);
    this.paintCurve(charts, "loss", highestLoss, highestLoss, (loss) => loss.toFixed(2));
    this.paintGradients(charts.gradientSizes);
    const area = weights.length / this.tiles.length;
    this.tiles.forEach((tile, unit) => {
      fill(tile, weights.subarray(unit * area, (unit + 1) * area));
    });
    const shares = charts.confusion.flat().map((share) => Math.round(FULL * share));
    fill(this.root.querySelector(".dl-learn-confusion canvas"), shares);
  }

  paintCurve({ steps, marks, ...charts }, name, top, topText, format) {
    const figure = this.root.querySelector(`[data-curve="${name}"]`);
    const end = Math.max(steps.at(-1), FEWEST_STEPS);
    for (const [split, values] of Object.entries(charts[name])) {
      const points = values.map((value, n) => `${steps[n] / end},${1 - value / top}`);
      figure.querySelector(`polyline.dl-${split}`).setAttribute("points", [points[0], ...points].join(" "));
      figure.querySelector(`small.dl-${split}`).textContent = `${split} ${format(values.at(-1))}`;
    }
    figure.querySelector(".dl-axis-top").textContent = topText;
    figure.querySelector(".dl-end").textContent = end.toLocaleString("en");
    const lines = marks.map(({ step, text }, n) => {
      const line = element("i", { className: step > end / 2 ? "dl-late" : "" });
      if (n >= marks.length - MARK_ROWS) line.append(element("small", { textContent: text }));
      line.style.cssText = `--at: ${(100 * step) / end}%; --row: ${n % MARK_ROWS}`;
      return line;
    });
    figure.querySelector(".dl-marks").replaceChildren(...lines);
  }

  paintGradients(sizes) {
    const largest = Math.max(...sizes) || 1;
    sizes.forEach((size, layer) => {
      const [, number, bar] = this.bars[layer].children;
      number.textContent = size.toPrecision(2);
      bar.style.width = `${(100 * size) / largest}%`;
    });
  }
}

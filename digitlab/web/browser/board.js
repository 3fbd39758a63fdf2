// Paints each model's row from the readings that the pad announces. markup/board.py makes the rows.

import { call } from "./api.js";
import { BoardFilter } from "./board-filter.js";

export class Board {
  constructor(element, signal) {
    this.element = element;
    this.families = element.querySelector(".dl-families");
    this.filter = new BoardFilter(element, repaint, signal);
    document.addEventListener("digitlab:reading", ({ detail }) => this.paint(detail), { signal });
    this.findRows();
  }

  setRows(html) {
    this.families.innerHTML = html;
    this.findRows();
  }

  findRows() {
    this.rows = Array.from(this.element.querySelectorAll("[data-model]"), (element) => new Row(element));
    this.version = Number(this.families.firstElementChild?.dataset.version);
    this.filter.apply();
  }

  // The view is described in live-pad.js.
  paint({ reading, shown, strokes, isStale }) {
    const pending = reading.pending ?? [];
    for (const row of this.rows) {
      if (!row.element.hidden) row.paint(shown.models[row.id], shown.text, pending.includes(row.id));
    }
    this.families.classList.toggle("dl-stale", isStale);
    this.element.dataset.reading = JSON.stringify(reading, (key, value) =>
      key === "inputs" ? undefined : value,
    );
    this.element.dataset.strokes = strokes;
    if ("rowsVersion" in reading) this.expectRows(reading.rowsVersion);
  }

  // A model may have been trained, renamed, hidden or deleted since the rows were made.
  async expectRows(version) {
    const isNews = version !== this.answeredVersion;
    this.answeredVersion = version;
    if (!isNews || version === this.version) return;
    const reply = await call("board").catch(() => null);
    if (reply) this.setRows(reply.rows);
    else this.answeredVersion = null;
  }
}

class Row {
  constructor(element) {
    this.element = element;
    this.id = element.dataset.model;
    this.format = JSON.parse(element.dataset.format);
    [this.digit, this.confidence] = element.querySelector(".dl-says").children;
    this.bars = [...element.querySelectorAll(".dl-bars i")];
    element.onpointerover = () => this.addTooltips();
  }

  paint(answer, labDigit, isPending) {
    this.answer = answer;
    setText(this.digit, answer ? String(answer.digit) : isPending ? "…" : "");
    setText(this.confidence, answer ? this.formatted(answer.value ?? answer.scores[answer.digit]) : "");
    this.element.classList.toggle(
      "dl-disagrees",
      Boolean(answer && labDigit && String(answer.digit) !== labDigit),
    );
    this.element.classList.toggle("dl-silent", !answer);
    if (!answer) return;
    if (answer.value === undefined) this.paintBars(answer.scores);
    else this.bars[0].style.setProperty("--value", answer.value);
  }

  paintBars(scores) {
    // Probabilities and votes share out a whole. Other scores have no bounds, and may fall below zero.
    const full = this.format.is_share ? sum(scores) : Math.max(1, ...scores.map(Math.abs));
    this.bars.forEach((bar, digit) => {
      bar.style.transform = `scaleY(${(scores[digit] / full).toFixed(3)})`;
    });
  }

  addTooltips() {
    const scores = this.answer?.value === undefined ? this.answer?.scores : null;
    this.bars.forEach((bar, digit) => {
      bar.parentElement.title = scores ? `${digit}: ${this.formatted(scores[digit])}` : "";
    });
  }

  // The format is a `NumberFormat` from markup/labels.py.
  formatted(value) {
    const { template, decimals, scale, signed, ceiling } = this.format;
    let number = (value * scale).toFixed(decimals);
    if (signed && value >= 0) number = `+${number}`;
    if (Number(number) === ceiling && value * scale < ceiling) number = `>${ceiling - 1}`;
    return template.replace("{number}", number).replace("{total}", Math.round(sum(this.answer.scores)));
  }
}

const repaint = () => document.dispatchEvent(new Event("digitlab:repaint"));
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// Most of the board stays the same from one frame to the next, and untouched text needs no layout.
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

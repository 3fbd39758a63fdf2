// The lab's answer and the two input pictures, under the pad.

import { call } from "./api.js";
import { filteredOutIds } from "./board-filter.js";

const REASONS = {
  blank: "No ink was found in that picture",
  "not a digit": "That does not look like a digit",
};

export class Answer {
  constructor(pad) {
    this.pad = pad;
    this.element = pad.root.querySelector(".dl-answer");
    this.verdict = this.element.querySelector(".dl-verdict");
    this.downloads = pad.root.querySelector(".dl-downloads");
    pad.addActions({ download: (extension) => this.download(extension) });
    const observer = new ResizeObserver(([{ contentRect }]) => {
      this.verdict.style.setProperty("--width", `${contentRect.width}px`);
    });
    observer.observe(this.verdict);
    pad.signal.addEventListener("abort", () => observer.disconnect());
  }

  // `view` is described in live-pad.js.
  paint(view) {
    const { reading, shown, isSettled, isStale } = view;
    this.text = reading.text;
    const { state, large, note } = this.describe(view);
    const [largeElement, noteElement] = this.verdict.children;
    largeElement.textContent = large;
    noteElement.textContent = isStale ? "Waiting for the lab…" : note;
    this.verdict.dataset.state = state;
    this.verdict.setAttribute("aria-busy", !isSettled);

    const rows = large.split("\n");
    this.verdict.style.setProperty("--rows", rows.length);
    this.verdict.style.setProperty("--columns", Math.max(2, ...rows.map((row) => row.length)));
    this.element.classList.toggle("dl-sheet", rows.length > 1);
    this.element.classList.toggle("dl-stale", isStale);
    const isWorthSaving = rows.length > 1 || (large.length > 1 && this.pad.canvas.drawing.traced);
    this.downloads.hidden = !isSettled || !isWorthSaving;

    for (const canvas of this.element.querySelectorAll("canvas"))
      paintInput(canvas, shown.inputs?.[canvas.width]);
  }

  describe({ reading, shown, isSettled }) {
    if (reading.text)
      return { state: "read", large: reading.text, note: agreement(shown) + leftOut(reading) };
    const isBlank = reading.reason === "blank" && !(isSettled && this.pad.canvas.drawing.photo);
    if (isBlank) return { state: "empty", large: "", note: "The lab's answer" };
    // Half a digit is often no digit, so say nothing against it until the pen has rested.
    if (!isSettled) return { state: "unsure", large: "…", note: "" };
    return { state: "refused", large: "?", note: REASONS[reading.reason] };
  }

  async download(extension) {
    const { content, type } = await call("sheet", { text: this.text, extension });
    const link = document.createElement("a");
    link.href = `data:${type};charset=utf-8,${encodeURIComponent(content)}`;
    link.download = `sheet.${extension}`;
    link.click();
  }
}

function agreement({ text, models }) {
  const filteredOut = filteredOutIds();
  const answers = Object.entries(models).filter(([id]) => !filteredOut.includes(id));
  if (!answers.length) return "The lab's answer";
  const agreeing = answers.filter(([, { digit }]) => String(digit) === text);
  return `${agreeing.length} of ${answers.length} ${answers.length === 1 ? "model says" : "models say"} ${text}`;
}

function leftOut({ parts = [] }) {
  const count = parts.filter(({ kind }) => kind === "stray").length;
  return count ? `. Left out: ${count} ${count === 1 ? "speck" : "specks"}` : "";
}

// White, with each pixel's ink as its opacity. `hex` has two digits a pixel.
function paintInput(canvas, hex = "") {
  const picture = new ImageData(canvas.width, canvas.height);
  const fullInk = Number(canvas.dataset.fullInk);
  for (let pixel = 0; pixel < hex.length / 2; pixel++) {
    const ink = parseInt(hex.slice(2 * pixel, 2 * pixel + 2), 16);
    picture.data.set([255, 255, 255, (255 * ink) / fullInk], 4 * pixel);
  }
  canvas.getContext("2d").putImageData(picture, 0, 0);
}

// Paints a reading under the pad, and tells the board.

const BLANK = { text: null, reason: "blank", models: {} };
const REASONS = { blank: "No ink was found in that picture", "not a digit": "That does not look like a digit" };

class Answer {
  reading = BLANK;
  version = 0;
  chosen = null; // which digit of a number the board shows

  constructor(root, slate) {
    this.slate = slate;
    this.verdict = root.querySelector(".dl-verdict");
    this.canvases = root.querySelectorAll(".dl-answer canvas");
    this.chips = root.querySelector(".dl-chips");
    this.boxes = svgElement("g", { class: "dl-boxes" });
    this.chips.onclick = (event) => {
      this.chosen = [...this.chips.children].indexOf(event.target);
      this.paint();
    };
  }

  // `version` is the slate's, at the moment that the reading is about.
  show(reading, version) {
    if (reading !== this.reading) this.chosen = null;
    Object.assign(this, { reading, version });
    this.paint();
  }

  paint() {
    const { reading, slate } = this;
    const digits = reading.digits ?? [];
    const index = this.chosen ?? digits.length - 1;
    const shown = digits[index] ?? reading;
    const settled = this.version === slate.version && !slate.wet;
    this.paintVerdict(shown, settled);
    this.paintBoxes(digits, index);
    for (const canvas of this.canvases) Answer.paintInput(canvas, shown.inputs?.[canvas.width]);
    if (settled) this.covered = slate.strokes.length;
    const detail = { reading, shown, strokes: this.covered ?? 0 };
    document.dispatchEvent(new CustomEvent("digitlab:reading", { detail }));
  }

  paintVerdict(shown, settled) {
    const { text, reason } = this.reading;
    const [large, note] = this.verdict.children;
    const empty = reason === "blank" && !this.slate.picture;
    // Half a digit is often no digit, so say nothing against it until the pen has rested.
    this.verdict.dataset.state = empty ? "empty" : text ? "read" : settled ? "refused" : "unsure";
    this.verdict.setAttribute("aria-busy", !settled);
    large.textContent = text ?? (empty ? "" : settled ? "?" : "…");
    large.style.setProperty("--length", Math.max(large.textContent.length, 2));
    const answers = Object.values(shown.models);
    const agreeing = answers.filter(({ digit }) => String(digit) === shown.text).length;
    if (text) note.textContent = `${agreeing} of ${answers.length} models say ${shown.text}`;
    else note.textContent = empty ? "The lab's answer" : settled ? REASONS[reason] : "";
  }

  paintBoxes(digits, index) {
    const margin = this.slate.pen / 2 + 3;
    this.boxes.replaceChildren(
      ...digits.map(({ box: [left, top, right, bottom] }, n) =>
        svgElement("rect", {
          x: left - margin,
          y: top - margin,
          width: right - left + 2 * margin,
          height: bottom - top + 2 * margin,
          rx: 8,
          class: n === index ? "dl-chosen" : "",
        }),
      ),
    );
    this.slate.svg.append(this.boxes);
    while (this.chips.children.length > digits.length) this.chips.lastChild.remove();
    digits.forEach(({ text, box: [left, top, right] }, n) => {
      const chip = this.chips.children[n] ?? this.chips.appendChild(document.createElement("button"));
      chip.textContent = text;
      chip.title = chip.ariaLabel = `Show this ${text} on the board`;
      chip.ariaPressed = n === index;
      chip.style.cssText = `left: ${(left + right) / 2}px; top: ${Math.max(2, top - margin - 28)}px`;
    });
  }

  static paintInput(canvas, hex = "") {
    const side = canvas.width;
    const picture = new ImageData(side, side);
    for (let pixel = 0; pixel < hex.length / 2; pixel++) {
      const ink = parseInt(hex.substr(2 * pixel, 2), 16) * (side === 8 ? 255 / 16 : 1);
      picture.data.set([255, 255, 255, ink], 4 * pixel);
    }
    canvas.getContext("2d").putImageData(picture, 0, 0);
  }
}

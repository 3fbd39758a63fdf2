// A box round each piece of ink, which says how it was read. A tap on a digit's box chooses that digit.

import { bounds } from "./drawing.js";

const GAP = 3; // pixels between the ink and its box
// A tap in a bottom corner of a box is a decimal point. These are the corners' shares of its width and height.
const CORNER = { width: 1 / 3, height: 1 / 4 };
const NAMES = {
  point: "A decimal point",
  minus: "A minus sign",
  unread: "Not read",
  stray: "A speck that was left out",
};

export class Boxes {
  constructor(pad, onChoose) {
    Object.assign(this, { pad, onChoose });
    this.element = pad.root.querySelector(".dl-boxes");
    pad.canvas.addEventListener("tap", (event) => this.tap(event));
    this.element.onclick = (event) => {
      const isFromKeyboard = event.detail === 0;
      if (isFromKeyboard) onChoose(Number(event.target.closest("button").value));
    };
  }

  tap(event) {
    const { point, target } = event.detail;
    const button = target.closest(".dl-box:enabled");
    if (!button || (!this.pad.canvas.drawing.photo && isInBottomCorner(button, point))) return;
    event.preventDefault();
    this.onChoose(Number(button.value));
  }

  // `view` is described in live-pad.js.
  paint({ reading, chosen, isSettled, isStale, isInkGone }) {
    const parts = reading.parts ?? (isSettled ? this.refusal(reading) : []);
    const digits = parts.filter(({ kind }) => kind === "digit");
    // Buttons are reused, so that they keep the focus and any touch that began on them.
    while (this.element.children.length > parts.length) this.element.lastChild.remove();
    while (this.element.children.length < parts.length) this.element.append(newBox());
    parts.forEach((part, n) => {
      const button = this.element.children[n];
      const digit = digits.indexOf(part);
      const name = NAMES[part.kind] ?? `Show this ${part.text} on the board`;
      Object.assign(button, { value: digit, disabled: digit < 0 || digits.length < 2, title: name });
      button.dataset.kind = part.kind;
      button.firstChild.textContent = part.text;
      button.setAttribute("aria-label", name);
      button.setAttribute("aria-pressed", digit === chosen);
      this.place(button, part.box);
    });
    this.element.hidden = isInkGone;
    this.element.classList.toggle("dl-stale", isStale);
  }

  refusal({ reason }) {
    const { strokes } = this.pad.canvas.drawing;
    return reason === "not a digit" && strokes.length
      ? [{ kind: "unread", text: "?", box: bounds(strokes) }]
      : [];
  }

  place(button, box) {
    const { viewport, drawing, inkWidth } = this.pad.canvas;
    const margin = GAP + (drawing.photo ? 0 : inkWidth / 2);
    const [left, top] = viewport.toPixels(box.slice(0, 2)).map((edge) => edge - margin);
    const [right, bottom] = viewport.toPixels(box.slice(2)).map((edge) => edge + margin);
    const pixels = { left, top, width: right - left, height: bottom - top };
    for (const [name, value] of Object.entries(pixels)) button.style.setProperty(`--${name}`, `${value}px`);
  }
}

function newBox() {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "dl-box" });
  button.append(document.createElement("span"));
  return button;
}

function isInBottomCorner({ offsetLeft, offsetTop, offsetWidth, offsetHeight }, [x, y]) {
  const across = (x - offsetLeft) / offsetWidth;
  const down = (y - offsetTop) / offsetHeight;
  return down > 1 - CORNER.height && Math.min(across, 1 - across) < CORNER.width;
}

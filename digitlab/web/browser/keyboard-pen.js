// Drawing with no pointer: the arrow keys move a cursor, and Space lowers or lifts the pen.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS_DOWN_THE_PAD = 16;

const clamp = (share) => Math.min(Math.max(share, 0), 1);

export class KeyboardPen {
  held = new Set(); // two arrows together make a diagonal
  position = [0.4, 0.25]; // as shares of the pad, which may change size
  points = null; // of the active stroke

  constructor(canvas, signal) {
    this.canvas = canvas;
    this.cursor = canvas.element.querySelector(".dl-cursor");
    const listen = (type, handler) => canvas.svg.addEventListener(type, handler, { signal });
    listen("mousedown", (event) => event.preventDefault()); // so that focus always means the keyboard
    listen("pointerdown", () => document.activeElement.blur()); // or Enter would press the last button again
    listen("keydown", (event) => this.press(event));
    listen("keyup", (event) => this.held.delete(event.key));
    listen("focus", () => {
      canvas.element.classList.add("dl-focused");
      this.paint();
    });
    listen("blur", () => {
      canvas.element.classList.remove("dl-focused");
      this.held.clear();
      this.lift();
    });
  }

  press(event) {
    const isOurs = event.key === " " || event.key in DIRECTIONS;
    if (!isOurs || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault(); // or the page would scroll
    if (event.key !== " ") this.step(event.key);
    else if (event.repeat) return;
    else if (this.points) this.lift();
    else this.lower();
    if (this.points) this.extend();
    this.paint();
  }

  lower() {
    const { isPenDown, isLent, element } = this.canvas;
    if (!isPenDown && !isLent && element.dataset.ready === "true") this.points = [];
  }

  extend() {
    const { width, height } = this.canvas.size;
    this.points.push([this.position[0] * width, this.position[1] * height]);
    this.canvas.preview(this.points);
    this.canvas.setActiveStroke(this.points);
  }

  lift() {
    if (!this.points) return;
    this.points = null;
    this.canvas.finishStroke();
    this.paint();
  }

  step(key) {
    const { width, height } = this.canvas.size;
    const stride = [height / width / STEPS_DOWN_THE_PAD, 1 / STEPS_DOWN_THE_PAD];
    for (const arrow of this.held.add(key)) {
      this.position = this.position.map((share, axis) =>
        clamp(share + DIRECTIONS[arrow][axis] * stride[axis]),
      );
    }
  }

  paint() {
    this.cursor.style.cssText = `left: ${100 * this.position[0]}%; top: ${100 * this.position[1]}%`;
    this.cursor.classList.toggle("dl-down", this.points !== null);
  }
}

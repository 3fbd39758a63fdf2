// Drawing with no pointer: the arrow keys move a nib, and Space lowers or lifts it.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STEPS_DOWN_THE_PAD = 16;

class KeyPen {
  held = new Set(); // two arrows together make a diagonal
  place = [0.4, 0.25]; // as shares of the pad, which may change size

  constructor(slate, signal) {
    this.slate = slate;
    this.nib = slate.element.querySelector(".dl-nib");
    const listen = (type, handler) => slate.svg.addEventListener(type, handler, { signal });
    listen("keydown", (event) => this.press(event));
    listen("keyup", (event) => this.held.delete(event.key));
    listen("focus", () => this.paint());
    listen("blur", () => {
      this.held.clear();
      this.lift();
    });
  }

  get isDown() {
    return Boolean(this.slate.wet) && this.slate.pointerId === "keyboard";
  }

  press(event) {
    const { slate } = this;
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.key === " " || event.key in DIRECTIONS)) return;
    event.preventDefault(); // or the page would scroll
    if (event.key !== " ") this.step(event.key);
    else if (event.repeat) return;
    else if (this.isDown) slate.finish();
    else if (!slate.wet) slate.begin("keyboard");
    if (this.isDown) {
      slate.extend([[this.place[0] * slate.size.width, this.place[1] * slate.size.height]]);
      slate.paint(); // the canvas paints only under a pointer
    }
    this.paint();
  }

  lift() {
    if (this.isDown) this.slate.finish();
    this.paint();
  }

  step(key) {
    const { width, height } = this.slate.size;
    const stride = [height / width / STEPS_DOWN_THE_PAD, 1 / STEPS_DOWN_THE_PAD];
    for (const arrow of this.held.add(key)) {
      this.place = this.place.map((at, axis) => Math.min(Math.max(at + DIRECTIONS[arrow][axis] * stride[axis], 0), 1));
    }
  }

  paint() {
    this.nib.style.cssText = `left: ${100 * this.place[0]}%; top: ${100 * this.place[1]}%`;
    this.nib.classList.toggle("dl-down", this.isDown);
  }
}

// Adding a drawing to the collection, and taking it back. Nothing is sent unless a button is pressed.

class Contributor {
  constructor(root, slate, report) {
    Object.assign(this, { slate, report });
    this.asking = root.querySelector(".dl-ask strong");
    this.takeBackButton = root.querySelector('[data-act="takeBack"]');
    this.keep(JSON.parse(sessionStorage.getItem("digitlab.sent")));
  }

  async nextPrompt() {
    this.wanted = undefined;
    const { digit, paused } = await call("prompt", {});
    if (paused) this.report("Collecting is paused for now.");
    this.wanted = digit;
    this.asking.textContent = this.wanted;
    this.asking.previousSibling.textContent = this.wanted === 8 ? "Draw an " : "Draw a ";
  }

  async add(label) {
    const { strokes, borrowed } = this.slate;
    if (borrowed) throw new Error("only your own handwriting can be added");
    if (!strokes.length) throw new Error("draw something first");
    if (this.sending) return false;
    this.sending = true;
    const { key, stored, held, text } = await call("drawings", { strokes, label, prompted: false }).finally(() => (this.sending = false));
    if (!stored) throw new Error("collecting is paused");
    // A second label corrects the first, which goes only once the second is safe.
    const ink = strokes.flat(2).map((n) => n.toFixed(1)).join();
    if (ink === this.last?.ink) await call("take-back", { key: this.last.key }).catch(() => {});
    this.keep({ key, ink });
    this.report(
      held
        ? "Sent. The lab did not see one digit, so the presenter will look first."
        : `Added as ${label}. The lab read it as ${text}.`,
    );
    return true;
  }

  async send() {
    if (this.wanted === undefined) return this.nextPrompt();
    if (!(await this.add(this.wanted))) return;
    this.slate.clear();
    await this.nextPrompt();
  }

  async takeBack() {
    await call("take-back", { key: this.last.key });
    this.keep(null);
    this.report("Taken back.");
  }

  keep(last) {
    this.last = last;
    this.takeBackButton.hidden = !last;
    sessionStorage.setItem("digitlab.sent", JSON.stringify(last));
  }
}

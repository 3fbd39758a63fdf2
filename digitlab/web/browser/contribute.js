// Adding a drawing to the collection, and taking it back. Nothing is sent unless a button is pressed.

class Contributor {
  constructor(root, slate, report) {
    Object.assign(this, { slate, report });
    this.asking = root.querySelector(".dl-ask strong");
    this.takeBackButton = root.querySelector('[data-act="takeBack"]');
    this.keep(sessionStorage.getItem("digitlab.receipt"));
  }

  async nextPrompt() {
    this.wanted = undefined;
    this.wanted = (await call("prompt", {})).digit;
    this.asking.textContent = this.wanted;
    this.asking.previousSibling.textContent = this.wanted === 8 ? "Draw an " : "Draw a ";
  }

  async add(label) {
    const { version, strokes } = this.slate;
    if (!strokes.length) throw new Error("draw something first");
    if (this.sending) return false;
    if (this.addedVersion === version) await this.takeBack(); // a second label corrects the first
    this.sending = true;
    const { receipt, held, text } = await call("drawings", { strokes, label }).finally(() => (this.sending = false));
    this.addedVersion = version;
    this.keep(receipt);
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
    await call("take-back", { receipt: this.receipt });
    this.addedVersion = undefined;
    this.keep(null);
    this.report("Taken back.");
  }

  keep(receipt) {
    this.receipt = receipt;
    this.takeBackButton.hidden = !receipt;
    sessionStorage.setItem("digitlab.receipt", receipt ?? "");
  }
}

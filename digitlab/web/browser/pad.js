// Wires the slate to its buttons and keys, and to the server.

const KEYS = { z: "undo", Backspace: "undo", c: "clear", Delete: "clear", e: "example", Enter: "send" };
const STORED = "digitlab.drawing";
const MAX_PICTURE_BYTES = 25e6;

class Pad {
  constructor(root, component) {
    const { mode, pen } = component.data;
    Object.assign(this, { root, mode, component, stopper: new AbortController() });
    const { signal } = this.stopper;
    for (const part of root.querySelectorAll("[data-modes]")) part.hidden = !part.dataset.modes.includes(mode);
    this.slate = new Slate(root.querySelector(".dl-slate"), pen, () => this.changed(), signal);
    this.keyPen = new KeyPen(this.slate, signal);
    this.contributor = new Contributor(root, this.slate, (text) => this.report(text));
    if (mode === "draw") this.goLive(signal);
    if (mode === "class") this.attempt(() => this.contributor.nextPrompt());
    else this.restore();
    this.wireControls(signal);
    this.resizes = new ResizeObserver(() => this.resized());
    this.resizes.observe(this.slate.element);
  }

  goLive(signal) {
    const { slate } = this;
    this.answer = new Answer(this.root, slate);
    this.answer.paint();
    this.live = new Live(
      () => ({ version: slate.version, penDown: Boolean(slate.wet), message: slate.message() }),
      (reading, version) => {
        if (version < slate.replacedAt) return; // about ink that has since been wiped
        if (this.failed) this.report("");
        this.answer.show(reading, version);
      },
      (error) => {
        this.answer.show(BLANK, null);
        this.report(error, true);
      },
    );
    document.addEventListener("digitlab:board", () => this.answer.paint(), { signal });
  }

  changed() {
    const { slate, answer } = this;
    this.live?.ask();
    if (slate.wet) return;
    // The last move's answer usually covers the whole stroke, so pen-up needs no round trip.
    if (slate.strokes.length || slate.picture) answer?.paint();
    else answer?.show(BLANK, slate.version);
    if (this.mode === "class") return;
    if (!slate.borrowed && !this.restoring) Pad.forgetLink();
    if (!this.restoring) sessionStorage.setItem(STORED, JSON.stringify(slate.snapshot()));
    if (this.mode === "inside") this.component.setStateValue("subject", { ...slate.message(), ...slate.size });
  }

  // Once the digit that the address named is gone, a reload should not bring it back.
  static forgetLink() {
    const address = new URL(location);
    if (!address.searchParams.has("digit")) return;
    address.searchParams.delete("digit");
    history.replaceState(history.state, "", address);
  }

  restore() {
    const stored = JSON.parse(sessionStorage.getItem(STORED));
    const drawing = stored?.strokes.length || stored?.photo ? stored : this.component.data.example;
    this.restoring = true; // storing a rescaled copy would shrink it at every visit
    if (drawing) this.slate.load(drawing);
    this.restoring = false;
  }

  resized() {
    const { width, height } = this.slate.size;
    const [canvasWidth, canvasHeight] = this.component.data.size;
    if (!width) return;
    if (this.knownWidth && Math.abs(this.knownWidth - width) > 20 && this.mode !== "class") this.restore();
    this.knownWidth = width;
    const stretch = Math.max(Math.abs(width / canvasWidth - 1), Math.abs(height / canvasHeight - 1));
    if (stretch > 0.08) this.component.setStateValue("size", [width, height]);
  }

  update(component) {
    this.component = component;
    const { given } = component.data;
    if (!given || given.token === sessionStorage.getItem("digitlab.given")) return;
    sessionStorage.setItem("digitlab.given", given.token);
    this.take({ ...given, borrowed: true });
  }

  take(drawing) {
    this.slate.remember();
    this.slate.load(drawing);
  }

  async readPicture(file) {
    if (!file) return;
    if (file.size > MAX_PICTURE_BYTES) throw new Error("a picture may take at most 25 MB");
    this.report("Looking for ink…");
    const found = await call("ink", file);
    this.take(found);
    this.report(found.strokes.length ? "Orange marks the ink that was found." : "");
  }

  wireControls(signal) {
    const { root, slate, contributor } = this;
    const picker = root.querySelector("input");
    const actions = {
      undo: () => slate.undo(),
      clear: () => slate.clear(),
      example: async () => this.take({ ...(await call("example")), borrowed: true }),
      photo: () => picker.click(),
      send: () => contributor.send(),
      takeBack: () => contributor.takeBack(),
    };
    for (const button of root.querySelectorAll("[data-act]")) {
      button.onclick = () => this.attempt(actions[button.dataset.act]);
    }
    for (let digit = 0; digit < 10; digit++) {
      const button = root.querySelector(".dl-teach").appendChild(document.createElement("button"));
      Object.assign(button, { textContent: digit, ariaLabel: `That was a ${digit}` });
      button.onclick = () => this.attempt(() => contributor.add(digit));
    }
    picker.onchange = () => this.attempt(() => this.readPicture(picker.files[0])).then(() => (picker.value = ""));
    const onKey = (event) => {
      const name = KEYS[event.key] ?? KEYS[event.key?.toLowerCase()];
      const busy = event.key === "Enter" ? "button, a, input, summary" : "input, textarea, [role=dialog], [role=menu]";
      const combination = event.altKey || ((event.ctrlKey || event.metaKey) && name !== "undo");
      if (!name || combination || event.target.closest?.(busy) || root.querySelector(`[data-act="${name}"]`).hidden) return;
      event.preventDefault();
      event.stopPropagation(); // Streamlit has its own use for C
      if (event.target.matches?.("main")) event.target.blur(); // or the whole page gets a focus ring
      this.keyPen.lift();
      this.attempt(actions[name]);
    };
    window.addEventListener("keydown", onKey, { capture: true, signal });
  }

  async attempt(action) {
    this.report("");
    try {
      await action();
    } catch (error) {
      this.report(error.message, true);
    }
  }

  report(text, failed = false) {
    const status = this.root.querySelector('[role="status"]');
    this.failed = failed;
    status.textContent = failed ? `${text[0].toUpperCase()}${text.slice(1)}.` : text;
    status.classList.toggle("dl-failed", failed);
  }

  close() {
    this.stopper.abort();
    this.resizes.disconnect();
    this.live?.close();
  }
}

// Streamlit calls this again whenever the data or theme changes, and the cleanup once at the end.
export default function (component) {
  const root = component.parentElement.querySelector(".dl-pad");
  root.pad ??= new Pad(root, component);
  root.pad.update(component);
  return () => {
    root.pad.close();
    root.pad = undefined;
  };
}

// A pad on a Streamlit page. ui/pad.py is the other half.

import { randomKey } from "./api.js";
import { ClassPad } from "./class-pad.js";
import { componentOf } from "./component.js";
import { DrawableCanvas } from "./drawable-canvas.js";
import { toMessage } from "./drawing.js";
import { LivePad } from "./live-pad.js";

const MAX_STRETCH = 0.08; // of the drawable canvas, before it is made again at the pad's size
const RESEND_MS = 2000;
const WAITING = "Waiting for the lab…";

class StreamlitPad {
  constructor(root, signal) {
    const { mode } = root.dataset;
    this.pad = mode === "class" ? new ClassPad(root, signal) : new LivePad(root, signal);
    this.pad.canvas.addEventListener("resize", () => this.reportSize());
    this.start(mode);
  }

  async start(mode) {
    const { pad } = this;
    await new DrawableCanvas(pad).found;
    await pad.start();
    if (pad.signal.aborted) return;
    this.reportSize();
    if (mode !== "inside") return;
    for (const type of ["change", "choose"]) pad.canvas.addEventListener(type, () => this.newSubject());
    pad.signal.addEventListener("abort", () => this.markOutdated(false));
    this.newSubject();
  }

  update(call) {
    this.call = call;
    if (!this.subject) return;
    if (!call.data.wantsSubject) this.markOutdated(false);
    else if (!this.isSent) this.sendSubject();
    else this.markOutdated(call.data.subjectId !== this.subject.id);
  }

  reportSize() {
    const { size, penWidth } = this.pad.canvas;
    const { width, height } = size;
    const [canvasWidth, canvasHeight] = this.call.data.size;
    const stretch = Math.max(Math.abs(width / canvasWidth - 1), Math.abs(height / canvasHeight - 1));
    if (width && stretch > MAX_STRETCH) this.call.setStateValue("size", [width, height, penWidth]);
  }

  // The subject is the drawing that the rest of the page is about.
  newSubject() {
    const { canvas, chosen } = this.pad;
    if (canvas.isPenDown) return;
    const { drawing, inkWidth, viewport } = canvas;
    const pen = inkWidth / viewport.scale;
    this.subject = { id: randomKey(), ...toMessage(drawing), frame: drawing.frame, pen, chosen };
    this.isSent = false;
    if (this.call.data.wantsSubject) this.sendSubject();
  }

  sendSubject() {
    this.isSent = true;
    this.call.setStateValue("subject", this.subject);
    this.markOutdated(true);
  }

  // Streamlit drops what is set while it is disconnected, so the subject is sent until Python names it.
  markOutdated(isOutdated) {
    document.body.classList.toggle("dl-outdated", isOutdated);
    clearTimeout(this.resendTimer);
    if (!isOutdated) {
      this.pad.withdraw(WAITING);
      return;
    }
    this.resendTimer = setTimeout(() => this.resendSubject(), RESEND_MS);
  }

  resendSubject() {
    if (!this.pad.status.textContent) this.pad.report(WAITING);
    // A run that is waiting for its turn would lose its place.
    if (document.querySelector('[data-test-script-state="running"]')) this.markOutdated(true);
    else this.sendSubject();
  }
}

export default componentOf(StreamlitPad, ".dl-pad");

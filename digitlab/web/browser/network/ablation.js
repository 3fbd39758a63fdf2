// The units that this viewer has switched off, and what that costs the model.

import { recall, store } from "../storage.js";
import { NewestRequest } from "./newest-request.js";

const percent = (share) => `${(100 * share).toFixed(1)}%`;

export class Ablation {
  tested = null;

  constructor(panel) {
    this.panel = panel;
    this.button = panel.element.querySelector('[data-action="all-on"]');
    const { model, units } = panel.settings;
    this.storageName = `off-${panel.isLinked ? "first" : "beside"}-${model}-${units}`;
    this.off = recall(this.storageName) ?? []; // [layer, unit] pairs
    this.button.hidden = !this.off.length;
    this.button.onclick = () => this.set([]);
    this.request = new NewestRequest("network/accuracy", (reply) => {
      this.tested = reply;
      panel.writeNote();
    });
  }

  canSwitch({ layer }) {
    return layer < this.panel.settings.units.length - 1;
  }

  isOff({ layer, unit }) {
    return this.off.some((pair) => pair[0] === layer && pair[1] === unit);
  }

  toggle(spot) {
    if (!this.canSwitch(spot)) return;
    const others = this.off.filter(([layer, unit]) => layer !== spot.layer || unit !== spot.unit);
    this.set(this.isOff(spot) ? others : [...others, [spot.layer, spot.unit]]);
  }

  set(off) {
    this.off = off;
    store(this.storageName, off);
    this.button.hidden = !off.length;
    this.panel.changed();
  }

  measure() {
    const { off, panel } = this;
    if (this.request.ask(off.length ? { ...panel.weights, off } : null)) this.tested = null;
  }

  describe({ answer, intact }) {
    if (!this.off.length) return "";
    const { before, after, digits, error } = this.tested ?? {};
    let accuracy = "Testing…";
    if (error) accuracy = `No test accuracy: ${error}.`;
    if (digits)
      accuracy = `Accuracy on ${digits.toLocaleString("en")} test digits: ${percent(before)} → ${percent(after)}.`;
    return `${this.off.length} off. ${intact ? `Answer: ${intact} → ${answer}. ` : ""}${accuracy}`;
  }
}

// A slider that changes the page while it is dragged. It writes to the link, which ui/url.py reads.

import { componentOf } from "./component.js";
import { linkParameter, setLinkParameters } from "./link.js";

const LOOK_AGAIN_MS = 25;
const LONGEST_WAIT_MS = 2000; // for a run that may never come

const isRunning = () => !document.querySelector('[data-test-script-state="notRunning"]');

class Slider {
  sentAt = null; // while Python has not yet drawn the value that was sent
  isAhead = false; // the thumb is at a value that has not been sent

  constructor(root, signal) {
    Object.assign(this, { root, input: root.querySelector("input") });
    this.input.oninput = () => {
      this.isAhead = true;
      this.showValue();
      this.send();
    };
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  update({ data }) {
    this.data = data;
    this.root.querySelector("span").textContent = this.input.ariaLabel = data.label;
    this.input.max = data.values.length - 1;
    if (data.values[data.index] === linkParameter(data.name)) this.sentAt = null;
    if (!this.isAhead && !this.isAwaited) this.input.value = data.index;
    this.showValue();
  }

  get isAwaited() {
    return this.sentAt !== null && performance.now() - this.sentAt < LONGEST_WAIT_MS;
  }

  showValue() {
    this.root.querySelector("output").value = this.input.ariaValueText = this.data.texts[this.input.value];
  }

  // A new run would cut the last one short, and nothing would be seen until the thumb stopped.
  send() {
    clearTimeout(this.timer);
    if (this.isAwaited || isRunning()) {
      this.timer = setTimeout(() => this.send(), LOOK_AGAIN_MS);
      return;
    }
    const { name, values, index } = this.data;
    this.isAhead = false;
    if (values[this.input.value] === (linkParameter(name) ?? values[index])) return;
    this.sentAt = performance.now();
    setLinkParameters({ [name]: values[this.input.value] });
  }
}

export default componentOf(Slider, ".dl-slider");

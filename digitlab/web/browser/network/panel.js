// One model's picture with its controls. markup/network_panel.py makes the HTML.

import { linkParameter, setLinkParameters } from "../link.js";
import { Ablation } from "./ablation.js";
import { Card } from "./card.js";
import { Feed } from "./feed.js";
import { NetworkPicture } from "./picture.js";
import { Selection } from "./selection.js";

const SMALL_WIDTH = 420; // pixels; a narrower or lower picture is sent less
const SMALL_HEIGHT = 280;
const HINT = "Point at a neuron or a map to see its arithmetic. Click to hold it.";
const TOUCH_HINT = "Tap a neuron or a map to see its arithmetic.";
const BLANK = "Draw a digit on the pad, and the network lights up.";

// A parameter of the link, if it is a whole number below `limit`.
function linkedNumber(name, limit) {
  const text = linkParameter(name) ?? "";
  return /^\d+$/.test(text) && Number(text) < limit ? Number(text) : null;
}

export class Panel {
  step = null;
  frame = {};
  ending = new AbortController();

  // The page's link holds the place in the first panel only.
  constructor(element, html, isLinked, onPainted) {
    const { signal } = this.ending;
    Object.assign(this, { element, html, isLinked, onPainted });
    this.settings = JSON.parse(element.dataset.settings);
    this.slider = element.querySelector('input[type="range"]');
    this.picture = new NetworkPicture(element.querySelector(".dl-picture"), signal);
    this.selection = new Selection(this);
    this.card = new Card(this, signal);
    this.ablation = new Ablation(this);
    this.feed = new Feed(this, signal);
    element.panel = this;
    this.slider.oninput = () => this.changed();
    this.slider.onchange = () => this.writeLink();
    for (const button of element.querySelectorAll("[data-step]"))
      button.onclick = () => this.takeStep(button);
    const observer = new ResizeObserver(() => this.changed());
    observer.observe(this.picture.element);
    signal.addEventListener("abort", () => observer.disconnect());
    addEventListener("popstate", () => this.readLink(), { signal });
    this.readLink();
  }

  remove() {
    this.ending.abort();
    this.element.remove();
  }

  // What the server is asked for: markup/network_view.py's View.
  get view() {
    const { step, selection, ablation, picture } = this;
    const small = picture.element.clientWidth < SMALL_WIDTH || picture.element.clientHeight < SMALL_HEIGHT;
    return { ...this.weights, off: ablation.off, step, small, chosen: selection.chosen };
  }

  get weights() {
    const { value, max } = this.slider;
    return { model: this.settings.model, moment: value === max ? null : Number(value) };
  }

  changed() {
    const moment = this.settings.moments[this.slider.value];
    this.slider.ariaValueText = this.element.querySelector("output").value = moment;
    if (!this.selection.chosen) this.showCard(null);
    this.card.showControls();
    this.picture.mark({ off: this.ablation.off.map(([layer, unit]) => ({ layer, unit })) });
    this.ablation.measure();
    this.feed.update();
  }

  readLink() {
    const link = ["moment", "layer", "unit"].map(linkParameter).join();
    if (this.isLinked && link !== this.link) {
      const { moments, units } = this.settings;
      this.link = link;
      this.slider.value = linkedNumber("moment", moments.length) ?? this.slider.max;
      const layer = linkedNumber("layer", units.length);
      const unit = linkedNumber("unit", units[layer ?? 0]);
      this.selection.held = layer === null && unit === null ? null : { layer: layer ?? 0, unit };
    }
    this.changed();
  }

  writeLink() {
    const { layer = null, unit = null } = this.selection.held ?? {};
    const { moment } = this.weights;
    const link = [moment, layer, unit].join();
    if (!this.isLinked || link === this.link) return;
    this.link = link;
    setLinkParameters({ moment, layer, unit });
  }

  takeStep(pressed) {
    this.step = pressed.dataset.step ? Number(pressed.dataset.step) : null;
    for (const button of pressed.parentElement.children) button.ariaPressed = button === pressed;
    this.changed();
  }

  show(frame, ink) {
    const { picture } = this;
    if (frame.layout && JSON.stringify(frame.layout) !== JSON.stringify(picture.columns)) {
      picture.setLayout(frame.layout);
    }
    this.showCard(this.selection.chosen && frame.card);
    if (!frame.columns && !frame.error) return;
    this.frame = frame;
    this.writeNote();
    picture.canvas.ariaLabel = frame.answer ? `The network answers ${frame.answer}` : BLANK;
    picture.show(frame, () => {
      this.paintedInk = ink;
      this.onPainted();
    });
  }

  showCard(card) {
    this.card.show(card);
    this.picture.mark({ chosen: card?.spot, connections: card?.connections, field: card?.field });
  }

  writeNote() {
    const { error, note, answer } = this.frame;
    const hint = matchMedia("(hover: hover)").matches ? HINT : TOUCH_HINT;
    const text = error || this.ablation.describe(this.frame) || note || (answer ? hint : BLANK);
    const line = this.element.querySelector(".dl-note");
    const sentence = text[0].toUpperCase() + text.slice(1);
    if (line.textContent !== sentence) line.textContent = error || this.step === null ? sentence : text;
    line.classList.toggle("dl-hint", text === hint);
  }
}

// One weight's update, chosen in a form or by tapping either of its ends in the picture.

import { FULL } from "../network/colours.js";

const placesIn = ({ units, side }) => units * side ** 2;

export class Arithmetic {
  // `ask` is given {layer, source, target}. The server chooses any end that is left out.
  constructor(details, picture, ask) {
    Object.assign(this, { details, picture, ask });
    [this.layer, this.source, this.target] = details.querySelectorAll("select, input");
    details.ontoggle = () => this.mark();
    this.layer.onchange = () => ask({ layer: this.layer.selectedIndex });
    for (const input of [this.source, this.target]) {
      input.oninput = () => this.source.validity.valid && this.target.validity.valid && ask(this.typed);
      input.onchange = () => input.reportValidity();
    }
    picture.element.onclick = (event) => this.tap(picture.spotAt(event));
  }

  get typed() {
    return {
      layer: this.layer.selectedIndex,
      source: this.source.valueAsNumber,
      target: this.target.valueAsNumber,
    };
  }

  // The weight that the visitor is looking at, if any.
  get followed() {
    return this.details.open ? this.weight : undefined;
  }

  // After a step: the same weight again, or else the first layer's that changed most.
  follow() {
    this.ask(this.followed ?? { layer: 0 });
  }

  setLayout(columns) {
    const names = columns.slice(2).map((_, index) => `Hidden ${index + 1}`);
    this.layer.replaceChildren(...[...names, "Output"].map((name) => new Option(name)));
    this.hide();
    this.weight = undefined;
  }

  show({ html, ...weight }) {
    const { columns } = this.picture;
    this.weight = weight;
    this.details.hidden = false;
    this.details.querySelector("dl").innerHTML = html;
    this.layer.selectedIndex = weight.layer;
    this.source.previousElementSibling.textContent = weight.layer ? "From neuron" : "From pixel";
    for (const [name, column] of [
      ["source", columns[weight.layer]],
      ["target", columns[weight.layer + 1]],
    ]) {
      this[name].max = placesIn(column) - 1;
      if (this[name] !== document.activeElement) this[name].value = weight[name];
    }
    this.mark();
  }

  hide() {
    this.details.hidden = true;
    this.mark();
  }

  tap(spot) {
    if (!spot || this.details.hidden) return;
    const place = spot.layer < 0 ? spot.row * this.picture.columns[0].side + spot.column : spot.unit;
    const chosen = this.followed;
    if (chosen?.layer === spot.layer + 1) this.ask({ ...chosen, source: place });
    else if (spot.layer < 0) this.ask({ layer: 0, source: place });
    else this.ask({ layer: spot.layer, target: place });
    this.details.open = true;
  }

  mark() {
    const weight = this.details.hidden ? undefined : this.followed;
    this.picture.mark({
      chosen: weight && { layer: weight.layer, unit: weight.target },
      connections: weight && [[weight.source], [weight.target], [FULL]],
    });
  }
}

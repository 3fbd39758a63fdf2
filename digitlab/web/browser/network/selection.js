// The neuron, or pixel of a map, whose arithmetic is shown: by pointer, touch or keyboard.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

export class Selection {
  held = null; // a spot, of which the server fills in what is missing
  hovered = null;

  constructor(panel) {
    this.panel = panel;
    const { canvas, element } = panel.picture;
    canvas.onpointermove = (event) => this.hover(event.pointerType === "mouse" && !event.buttons && event);
    canvas.onpointerleave = () => this.hover(null);
    canvas.onclick = (event) => this.click(this.spotAt(event));
    element.onkeydown = (event) => this.pressKey(event);
    element.onkeyup = () => panel.writeLink();
  }

  get chosen() {
    return this.held ?? this.hovered;
  }

  spotAt(event) {
    const spot = this.panel.picture.spotAt(event);
    return spot?.layer >= 0 ? spot : null;
  }

  hover(event) {
    this.hovered = event ? this.spotAt(event) : null;
    this.panel.picture.canvas.style.cursor = this.hovered ? "pointer" : "";
    this.panel.changed();
  }

  // A second click lets go.
  click(spot) {
    this.hold(JSON.stringify(spot) === JSON.stringify(this.held) ? null : spot);
    this.panel.writeLink();
  }

  hold(spot) {
    this.panel.card.stopSliding();
    this.held = spot;
    this.hovered = null;
    this.panel.changed();
  }

  pressKey(event) {
    const { card, ablation } = this.panel;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.key in ARROWS) this.hold(this.neighbour(...ARROWS[event.key], event.shiftKey));
    else if (event.key === "Escape" && this.chosen) this.hold(null);
    else if (event.key.toLowerCase() === "o" && card.spot) ablation.toggle(card.spot);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // Arrows along the flow change the layer, and the others the unit. With Shift they move within a map.
  neighbour(right, down, isWithinMap) {
    const [, ...layers] = this.panel.picture.blocks;
    if (!this.held || !layers.length) return { layer: 0 };
    const { card } = this.panel;
    const known = card.spot?.layer === this.held.layer ? card.spot : {};
    const { layer } = this.held;
    const [unit, row, column] = ["unit", "row", "column"].map((name) => this.held[name] ?? known[name] ?? 0);
    const { side, units } = layers[layer].column;
    if (isWithinMap)
      return { layer, unit, row: clamp(row + down, side), column: clamp(column + right, side) };
    const [along, across] = layers[layer].isWide ? [right, down] : [down, right];
    return along
      ? { layer: clamp(layer + along, layers.length) }
      : { layer, unit: clamp(unit + across, units) };
  }
}

// Shows the arithmetic that markup/arithmetic.py works out for one spot.

import { followLink } from "../link.js";
import { FULL, fill, INK, SIGNED } from "./colours.js";
import { NewestRequest } from "./newest-request.js";

const SLIDE_MS = 14_000; // across a large map
const LONGEST_STEP_MS = 300;
const DARK_TEXT_FROM = 0.5 * FULL;

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function figure({ caption, width, values, numbers, mark, isInk }) {
  const height = values.length / width;
  const canvas = make("canvas", { width, height });
  fill(canvas, values, isInk ? INK : SIGNED);
  const cells = (numbers ?? []).map((text, n) =>
    make("span", { className: Math.abs(values[n]) > DARK_TEXT_FROM ? "dl-on-light" : "" }, text),
  );
  const grid = make("div", { className: numbers ? "dl-grid dl-numbers" : "dl-grid" }, canvas, ...cells);
  grid.style.setProperty("--cells", width);
  if (mark) {
    const sides = Object.entries(mark).map(([name, pixels]) => `${name}: ${(100 * pixels) / width}%`);
    grid.appendChild(make("i")).style.cssText = sides.join(";");
  }
  return make("figure", {}, make("figcaption", {}, caption), grid);
}

function table(lines) {
  const row = ([name, value]) =>
    make(
      "tr",
      { className: name.startsWith("=") ? "dl-total" : "" },
      make("th", {}, name),
      make("td", {}, value),
    );
  return make("table", {}, ...lines.map(row));
}

export class Card {
  spot = null;
  sliding = null;

  constructor(panel, signal) {
    this.panel = panel;
    this.element = panel.element.querySelector(".dl-card");
    this.topDigits = new NewestRequest("network/top-digits", (reply) => this.showTopDigits(reply));
    this.part('[data-action="close"]').onclick = () => panel.selection.click(null);
    this.part('[data-action="off"]').onclick = () => panel.ablation.toggle(this.spot);
    this.part('[data-action="slide"]').onclick = () => (this.sliding ? this.stopSliding() : this.slide());
    this.element.onpointerdown = this.element.onpointermove = (event) => this.pointAtMap(event);
    this.element.onkeydown = (event) => event.key === "Escape" && panel.selection.pressKey(event);
    signal.addEventListener("abort", () => this.stopSliding());
  }

  part(selector) {
    return this.element.querySelector(selector);
  }

  show(card) {
    const { picture, weights } = this.panel;
    if (!card && this.element.contains(document.activeElement)) picture.element.focus();
    this.element.hidden = !card;
    this.spot = card?.spot;
    if (!card) return;
    const { layer, unit, row, column } = card.spot;
    this.side = card.map?.width;
    if (this.sliding && card.map) card.map.values.fill(0, row * this.side + column + 1); // not reached yet
    const map = card.map ? [figure(card.map)] : [];
    map[0]?.classList.add("dl-feature-map");
    const before = [card.digit, ...card.grids].filter(Boolean).map(figure);
    this.part(".dl-card-parts").replaceChildren(
      ...before,
      table(card.lines),
      ...map,
      ...card.after.map(figure),
    );
    if (this.part("strong").textContent !== card.title) this.part("strong").textContent = card.title;

    this.part('[data-action="slide"]').hidden = !(card.canSlide && card.map);
    this.showControls();
    this.element.classList.toggle("dl-above", picture.isLow(card.spot));
    if (this.topDigits.ask({ ...weights, chosen: { layer, unit } })) this.part(".dl-top").ariaBusy = true;
  }

  showControls() {
    const { selection, ablation } = this.panel;
    if (!this.spot) return;
    this.part('[data-action="off"]').hidden = !ablation.canSwitch(this.spot);
    this.part('[data-action="off"]').textContent = ablation.isOff(this.spot) ? "Switch on" : "Switch off";
    this.element.classList.toggle("dl-held", Boolean(selection.held));
  }

  showTopDigits(reply) {
    const button = ({ url, link, label }) => {
      const image = make("img", { src: url, alt: `A test digit labelled ${label}. Put it on the pad.` });
      return make(
        "button",
        { type: "button", onclick: () => followLink(location.href, { digit: link }) },
        image,
      );
    };
    this.part(".dl-top div").replaceChildren(...(reply.error ? [reply.error] : reply.map(button)));
    this.part(".dl-top").ariaBusy = false;
  }

  pointAtMap(event) {
    const grid = event.target.closest(".dl-feature-map .dl-grid");
    if (!grid || (this.sliding && event.type === "pointermove")) return;
    const { left, top, width } = grid.getBoundingClientRect();
    const pixel = (offset) => Math.max(0, Math.min(Math.floor((offset / width) * this.side), this.side - 1));
    this.panel.selection.hold({
      ...this.spot,
      row: pixel(event.clientY - top),
      column: pixel(event.clientX - left),
    });
  }

  // Across the map, row by row. With reduced motion, each press takes one step.
  slide() {
    const { side, spot, panel } = this;
    const moveTo = (place) => {
      panel.selection.held = { ...spot, row: Math.floor(place / side), column: place % side };
      panel.changed();
    };
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) {
      moveTo((spot.row * side + spot.column + 1) % side ** 2);
      return;
    }
    const started = performance.now();
    const stepMs = Math.min(SLIDE_MS / side ** 2, LONGEST_STEP_MS);
    const advance = () => {
      const place = Math.floor((performance.now() - started) / stepMs);
      if (place >= side ** 2) return panel.selection.hold(spot);
      this.sliding = requestAnimationFrame(advance);
      moveTo(place);
    };
    this.part('[data-action="slide"]').ariaPressed = true;
    advance();
  }

  stopSliding() {
    cancelAnimationFrame(this.sliding);
    this.sliding = null;
    this.part('[data-action="slide"]').ariaPressed = false;
  }
}

// The wall's finale. Elements are kept between updates, so that CSS can move them. ui/wall/finale.py feeds it.

import { componentOf } from "../component.js";

// Gives each item its element, made from `html` if it is new, and the place that `--place` holds.
function arrange(parent, items, html, paint) {
  const old = new Map([...parent.children].map((element) => [element.dataset.id, element]));
  for (const [place, item] of items.entries()) {
    const id = String(item.id);
    if (!old.has(id)) parent.insertAdjacentHTML("beforeend", html);
    const element = old.get(id) ?? parent.lastElementChild;
    old.delete(id);
    element.dataset.id = id;
    element.style.setProperty("--place", place);
    paint(element, item, place);
  }
  for (const gone of old.values()) gone.remove();
}

const DRAWING = "<div><img><b></b></div>";
const RUNNER = '<div role="listitem"><p><span></span><span></span></p><i></i><small></small><b></b></div>';

class Finale {
  constructor(root) {
    this.root = root;
  }

  update({ data: { drawings, models, hardest } }) {
    const { root } = this;
    arrange(root.querySelector(".dl-arrivals"), drawings, DRAWING, (element, { url, label }, place) => {
      Object.assign(element.firstChild, { src: url, alt: "" });
      element.lastChild.textContent = label;
      element.style.order = place;
    });

    const race = root.querySelector(".dl-race");
    race.style.setProperty("--rows", models.length);
    arrange(race, models, RUNNER, (element, { name, colour, share, text, note }, place) => {
      const [start, ending] = element.querySelectorAll("span");
      [start.textContent, ending.textContent] = name;
      element.querySelector("small").textContent = note;
      element.lastChild.textContent = text;
      element.ariaPosInSet = place + 1;
      element.style.setProperty("--colour", colour);
      element.style.setProperty("--share", share);
    });

    const figure = root.querySelector("figure");
    figure.hidden = !hardest.length;
    for (const { url, caption } of hardest) {
      figure.querySelector("img").src = url;
      figure.querySelector("figcaption").textContent = caption;
    }
  }
}

export default componentOf(Finale, ".dl-finale");

// The stage's bar and keys. The link holds the state, and ui/stage.py adds the stage's styles when it says so.

import { componentOf } from "../component.js";
import { isTyping } from "../keys.js";
import { followLink, linkParameter, setLinkParameters } from "../link.js";
import { recall, store } from "../storage.js";
import { arrive } from "./clicker.js";
import { HandOver } from "./hand-over.js";

const NOT_KEPT = ["view", "digit"]; // a page's link has all else again on return
const CHART_REM = 14.5; // charts are laid out in pixels, for a rem of about this size

const isOn = () => linkParameter("stage") === "on";

class Stage {
  constructor(root, signal) {
    Object.assign(this, { root, signal, links: [...root.querySelectorAll("nav a")] });
    root.querySelector('[data-action="stage"]').onclick = () => this.toggle();
    for (const link of this.links) {
      link.onclick = (event) => {
        event.preventDefault();
        this.goTo(link);
      };
    }
    addEventListener("keydown", (event) => this.pressKey(event), { capture: true, signal });
    addEventListener("resize", () => this.measure(), { signal });
  }

  update({ data }) {
    this.root.classList.toggle("dl-on", data.isOn);
    this.root.querySelector('[data-action="stage"]').textContent = data.isOn
      ? "Leave the stage (S)"
      : "Stage (S)";
    for (const link of this.links) link.ariaCurrent = link === this.here ? "page" : null;
    if (!data.isOn) this.forgetCollection();
    if (data.pen) this.handOver ??= new HandOver(this.root, data.pen.address, this.signal);
    requestAnimationFrame(() => this.measure());
    arrive(this);
  }

  get here() {
    const samePage = this.links.filter((link) => link.pathname === location.pathname);
    return samePage.find((link) => link.search === `?view=${linkParameter("view")}`) ?? samePage[0];
  }

  measure() {
    const { documentElement } = document;
    documentElement.style.setProperty(
      "--stage-zoom",
      parseFloat(getComputedStyle(documentElement).fontSize) / CHART_REM,
    );
  }

  // The browser may refuse the full screen, and the stage then fills its window.
  toggle() {
    if (!isOn()) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    setLinkParameters({ stage: isOn() ? null : "on" });
  }

  goTo(link) {
    const choices = [...new URLSearchParams(location.search)].filter(([name]) => !NOT_KEPT.includes(name));
    store(`stage-${this.here?.href}`, Object.fromEntries(choices));
    followLink(link.href, { ...recall(`stage-${link.href}`), stage: "on" });
  }

  // The next time on stage may be for another class, and the stage has no list to choose it from.
  forgetCollection() {
    const wall = this.links.find((link) => link.search === "?view=wall");
    store(`stage-${wall.href}`, null);
  }

  // Says whether that is another page.
  turn(pages) {
    const { links, here } = this;
    const link = links.at((links.indexOf(here) + pages) % links.length);
    if (!pages || link === here) return false;
    this.goTo(link);
    return true;
  }

  pressKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
    if (isTyping(event)) return;
    const { handOver } = this;
    const key = event.key?.toLowerCase();
    if (!handOver || !(key === "p" || (key === "escape" && handOver.isWaiting))) return;
    handOver.toggle();
    event.preventDefault();
    if (event.target.matches?.("main")) event.target.blur(); // or the whole page gets a focus ring
  }
}

export default componentOf(Stage, ".dl-stage");

// What every pad has: the stroke canvas and its pens, buttons with their keys, and a status line.

import { KeyboardPen } from "./keyboard-pen.js";
import { actionOf, isTyping } from "./keys.js";
import { PointerPen } from "./pointer-pen.js";
import { recall, store } from "./storage.js";
import { StrokeCanvas } from "./stroke-canvas.js";

const TAKES_ENTER = "button, a, input, select, summary";
const TAKES_UNDO = ".dl-pixel-editor";

const asSentence = (text) => text[0].toUpperCase() + text.slice(1) + (/[.?!…]$/.test(text) ? "" : ".");

export class Pad {
  actions = {};

  // `root` is made by markup/pad.py. Aborting `signal` ends all that the pad and its parts do.
  constructor(root, signal) {
    Object.assign(this, { root, signal, settings: JSON.parse(root.dataset.settings) });
    this.status = root.querySelector(".dl-message");
    this.canvas = new StrokeCanvas(root.querySelector(".dl-canvas"), signal);
    this.pointerPen = new PointerPen(this.canvas, signal);
    this.keyboardPen = new KeyboardPen(this.canvas, signal);
    this.addActions({ undo: () => this.canvas.undo(), clear: () => this.clear() });
    root.addEventListener("click", (event) => this.click(event), { signal });
    window.addEventListener("keydown", (event) => this.pressKey(event), { capture: true, signal });
  }

  // Each is done by the buttons that name it in `data-action`, and is given the button's value.
  addActions(actions) {
    Object.assign(this.actions, actions);
  }

  // Keeps the ink over a reload, for a pad that has nothing else to keep with it.
  keepInk(name) {
    const kept = recall(name);
    if (kept) this.canvas.reset(kept);
    this.canvas.addEventListener("change", () => this.canvas.isPenDown || store(name, this.canvas.drawing));
  }

  acceptInk() {
    this.canvas.element.dataset.ready = true;
  }

  clear() {
    this.report("");
    this.canvas.clear();
  }

  click(event) {
    const button = event.target.closest("[data-action]");
    if (button) this.attempt(() => this.actions[button.dataset.action](button.value));
  }

  pressKey(event) {
    const name = actionOf(event);
    if (!this.actions[name] || (name === "send" ? event.target.closest?.(TAKES_ENTER) : isTyping(event)))
      return;
    if (name === "undo" && event.target.closest?.(TAKES_UNDO)) return;
    if (event.altKey || ((event.ctrlKey || event.metaKey) && name !== "undo")) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has its own use for C
    if (event.target.matches?.("main")) event.target.blur(); // or the whole page gets a focus ring
    this.keyboardPen.lift();
    this.attempt(this.actions[name]);
  }

  async attempt(action) {
    if (this.status.classList.contains("dl-failed")) this.report("");
    try {
      await action();
    } catch (error) {
      this.reportFailure(error.message);
    }
  }

  report(text) {
    this.status.textContent = text;
    this.status.classList.remove("dl-failed");
  }

  reportFailure(text) {
    this.status.textContent = asSentence(text);
    this.status.classList.add("dl-failed");
  }

  // Removes a message that is no longer true, unless another has taken its place.
  withdraw(text) {
    if (this.status.textContent === asSentence(text)) this.report("");
  }
}

// Learn: the visitor's own network, taught by hand or from the data set. markup/learn/page.py makes its HTML.

import { componentOf } from "../component.js";
import { isEmpty } from "../drawing.js";
import { NetworkPicture } from "../network/picture.js";
import { Pad } from "../pad.js";
import { recall, store } from "../storage.js";
import { Arithmetic } from "./arithmetic.js";
import { asPercent, Charts } from "./charts.js";
import { Choices, isSetByLink } from "./choices.js";
import { Connection } from "./connection.js";
import { Keeping } from "./keeping.js";
import { Walkthrough } from "./walkthrough.js";

const OFFLINE = "DigitLab cannot be reached. Trying again…";
const FORGOTTEN = "Your network was not kept while you were away, so this is a new one.";

class Learn {
  label = null;

  constructor(root, signal) {
    const part = (selector) => root.querySelector(selector);
    Object.assign(this, { root, part });
    this.pad = new Pad(part(".dl-pad"), signal);
    this.picture = new NetworkPicture(part(".dl-learn-picture"), signal);
    this.charts = new Charts(part(".dl-learn-charts"));
    this.walkthrough = new Walkthrough(part(".dl-walkthrough"), (scene) => this.showScene(scene), signal);
    this.arithmetic = new Arithmetic(part(".dl-arithmetic"), this.picture, (weight) =>
      this.pad.attempt(() => this.connection.command("explain", { weight })),
    );
    const isLinked = isSetByLink(root);
    this.settings = new Choices(part('[name="settings"]'), isLinked, () => this.connection.refresh());
    this.design = new Choices(part('[name="design"]'), isLinked, () => this.changeNetwork());
    this.connection = new Connection(this, signal);
    this.keeping = new Keeping(part(".dl-keep"), this.connection);

    const actions = { step: () => this.step(), play: () => this.togglePlay(), reset: () => this.reset() };
    for (const [name, action] of Object.entries(actions)) {
      part(`[name="${name}"]`).onclick = () => this.pad.attempt(action);
    }
    part(".dl-keypad").onclick = ({ target }) =>
      target.value && this.pad.attempt(() => this.setLabel(Number(target.value)));
    this.pad.keepInk("learn-drawing");
    this.pad.canvas.addEventListener("change", () => this.inkChanged());
    this.pad.acceptInk();
    const refused = [...this.design.refused, ...this.settings.refused];
    if (refused.length)
      this.pad.reportFailure(`the link asks for ${refused.join(", ")}, which is not on offer`);
  }

  update() {} // Streamlit has nothing to tell it

  state() {
    return { design: this.design.values, settings: this.settings.values, canvas: this.pad.canvas };
  }

  // A label that outlived its drawing would be taught for the next one.
  inkChanged() {
    if (isEmpty(this.pad.canvas.drawing)) this.setLabel(null);
    this.connection.refresh();
  }

  setLabel(label) {
    this.label = label;
    for (const button of this.root.querySelectorAll(".dl-keypad button")) {
      button.setAttribute("aria-pressed", button.value === String(label));
    }
  }

  step() {
    if (this.label !== null && isEmpty(this.pad.canvas.drawing)) {
      const { label } = this;
      this.setLabel(null);
      throw new Error(`draw the ${label} first, or press Step again to learn from the data set`);
    }
    if (this.connection.isPlaying) this.play(false);
    this.connection.command("step", { label: this.label });
  }

  togglePlay() {
    this.play(!this.connection.isPlaying);
  }

  play(isPlaying) {
    this.part('[name="play"]').textContent = isPlaying ? "Pause" : "Play";
    this.root.classList.toggle("dl-playing", isPlaying);
    this.connection.play(isPlaying);
  }

  // What was said of the last network is not true of this one.
  changeNetwork() {
    this.keeping.report("");
    this.pad.attempt(() => this.play(false));
  }

  reset() {
    this.play(false);
    this.connection.command("reset");
  }

  onConnection(isOpen) {
    this.root.classList.toggle("dl-offline", !isOpen);
    if (isOpen) this.pad.withdraw(OFFLINE);
    else this.pad.report(OFFLINE);
    if (!isOpen) this.keeping.onDisconnection();
  }

  onReply(reply, request) {
    const beginsToWait = reply.wait && !this.wait;
    if (this.wait && !reply.wait) this.pad.withdraw(this.wait);
    this.wait = reply.wait;
    this.root.classList.toggle("dl-offline", Boolean(reply.wait));
    if (request.do === "download" || request.do === "save") this.keeping.receive(reply);
    else if (reply.wait) this.pad.report(reply.wait);
    else if (reply.error) this.fail(reply.error);
    else if (reply.scenes) this.show(reply, request);
    if (beginsToWait) this.pad.status.scrollIntoView({ block: "nearest" });
    if (reply.arithmetic) this.arithmetic.show(reply.arithmetic);
    if (reply.scenes && request.do === "step") this.arithmetic.follow();
  }

  fail(error) {
    if (this.connection.isPlaying) this.play(false);
    this.pad.reportFailure(error);
  }

  // The frame is described in markup/learn/frames.py.
  show(frame, request) {
    this.walkthrough.stop();
    if (request.do !== "step") this.arithmetic.hide();
    if (frame.layout) {
      for (const each of [this.arithmetic, this.picture, this.charts]) each.setLayout(frame.layout);
      this.root.dataset.layers = frame.layout.length - 1;
    }
    this.noticeLoss(frame, request);
    const scenes = frame.scenes.map((scene) => ({
      ...scene,
      columns: frame.columns.splice(0, scene.columns),
    }));
    if (request.do === "step") {
      this.walkthrough.start(scenes, () => this.paintResults(frame));
      for (const name of [".dl-scene", ".dl-learn-network"])
        this.part(name).scrollIntoView({ block: "nearest" });
    } else {
      this.showScene(scenes[0]);
      this.paintResults(frame);
    }
    if (!request.isPenDown) this.root.dataset.strokes = request.strokes;
  }

  noticeLoss(frame, { design, do: action }) {
    const name = `learn-trained-${Object.values(design)}`;
    const [wasTrained, isTrained] = [Boolean(recall(name)), frame.step > 0];
    if (wasTrained && frame.isNew && action !== "reset") this.pad.reportFailure(FORGOTTEN);
    if (wasTrained !== isTrained) store(name, isTrained);
  }

  paintResults({ step, charts, columns }) {
    this.root.dataset.step = step;
    if (!charts) return;
    this.charts.paint(charts, columns[0].values);
    const accuracy = charts.accuracy.test.at(-1);
    this.root.dataset.accuracy = accuracy;
    const score = this.part(".dl-learn-score");
    score.textContent = `Step ${step.toLocaleString("en")} · test ${asPercent(accuracy)}`;
    score.title = `The share of ${charts.testPictures.toLocaleString("en")} test digits that it gets right`;
  }

  showScene(scene) {
    const { subject, digit, confidence } = scene.answer;
    this.picture.show(scene);
    const bold = Object.assign(document.createElement("b"), { textContent: digit });
    this.part(".dl-learn-answer").replaceChildren(`${subject}: it says `, bold, ` (${confidence})`);
    this.root.dataset.digit = digit;
  }
}

export default componentOf(Learn, ".dl-learn");

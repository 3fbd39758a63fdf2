// Plays the scenes of one step, and lets the visitor go back to any stage of it.

const STAGE_MS = 2200; // time to read, the first time
const LAYER_MS = 350; // while the forward pass lights one layer after another
const LATER_PACE = 0.3; // of those times, for every later step

export class Walkthrough {
  scenes = [];
  hasPlayed = false;

  constructor(root, showScene, signal) {
    this.showScene = showScene;
    this.root = root;
    this.text = root.querySelector(".dl-scene");
    this.stages = root.querySelector(".dl-stages");
    this.stages.onclick = ({ target }) => target.value && this.playStage(target.value);
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  // `onUpdate` is called once, when the weights are seen to change or the rest is skipped.
  start(scenes, onUpdate) {
    this.stop();
    Object.assign(this, { scenes, onUpdate });
    this.reveal(true);
    const isStill = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.play(isStill ? scenes.slice(-1) : scenes, this.hasPlayed ? LATER_PACE : 1);
    this.hasPlayed = true;
  }

  stop() {
    clearTimeout(this.timer);
    this.update();
    this.reveal(false);
    delete this.root.dataset.stage;
  }

  playStage(stage) {
    this.update();
    this.play(
      this.scenes.filter((scene) => scene.stage === stage),
      1,
    );
  }

  play([scene, ...rest], pace) {
    clearTimeout(this.timer);
    this.showScene(scene);
    if (scene.html !== this.html) this.text.innerHTML = scene.html;
    this.html = scene.html;
    this.root.dataset.stage = scene.stage;
    for (const button of this.stages.children)
      button.setAttribute("aria-pressed", button.value === scene.stage);
    if (scene.stage === "update" || !rest.length) this.update();
    if (!rest.length) return;
    const delay = rest[0].html === scene.html ? LAYER_MS : STAGE_MS;
    this.timer = setTimeout(() => this.play(rest, pace), pace * delay);
  }

  update() {
    const { onUpdate } = this;
    this.onUpdate = null;
    onUpdate?.();
  }

  reveal(isShown) {
    this.root.querySelector(".dl-guide").hidden = isShown;
    this.stages.hidden = !isShown;
    this.text.hidden = !isShown;
  }
}

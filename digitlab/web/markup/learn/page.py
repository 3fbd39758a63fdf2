"""Learn's HTML. browser/learn/learn.js brings it to life."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from digitlab.models.names import MAX_NAME
from digitlab.training.interactive.run import ALL_PICTURES, HIDDEN_UNITS, Design, Settings
from digitlab.web.markup.learn.walkthrough import STAGES
from digitlab.web.markup.pad import pad_html

type Options = Mapping[str, tuple[str, Mapping[Any, str]]]  # by field: its label, and the text for each value

SETTINGS: Options = {
    "learning_rate": (
        "Learning rate",
        {rate: f"{rate:g}" for rate in (0.001, 0.01, 0.05, 0.1, 0.3, 1, 3, 10)},
    ),
    "batch": ("Batch size", {size: str(size) for size in (1, 8, 32, 128)}),
    "pictures": ("Pictures", {10: "10", 100: "100", 1000: "1,000", ALL_PICTURES: "All"}),
}
DESIGN: Options = {
    "side": ("Input", {28: "28×28", 8: "8×8"}),
    "hidden_layers": ("Hidden layers", {0: "None", 1: "1", 2: "2", 3: "3"}),
    "activation": ("Activation", {"sigmoid": "Sigmoid", "tanh": "Tanh", "relu": "ReLU"}),
}
DIGITS = "".join(f"<i>{digit}</i>" for digit in range(10))
GUIDE = """
<p><b>Teach it.</b> Draw a digit, tap which one it is, and press Step.
Take turns between digits, or it forgets the last one.</p>
<p><b>Or press Play</b>, and draw against it while it learns from the data set.</p>
<ul>
  <li>Raise the learning rate while it plays. How high is too high?</li>
  <li>Give it only 100 pictures. Why do the two curves part?</li>
  <li>Change the network to three sigmoid layers. What happens to the gradient on its way back?</li>
</ul>"""
ARITHMETIC = """
<details class="dl-arithmetic" hidden>
  <summary>One weight's arithmetic</summary>
  <div class="dl-fields">
    <label>Into<select name="layer"></select></label>
    <label><span></span><input name="source" type="number" min="0" required></label>
    <label>To neuron<input name="target" type="number" min="0" required></label>
  </div>
  <dl></dl>
</details>"""


@cache
def learn_html(is_presenter: bool) -> str:
    labels = "".join(
        f'<button type="button" value="{n}" aria-label="It is a {n}" aria-pressed="false">{n}</button>'
        for n in range(10)
    )
    stages = "".join(f'<button type="button" value="{key}">{name}</button>' for key, name in STAGES.items())
    save = '<button type="button" name="save">Save to the board</button>' if is_presenter else ""
    return f"""
<div class="dl-learn dl-controls" data-testid="learn">
  <div class="dl-learn-network">
    <p><span class="dl-learn-answer"></span><span class="dl-learn-score"></span></p>
    <div class="dl-learn-picture" role="img" aria-label="Your network, lit by the digit"></div>
  </div>
  <div class="dl-teach">
    {pad_html("plain")}
    <div class="dl-keypad" role="group" aria-label="Which digit you drew"><span>It is a</span>{labels}</div>
    <div class="dl-transport">
      <button type="button" name="step">Step</button>
      <button type="button" name="play">Play</button>
      <button type="button" name="reset">Reset</button>
    </div>
  </div>
  <div class="dl-walkthrough">
    <div class="dl-guide">{GUIDE}</div>
    <div class="dl-stages" role="group" aria-label="The parts of the step" hidden>{stages}</div>
    <div class="dl-scene" aria-live="polite" hidden></div>
    {ARITHMETIC}
  </div>
  <div class="dl-learn-settings">
    <form name="settings" class="dl-fields">{_selects(SETTINGS, Settings())}</form>
    <details>
      <summary>Change the network</summary>
      <form name="design" class="dl-fields">{_selects(DESIGN, Design())}</form>
      <p>Each hidden layer has {HIDDEN_UNITS} neurons. Every design keeps its own weights.</p>
    </details>
    <details class="dl-keep">
      <summary>Keep it</summary>
      <div class="dl-fields">
        <label>Name<input name="name" maxlength="{MAX_NAME}" placeholder="My network"></label>
        <button type="button" name="download">Download</button>{save}
      </div>
      <p role="status"></p>
    </details>
  </div>
  <div class="dl-learn-charts">{_charts()}</div>
</div>"""


def _selects(options: Options, defaults: Design | Settings) -> str:
    html = ""
    for name, (label, texts) in options.items():
        choices = "".join(
            f'<option value="{value}"{" selected" * (value == getattr(defaults, name))}>{text}</option>'
            for value, text in texts.items()
        )
        html += f'<label>{label}<select name="{name}">{choices}</select></label>'
    return html


def _charts() -> str:
    return f"""
{_curve("accuracy", "Accuracy")}
{_curve("loss", "Loss")}
<figure class="dl-gradients"><figcaption>Size of the gradient</figcaption><div></div></figure>
<figure class="dl-first-layer"><figcaption>First-layer weights</figcaption><div></div></figure>
<figure class="dl-learn-confusion">
  <figcaption>Confusion matrix</figcaption>
  <div><small>True digit</small><span>{DIGITS}</span>
    <canvas width="10" height="10" role="img" aria-label="Answers to the test digits"></canvas>
    <span>{DIGITS}</span><small>Its answer</small></div>
</figure>"""


def _curve(name: str, title: str) -> str:
    return f"""
<figure class="dl-learn-curve" data-curve="{name}">
  <figcaption>{title} <small class="dl-training"></small> <small class="dl-test"></small></figcaption>
  <div>
    <svg viewBox="0 0 1 1" preserveAspectRatio="none" role="img" aria-label="{title} by step">
      <polyline class="dl-training"></polyline><polyline class="dl-test"></polyline></svg>
    <small class="dl-axis-top"></small><div class="dl-marks"></div>
  </div>
  <p><small>0</small><small>Step</small><small class="dl-end"></small></p>
</figure>"""

"""The HTML round a model's live picture. browser/network/panel.js brings it to life."""

import json
from collections.abc import Sequence
from html import escape

from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.web.markup.labels import model_label
from digitlab.web.markup.network import SMALL, layout
from digitlab.web.markup.network_steps import steps

ROOT = '<div class="dl-network" data-testid="network" data-strokes="0"></div>'
SCENE = """
<div class="dl-panel-body">
  <div class="dl-picture" tabindex="0" role="application" aria-label="The network's layers">
    <span>Arrows choose a layer and a unit, and with Shift a pixel. O switches it off.</span>
  </div>
  <aside class="dl-card" hidden>
    <header>
      <strong aria-live="polite"></strong>
      <button type="button" data-action="slide" aria-pressed="false">Slide the kernel</button>
      <button type="button" data-action="off" aria-keyshortcuts="O">Switch off</button>
      <button type="button" data-action="close" aria-label="Close">✕</button>
    </header>
    <div>
      <div class="dl-card-parts"></div>
      <figure class="dl-top" title="The test digits that excite it most">
        <figcaption>Excited most by</figcaption><div></div>
      </figure>
    </div>
  </aside>
</div>
<footer>
  <p class="dl-note"></p>
  <button type="button" data-action="all-on" hidden>Switch all on</button>
  <span class="dl-key">against <i></i> for</span>
</footer>"""


def panel_html(model: Model, moments: Sequence[str]) -> str:
    """`moments` names the checkpoints, the finished model last."""
    network = model.as_kind(Network)
    units = [column["units"] for column in layout(network, model.side, SMALL)[1:]]
    settings = escape(json.dumps({"model": model.id, "moments": moments, "units": units}))
    last = len(moments) - 1
    slider = (
        f"<label{'' if last else ' hidden'}><span>Through training</span>"
        f'<input type="range" min="0" max="{last}" value="{last}" aria-label="Through training">'
        "<output></output></label>"
    )
    return (
        f'<section class="dl-panel" data-model="{escape(model.id)}" data-settings="{settings}">'
        f"<header>{model_label(model)}{_step_buttons(network)}{slider}</header>{SCENE}</section>"
    )


def _step_buttons(network: Network) -> str:
    buttons = "".join(
        f'<button type="button" data-step="{n}" aria-pressed="false">{escape(step.name)}</button>'
        for n, step in enumerate(steps(network))
    )
    whole = '<button type="button" data-step="" aria-pressed="true">All</button>'
    return buttons and f'<div class="dl-steps" role="group" aria-label="Step by step">{buttons}{whole}</div>'

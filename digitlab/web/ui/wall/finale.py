"""The wall on stage: drawings arriving, the models racing, and the digit that fooled the most."""

from typing import Any

import streamlit as st

from digitlab.data import collections
from digitlab.data.collections import Collection
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.web.markup.board import start_and_ending
from digitlab.web.markup.labels import colour
from digitlab.web.markup.pictures import ink_url
from digitlab.web.server.services import services
from digitlab.web.server.standings import Hard, Score
from digitlab.web.ui.component import module_component
from digitlab.web.ui.wall import invitation, live

LATEST = 32
HTML = """
<div class="dl-finale" data-testid="finale">
  <section><h2>The latest drawings</h2><div class="dl-arrivals"></div></section>
  <section><h2>Right on this room's digits</h2><div class="dl-race" role="list"></div></section>
  <figure hidden>
    <h2>The hardest</h2><img alt="The drawing that fooled the most"><figcaption></figcaption>
  </figure>
</div>"""


def show(collection: Collection, presenter: bool) -> None:
    models = catalogue().on_board
    standings = services().scorer.standings(collection, models)
    latest = dict(collections.newest(collection.id, LATEST))
    hardest = live.still_shown(standings)[:1]
    ids, images = collections.model_inputs(list({*latest, *(hard.drawing for hard, _ in hardest)}))
    urls = {drawing: ink_url(picture) for drawing, picture in zip(ids.tolist(), images[28], strict=True)}
    data = {
        "drawings": [
            {"id": each, "url": urls[each], "label": latest[each]} for each in latest if each in urls
        ],
        "models": [
            _runner(model, standings.scores.get(model)) for model in live.ranked(models, standings.scores)
        ],
        "hardest": [
            {"url": urls[hard.drawing], "caption": _caption(hard, label, len(standings.scores))}
            for hard, label in hardest
            if hard.drawing in urls
        ],
    }
    module_component("finale", "stage/finale.js", HTML)(key="finale", data=data)
    with st.container(key="dl-finale-join"):
        invitation.show(presenter)


def _caption(hard: Hard, label: int, models: int) -> str:
    which = " that had not seen it" if hard.asked < models else ""
    return f"This {label} fooled {hard.fooled} of {hard.asked} model{'s' * (hard.asked != 1)}{which}."


def _runner(model: Model, score: Score | None) -> dict[str, Any]:
    """A model that learned from some drawings says how many are left, since luck may have ranked it."""
    share = score.correct / score.total if score and score.total else None
    text = "–" if share is None else f"{share:.1%}"
    note = f"on {score.total:,} unseen" if score and score.learned and not score.is_preview else ""
    return {
        "id": model.id,
        "name": start_and_ending(model.name),
        "colour": colour(model),
        "share": share or 0,
        "text": text,
        "note": note,
    }

"""What the room sees: the latest drawings, the hardest ones, and how each model is doing."""

from collections.abc import Sequence
from html import escape

import streamlit as st

from digitlab.data import collections
from digitlab.data.collections import Collection, Status
from digitlab.data.views import collection_view
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.web.markup.labels import model_label, quantity
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.server.services import services
from digitlab.web.server.standings import Hard, Score, Standings
from digitlab.web.ui import gallery, look
from digitlab.web.ui.component import module_component
from digitlab.web.ui.wall import invitation

COLUMNS, LATEST = 6, 24
LARGEST_TILE = 120  # pixels; wall.css fits them to the screen's height
WAITING = "Drawings appear here as they are sent. Working alone? Choose “Draw for the class” above."


def show(collection: Collection, is_collecting: bool, presenter: bool) -> None:
    with st.container(key="wall"):
        drawings, scores, join = st.columns([36, 44, 20])
    with join:
        invitation.show(presenter)
    latest = dict(collections.newest(collection.id, LATEST))
    if not latest:
        with drawings:
            look.say(WAITING if is_collecting else "This collection is empty, and is not taking drawings.")
        return
    with drawings:
        _tiles(collection, latest, dict.fromkeys(latest, ""), "latest")

    models = catalogue().on_board
    standings = services().scorer.standings(collection, models)
    with drawings:
        _hardest(collection, standings)
    with scores:
        st.html(_table(models, standings.scores))


def still_shown(standings: Standings) -> list[tuple[Hard, int]]:
    """The hardest drawings with their labels, without any that were removed since the scoring."""
    now = collections.states([hard.drawing for hard in standings.hardest])
    shown = {drawing: label for drawing, (label, status) in now.items() if status is Status.SHOWN}
    return [(hard, shown[hard.drawing]) for hard in standings.hardest if hard.drawing in shown]


def ranked(models: Sequence[Model], scores: dict[Model, Score]) -> list[Model]:
    def rank(model: Model) -> float:
        score = scores.get(model)
        return -score.correct / score.total if score and score.total else 1

    return sorted(models, key=rank)


def _hardest(collection: Collection, standings: Standings) -> None:
    if fooling := still_shown(standings)[:COLUMNS]:
        st.html(look.title("Those that fool the most models"))
        labels = {hard.drawing: label for hard, label in fooling}
        remarks = {hard.drawing: f"\nfools {hard.fooled}" for hard, _ in fooling}
        _tiles(collection, labels, remarks, "hardest")
    elif standings.scores and not standings.is_busy:
        st.html(look.title("No model has been fooled yet"))


def _tiles(collection: Collection, labels: dict[int, int], remarks: dict[int, str], key: str) -> None:
    view = collection_view(collection, labels)
    tiles = [
        gallery.digit_tile(view, row, f"{labels[drawing]}{remarks[drawing]}")
        for row, drawing in enumerate(view.ids.tolist())
    ]
    steady_gallery = module_component("steady_gallery", "steady-gallery.js", '<div class="dl-gallery"></div>')
    steady_gallery(key=key, data={"html": tiles_html(tiles, LARGEST_TILE, COLUMNS)})


def _table(models: Sequence[Model], scores: dict[Model, Score]) -> str:
    totals = {score.total for score in scores.values()}
    with_totals = len(totals) > 1
    headings = ("Model", "This room", *["Scored on"] * with_totals, "Its test set")
    head = "".join(f'<th scope="col">{heading}</th>' for heading in headings)
    body = "".join(
        f'<tr><th scope="row">{model_label(model)}</th>{_score_cells(scores.get(model), with_totals)}'
        f"<td>{model.card.test_accuracy:.1%}</td></tr>"
        for model in ranked(models, scores)
    )
    footnote = "A model is scored only on drawings that it did not learn from." if with_totals else ""
    if len(totals) == 1 and min(totals):
        footnote = f"Each is scored on {quantity(min(totals), 'drawing')}."
    if any(score.is_preview for score in scores.values()):
        footnote = "Newest drawings first; still scoring…"
    return (
        f'<div class="dl-table dl-standings" style="--rows: {len(models)}"><table>'
        f"<thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><small>{escape(footnote)}</small></div>"
    )


def _score_cells(score: Score | None, with_total: bool) -> str:
    if score and score.total:
        return f"<td>{score.correct / score.total:.1%}</td>" + f"<td>{score.total:,}</td>" * with_total
    if score is None or score.is_preview:
        reason = "scoring…"
    else:
        reason = "may have seen them" if score.is_unknown else "has seen them all"
    return f'<td colspan="{1 + with_total}"><small>{reason}</small></td>'

"""The board's HTML: a row for each model, grouped by family. browser/board.js paints it."""

import json
from html import escape

from digitlab.models.catalogue import Catalogue
from digitlab.models.estimator import Family
from digitlab.models.model import Model
from digitlab.web.markup.labels import NUMBER_FORMATS, colour

OUTPUT_NOTES = {"scores": "scores", "value": "one number", "votes": "votes", "margins": "margins"}
LONG_NAME, KEPT_ENDING = 22, 6  # characters
DIGIT_SCALE = "".join(f"<b>{digit}</b>" for digit in range(10))


def board_html(rows: str = "") -> str:
    return f"""
<div class="dl-board" data-testid="board" data-strokes="0">
  <div role="table" aria-label="Every model's answer">
    <div class="dl-head" role="row">
      <span class="dl-filter" role="columnheader">
        <select aria-label="Models to show">
          <option value="all">All models</option>
          <option value="families">One of each family</option>
          <option value="8x8">The 8×8 models</option>
          <option value="pick">My own pick</option>
        </select>
        <button type="button" class="dl-untick" hidden>Untick all</button>
        <button type="button" class="dl-pick" hidden></button>
      </span>
      <span class="dl-says-title" role="columnheader">Says</span>
      <span class="dl-bars" role="columnheader">{DIGIT_SCALE}</span>
    </div>
    <div class="dl-families">{rows}</div>
  </div>
  <p class="dl-notice" role="status"></p>
</div>"""


def rows_html(found: Catalogue) -> str:
    families: dict[Family, list[Model]] = {}
    for model in found.on_board:
        families.setdefault(model.family, []).append(model)
    version = found.board_version
    return "".join(
        f'<div class="dl-family" role="rowgroup" aria-label="{escape(family.name)}" data-version="{version}">'
        f'<span class="dl-family-name" aria-hidden="true">{escape(family.name)}</span>'
        f"<div>{''.join(map(_row, members))}</div></div>"
        for family, members in families.items()
    )


def _row(model: Model) -> str:
    card = model.card
    facts = [f"{model.side}×{model.side}", f"test {card.test_accuracy:.1%}", OUTPUT_NOTES.get(card.output)]
    number_format = json.dumps(NUMBER_FORMATS[card.output]._asdict())
    bars = '<b class="dl-line"><i></i></b>' if card.output == "value" else "<b><i></i></b>" * 10
    return (
        f'<div class="dl-row dl-silent" role="row" data-model="{escape(model.id)}" data-side="{model.side}" '
        f'data-output="{card.output}" data-format="{escape(number_format)}" '
        f'style="--colour: {colour(model)}">'
        f'<label role="rowheader" title="{escape(f"{model.name}. {card.about}")}"><input type="checkbox">'
        f"{_name(model)}<small>{' · '.join(filter(None, facts))}</small></label>"
        '<span class="dl-says" role="cell"><strong></strong><small></small></span>'
        f'<span class="dl-bars" role="cell">{bars}</span></div>'
    )


def start_and_ending(name: str) -> tuple[str, str]:
    """Long names often differ only at the end, so it is the start that is cut short to fit."""
    cut = -KEPT_ENDING if len(name) > LONG_NAME else len(name)
    return name[:cut], name[cut:]


def _name(model: Model) -> str:
    start, ending = map(escape, start_and_ending(model.name))
    whole = escape(model.name)
    return f'<span class="dl-model" aria-label="{whole}"><i></i><span>{start}</span>{ending}</span>'

"""Fool it as HTML: the sum that makes an adversarial example, every model's answer, and the pixel editor."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from digitlab.arrays import Grey
from digitlab.models.model import Model
from digitlab.web.markup.board import board_html
from digitlab.web.markup.labels import model_label
from digitlab.web.markup.pictures import ink_url, signed_url

PIXEL_EDITOR = f"""
<div class="dl-pixel-editor dl-controls">
  <div class="dl-pixels">
    <div class="dl-pixel-grid" data-testid="pixels" role="application" tabindex="0"
      aria-label="The 28 by 28 input. Arrows move, and Space paints or erases.">
      <canvas width="28" height="28"></canvas><i></i>
    </div>
    <div class="dl-tools">
      <button type="button" value="paint" aria-pressed="true">Paint</button>
      <button type="button" value="erase" aria-pressed="false">Erase</button>
      <button type="button" value="restore">Restore</button>
    </div>
    <p role="status"></p>
  </div>
  {board_html()}
</div>"""


class Answer(NamedTuple):
    digit: int
    confidence: str


def equation_html(
    original: Grey, changed: Grey, reach: float, name: str, before: Answer, after: Answer
) -> str:
    """`reach` is the most that a pixel may have changed."""
    return (
        '<div class="dl-equation" data-testid="equation">'
        + _figure(ink_url(original), "Your digit", _answer_html(before, before))
        + "<b>+</b>"
        + _figure(signed_url(changed - original, reach), f"The {name}", name)
        + "<b>=</b>"
        + _figure(ink_url(changed), f"Your digit with the {name}", _answer_html(after, before))
        + "</div>"
    )


def answers_html(answers: Mapping[Model, Sequence[Answer]], attacked: Model) -> str:
    """Each model's answers to the digit, to it with the pattern, and to it with noise."""
    others = [each for model, each in answers.items() if model is not attacked]
    rows = "".join(
        f'<tr data-model="{escape(model.id)}"><th scope="row">{model_label(model)}</th>'
        + "".join(f"<td>{_answer_html(answer, answers[model][0])}</td>" for answer in answers[model])
        + "</tr>"
        for model in sorted(answers, key=lambda model: model is not attacked)
    )
    head = "".join(
        f'<th scope="col">{name}</th>' for name in ("Model", "Your digit", "+&nbsp;pattern", "+&nbsp;noise")
    )
    return (
        f"{_swayed_html(others)}"
        f'<div class="dl-table dl-fooled" tabindex="0"><table><thead><tr>{head}</tr></thead>'
        f"<tbody>{rows}</tbody></table></div>"
    )


def _swayed_html(others: Sequence[Sequence[Answer]]) -> str:
    if not others:
        return ""
    by_pattern = sum(patterned.digit != plain.digit for plain, patterned, _ in others)
    by_noise = sum(noisy.digit != plain.digit for plain, _, noisy in others)
    models, of_them = ("model", "") if len(others) == 1 else ("models", " of them")
    return (
        f'<p class="dl-say">The pattern sways {by_pattern} of the {len(others)} other {models}. '
        f"The noise sways {by_noise}{of_them}.</p>"
    )


def _figure(url: str, alt: str, caption: str) -> str:
    return f'<figure><img src="{url}" alt="{alt}"><figcaption>{caption}</figcaption></figure>'


def _answer_html(answer: Answer, before: Answer) -> str:
    tag = "strong" if answer.digit == before.digit else "mark"
    return f"<{tag}>{answer.digit}</{tag}> <small>{escape(answer.confidence)}</small>"

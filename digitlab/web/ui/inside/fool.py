"""Fool it: a faint pattern that turns a right answer into a confident wrong one."""

from typing import Any

import numpy as np
import streamlit as st

from digitlab.analysis import adversarial
from digitlab.arrays import FULL_INK
from digitlab.data.grids import to_hex
from digitlab.ink.sample import Sample
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model, scores_from
from digitlab.web.markup.board import rows_html
from digitlab.web.markup.browser import browser_text
from digitlab.web.markup.fooling import PIXEL_EDITOR, Answer, answers_html, equation_html
from digitlab.web.markup.labels import confidence
from digitlab.web.ui import look, scoring, url
from digitlab.web.ui.component import module_component
from digitlab.web.ui.inside.subject import Subject

EPSILONS = {n / 100: f"{n / 100:.2f}" for n in range(0, 31, 2)}
FIRST_EPSILON = 0.1


def show(subject: Subject, models: list[Model]) -> None:
    st.html(f"<style>{browser_text('fool.css')}</style>")
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        way = url.buttons("How", "by", {"pattern": "Pattern", "hand": "Paint pixels"}, show_label=False)
    if way == "hand":
        _by_hand(subject, controls)
    else:
        _by_pattern(subject, models, controls)


def _by_hand(subject: Subject, controls: Any) -> None:
    with controls:
        look.say("How few pixels does it take to change a model's mind?")
    start = {"pixels": to_hex(subject.sample.input(28)), "rows": rows_html(catalogue())}
    module_component("pixel_editor", "pixel-editor.js", PIXEL_EDITOR)(key="pixel-editor", data=start)


def _by_pattern(subject: Subject, models: list[Model], controls: Any) -> None:
    with controls:
        targets = [each for each in models if adversarial.has_gradients(each)]
        model = url.model(targets, "Fool", default=next(iter(look.on_board(targets)), None))
        picture = subject.sample.input(model.side)
        *_, runner_up, best = np.argsort(model.scores(picture)[0]).tolist()
        target = url.digit("into saying", "target", runner_up, but=best)
        epsilon = url.slider("ε, the most that a pixel may change", "epsilon", EPSILONS, FIRST_EPSILON)

    (with_pattern,) = adversarial.towards(model, picture[None], np.array([target]), epsilon)
    (with_noise,) = adversarial.with_noise(picture[None], epsilon, np.random.default_rng(0))
    # Tracing alone can sway a model of the other size, so the plain picture goes through it too.
    samples = [Sample(grid=grid) for grid in (picture, with_pattern, with_noise)]
    others = [each for each in look.on_board(models) if each is not model]
    answers = {each: [_answer(each, sample) for sample in samples] for each in (model, *others)}

    plain, fooled, noisy = answers[model]
    reach = epsilon * FULL_INK[model.side]
    left, right = st.container(key="dl-wide-pair").columns(2, gap="medium")
    with left:
        st.html(
            equation_html(picture, with_pattern, reach, "pattern", plain, fooled)
            + equation_html(picture, with_noise, reach, "random noise", plain, noisy)
        )
        look.say(
            "The pattern follows the model's own gradient: each pixel moves the way that helps "
            f"{target} most. Orange adds ink and blue takes it away, magnified here."
            + ("" if fooled.digit == target else _short_of(target, epsilon))
            + ("" if noisy.digit == plain.digit else " Even noise sways it here, but to no chosen digit.")
        )
    with right:
        st.html(answers_html(answers, model))
        st.caption(scoring.TRACED)


def _short_of(target: int, epsilon: float) -> str:
    if epsilon < max(EPSILONS):
        return f" It does not say {target} yet, so raise ε."
    return f" Even the largest ε does not make it say {target}, so try another digit."


def _answer(model: Model, sample: Sample) -> Answer:
    outputs = model.outputs(sample.input(model.side))
    return Answer(int(scores_from(outputs).argmax()), confidence(model, outputs[0]))

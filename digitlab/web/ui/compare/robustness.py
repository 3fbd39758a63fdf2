"""Accuracy as the test digits are moved, turned, thickened, made noisy or attacked."""

from collections.abc import Callable, Sequence

import streamlit as st

from digitlab.analysis.adversarial import EPSILONS, MOST_PICTURES, has_gradients
from digitlab.analysis.robustness import variations
from digitlab.arrays import Array
from digitlab.data.views import TEST_SETS, data_view
from digitlab.ink.distort import DISTORTIONS
from digitlab.models.model import Model
from digitlab.web.markup.pictures import tiles_html
from digitlab.web.server import analyses
from digitlab.web.ui import gallery, look, url

ADVERSARIAL = "adversarial"
PICK_A_LINE = "Click a name to pick out its line."


def show() -> None:
    models = look.answering(look.all_models())
    changes = {name: name for name in DISTORTIONS} | {ADVERSARIAL: "Adversarial"}
    change = url.buttons("Change", "change", changes, show_label=False)
    if change == ADVERSARIAL:
        _attacked(models)
    else:
        _distorted(models, change)


def _distorted(models: list[Model], name: str) -> None:
    _, axis, amounts = DISTORTIONS[name]
    tiles = gallery.distortion_tiles(variations(data_view(TEST_SETS[28]).picture(0), name), name)
    gallery.clickable(tiles_html(tiles, 44, len(tiles)), "distortions")
    _curves(models, axis, amounts, lambda model: analyses.robustness(model)[name])
    st.caption(
        f"On {analyses.ROBUSTNESS_PICTURES} MNIST test digits, changed after normalisation. {PICK_A_LINE}"
    )


def _attacked(models: list[Model]) -> None:
    look.say("Each digit is changed by the faint pattern that the model's own gradient says is worst for it.")
    if without := [model.name for model in models if not has_gradients(model)]:
        look.say(
            "Models that give no gradient get the pictures made to fool the MLP of their size. "
            f"That weaker attack flatters them: {', '.join(without)}."
        )
    _curves(models, "ε, as a share of full ink", EPSILONS, analyses.adversarial_robustness)
    st.caption(f"On {MOST_PICTURES} MNIST test digits, or fewer for a very large network. {PICK_A_LINE}")


def _curves(
    models: list[Model], axis: str, amounts: Sequence[float], accuracies: Callable[[Model], Array]
) -> None:
    from digitlab.web.ui.charts.compare import robustness as chart

    with st.spinner("Testing new models…"):
        rows = [
            {"model": model.name, "amount": amount, "accuracy": accuracy}
            for model in models
            for amount, accuracy in zip(amounts, accuracies(model).tolist(), strict=True)
        ]
    chart(models, rows, axis)

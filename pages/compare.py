from collections.abc import Callable
from typing import Any

import streamlit as st

from digitlab.analysis.evaluation import Evaluation
from digitlab.analysis.metrics import calibration_error, mcnemar, reliability
from digitlab.analysis.robustness import variations
from digitlab.data.views import TEST_SETS, DataView, data_view
from digitlab.ink.distort import DISTORTIONS
from digitlab.models import store
from digitlab.models.model import Model
from digitlab.web.server.analyses import ROBUSTNESS_PICTURES, evaluate, milliseconds_per_digit, robustness
from digitlab.web.ui import gallery, look, url

COSTS: dict[str, Callable[[Model], float | None]] = {
    "Parameters": lambda model: model.estimator.parameters,
    "Size (kB)": lambda model: store.weights_bytes(model) / 1000,
    "Training time (s)": lambda model: model.card.train_seconds,
    "Time per digit (ms)": milliseconds_per_digit,
}
FORMATS: dict[str, Any] = {
    **dict.fromkeys(("Accuracy", "Training accuracy", "Reference"), ".2%"),
    **dict.fromkeys(("Parameters", "Size (kB)"), ",.0f"),
    "Training time (s)": ",.1f",
    "Time per digit (ms)": ".3f",
}
SHARED_SET_NOTE = (
    "Every model sits the same test. One of another input size gets each digit "
    "traced and redrawn, as a drawing would be."
)

look.heading("Compare", "Is the best model worth its cost, and is its lead more than luck?")
models = look.all_models()


def chosen_set() -> DataView:
    return data_view(url.data_set(list(TEST_SETS.values())))


def leaderboard_row(result: Evaluation) -> dict[str, Any]:
    model, (low, high) = result.model, result.interval
    own = result.view.key == TEST_SETS[model.side]
    row = {"Model": model, "Accuracy": result.accuracy, "95% interval": f"{low:.2%} – {high:.2%}"}
    row |= {
        "Training accuracy": model.card.train_accuracy,
        "Reference": model.card.reference if own else None,
    }
    return row | {name: cost(model) for name, cost in COSTS.items()}


def leaderboard() -> None:
    data = url.data_set(list(TEST_SETS.values()), first={"own": "Each model's own test set"})
    if data == "own":
        groups = {
            data_view(key): [model for model in models if model.side == side]
            for side, key in TEST_SETS.items()
        }
    else:
        groups = {data_view(data): models}
        look.say(SHARED_SET_NOTE)
    for pictures, tested in groups.items():
        results = sorted((evaluate(model, pictures) for model in tested), key=lambda result: -result.accuracy)
        st.html(look.title(f"{pictures.name}: {len(pictures):,} digits"))
        look.table(
            [leaderboard_row(result) for result in results], FORMATS, download=f"leaderboard-{pictures.key}"
        )


def cost() -> None:
    from digitlab.web.ui.charts.compare import accuracy_against_cost

    with st.container(horizontal=True):
        name = list(COSTS)[url.choice("Cost", "cost", dict(enumerate(COSTS)))]
        pictures = chosen_set()
    rows = [
        {"model": model.name, "accuracy": evaluate(model, pictures).accuracy, "cost": COSTS[name](model)}
        for model in models
    ]
    accuracy_against_cost(models, [row for row in rows if row["cost"]], name)
    st.caption(f"Up and to the left is better. {SHARED_SET_NOTE}")


def duel() -> None:
    with st.container(horizontal=True):
        first, second = (
            url.model(models, "Model A", "a"),
            url.model(models, "Model B", "b", models[1 % len(models)]),
        )
        pictures = chosen_set()
    a, b = evaluate(first, pictures), evaluate(second, pictures)
    only_a, only_b = a.only_correct(b), b.only_correct(a)
    chance = mcnemar(len(only_a), len(only_b))
    verdict = "The difference is significant" if chance < 0.05 else "The difference could be luck"
    odds = "p < 0.0001" if chance < 0.0001 else f"p = {chance:.2g}"
    look.say(
        f"{verdict}: McNemar's test on the {len(only_a) + len(only_b):,} digits "
        f"that only one gets right gives {odds}."
    )
    page = gallery.page_of(max(len(only_a), len(only_b)), 40)
    for column, winner, loser, rows, key in zip(
        st.columns(2, gap="medium"), (a, b), (b, a), (only_a, only_b), "ab", strict=True
    ):
        with column:
            st.html(
                look.subheading(
                    winner.model, f"{winner.accuracy:.2%}; alone in getting these {len(rows):,} right"
                )
            )
            captions = {row: f"{pictures.labels[row]}, not {loser.predicted[row]}" for row in rows[page]}
            gallery.digits(pictures, captions, f"only-{key}", captions.__getitem__)


def robust() -> None:
    from digitlab.web.ui.charts.compare import robustness as chart

    name = url.buttons("Change", "change", {name: name for name in DISTORTIONS}, show_label=False)
    _, axis, amounts = DISTORTIONS[name]
    gallery.distortions(variations(data_view(TEST_SETS[28]).picture(0), name), name, 44)
    with st.spinner("Testing new models…"):
        rows = [
            {"model": model.name, "amount": amount, "accuracy": accuracy}
            for model in models
            for amount, accuracy in zip(amounts, robustness(model)[name].tolist(), strict=True)
        ]
    chart(models, rows, axis)
    st.caption(
        f"On {ROBUSTNESS_PICTURES} MNIST test digits, changed after normalisation. "
        "Click a name to pick out its line."
    )


def calibration() -> None:
    from digitlab.web.ui.charts.compare import reliability as chart

    giving = [model for model in models if model.card.output == "probabilities"]
    with st.container(horizontal=True):
        pictures = chosen_set()
        chosen = url.several_models(giving, giving[:4])
    bins = {model: reliability(evaluate(model, pictures).scores, pictures.labels) for model in chosen}
    left, right = st.columns([3, 2], gap="medium")
    with left:
        chart(chosen, [{"model": model.name} | each for model in chosen for each in bins[model]])
    with right:
        look.say(
            "A model that says 80% should be right 80% of the time. "
            "Below the dashed line it is too sure of itself; above, too modest. "
            "Small dots stand for few pictures."
        )
        gaps = [{"Model": model, "Mean gap": calibration_error(each)} for model, each in bins.items()]
        look.table(gaps, {"Mean gap": ".1%"}, download="calibration")


url.view(
    {
        "leaderboard": ("Leaderboard", leaderboard),
        "cost": ("Accuracy and cost", cost),
        "duel": ("A against B", duel),
        "robustness": ("Robustness", robust),
        "calibration": ("Calibration", calibration),
    }
)

"""Two models on the same digits, and whether the difference could be luck."""

import streamlit as st

from digitlab.analysis.metrics import mcnemar
from digitlab.data.views import TEST_SETS, data_view
from digitlab.web.markup.labels import quantity, score
from digitlab.web.server.analyses import evaluate
from digitlab.web.ui import gallery, look, scoring, url

SIGNIFICANT, SMALLEST_SHOWN = 0.05, 0.0001
PER_PAGE = 40


def show() -> None:
    models = look.all_models()
    with st.container(horizontal=True):
        first = url.model(models, "Model A", "a")
        second = url.model(models, "Model B", "b", models[1 % len(models)])
        shared_side = max(first.side, second.side)
        view = data_view(url.data_set(list(TEST_SETS.values()), default=TEST_SETS[shared_side]))
    if first is second:
        st.info("Choose two different models.")
        return
    a, b = evaluate(first, view), evaluate(second, view)
    shared = a.new_to_both(b)
    if not shared.any():
        look.say(f"No digit of {view.name} is new to both, so they cannot be compared on it.")
        scoring.explain([a, b])
        return
    only_a, only_b = a.only_correct(b), b.only_correct(a)
    p = mcnemar(len(only_a), len(only_b))
    verdict = "the difference is significant" if p < SIGNIFICANT else "the difference could be luck"
    odds = f"p < {SMALLEST_SHOWN}" if p < SMALLEST_SHOWN else f"p = {p:.2g}"
    if disputed := len(only_a) + len(only_b):
        look.say(
            f"On {view.name}, {verdict}: McNemar's test on the {quantity(disputed, 'digit')} "
            f"that only one gets right gives {odds}."
        )
    else:
        look.say(f"On {view.name}, no digit tells them apart.")
    scoring.explain([a, b])
    which = "" if shared.all() else f" on the {shared.sum():,} new to both"
    page = gallery.page_of(max(len(only_a), len(only_b)), PER_PAGE, within=("a", "b", "data"))
    sides = {"a": (a, b, only_a), "b": (b, a, only_b)}
    for column, (key, (winner, loser, rows)) in zip(st.columns(2, gap="medium"), sides.items(), strict=True):
        with column:
            these = {0: "none", 1: "this one"}.get(len(rows), f"these {len(rows):,}")
            note = f"{score(winner.accuracy_on(shared))}{which}; gets {these} right that the other misses"
            st.html(look.subheading(winner.model, note))
            shown = gallery.page_or_last(rows, page)
            captions = {row: f"{view.labels[row]}, not {loser.predicted[row]}" for row in shown}
            gallery.digits(view, captions, f"only-{key}", captions.__getitem__)

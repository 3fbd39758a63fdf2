"""k-nearest neighbours: who votes, and the principal components that distances are measured in."""

from collections import Counter

import streamlit as st

from digitlab.models.knn import NearestNeighbours
from digitlab.models.model import Model
from digitlab.web.markup.labels import quantity
from digitlab.web.markup.pictures import Tile, ink_url, signed_legend, signed_url, tiles_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject, subject_on_pad
from digitlab.web.ui.training_digits import rebuilt, training_tile
from digitlab.web.ui.weights import choose

LARGEST_K = 30
COMPONENTS_PER_PAGE = 42


def inside(subject: Subject, model: Model) -> None:
    from digitlab.web.ui.charts.digits import bars

    knn = model.as_kind(NearestNeighbours)
    largest = min(max(LARGEST_K, knn.k), len(knn.labels))
    k = url.slider(
        "Neighbours (k)", "k", {n: str(n) for n in range(1, largest + 1)}, knn.k, within=("model",)
    )
    (rows,), (distances,) = knn.neighbours(model.scale(subject.sample.input(model.side)), k)
    votes = Counter(knn.labels[rows].tolist())
    counts = [votes[digit] for digit in range(10)]
    winner = counts.index(max(counts))
    tally = ", ".join(f"{count} for {digit}" for digit, count in votes.most_common())
    tie = " A tie goes to the lower digit." if counts.count(max(counts)) > 1 else ""
    voters = "the nearest one votes" if k == 1 else f"the nearest {k} vote"
    look.say(
        f"Of the {len(knn.labels):,} digits that it remembers, {voters}: {tally}. "
        f"So it says {winner}.{tie} On the board, k is {knn.k}."
    )
    left, right = st.columns([3, 2], gap="medium")
    with left:
        tiles = []
        for row, distance in zip(rows.tolist(), distances.tolist(), strict=True):
            label = knn.labels[row]
            tile = training_tile(model, knn.projection, row, knn.points[row], f"{label}\n{distance:.2f} away")
            tiles.append(tile._replace(marked=label != winner))
        title = look.title("Nearest first, each with its label. Those that lose the vote are outlined.")
        gallery.clickable(title + tiles_html(tiles, 104 if k <= 10 else 68), "neighbours")
    with right:
        bars(model, counts, "Votes")


def weights(models: list[Model]) -> None:
    model, _ = choose(models, with_slider=False)
    knn = model.as_kind(NearestNeighbours)
    components = knn.projection.pictures(model.side)
    left, right = st.columns([260, 1000], gap="medium")
    with left:
        subject = subject_on_pad()
    with right:
        look.say(
            f"It keeps each digit as {quantity(len(components), 'number')}: how much of each principal "
            "component to add to the mean digit. The first few carry the most."
        )
        amounts = None
        if subject is not None:
            picture = subject.sample.input(model.side)
            (amounts,) = knn.projection(model.scale(picture))
            with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
                counts = {n: str(n) for n in range(len(components) + 1)}
                used = url.slider("Components used", "components", counts, len(components), within=("model",))
                pair = [
                    Tile(ink_url(picture), "Your digit", "yours"),
                    Tile(
                        ink_url(rebuilt(model, knn.projection, amounts[:used])),
                        "Rebuilt",
                        f"from the first {used}",
                    ),
                ]
                st.html(tiles_html(pair, 130, columns=2), width="content")
        page = range(len(components))[
            gallery.page_of(len(components), COMPONENTS_PER_PAGE, within=("model",))
        ]
        tiles = [
            Tile(
                signed_url(components[n], abs(components[n]).max()),
                f"Principal component {n + 1}",
                f"{n + 1}" if amounts is None or n >= used else f"{n + 1}: {amounts[n]:+z.1f}",
            )
            for n in page
        ]
        title = look.title("The principal components, and how much of each is in your digit")
        st.html(title + tiles_html(tiles, 64) + signed_legend("takes ink away", "adds ink"))

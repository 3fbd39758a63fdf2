"""Decision trees, alone and in forests."""

from collections import Counter

import streamlit as st

from digitlab.analysis import trees
from digitlab.analysis.weights import first_layer_pictures
from digitlab.arrays import FULL_INK, Grey
from digitlab.data.shipped import shipped
from digitlab.models.forest import Forest
from digitlab.models.model import Model
from digitlab.web.markup.labels import percent, quantity
from digitlab.web.markup.pictures import (
    Tile,
    marked_ink_url,
    ringed_url,
    signed_legend,
    signed_url,
    tile_html,
    tiles_html,
)
from digitlab.web.markup.tree import tree_html
from digitlab.web.ui import gallery, look, url
from digitlab.web.ui.inside.subject import Subject
from digitlab.web.ui.weights import choose

DRAWN_LEVELS = 8  # beside the lit path; each further one doubles the lines
PICTURED_LEVELS = 4
TREES_PER_PAGE = 50
AVERAGED_PICTURES = 2000


def inside(subject: Subject, model: Model) -> None:
    picture = subject.sample.input(model.side)
    paths = trees.paths(model, picture)
    chosen = _votes(model, picture, paths) if len(paths) > 1 else 0
    _path(model, picture, paths[chosen], f"Tree {chosen + 1}" if len(paths) > 1 else "The tree")


def weights(models: list[Model]) -> None:
    _, stage = choose(models)
    forest = stage.as_kind(Forest)
    left, right = st.columns([3, 1], gap="medium")
    with right:
        count = len(forest.roots)
        tree = url.number("Tree", "tree", 1, count, within=("model",)) - 1 if count > 1 else 0
        (importance,) = first_layer_pictures(stage)
        tile = Tile(signed_url(importance, importance.max()), "Pixel importance")
        st.html(
            look.title("The pixels that its questions rely on")
            + tiles_html([tile], 240, columns=1)
            + signed_legend("", "more important", positive_only=True)
        )
    with left:
        look.say(
            "Each node asks whether the ringed pixel has more ink than its number: no goes left, yes right. "
            "Its picture is the mean of the test digits that get there, with the commonest of them."
        )
        st.html(_top_of_tree(stage, int(forest.roots[tree])))


def _votes(model: Model, picture: Grey, paths: list[list[int]]) -> int:
    """Every tree's answer. Returns the tree that was chosen."""
    forest, outputs = model.as_kind(Forest), model.outputs(picture)[0]
    answers = [f"{trees.leaf_answer(forest, path[-1]):.3g}" for path in paths]
    tally = ", ".join(f"{count} for {answer}" for answer, count in Counter(answers).most_common())
    result = (
        f"Their mean is {outputs[0]:.2f}."
        if model.card.output == "value"
        else f"Averaging their leaves gives {percent(outputs.max())} for {outputs.argmax()}."
    )
    look.say(
        f"Each of {len(paths)} trees asks about a few pixels, then votes: {tally}. {result} "
        "Click a tree to follow it."
    )
    chosen = url.position("tree", 1, len(paths), within=("model",)) - 1
    tiles = [
        Tile(
            _asked_url(model, picture, paths[n]),
            f"Follow tree {n + 1}",
            answers[n],
            "",
            n == chosen,
            str(n + 1),
        )
        for n in range(len(paths))[gallery.page_of(len(paths), TREES_PER_PAGE, within=("model",))]
    ]
    gallery.clickable(tiles_html(tiles, 42), "trees", on_pick=lambda tree: url.change("tree", tree))
    return chosen


def _path(model: Model, picture: Grey, path: list[int], name: str) -> None:
    forest = model.as_kind(Forest)
    *questions, leaf = path
    answer = f"{trees.leaf_answer(forest, leaf):.3g}"
    faces = dict.fromkeys(questions, '<i class="dl-stop"></i>') | {leaf: f'<b class="dl-leaf">{answer}</b>'}
    nodes = trees.layout(forest, path[0], DRAWN_LEVELS, path)
    asked = quantity(len(questions), "question")
    left, right = st.columns([3, 1], gap="medium")
    with left:
        st.html(
            look.title(f"{name} asks {asked} and says {answer}. No goes left, yes right.")
            + tree_html(
                nodes, faces, "The tree's first levels, with your digit's path lit", "dl-tree-path", path
            )
        )
    with right:
        tile = Tile(_asked_url(model, picture, path), "Your digit, with the pixels that were asked about")
        st.html(
            look.title("The pixels it asked about")
            + tiles_html([tile], 220, columns=1)
            + signed_legend("no", "yes")
        )
    st.html(tiles_html([_question_tile(model, picture, node, n) for n, node in enumerate(questions, 1)], 74))


def _question_tile(model: Model, picture: Grey, node: int, number: int) -> Tile:
    row, column, threshold = trees.question(model, node)
    value = picture[row, column]
    alt = f"Question {number}: is the pixel at row {row}, column {column} above {threshold:.4g}?"
    reply = "yes" if value > threshold else "no"
    return Tile(ringed_url(picture, row, column), alt, f"{value:.0f} > {threshold:.4g}?\n{reply}")


def _asked_url(model: Model, picture: Grey, path: list[int]) -> str:
    return marked_ink_url(trees.asked_pixels(model, picture, path[:-1]), 1, picture / FULL_INK[model.side])


def _top_of_tree(model: Model, root: int) -> str:
    forest, digits = model.as_kind(Forest), shipped(model.side, "test")[:AVERAGED_PICTURES]
    faces = {}
    for node, (mean, counts) in trees.arrivals(model, root, PICTURED_LEVELS, digits).items():
        commonest = f"{counts.max() / counts.sum():.0%} {counts.argmax()}s" if counts.any() else "none"
        if trees.children(forest, node):
            row, column, threshold = trees.question(model, node)
            alt = f"Is the pixel at row {row}, column {column} above {threshold:.4g}?"
            tile = Tile(ringed_url(mean, row, column), alt, f"> {threshold:.4g}?\n{commonest}")
        else:
            says = f"says {trees.leaf_answer(forest, node):.3g}"
            tile = Tile(ringed_url(mean), f"A leaf that {says}", f"{says}\n{commonest}")
        faces[node] = tile_html(tile)
    nodes = trees.layout(forest, root, PICTURED_LEVELS)
    return tree_html(nodes, faces, "The first levels of the tree", "dl-tree-top dl-tiles")

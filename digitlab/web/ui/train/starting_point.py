"""What the training form starts from: a kind of model, one of its recipes, and the library that runs it."""

import streamlit as st

from digitlab.importing.availability import has_tensorflow
from digitlab.training.algorithms import ALGORITHMS, LIBRARY_NAMES
from digitlab.training.presets import RECIPES
from digitlab.training.recipe import SETTINGS
from digitlab.web.ui import url
from digitlab.web.ui.binding import bind

PARAMETER, LAST = "recipe", "last-recipe"
KIND_WIDTH = 290


def current_recipe() -> str:
    default = next(iter(RECIPES)) if has_tensorflow() else "mlp-numpy"
    wanted = st.query_params.get(PARAMETER), st.session_state.get(LAST), default
    current = st.session_state[LAST] = next(each for each in wanted if each in RECIPES)
    return current


def choose_recipe() -> str:
    """The address names only the recipe, and the kind of model follows from that."""
    current, kinds = current_recipe(), _recipes_by_kind()
    kind = RECIPES[current].recipe.algorithm.label

    def open_first_recipe(picked: str) -> None:
        url.change(PARAMETER, next(iter(kinds[picked])))

    binding = bind("recipe-kind", kind, open_first_recipe)
    st.selectbox(SETTINGS["kind"].label, kinds, list(kinds).index(kind), width=KIND_WIDTH, **binding)
    return url.choice("Start from", PARAMETER, kinds[kind], current)


def choose_library(recipe_key: str, linked: str | None) -> str:
    """As a recipe's `kind`, which names both a kind of model and its library."""
    recipe = RECIPES[recipe_key].recipe
    libraries = {
        key: LIBRARY_NAMES[algorithm.framework]
        for key, algorithm in ALGORITHMS.items()
        if algorithm.label == recipe.algorithm.label
    }
    return st.selectbox(
        "Library",
        libraries,
        list(libraries).index(linked if linked in libraries else recipe.kind),
        libraries.__getitem__,
        key=f"library-{widget_prefix(recipe_key)}",
        help="What trains it. The plain ones have fewer settings, and code that is easier to read.",
        disabled=len(libraries) == 1,
        persist_state="session",
    )


def load(recipe_key: str) -> None:
    """Open a recipe as it is, without the changes that were made to it before."""
    renew(recipe_key)
    url.change(PARAMETER, recipe_key)


def renew(recipe_key: str) -> None:
    st.session_state[f"loads-{recipe_key}"] = st.session_state.get(f"loads-{recipe_key}", 0) + 1


def widget_prefix(recipe_key: str) -> str:
    """For the keys of a recipe's widgets. Each load makes new ones, which start from their defaults."""
    return f"{recipe_key}-{st.session_state.get(f'loads-{recipe_key}', 0)}"


def _recipes_by_kind() -> dict[str, dict[str, str]]:
    kinds: dict[str, dict[str, str]] = {}
    for key, preset in RECIPES.items():
        kinds.setdefault(preset.recipe.algorithm.label, {})[key] = preset.name
    return kinds

"""A recipe says how to train a model. Its fields drive the form, the flags and recipe files."""

import difflib
import re
import shlex
import tomllib
from dataclasses import Field, asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, NamedTuple

from digitlab.errors import InputError
from digitlab.training.algorithms import ALGORITHMS, LIBRARY_NAMES, Algorithm

KINDS = {key: f"{each.label} ({LIBRARY_NAMES[each.framework]})" for key, each in ALGORITHMS.items()}
MOST_LAYERS = 12
FIXED_BY_BASE = ("side", "filters", "layers", "activation", "dropout", "batch_norm", "scale_pixels")
ADAPTIVE_OPTIMISERS = ("adam", "rmsprop")  # their steps are as large as the rate, however small the gradient
FINE_TUNING_RATE = 0.001
CONVOLUTION = re.compile(r"([1-9]\d{0,2})(?:x([1-7]))?(?:/([12]))?")


class Setting(NamedTuple):
    label: str
    help: str
    choices: tuple[Any, ...] = ()
    limits: tuple[float, float] | None = None
    basic: bool = False  # in view on the form, where the rest are folded away
    kinds: tuple[str, ...] = ()  # the algorithms that use it


class Convolution(NamedTuple):
    filters: int
    size: int
    stride: int


def _setting(default: Any, label: str, text: str, **options: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, text, **options)})


@dataclass(frozen=True)
class Recipe:
    kind: str = _setting(
        "mlp", "Kind of model", "What to train, and with what", choices=tuple(KINDS), basic=True
    )
    side: int = _setting(28, "Input size", "28 for 28×28 pixels, 8 for 8×8", choices=(28, 8), basic=True)
    filters: str = _setting(
        "16, pool, 32, pool",
        "Convolutions",
        "Filters in each layer, or pool; 32x5/2 is 32 filters of 5×5 with a stride of 2",
        basic=True,
    )
    layers: str = _setting("64", "Hidden layers", "Units in each dense layer, as in 128, 64", basic=True)
    activation: str = _setting(
        "relu", "Activation", "Of the hidden layers", choices=("relu", "sigmoid", "tanh"), basic=True
    )
    trees: int = _setting(10, "Trees", "How many trees vote", limits=(1, 500), basic=True)
    depth: int = _setting(
        0, "Depth", "The most questions that a tree may ask; 0 sets no limit", limits=(0, 100), basic=True
    )
    k: int = _setting(5, "Neighbours (k)", "How many nearest digits vote", limits=(1, 100), basic=True)
    c: float = _setting(
        1.0, "C", "Larger fits the training digits more closely", limits=(1e-6, 1_000_000), basic=True
    )
    gamma: float = _setting(
        0.0,
        "Gamma",
        "How fast a support vector's pull fades with distance; 0 sets it from the data's variance",
        limits=(0, 1000),
        basic=True,
    )
    components: int = _setting(
        40, "Components", "Principal components kept of each picture", limits=(1, 784), basic=True
    )
    optimiser: str = _setting(
        "adam",
        "Optimiser",
        "How a gradient becomes a step",
        choices=("sgd", "momentum", "rmsprop", "adam"),
        basic=True,
    )
    learning_rate: float = _setting(
        0.001, "Learning rate", "The size of a step", limits=(1e-6, 1000), basic=True
    )
    epochs: float = _setting(
        5.0, "Epochs", "Passes over the training pictures", limits=(0.01, 2000), basic=True
    )
    batch: int = _setting(128, "Batch", "Pictures in each step", limits=(1, 60_000), basic=True)
    min_steps: int = _setting(
        0,
        "Fewest steps",
        "A small data set gets more epochs, to take this many steps; setting the epochs makes it 0",
        limits=(0, 100_000),
    )
    schedule: str = _setting(
        "constant",
        "Schedule",
        "one-cycle raises the rate, then lowers it to zero",
        choices=("constant", "one-cycle"),
    )
    dropout: float = _setting(0.0, "Dropout", "Share of units switched off in each step", limits=(0, 0.9))
    weight_decay: float = _setting(0.0, "Weight decay", "Pulls weights towards zero", limits=(0, 1))
    smoothing: float = _setting(
        0.0, "Label smoothing", "Share of each label spread over the other digits", limits=(0, 0.5)
    )
    batch_norm: bool = _setting(False, "Batch normalisation", "Standardise each hidden layer's sums")
    wobble: float = _setting(
        0.0, "Augmentation", "How much pictures are turned, bent and smudged", limits=(0, 3)
    )
    generated: int = _setting(
        0,
        "Generated digits",
        "Generated handwriting to add, along with MNIST redrawn by the pad's pen",
        limits=(0, 2_000_000),
    )
    non_digits: int = _setting(
        0, "Generated non-digits", "Doodles to add, as an eleventh class", limits=(0, 1_000_000)
    )
    examples: int = _setting(0, "Training pictures", "Use only so many; 0 uses all", limits=(0, 10_000_000))
    validation: int = _setting(
        0, "Validation pictures", "Set aside from a shipped set, up to a fifth of it", limits=(0, 12_000)
    )
    scale_pixels: bool = _setting(True, "Scale pixels to 0-1", "Otherwise they run to 255, or 16")
    seed: int = _setting(0, "Seed", "The same seed gives the same model", limits=(0, 2**31 - 100))
    tries: int = _setting(1, "Seeds to try", "Keep the one with the lowest training loss", limits=(1, 50))
    data: str = _setting("", "Own data", "A file, a folder or collection:NAME; a fifth is held out")
    base: str = _setting("", "Fine-tune", "Start from this model's layers and weights")

    def __post_init__(self) -> None:
        for spec in fields(self):
            _check(spec, getattr(self, spec.name))
        if self.uses("components") and self.components > self.side**2:
            raise InputError(f"components: expected at most {self.side**2}, one for each pixel")
        if self.uses("layers") and not self.uses("filters") and not self.hidden_units and not self.base:
            raise InputError("layers: an MLP needs at least one hidden layer, as in 64")
        if self.uses("filters") and not self.base:
            pools = self.convolutions.count(None)
            halvings = pools + sum(step.stride - 1 for step in self.convolutions if step)
            if pools == len(self.convolutions):
                raise InputError("filters: a CNN needs at least one convolution, as in 16, pool")
            if pools and 2**halvings > self.side:
                raise InputError(f"filters: {self.side} pixels cannot be halved {halvings} times")
            _ = self.hidden_units

    @property
    def algorithm(self) -> Algorithm:
        return ALGORITHMS[self.kind]

    @property
    def hidden_units(self) -> list[int]:
        words = _words(self.layers) if self.uses("layers") else []
        if len(words) > MOST_LAYERS or not all(re.fullmatch(r"[1-9][0-9]{0,5}", word) for word in words):
            raise InputError(f"layers: expected up to 12 whole numbers like 128, 64; got “{self.layers}”")
        return [int(word) for word in words]

    @property
    def convolutions(self) -> list[Convolution | None]:
        """The convolutions in order, with None for each pooling layer."""
        words = _words(self.filters) if self.uses("filters") else []
        found = [CONVOLUTION.fullmatch(word) for word in words]
        if len(words) > MOST_LAYERS or not all(
            m or word == "pool" for m, word in zip(found, words, strict=True)
        ):
            raise InputError(f"filters: expected up to 12 steps like 16, pool, 32x5/2; got “{self.filters}”")
        return [Convolution(int(m[1]), int(m[2] or 3), int(m[3] or 1)) if m else None for m in found]

    def uses(self, name: str) -> bool:
        return self.kind in SETTINGS[name].kinds

    def values(self) -> dict[str, Any]:
        """The settings that matter to this kind of model."""
        fixed = FIXED_BY_BASE if self.base else ()
        return {name: value for name, value in asdict(self).items() if self.uses(name) and name not in fixed}

    def changed(self, changes: dict[str, Any]) -> Recipe:
        """A copy with these settings. One that would have no effect is an error."""
        for name in changes:
            if name not in SETTINGS:
                near = difflib.get_close_matches(name, SETTINGS, 1)
                raise InputError(
                    f"no setting is called “{name}”" + (f"; did you mean {near[0]}?" if near else "")
                )
        kind = changes.get("kind", self.kind)
        kept = {name: value for name, value in self.values().items() if kind in SETTINGS[name].kinds}
        if isinstance(kind, str) and kind in ALGORITHMS:
            old, new = self.algorithm.defaults, ALGORITHMS[kind].defaults
            for name in {*old, *new}:
                if old.get(name) != new.get(name):
                    kept[name] = new.get(name, getattr(Recipe, name))
        if "epochs" in changes:
            kept["min_steps"] = 0
        if changes.get("base"):
            kept |= _gentler(kept)
        recipe = Recipe(**kept | changes)
        for name in changes:
            if name == "base" and not recipe.uses(name):
                raise InputError(f"a recipe of kind {recipe.kind} cannot fine-tune; start from mlp-quick")
            if not recipe.uses(name):
                raise InputError(f"{name} has no effect on a model of kind {recipe.kind}")
            if recipe.base and name in FIXED_BY_BASE:
                raise InputError(f"{name} has no effect when fine-tuning: the model keeps its own")
        return recipe

    def command(self, start: str, original: Recipe, name: str | None) -> str:
        """The shell command that trains this recipe, starting from a named one."""
        words = ["digitlab", "train", start]
        implied = original.changed({"kind": self.kind})
        before = asdict(implied) | {"kind": original.kind}
        if self.epochs != implied.epochs:
            before["min_steps"] = 0
        if self.base:
            before |= _gentler(before)
        for key, value in self.values().items():
            if value != before[key]:
                flag = key.replace("_", "-")
                switch = [f"--{flag}" if value else f"--no-{flag}"]
                words += switch if isinstance(value, bool) else [f"--{flag}", str(value)]
        return shlex.join(words + (["--name", name] if name else []))


def _gentler(settings: dict[str, Any]) -> dict[str, Any]:
    """What fine-tuning changes, since many steps or large ones would make a trained model forget."""
    if settings.get("optimiser") in ADAPTIVE_OPTIMISERS:
        return {"min_steps": 0, "learning_rate": min(settings["learning_rate"], FINE_TUNING_RATE)}
    return {"min_steps": 0}


def _kinds_using(setting: str) -> tuple[str, ...]:
    """A setting that no algorithm claims belongs to them all."""
    return tuple(key for key, each in ALGORITHMS.items() if setting in each.settings) or tuple(ALGORITHMS)


SETTINGS: dict[str, Setting] = {
    spec.name: spec.metadata["setting"]._replace(kinds=_kinds_using(spec.name)) for spec in fields(Recipe)
}


def read_recipe_file(path: Path) -> Recipe:
    try:
        settings = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"{path.name}: not a TOML recipe: {error}") from None
    return Recipe().changed({key.lower().replace("-", "_"): value for key, value in settings.items()})


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.lower())


def _check(spec: Field[Any], value: Any) -> None:
    setting: Setting = spec.metadata["setting"]
    expected = type(spec.default)
    if type(value) is not expected and (expected, type(value)) != (float, int):
        wanted = {int: "a whole number", float: "a number", str: "text in quotes", bool: "true or false"}
        raise InputError(f"{spec.name}: expected {wanted[expected]}, got {value!r}")
    if setting.choices and value not in setting.choices:
        raise InputError(
            f"{spec.name}: expected one of {', '.join(map(str, setting.choices))}, got {value!r}"
        )
    if setting.limits and not setting.limits[0] <= value <= setting.limits[1]:
        low, high = setting.limits
        raise InputError(f"{spec.name}: expected {low:,} to {high:,}, got {value!r}")

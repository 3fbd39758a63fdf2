"""What to say of a model that has just been trained or imported, on the page and on the command line."""

from typing import NamedTuple

from digitlab.arrays import Array
from digitlab.data.dataset import are_new
from digitlab.data.shipped import shipped
from digitlab.models import store
from digitlab.models.model import Card, Model, accuracy

POOR, NEAR_GUESSING = 0.6, 0.25
SLIGHT_FALL = 0.002  # on the test set, after fine-tuning
FAIR_PRICE = 0.05  # on the test set, for a gain on the user's own digits


class Outcome(NamedTuple):
    sentences: list[str]
    is_good: bool


def accuracy_before(base_outputs: Array, tuned: Model) -> float:
    """On the test digits that the tuned model is scored on: those that it did not learn from."""
    test = shipped(tuned.side, "test")
    is_new = are_new(test.images, store.results(tuned).learned)
    return accuracy(base_outputs[is_new], test.labels[is_new])


def outcome(card: Card, was_trained: bool, base_accuracy: float | None = None) -> Outcome:
    """`base_accuracy` is that of the model that was fine-tuned, on the same test digits."""
    data = card.data if was_trained else {}
    change = "" if base_accuracy is None else f", from {base_accuracy:.2%} before fine-tuning"
    score = f"{card.test_accuracy:.2%} on the test set{change}."
    details = [] if was_trained else [card.about]
    if "pictures" in data:
        details.append(f"It learned from {data['pictures']:,} picture{'s' * (data['pictures'] != 1)}.")
    if "after" in data:
        own = f"{data['after']:.1%}"
        if "before" in data:
            own = f"{data['before']:.1%} before, and {own} after"
        details.append(f"On {data['held_out']:,} of your digits that were held out: {own}.")

    gain = data.get("after", 0) - data["before"] if "before" in data else 0
    fall = 0 if base_accuracy is None else base_accuracy - card.test_accuracy
    warnings = []
    if gain < 0 or (not gain and fall > SLIGHT_FALL):
        where = "your digits" if gain else "the test set"
        warnings.append(
            f"Fine-tuning made it worse on {where}; try a smaller learning rate or more pictures."
        )
    elif fall > FAIR_PRICE:
        warnings.append("Fine-tuning made it worse on the test set: it forgot some of what it knew.")
    elif card.test_accuracy < POOR:
        warnings.append("That is poor: guessing scores 10%.")
        if was_trained and "learning_rate" in card.recipe and card.test_accuracy < NEAR_GUESSING:
            warnings.append(
                "If its loss jumped about, divide the learning rate by ten; if not, train for longer."
            )
    elif data.get("after", 1) < POOR:
        warnings.append("It reads your own digits poorly.")
    return Outcome(
        [each for each in (score, *warnings, *details, *data.get("notes", ())) if each], not warnings
    )

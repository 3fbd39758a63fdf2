"""The analyses that pages show of a model on the lab's own data, each computed once for everybody."""

import hashlib
from collections.abc import Sequence

from digitlab.analysis import adversarial, costs, inside, maps, nearest
from digitlab.analysis.evaluation import Evaluation
from digitlab.analysis.occlusion import occlusion_map
from digitlab.analysis.robustness import accuracy_under_distortion, distorted
from digitlab.arrays import Array
from digitlab.data.shipped import average_digit, common_test_set, shipped
from digitlab.data.views import BUILT_IN, TEST_SETS, DataView
from digitlab.ink.sample import Sample
from digitlab.models import store
from digitlab.models.catalogue import load_model
from digitlab.models.model import Model
from digitlab.models.network import LINEAR
from digitlab.web.server.services import services
from digitlab.web.server.standings import may_have_learned

ROBUSTNESS_PICTURES = 500
STAND_INS = {28: "mlp", 8: "mlp-8x8"}  # attacked in the place of a model that has no gradients
MAP_PICTURES = 500
SEARCHED_PICTURES = 2000  # for a unit's top activations
# A model whose occlusion map would take longer gets a coarse one: beside the others, and shown alone.
OCCLUSION_MILLISECONDS, OCCLUSION_MILLISECONDS_ALONE = 6, 1000


def evaluate(model: Model, view: DataView) -> Evaluation:
    stored = store.results(model)
    if view.key == TEST_SETS[model.side]:
        outputs = stored.test
    elif view.key == TEST_SETS[28]:
        outputs = stored.common
    elif view.key in BUILT_IN:
        key = "outputs", model, view.key
        outputs = services().results.get(key, lambda: model.outputs(view.images(model.side)))
    else:
        outputs = services().collection_outputs.outputs(model, view)
    learned = view.distinct(model.side)[0] if may_have_learned(model, view.collection) else stored.learned
    return Evaluation(model, view, outputs, learned)


def milliseconds_per_digit(model: Model) -> float:
    def compute() -> float:
        return costs.milliseconds_per_digit(model, shipped(model.side, "test").images[0])

    return services().results.get(("milliseconds", model), compute)


def robustness(model: Model) -> dict[str, Array]:
    """For each distortion, the accuracy at each of its amounts."""
    results = services().results

    def compute() -> dict[str, Array]:
        digits = common_test_set(model.side).subsample(ROBUSTNESS_PICTURES)
        series = results.get(("distorted", model.side), lambda: distorted(digits.images))
        return accuracy_under_distortion(model, series, digits.labels)

    return results.get(("robustness", model), compute, on_disk=True)


def adversarial_robustness(model: Model) -> Array:
    """The accuracy at each of the attack's epsilons."""
    attacked = model if adversarial.has_gradients(model) else load_model(STAND_INS[model.side])

    def compute() -> dict[str, Array]:
        digits = common_test_set(model.side).subsample(adversarial.affordable_pictures(attacked))
        return {"accuracy": adversarial.accuracy_under_attack(model, attacked, digits.images, digits.labels)}

    return services().results.get(("adversarial", model, attacked), compute, on_disk=True)["accuracy"]


def top_activations(model: Model) -> dict[str, Array]:
    """For each layer, by its index, the rows of the test set that excite each unit most."""

    def compute() -> dict[str, Array]:
        images = shipped(model.side, "test").images[:SEARCHED_PICTURES]
        return {str(n): rows for n, rows in enumerate(inside.top_activations(model, images))}

    return services().results.get(("top_activations", model), compute, on_disk=True)


def pixel_map(side: int) -> Array:
    """A place on the plane for each of the first test digits."""

    def compute() -> dict[str, Array]:
        return {"places": maps.tsne(shipped(side, "test").images[:MAP_PICTURES])}

    return services().results.get(("pixel_map", side), compute, on_disk=True)["places"]


def hidden_map(model: Model) -> Array:
    """The same digits as the network's last hidden layer has them."""

    def compute() -> dict[str, Array]:
        images = shipped(model.side, "test").images[:MAP_PICTURES]
        return {"places": maps.tsne(maps.last_hidden_layer(model, images))}

    return services().results.get(("hidden_map", model), compute, on_disk=True)["places"]


def occlusion_maps(models: Sequence[Model], sample: Sample, this: int, that: int) -> list[Array]:
    results = services().results
    allowed = OCCLUSION_MILLISECONDS_ALONE if len(models) == 1 else OCCLUSION_MILLISECONDS

    def one_map(model: Model) -> Array:
        services().priority.give_way()
        each_picture = results.get(("cpu_milliseconds", model), lambda: costs.cpu_milliseconds(model))
        coarse = model.family is not LINEAR and each_picture * model.side**2 > allowed
        average = results.get(("average_digit", model.side), lambda: average_digit(model.side))
        return occlusion_map(model, sample.input(model.side), average, this, that, coarse)

    key = "occlusion", this, that, _digest(sample), *models
    return results.get(key, lambda: [one_map(model) for model in models])


def nearest_training_digits(sample: Sample, side: int, how_many: int) -> Array:
    """Rows of the training set, nearest first."""
    results = services().results

    def compute() -> Array:
        images = shipped(side, "train").images
        means = results.get(("block_means", side), lambda: nearest.block_means(images))
        return nearest.nearest_rows(images, means, sample.input(side), how_many)

    return results.get(("nearest", side, how_many, _digest(sample)), compute)


def _digest(sample: Sample) -> bytes:
    return hashlib.sha256(b"".join(sample.input(side).tobytes() for side in TEST_SETS)).digest()

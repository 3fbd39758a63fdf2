"""The analyses that pages show of a model on the lab's own data, each computed once for everybody."""

from digitlab.analysis import adversarial, costs, inside, maps
from digitlab.analysis.evaluation import Evaluation
from digitlab.analysis.robustness import accuracy_under_distortion, distorted
from digitlab.arrays import Array
from digitlab.data.shipped import common_test_set, shipped
from digitlab.data.views import BUILT_IN, TEST_SETS, DataView
from digitlab.models import store
from digitlab.models.catalogue import load_model
from digitlab.models.model import Model
from digitlab.web.server.services import services
from digitlab.web.server.standings import may_have_learned

ROBUSTNESS_PICTURES = 500
ATTACKED_PICTURES = 200
STAND_INS = {28: "mlp", 8: "mlp-8x8"}  # attacked in the place of a model that has no gradients
MAP_PICTURES = 500
SEARCHED_PICTURES = 2000  # for a unit's top activations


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
        digits = common_test_set(model.side).subsample(ATTACKED_PICTURES)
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

import msgspec
import numpy as np
import pytest

import digitlab
from digitlab.analysis import adversarial
from digitlab.arrays import FULL_INK
from digitlab.data.shipped import shipped
from digitlab.models.catalogue import catalogue
from digitlab.models.model import Model
from digitlab.models.network import Network, dense
from digitlab.models.scaling import Scaling
from digitlab.web.server import analyses

SEVEN = shipped(28, "test").images[0]
SMALL = shipped(8, "test")[:100]


def variant(model, estimator=None, **card):
    return Model("variant", msgspec.structs.replace(model.card, **card), estimator or model.estimator)


@pytest.mark.parametrize("model_id", ["cnn", "mlp", "linear", "mlp-8x8"])
def test_it_reaches_the_target_and_stays_within_epsilon(model_id):
    model = digitlab.load_model(model_id)
    picture, full_ink = shipped(model.side, "test").images[0], FULL_INK[model.side]
    target = (int(model.predict(picture)[0]) + 1) % 10
    changed = digitlab.adversarial_example(picture, model_id, target, 0.25)
    assert model.predict(changed) == target
    assert changed.shape == picture.shape
    assert 0 <= changed.min() <= changed.max() <= full_ink
    assert np.abs(changed - picture).max() == pytest.approx(0.25 * full_ink)


def test_a_flat_picture_stays_flat_and_no_epsilon_changes_nothing():
    assert np.array_equal(digitlab.adversarial_example(SEVEN.ravel().tolist(), "mlp", 3, 0), SEVEN.ravel())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model_id": "forest"}, "has no gradients"),
        ({"model_id": "mlp-8x8"}, "8×8"),
        ({"picture": np.stack([SEVEN, SEVEN])}, "one picture"),
        ({"picture": "seven.png"}, "one picture"),
        ({"picture": [[1, 2], [3]]}, "one picture"),
        ({"picture": SEVEN / 255}, "multiply"),
        ({"picture": SEVEN * 2.0}, "0-255"),
        ({"picture": SEVEN * np.nan}, "0-255"),
        ({"target": 10}, "target"),
        ({"target": 2.5}, "target"),
        ({"epsilon": 51}, "share of full ink"),
        ({"epsilon": float("nan")}, "share of full ink"),
        ({"epsilon": "0.2"}, "share of full ink"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(digitlab.InputError, match=message):
        digitlab.adversarial_example(
            **{"picture": SEVEN, "model_id": "mlp", "target": 3, "epsilon": 0.2} | change
        )


def test_the_gradient_goes_through_an_inverting_scaling():
    model = digitlab.load_model("mlp-8x8")
    inverted = variant(model, scaling=Scaling(-model.card.scaling.divisor, 16))
    targets = (SMALL.labels + 1) % 10
    changed = adversarial.towards(inverted, 16 - SMALL.images, targets, 0.3)
    assert (inverted.predict(changed) == targets).mean() > 0.9


def test_a_model_that_is_utterly_sure_is_no_harder_to_fool():
    """Its probabilities round to 0 and 1, where the cross-entropy's gradient vanishes."""
    model = digitlab.load_model("logistic-8x8")
    (layer,) = model.estimator.layers
    sure = variant(model, Network((dense(layer.weights * 1000, layer.bias * 1000, layer.activation),)))
    assert adversarial.accuracy_under_attack(sure, sure, SMALL.images, SMALL.labels)[-1] < 0.05


def test_a_model_that_answers_with_one_number_is_led_to_the_target():
    mean_ink = Network((dense(np.full((64, 1), 1 / 64), [0], "linear"),))
    model = variant(digitlab.load_model("mlp-8x8"), mean_ink, output="value", scaling=Scaling(1))
    for target in (4, 7):
        changed = adversarial.towards(model, SMALL.images[:5], np.full(5, target), 0.3)
        assert (model.predict(changed) == target).all()


def test_every_shipped_models_curve_ships_too(home):
    for model in catalogue().models.values():
        assert len(analyses.adversarial_robustness(model)) == len(adversarial.EPSILONS)
    assert not (home / "cache").exists()


def test_the_curve_falls_from_the_plain_accuracy_and_noise_does_little():
    model, stand_in = digitlab.load_model("mlp-8x8"), digitlab.load_model("softmax-8x8")
    direct = adversarial.accuracy_under_attack(model, model, SMALL.images, SMALL.labels)
    transferred = adversarial.accuracy_under_attack(model, stand_in, SMALL.images, SMALL.labels)
    noisy = adversarial.with_noise(SMALL.images, 0.15, np.random.default_rng(0))
    assert direct[0] == (model.predict(SMALL.images) == SMALL.labels).mean()
    assert (np.diff(direct) <= 0).all()
    at = adversarial.EPSILONS.index(0.15)
    assert direct[at] < transferred[at] < 0.85 < (model.predict(noisy) == SMALL.labels).mean()

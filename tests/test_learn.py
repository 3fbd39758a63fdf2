"""A visitor's own network: the run, what is shown of it, and its socket."""

import base64
import re
import secrets
from contextlib import ExitStack
from itertools import pairwise

import numpy as np
import orjson
import pytest
from websockets.sync.client import connect

import digitlab
from benchmarks.learning import frame_of, learn_url
from digitlab.data.shipped import shipped
from digitlab.models import store
from digitlab.models.loss import cross_entropy
from digitlab.training.interactive.curve import MOST_POINTS, Curve, Point, Score
from digitlab.training.interactive.run import Design, Run, Settings
from digitlab.web.markup.learn.arithmetic import Weight, arithmetic
from digitlab.web.markup.learn.frames import Frames
from digitlab.web.markup.learn.walkthrough import STAGES
from digitlab.web.server import access
from digitlab.web.server.learning import MOST_VISITORS
from tests.drawings import DIGITS

SMALL_DIGIT = shipped(8, "test")[:1]


def new_run(settings=None, **design):
    return Run(Design(**{"side": 8} | design), settings or Settings(), np.random.default_rng(0))


def by_hand(run):
    return run.step_by_hand(SMALL_DIGIT.images[0], int(SMALL_DIGIT.labels[0]))


def test_the_first_network_reaches_ninety_percent_on_all_of_mnists_test_set():
    run, test = new_run(side=28), shipped(28, "test")
    assert run.measurement.point.test.accuracy < 0.25
    run.play(1500)
    assert (run.model.predict(test.images) == test.labels).mean() > 0.9
    assert run.measurement.confusion.trace() / 1000 == run.measurement.point.test.accuracy


@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
@pytest.mark.parametrize("hidden_layers", range(4))
def test_a_step_is_shown_in_order_and_lowers_the_loss(hidden_layers, activation):
    run = new_run(hidden_layers=hidden_layers, activation=activation)
    update = by_hand(run)
    before, after = (cross_entropy(each.logits(update.pixels[None]), update.labels) for each in update[:2])
    scenes = frame_of(Frames(run, is_new=True).of_step(update))["scenes"]
    stages = [scene["stage"] for scene in scenes]
    assert after < before
    assert list(dict.fromkeys(stages)) == list(STAGES)
    assert stages.count("backward") == hidden_layers + 1
    assert f"from {before[0]:.2f} to {after[0]:.2f}" in scenes[-1]["html"]


def test_a_probability_too_small_to_store_is_not_called_0():
    run = new_run(Settings(learning_rate=10), hidden_layers=0)
    by_hand(run)
    update = run.step_by_hand(SMALL_DIGIT.images[0], (int(SMALL_DIGIT.labels[0]) + 1) % 10)
    scenes = frame_of(Frames(run, is_new=True).of_step(update))["scenes"]
    assert any("a probability of almost 0" in scene["html"] for scene in scenes)


@pytest.mark.parametrize("step", [by_hand, Run.step_on_batch])
@pytest.mark.parametrize("layer", range(3))
def test_the_arithmetic_adds_up_to_the_new_weight(step, layer):
    run = new_run(hidden_layers=2, activation="sigmoid")
    shown = arithmetic(step(run), Weight(layer, target=3))
    for line in re.findall(r"<dd>(.*?)</dd>", shown["html"]):
        plain = re.sub(r"<small>.*?</small>|</?b>", "", line).replace("−", "-").replace("×", "*")
        worked, result = map(eval, plain.split("="))
        assert worked == pytest.approx(result, rel=0.01)
    assert result == pytest.approx(run.network.layers[layer].weights[shown["source"], 3], rel=1e-3)


@pytest.mark.parametrize("weight", [Weight(2), Weight(0, source=64), Weight(1, target=10)])
def test_a_weight_that_does_not_exist_is_refused(weight):
    with pytest.raises(digitlab.InputError, match="no such weight"):
        arithmetic(by_hand(new_run()), weight)


def test_the_gradient_vanishes_through_sigmoids_and_not_through_relus():
    sigmoid, relu = (
        new_run(hidden_layers=3, activation=name).measurement.gradient_sizes for name in ("sigmoid", "relu")
    )
    assert all(below < above / 3 for below, above in pairwise(sigmoid))
    assert relu[0] > relu[-1] / 4


def test_settings_change_mid_run_and_leave_a_mark():
    run = new_run()
    run.play(30)
    run.change(Settings(learning_rate=1))
    run.change(Settings(learning_rate=0.3, pictures=10))
    run.play(300)
    assert [(mark.step, mark.text) for mark in run.curve.marks] == [(30, "rate 0.3, pictures 10")]
    _, training, test = run.measurement.point
    assert (training.pictures, training.accuracy) == (10, 1)
    assert test.accuracy < 0.7


def test_weights_that_blow_up_are_not_kept():
    run = new_run(Settings(learning_rate=10, batch=1), hidden_layers=3, activation="relu")
    for layer in run.network.layers:
        layer.weights[...] *= 100
    with pytest.raises(digitlab.InputError, match=r"blew up.*undone"):
        run.play(50)
    assert run.steps == 0
    assert np.isfinite(run.model.outputs(SMALL_DIGIT.images)).all()


def test_a_long_curve_stays_short_and_even():
    curve, score = Curve(), Score(0, 0, 0)
    for step in range(0, 100_001, 20):
        curve.add(Point(step, score, score))
    steps = [point.step for point in curve.points]
    assert (steps[0], steps[-1]) == (0, 100_000)
    assert MOST_POINTS // 3 < len(steps) <= MOST_POINTS
    assert np.diff(steps).max() < 100_000 / 20


@pytest.fixture
def visitor():
    """Opens a socket, and gives the function that asks over it."""
    with ExitStack() as sockets:

        def arrive(server, key=None, is_presenter=False):
            cookie = {"Cookie": f"{access.cookie_name()}={server.key}"} if is_presenter else {}
            socket = sockets.enter_context(connect(learn_url(server), additional_headers=cookie))
            usual = {"key": key or secrets.token_hex(16), "design": {"side": 8}}

            def ask(action, **details):
                socket.send(orjson.dumps(usual | {"do": action} | details).decode())
                return frame_of(socket.recv(timeout=60))

            ask.leave = socket.close
            return ask

        yield arrive


def test_a_network_is_its_visitors_own_and_outlasts_the_connection(server, visitor):
    key = secrets.token_hex(16)
    first = visitor(server, key)
    assert first("step", drawing={"strokes": DIGITS[7]}, label=7)["step"] == 1
    assert first("look", design={"side": 8, "hidden_layers": 0})["step"] == 0
    first.leave()
    again = visitor(server, key)
    assert visitor(server)("look")["step"] == 0
    assert again("look")["step"] == 1
    assert again("reset")["step"] == 0


@pytest.mark.parametrize(
    ("action", "details", "message"),
    [
        ("fly", {}, "$.do"),
        ("play", {"design": {"hidden_layers": 9}}, "hidden_layers"),
        ("play", {"settings": {"batch": 10**6}}, "batch"),
        ("step", {"label": 10}, "label"),
        ("step", {"drawing": {"strokes": DIGITS[7]}}, "say which digit"),
        ("step", {"drawing": {"strokes": "seven"}, "label": 7}, "strokes"),
        ("explain", {}, "press Step first"),
        ("download", {"name": "x" * 100}, "a name needs"),
        ("save", {}, "only the presenter"),
    ],
)
def test_a_bad_request_is_named_and_changes_nothing(server, visitor, action, details, message):
    ask = visitor(server)
    assert message in ask(action, **details)["error"]
    assert ask("look")["step"] == 0


def test_a_guest_downloads_a_model_that_imports_and_leaves_nothing_behind(server, visitor, tmp_path):
    ask = visitor(server)
    for _ in range(5):
        ask("play")
    frame = ask("step")
    file = ask("download", name="李雷 Zoë")["file"]
    (tmp_path / file["name"]).write_bytes(base64.b64decode(file["base64"]))
    model = digitlab.import_model(tmp_path / file["name"])
    assert file["name"] == "李雷 Zoë.digitlab"
    assert model.card.test_accuracy == pytest.approx(frame["charts"]["accuracy"]["test"][-1], abs=1e-3)
    assert list(store.checkpoints(model)) == [0, frame["step"]]
    assert not (server.home / "models").exists()


def test_a_full_room_makes_a_guest_wait_but_the_presenter_can_still_save(own_server, visitor):
    room = [visitor(own_server) for _ in range(MOST_VISITORS + 1)]
    *seated, newcomer = room
    assert all("scenes" in ask("look") for ask in seated)
    assert f"{MOST_VISITORS} people" in newcomer("play")["wait"]

    presenter = visitor(own_server, is_presenter=True)
    assert presenter("save", name="Ours") == {"seq": None, "saved": "Ours"}
    assert "taken" in presenter("save", name="Ours")["error"]
    assert digitlab.load_model("ours").side == 8

    presenter.leave()
    seated[0].leave()
    assert any("scenes" in newcomer("look") for _ in range(1000))

"""The live picture's frames and arithmetic, and the routes that serve them."""

import json
import zlib
from dataclasses import replace

import httpx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.sync.client import connect

import digitlab
from digitlab.analysis.flow.connections import strongest_connections
from digitlab.analysis.flow.forward import Unit, forward
from digitlab.analysis.flow.spots import Spot, receptive_field
from digitlab.data.grids import to_hex
from digitlab.data.shipped import shipped
from digitlab.models import store
from digitlab.models.layers import Layer
from digitlab.models.network import Network, dense
from digitlab.web.markup.labels import percent
from digitlab.web.markup.network_steps import steps
from digitlab.web.markup.network_view import Choice, View, view_frame
from tests import stacks
from tests.drawings import DIGITS
from tests.stacks import STACKS

PICTURE = shipped(8, "test").images[3]
each_stack = pytest.mark.parametrize("model", STACKS, ids=lambda model: model.id)


def unpack(packed):
    header, _, body = zlib.decompress(packed).partition(b"\n")
    frame, values = json.loads(header), np.frombuffer(body, np.int8)
    for column in frame.get("columns", []):
        column["values"], values = np.split(values, [column["values"]])
    return frame


def frame_of(model, picture=PICTURE, **view):
    return unpack(view_frame(View(model.id, **view), model, picture))


def number(text):
    return float(text.replace("−", "-"))


@each_stack
@pytest.mark.parametrize("small", [False, True])
def test_a_frame_holds_the_forward_pass_and_says_what_it_leaves_out(model, small):
    frame = frame_of(model, small=small)
    outputs = model.estimator.activations(model.scale(PICTURE))
    for index, output in enumerate(outputs, 1):
        column, part = frame["layout"][index], frame["columns"][index]
        expected = np.moveaxis(output[0], -1, 0)[: column["shown"]].ravel() / part["limit"]
        assert part["values"] / 127 == pytest.approx(expected.clip(-1, 1), abs=0.04 if small else 0.005)
        assert (" of " in column["note"]) == (column["shown"] < output.shape[-1])
        sources, targets, _ = part["connections"]
        assert max(sources, default=0) < len(frame["columns"][index - 1]["values"])
        assert max(targets, default=0) < len(part["values"])
    assert frame["columns"][-1]["numbers"] == pytest.approx(model.outputs(PICTURE)[0])


def test_a_connection_is_its_input_times_its_weight_whatever_the_order_of_the_maps():
    first, last = stacks.layer("convolution", 3, 3, 1, 4), stacks.softmax(144)
    maps = forward(Network((first, last)), np.float32(PICTURE / 16))
    _, (sources, targets, strengths) = strongest_connections(
        Network((first, last)), maps, [1, 4, 10], [9, 60]
    )
    unit, row, column = np.unravel_index(sources, (4, 6, 6))
    products = maps[1][unit, row, column] * last.weights.reshape(6, 6, 4, 10)[row, column, unit, targets]
    assert len(sources) == 60
    assert (np.sign(strengths) == np.sign(products)).all()
    into_winner = targets == maps[2].argmax()
    every_product = maps[1].transpose(1, 2, 0).ravel() * last.weights[:, maps[2].argmax()]
    largest = np.sort(np.abs(every_product))[-into_winner.sum() :]
    assert np.sort(np.abs(strengths[into_winner])) == pytest.approx(largest)


@each_stack
def test_the_arithmetic_adds_up_as_written_and_ends_in_the_activation(model):
    maps = forward(model.estimator, model.scale(PICTURE)[0])
    for index, layer in enumerate(model.estimator.layers):
        for choice in (Choice(index), Choice(index, len(maps[index + 1]) - 1, 0, 0)):
            card = frame_of(model, chosen=choice, repaint=False)["card"]
            running = 0
            lines = card["lines"][: -1 if card["after"] else None]
            for name, text in lines if layer.weights.size else ():
                if name.startswith("="):
                    assert number(text) == pytest.approx(running, abs=1e-9)
                else:
                    running += number(text)
                if name == "= total":
                    break
            _, *place = card["spot"].values()
            assert number(lines[-1][1]) == pytest.approx(maps[index + 1][*place], abs=1e-3)


def test_a_patch_times_its_kernel_is_the_sum_beside_them_and_the_pool_keeps_the_largest():
    cnn, picture = digitlab.load_model("cnn"), shipped(28, "test").images[0]
    card = frame_of(cnn, picture, chosen=Choice(0))["card"]
    patch, kernel = ([number(text) for text in grid["numbers"]] for grid in card["grids"])
    lines = {name: number(text) for name, text in card["lines"]}
    assert np.dot(patch, kernel) == pytest.approx(lines["patch × kernel"], abs=0.15)
    assert lines["pool: largest"] == lines["ReLU"]  # the spot is the layer's brightest


@given(st.lists(st.tuples(st.integers(1, 3), st.integers(1, 2), st.booleans()), max_size=3), st.randoms())
def test_the_receptive_field_is_the_box_round_the_pixels_that_matter(shapes, random):
    network = Network(
        tuple(
            Layer("convolution", np.ones((size, size, 1, 1)), np.zeros(1), stride=stride, padded=padded)
            for size, stride, padded in [(3, 1, True), *shapes]
        )
    )
    maps = forward(network, np.zeros((16, 16)))
    row, column = (random.randrange(maps[-1].shape[1]) for _ in range(2))
    matters = network(np.eye(256).reshape(256, 16, 16))[:, row, column, 0].reshape(16, 16)
    rows, columns = np.nonzero(matters)
    field = receptive_field(network, maps, Spot(len(shapes), 0, row, column))
    assert field == (rows.min(), columns.min(), np.ptp(rows) + 1, np.ptp(columns) + 1)


def test_switching_off_a_pooled_map_leaves_the_layer_below_alone():
    network = Network((stacks.layer("convolution", 3, 3, 1, 2), Layer("max-pool"), stacks.softmax(72)))
    _, below, pooled, _ = forward(network, np.float32(PICTURE), [Unit(1, 0)])
    assert below[0].any()
    assert not pooled[0].any()
    assert (pooled[1] == below[1]).all()


def test_an_mlp_is_stepped_through_from_a1_to_the_softmax():
    mlp, picture = digitlab.load_model("mlp-numpy"), shipped(28, "test").images[0]
    assert [step.name for step in steps(mlp.estimator)] == ["a1", "z1", "a2", "z2", "y", "softmax"]
    first = mlp.estimator.layers[0]
    _, a1 = frame_of(mlp, picture, step=0)["columns"]
    expected = mlp.scale(picture).ravel() @ first.weights + first.bias
    assert a1["values"] / 127 * a1["limit"] == pytest.approx(expected, abs=a1["limit"] / 200)
    y = frame_of(mlp, picture, step=4)["columns"][-1]["numbers"]
    assert y == pytest.approx(mlp.estimator.logits(mlp.scale(picture))[0], abs=1e-4)


def test_a_figure_that_differs_from_the_boards_is_explained():
    (model,) = (each for each in STACKS if each.id == "huge")
    note = frame_of(model)["note"]
    assert "no digit" in note
    assert percent(model.scores(PICTURE).max()) in note

    sure = np.array([30] + [0] * 10, np.float32)  # of a 0: 100% here, and ">99%" on the board
    layer = dense(np.zeros((model.side**2, 11), np.float32), sure, "softmax")
    assert not frame_of(replace(model, estimator=Network((layer,))))["note"]


def test_a_phone_is_sent_a_few_kilobytes():
    cnn, picture = digitlab.load_model("cnn"), shipped(28, "test").images[0]
    assert len(view_frame(View("cnn", small=True), cnn, picture)) < 5500  # 15 a second for 30, in 20 Mbit/s


def test_the_socket_serves_checkpoints_and_refuses_what_does_not_exist(server):
    softmax = digitlab.load_model("softmax-8x8")
    with connect(f"ws://localhost:{server.port}/api/network") as socket:

        def ask(**view):
            socket.send(json.dumps({"model": "softmax-8x8", "pixels": to_hex(PICTURE)} | view))
            return socket.recv()

        for moment, checkpoint in enumerate(store.checkpoints(softmax).values()):
            numbers = unpack(ask(moment=moment))["columns"][-1]["numbers"]
            assert numbers == pytest.approx(checkpoint.outputs(PICTURE)[0], abs=1e-5)
        for view in (
            {"model": "gone"}, {"model": "knn"}, {"model": 5}, {"moment": 99}, {"moment": -1},
            {"off": [[0, 1]]}, {"chosen": {"layer": 1}}, {"chosen": {"layer": 0, "unit": 2**63}},
            {"strokes": 5},
        ):  # fmt: skip
            assert json.loads(ask(**view))["error"]
        assert unpack(ask(strokes=[]))["columns"] == []
        assert unpack(ask(strokes=DIGITS[7], model="cnn"))["answer"].startswith("7")


def test_switching_units_off_is_scored_on_the_test_set_and_changes_no_model(server):
    mlp, test = digitlab.load_model("mlp-8x8"), shipped(8, "test")
    view = {"model": "mlp-8x8", "off": [[2, unit] for unit in range(120)]}
    reply = httpx.post(f"{server.url}/api/network/accuracy", json=view, timeout=60).json()
    *_, hidden, _ = mlp.estimator.activations(mlp.scale(test.images))
    last = mlp.estimator.layers[-1]
    predicted = (hidden[:, 120:] @ last.weights[120:] + last.bias).argmax(axis=1)
    assert reply["after"] == pytest.approx(np.mean(predicted == test.labels))
    assert reply["after"] < reply["before"] == pytest.approx(mlp.card.test_accuracy, abs=1e-4)
    assert reply["digits"] == len(test)

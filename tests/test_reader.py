"""The reader: nobody's drawing, model or disk holds up anybody else's answer."""

import asyncio
import json
import threading
from unittest.mock import patch

import numpy as np
import pytest
from starlette.websockets import WebSocket
from websockets.sync.client import connect

from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.models import catalogue, store
from digitlab.models.model import Model
from digitlab.web.server import lane, live_models, routes
from digitlab.web.server.priority import Priority
from digitlab.web.server.services import Services
from tests.drawings import DIGITS
from tests.test_models import own_copy

PATIENCE = 60


def digit(n, **more):
    return Sample(check_strokes(DIGITS[n]), **more)


def with_reader(test):
    async def run():
        own = Services()
        with patch("digitlab.web.server.services._only_instance", lambda: own):
            async with own.running():
                return await asyncio.wait_for(test(own.reader), PATIENCE)

    return asyncio.run(run())


@pytest.fixture
def batches(monkeypatch):
    """Records each batch. A sample's `source` says whether it fails, or blocks until `release` is set."""

    class Batches(list):
        release = threading.Event()

    def read_samples(samples, *arguments):
        seen.append([sample.source for sample in samples])
        if "blocks" in seen[-1]:
            seen.release.wait(PATIENCE)
        if "fails" in seen[-1]:
            raise ZeroDivisionError
        return real(samples, *arguments)

    seen, real = Batches(), lane.read_samples
    monkeypatch.setattr(lane, "read_samples", read_samples)
    yield seen
    seen.release.set()


def test_one_fault_in_a_batch_reaches_only_its_sender(batches):
    async def test(reader):
        samples = [digit(3), digit(5, source="fails"), digit(7)]
        return await asyncio.gather(*map(reader.read, samples), return_exceptions=True)

    three, fault, seven = with_reader(test)
    assert batches[0] == ["", "fails", ""]
    assert (three["text"], type(fault), seven["text"]) == ("3", ZeroDivisionError, "7")


def test_each_in_a_batch_gets_the_answer_that_it_would_get_alone():
    async def test(reader):
        together = await asyncio.gather(*(reader.read(digit(n), for_board=n % 2 == 1) for n in range(10)))
        return together, [await reader.read(digit(n), for_board=n % 2 == 1) for n in range(10)]

    for n, (one, other) in enumerate(zip(*with_reader(test), strict=True)):
        assert (one["text"], "inputs" in one) == (str(n), n % 2 == 1)
        assert one["models"]["mlp"]["scores"] == pytest.approx(other["models"]["mlp"]["scores"], abs=1e-4)


def scribble(strokes, source):
    return Sample(list(np.random.default_rng(0).uniform(0, 300, (strokes, 5, 2))), source=source)


def test_a_scribble_delays_no_digit_and_lets_smaller_drawings_pass(batches):
    async def test(reader):
        first = asyncio.create_task(reader.read(scribble(500, "blocks")))
        while not batches:
            await asyncio.sleep(0.01)
        later = asyncio.gather(reader.read(scribble(500, "large")), reader.read(scribble(12, "small")))
        assert (await reader.read(digit(4, source="digit")))["text"] == "4"
        assert not first.done()
        batches.release.set()
        await later

    with_reader(test)
    assert batches == [["blocks"], ["digit"], ["small"], ["large"]]


def test_a_digit_passes_a_queue_of_frames(batches):
    model = catalogue.catalogue().models["cnn"]

    def frame():
        batches.append("frame")
        batches.release.wait(PATIENCE)

    async def test(reader):
        frames = asyncio.gather(*(reader.call_about(digit(1), model, frame) for _ in range(30)))
        while not batches:
            await asyncio.sleep(0.01)
        reading = asyncio.create_task(reader.read(digit(4, source="digit")))
        await asyncio.sleep(0.1)
        batches.release.set()
        await asyncio.gather(frames, reading)

    with_reader(test)
    assert batches.count("frame") == 30
    assert batches.index(["digit"]) == 2


def test_answers_go_on_while_a_model_loads(home, monkeypatch):
    loading, release, read = threading.Event(), threading.Event(), store.read

    def slow_read(folder):
        loading.set()
        release.wait(PATIENCE)
        return read(folder)

    async def test(reader):
        before = await reader.read(digit(2))
        monkeypatch.setattr(store, "read", slow_read)
        name = own_copy(home).name
        await asyncio.to_thread(loading.wait, PATIENCE)
        assert await reader.read(digit(2)) == before
        release.set()
        while name not in (await reader.read(digit(2)))["models"]:
            await asyncio.sleep(0.01)

    with_reader(test)


def test_a_pointer_move_never_looks_at_the_disk_even_for_a_damaged_model(home, monkeypatch):
    (own_copy(home) / "weights.npz").write_text("damaged")
    monkeypatch.setattr(live_models, "REFRESH_SECONDS", PATIENCE)

    async def test(reader):
        await reader.read(digit(1))
        monkeypatch.setattr(catalogue, "_stamp", None)
        monkeypatch.setattr(store, "read", None)
        assert (await reader.read(digit(1), for_board=True))["text"] == "1"

    with_reader(test)


@pytest.fixture
def slow_model(home, monkeypatch):
    """A user's model that answers only once the event is set."""
    name, release, outputs = own_copy(home).name, threading.Event(), Model.outputs
    catalogue.catalogue()

    def slow_outputs(model, images):
        if model.id == name:
            release.wait(PATIENCE)
        return outputs(model, images)

    monkeypatch.setattr(Model, "outputs", slow_outputs)
    monkeypatch.setattr(live_models, "cpu_milliseconds", lambda _: 50)
    yield name, release
    release.set()


class Pad:
    """A client of the live route, in this process."""

    def __init__(self):
        self.sent, self.received = asyncio.Queue(), asyncio.Queue()
        self.sent.put_nowait({"type": "websocket.connect"})
        socket = WebSocket({"type": "websocket"}, self.sent.get, self.received.put)
        self.served = asyncio.create_task(routes.live(socket))

    async def ask(self, seq, **more):
        text = json.dumps({"seq": seq, "board": True, "strokes": DIGITS[7], **more})
        self.sent.put_nowait({"type": "websocket.receive", "text": text})
        return await self.next_message()

    async def next_message(self):
        while "text" not in (event := await self.received.get()):
            pass
        return json.loads(event["text"])


def test_a_slow_model_answers_after_pen_up_and_holds_no_one_back(slow_model):
    name, release = slow_model

    async def test(reader):
        mine, other = Pad(), Pad()
        for pad, seq, pen_down in [(mine, 1, True), (mine, 2, False), (other, 1, True)]:
            reply = await pad.ask(seq, pen_down=pen_down)
            assert (reply["seq"], reply["text"], reply["pending"]) == (seq, "7", [name])
            assert name not in reply["models"]
        assert (await reader.read_within(0.01, digit(3)))["text"] == "3"
        release.set()
        return await mine.next_message()

    late = with_reader(test)
    assert (late["seq"], late["late"], "pending" in late, name in late["models"]) == (2, True, False, True)


def test_a_late_answer_about_older_ink_is_dropped_and_a_program_gets_every_model(slow_model):
    name, release = slow_model

    async def test(_):
        pad = Pad()
        assert (await pad.ask(1, pen_down=False))["seq"] == 1
        assert (await pad.ask(2, pen_down=True))["seq"] == 2
        release.set()
        return await pad.ask(3)

    reply = with_reader(test)
    assert (reply["seq"], name in reply["models"], "pending" in reply) == (3, True, False)


def test_a_burst_gets_a_reply_each_in_order_and_the_newest_is_read(server):
    with connect(server.socket_url) as socket:
        for seq in range(40):
            socket.send(json.dumps({"seq": seq, "strokes": DIGITS[seq % 10], "pen_down": True}))
        replies = [json.loads(socket.recv()) for _ in range(40)]
    assert [reply["seq"] for reply in replies] == list(range(40))
    assert all(reply.get("skipped") or reply["text"] == str(reply["seq"] % 10) for reply in replies)
    assert replies[-1]["text"] == "9"


def test_a_page_that_waits_lets_the_next_one_run(monkeypatch):
    monkeypatch.setattr("digitlab.web.server.priority.LONGEST_TURN", PATIENCE)
    priority, entered = Priority(), threading.Event()

    def other_page():
        with priority.turn():
            entered.set()

    with priority.turn():
        threading.Thread(target=other_page).start()
        assert not entered.wait(0.1)
        with priority.waiting():
            assert entered.wait(PATIENCE / 2)

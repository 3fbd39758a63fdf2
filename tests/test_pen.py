"""Handing over the pen, at the routes."""

import json

import httpx
import pytest
from websockets.sync.client import connect

from tests.drawings import DIGITS
from tests.test_jobs import wait_until

FIRST, SECOND = "a" * 32, "b" * 32


@pytest.fixture
def presenter(server):
    with httpx.Client(base_url=f"{server.url}/api/", follow_redirects=True, timeout=60) as client:
        client.get("sign-in", params={"key": server.key})
        yield client
        client.post("pen/take-back", json={})


def ask(server, path, message, client=None):
    cookies = "; ".join(f"{each.name}={each.value}" for each in client.cookies.jar) if client else ""
    with connect(
        f"ws://localhost:{server.port}/api/pen/{path}", additional_headers={"cookie": cookies}
    ) as socket:
        socket.send(json.dumps(message))
        return json.loads(socket.recv())


def offer(presenter):
    return presenter.post("pen/offer", json={"address": "http://localhost/pen"}).json()["token"]


def test_one_device_holds_the_pen_until_it_is_taken_back(server, presenter):
    token = offer(presenter)
    move = {"token": token, "device": FIRST, "wipes": 0, "strokes": DIGITS[7]}
    assert ask(server, "hold", move)["wipes"] == 0
    assert "Somebody else" in ask(server, "hold", move | {"device": SECOND, "strokes": DIGITS[1]})["ended"]
    assert "error" in ask(server, "hold", move | {"strokes": [[["x", 1]]]})
    assert ask(server, "watch", {"token": token}, presenter)["ink"]["strokes"] == DIGITS[7]

    assert offer(presenter) == token  # from a second tab

    presenter.post("pen/wipe", json={"token": token})
    assert ask(server, "hold", move)["wipes"] == 1  # sent before the device heard of the wipe
    assert ask(server, "watch", {"token": token}, presenter)["ink"]["strokes"] == []

    presenter.post("pen/take-back", json={})
    assert "back with the presenter" in ask(server, "hold", move)["ended"]
    assert offer(presenter) != token
    assert "ended" in ask(server, "hold", move)


def test_the_token_gives_no_other_power(server, presenter):
    token = offer(presenter)
    assert server.key not in token
    assert httpx.get(f"{server.url}/api/sign-in", params={"key": token}).status_code == 403
    for action in ("offer", "wipe", "take-back"):
        assert (
            "only the presenter" in httpx.post(f"{server.url}/api/pen/{action}", json={"token": token}).text
        )
    assert "only the presenter" in ask(server, "watch", {"token": token})["error"]
    assert "ended" in ask(server, "hold", {"token": server.key, "device": FIRST})
    assert "ended" not in ask(server, "hold", {"token": token, "device": FIRST})


def test_a_device_that_leaves_in_mid_stroke_lifts_the_pen(server, presenter):
    token = offer(presenter)
    ask(
        server,
        "hold",
        {"token": token, "device": FIRST, "wipes": 0, "strokes": DIGITS[7], "is_pen_down": True},
    )
    wait_until(lambda: not ask(server, "watch", {"token": token}, presenter)["ink"]["isPenDown"])
    assert ask(server, "watch", {"token": token}, presenter)["ink"]["strokes"] == DIGITS[7]

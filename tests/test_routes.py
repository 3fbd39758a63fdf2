import json
import os

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

import digitlab
from digitlab.web.server import access
from digitlab.web.ui.wall.invitation import join_link
from tests.drawings import DIGITS
from tests.test_decoding import animation
from tests.test_pictures import inked, saved

POSTS = ["predict", "drawings", "take-back"]
BAD_BODIES = [
    b"{",
    b"[" * 900,
    b'{"strokes": [[[NaN, 0]]]}',
    b'{"strokes": [[["1", "2"]]]}',
    b'{"strokes": 5}',
    b'{"pixels": 5}',
    b"\xff\xfe",
]


def test_http_the_socket_and_python_give_the_same_reading(server):
    drawing = {"strokes": DIGITS[4]}
    over_http = httpx.post(f"{server.url}/api/predict", json=drawing).json()
    with connect(server.socket_url) as socket:
        socket.send(json.dumps(drawing | {"seq": 41}))
        assert json.loads(socket.recv()) == over_http | {"seq": 41}
    assert over_http["text"] == "4"
    for model_id, answer in digitlab.read(drawing)["models"].items():
        assert over_http["models"][model_id]["scores"] == pytest.approx(answer["scores"], abs=1e-4)


def test_a_pictures_bytes(server):
    still, moving = (
        httpx.post(f"{server.url}/api/predict", content=picture).json()
        for picture in (saved(inked(DIGITS[9]), "JPEG"), animation("GIF"))
    )
    assert (still["text"], moving["text"], "notes" in still) == ("9", "3", False)
    assert "only the first" in moving["notes"][0]


def test_bodies_as_other_programs_send_them(server):
    url = f"{server.url}/api/predict"
    with_a_mark = json.dumps({"strokes": DIGITS[7]}).encode("utf-8-sig")
    assert httpx.post(url, content=with_a_mark).json()["text"] == "7"
    assert "this is a form" in httpx.post(url, files={"file": saved(inked(DIGITS[7]))}).json()["error"]
    assert "POST to api/predict" in httpx.post(f"{url}/", content=with_a_mark).json()["error"]


def test_a_get_of_the_api_is_an_error_and_not_the_apps_page(server):
    response = httpx.get(f"{server.url}/api/predict")
    assert (response.status_code, list(response.json())) == (404, ["error"])


@pytest.mark.parametrize("route", [*POSTS, "ink"])
def test_bad_bodies_get_a_message(server, route):
    for body in BAD_BODIES:
        response = httpx.post(f"{server.url}/api/{route}", content=body)
        assert (response.status_code, list(response.json())) == (400, ["error"])


@pytest.mark.parametrize("route", POSTS)
@pytest.mark.parametrize("chunked", [False, True])
def test_large_bodies_are_refused(server, route, chunked):
    body = b" " * 2_100_000
    response = httpx.post(
        f"{server.url}/api/{route}",
        content=iter([body]) if chunked else body,
        headers={"content-type": "application/json"},
    )
    assert response.status_code == 413


def test_the_socket_stays_usable_after_errors(server):
    with connect(server.socket_url) as socket:
        for body in [*BAD_BODIES, b"[" * 100_000, b" " * 2_100_000, b'{"seq": 3}']:
            socket.send(body)
            assert "error" in (reply := json.loads(socket.recv()))
        assert reply["seq"] == 3
        socket.send(json.dumps({"seq": 4, "strokes": DIGITS[1]}))
        assert json.loads(socket.recv())["text"] == "1"


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "https://other.example"},
        {"origin": "null"},
        {"origin": "http://localhost:1"},
        {"host": "other.example"},
    ],
)
def test_foreign_origins_and_hosts_are_refused_everywhere(server, headers):
    for path in [
        "",
        "_stcore/health",
        *(f"api/{name}" for name in (*POSTS, "ink", "prompt", "example", "sign-in")),
    ]:
        assert httpx.post(f"{server.url}/{path}", headers=headers).status_code == 403
    with pytest.raises(InvalidStatus, match="403"):
        connect(server.socket_url, origin=headers.get("origin", "http://other.example"))


def test_it_listens_on_loopback_only(server):
    listening = [
        each.laddr.ip
        for each in psutil.Process(server.process.pid).net_connections()
        if each.status == "LISTEN"
    ]
    assert listening == ["127.0.0.1"]


def test_the_terminals_link_trades_the_key_for_a_cookie(server):
    assert httpx.get(f"{server.url}/api/sign-in?key=wröng").status_code == 403
    link = next(word for word in server.output.split() if "sign-in" in word)
    response = httpx.get(link)
    assert (response.status_code, response.headers["location"]) == (303, "../")
    assert "HttpOnly" in response.headers["set-cookie"]
    assert os.name == "nt" or (server.home / "presenter.key").stat().st_mode & 0o077 == 0


def test_a_ticket_admits_once():
    tickets = access.Tickets()
    ticket = tickets.issue()
    assert [tickets.admits(ticket), tickets.admits(ticket), tickets.admits("")] == [True, False, False]


def test_guessing_at_the_key_is_slowed(own_server):
    with httpx.Client() as client:
        statuses = [client.get(f"{own_server.url}/api/sign-in?key={n}").status_code for n in range(120)]
    assert (statuses[0], statuses.count(429) > 0) == (403, True)


@pytest.mark.parametrize("path", ["_stcore/upload_file/a/b", "_stcore/renamed/a/b", "api/renamed", "renamed"])
@pytest.mark.parametrize("method", ["PUT", "POST", "DELETE"])
def test_only_the_presenter_may_upload_whatever_streamlit_calls_its_route(server, method, path):
    assert "presenter" in httpx.request(method, f"{server.url}/{path}").json()["error"]


def test_the_join_link_is_one_that_a_phone_can_use(monkeypatch):
    assert join_link("https://school.example/lab/class?view=wall") == "https://school.example/lab/join"
    monkeypatch.setattr(access, "network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(access, "is_shared", lambda: False)
    assert join_link("http://localhost:8501/class") is None
    assert not access.is_our_host("192.0.2.7")
    monkeypatch.setattr(access, "is_shared", lambda: True)
    assert join_link("http://localhost:8501/class") == "http://192.0.2.7:8501/join"
    assert access.is_our_host("192.0.2.7")

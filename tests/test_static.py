"""Static files, framing and the presenter's cookie, over HTTP."""

import re
import socket
import sys
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import psutil
import pytest

from benchmarks.harness import serving
from digitlab.errors import InputError
from digitlab.web.markup.browser import browser_text, browser_url
from digitlab.web.server import access, static
from digitlab.web.server.embedding import checked_origin


def streamlit_script(server):
    return re.search(r'src="\./(static/[^"]+)"', httpx.get(f"{server.url}/compare").text)[1]


def test_scripts_are_compressed_and_kept(server):
    (canvas,) = static._canvas_folder().glob("*.js")
    entry = streamlit_script(server)
    for address, content in {
        entry: (static.STREAMLIT / entry).read_bytes(),
        static.CANVAS_PREFIX + canvas.name: canvas.read_bytes(),
        browser_url("pad.js"): browser_text("pad.js").encode(),
    }.items():
        response = httpx.get(f"{server.url}/{address}")
        assert response.content == content
        assert response.num_bytes_downloaded < len(content) / 2
        assert "immutable" in response.headers["cache-control"]
        assert response.headers["content-type"].startswith("text/javascript")
        plain = httpx.get(response.url, headers={"accept-encoding": "identity"})
        assert (plain.content, plain.num_bytes_downloaded) == (content, len(content))


@pytest.mark.parametrize(
    "address", ["", "inside", "no-such-page", "favicon.png", "browser/0000000000/pad.js"]
)
def test_what_an_upgrade_may_change_is_checked_at_each_visit(server, address):
    first = httpx.get(f"{server.url}/{address}")
    again = httpx.get(first.url, headers={"if-none-match": first.headers["etag"]})
    assert (first.status_code, first.headers["cache-control"], again.status_code) == (200, "no-cache", 304)


def test_an_address_cannot_lead_out_of_a_folder(server):
    connection = HTTPConnection("localhost", server.port)  # httpx would tidy the dots away
    connection.request("GET", "/browser/x/../server/access.py")
    assert b"presenter.key" not in connection.getresponse().read()
    connection.close()


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Slides.Example/", "https://slides.example"),
        ("http://localhost:8000", "http://localhost:8000"),
        ("https://école.example", "https://xn--cole-9oa.example"),
    ],
)
def test_an_origin_is_written_as_browsers_write_it(given, origin):
    assert checked_origin(given) == origin


@pytest.mark.parametrize(
    "given",
    [
        *("*", "https://*.example", "https:", "slides.example", "ftp://a.example", "https://a.example/talk"),
        *("https://a.example *", "https://a.example;x", "https://a.example,https://b.example"),
        *("https://a.exa\nmple", "https://me@a.example", "https://a.example:port", "https://a..example", ""),
    ],
)
def test_anything_more_or_less_than_an_origin_is_refused(given):
    with pytest.raises(InputError, match="cannot embed"):
        checked_origin(given)


def test_serve_refuses_a_bad_origin_before_it_starts(cli, monkeypatch):
    monkeypatch.setattr("gc.disable", lambda: None)
    assert "cannot embed" in cli("serve", "--no-browser", "--embed-from", "*", status=1)


def test_by_default_no_other_site_may_frame_the_pad(server):
    assert httpx.get(f"{server.url}/pad").headers["content-security-policy"] == "frame-ancestors 'self'"


def test_a_sign_in_through_a_proxy_keeps_the_key_out_of_its_second_address(server):
    link = f"{server.url}/api/sign-in?key={server.key}"
    first = httpx.get(link, headers={"x-forwarded-proto": "http"})
    assert "set-cookie" not in first.headers
    assert server.key not in first.headers["location"]
    second, again = (httpx.get(first.next_request.url) for _ in range(2))
    assert "path" not in second.headers["set-cookie"].lower()
    assert again.status_code == 403


@pytest.mark.parametrize(
    ("name", "hardware"),
    [
        ("VMware Network Adapter VMnet8", "00-50-56-C0-00-08"),
        ("VirtualBox Host-Only Network", "08-00-27-00-00-01"),
        ("Ethernet 2", "0A-00-27-00-00-05"),
        ("vEthernet (WSL)", "00-15-5D-00-00-01"),
    ],
)
def test_a_virtual_adapter_does_not_win_the_qr_code(monkeypatch, name, hardware):
    def adapter(mac, address):
        pairs = [(psutil.AF_LINK, mac), (socket.AF_INET, address)]
        return [SimpleNamespace(family=family, address=text) for family, text in pairs]

    adapters = {name: adapter(hardware, "192.168.56.1"), "Wi-Fi": adapter("3C-22-FB-00-00-01", "10.0.0.7")}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(adapters, SimpleNamespace(isup=True)))
    assert access.network_addresses()[0] == "10.0.0.7"


# Reports, for each connection that asyncio accepts, whether Nagle's algorithm is off.
WITHOUT_UVLOOP = """
import socket, sys
sys.modules["uvloop"] = None
accept = socket.socket.accept
def report(listener):
    connection, address = accept(listener)
    print("no delay:", bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)), flush=True)
    return connection, address
socket.socket.accept = report
from digitlab.cli.main import main
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows' event loop does not call accept")
def test_without_uvloop_replies_are_not_held_back(home):
    with serving(home, (sys.executable, "-c", WITHOUT_UVLOOP, "serve", "--no-browser", "--port")) as server:
        httpx.get(f"{server.url}/api/example")
        assert re.findall("no delay: (.*)", server.output)[-1] == "True"

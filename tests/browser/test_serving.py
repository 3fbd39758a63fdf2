"""How the pages reach a browser: their weight, older browsers, frames, and the cookie behind a proxy."""

import hashlib
import os
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from benchmarks.harness import (
    PAD_READY,
    SAFARI_17,
    SERVE,
    draw_with_mouse,
    free_port,
    on_pad,
    serving,
    wait_for_port,
)
from digitlab.places import ROOT
from tests.browser.conftest import reading_after, visit
from tests.drawings import DIGITS

TRANSFERRED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"


def test_a_first_visit_is_compressed_and_a_second_is_cached(page, server):
    sizes = []
    for _ in range(2):
        visit(page, server.url)
        page.wait_for_selector(PAD_READY)
        sizes.append(page.evaluate(TRANSFERRED))
    assert 500_000 < sizes[0] < 1_400_000
    assert sizes[1] < 20_000


def test_streamlits_pages_work_without_what_safari_17_lacks(page, server):
    page.add_init_script(SAFARI_17)
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[7])
    assert reading_after(page, 1)["text"] == "7"
    visit(page, f"{server.url}/confusion")
    expect(page.get_by_test_id("stVegaLiteChart")).to_be_visible()


def test_an_older_browser_is_sent_to_the_light_pad(page, server):
    page.add_init_script("delete RegExp.prototype.unicodeSets")
    page.route("**/static/js/**", lambda route: route.abort())  # it could not run them
    page.goto(f"{server.url}/compare")
    expect(page.get_by_role("alert")).to_contain_text("iOS 17")
    page.get_by_role("link", name="try the models").click()
    expect(page.locator(PAD_READY)).to_be_visible()


@pytest.mark.parametrize("in_dialog", [False, True])
def test_copying_works_where_plain_http_has_no_clipboard(page, server, in_dialog):
    page.add_init_script("delete Navigator.prototype.clipboard")
    page.route("**/static/js/**", lambda route: route.abort())
    page.goto(server.url)
    page.evaluate(
        """(modal) => {
            document.body.innerHTML = "<dialog><button>Copy</button><textarea></textarea></dialog>";
            document.querySelector("dialog")[modal ? "showModal" : "show"]();
            document.querySelector("button").onclick = () => navigator.clipboard.writeText(`x = ${modal}\\n`);
        }""",
        in_dialog,
    )
    page.get_by_role("button").click()
    page.get_by_role("textbox").press("ControlOrMeta+V")
    expect(page.get_by_role("textbox")).to_have_value(f"x = {str(in_dialog).lower()}\n")


@contextmanager
def site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"  # another site than localhost
        http.shutdown()


def test_only_the_named_site_may_frame_and_only_the_pad(browser, home, tmp_path):
    with (
        site(tmp_path) as slides,
        site(tmp_path) as stranger,
        serving(home, (*SERVE[:-1], "--embed-from", slides, "--port")) as server,
        browser.new_context() as context,
    ):
        page = context.new_page()

        def framed(origin, path):
            (tmp_path / f"{path}.html").write_text(
                f'<iframe src="{server.url}/{path}" width=1100 height=650>'
            )
            page.goto(f"{origin}/{path}.html")
            return page.frames[1]

        for origin, path in [(stranger, "pad"), (slides, "join"), (slides, "train")]:
            assert framed(origin, path).url.startswith("chrome-error:")
        frame = framed(slides, "pad")
        box = frame.wait_for_selector(PAD_READY).bounding_box()
        first, *rest = [(box["x"] + x, box["y"] + y) for x, y in DIGITS[7][0]]
        page.mouse.move(*first)
        page.mouse.down()
        for point in rest:
            page.mouse.move(*point)
        expect(frame.get_by_test_id("answer")).to_have_text("7")  # before pen-up, so over the socket


@pytest.fixture
def proxy(server, tmp_path):
    """nginx as the docs set it up, beside another app that tells which cookies it was sent."""
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if nginx is None:
        pytest.skip("no nginx on PATH; install it to test the proxy set-up")
    documented = re.search(
        r"```nginx\n(.*?)```", (ROOT / "docs" / "sharing.md").read_text("utf-8"), re.DOTALL
    )
    locations = (
        documented[1].replace("8501", str(server.port)) + 'location / { return 200 "[$http_cookie]"; }'
    )
    kinds, port = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"), free_port()
    scratch = " ".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    (tmp_path / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {tmp_path}/pid; events {{}} http {{ access_log off; {scratch}"
        f"server {{ listen 127.0.0.1:{port}; {locations} }} }}"
    )
    with subprocess.Popen([nginx, "-c", tmp_path / "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_for_port(port, process)
            yield f"http://localhost:{port}"
        finally:
            process.kill()


@pytest.mark.parametrize("how", ["by the link", "by version 0.1"])
def test_behind_a_proxy_no_other_app_is_sent_the_key(page, server, proxy, how):
    if how == "by the link":
        page.goto(f"{proxy}/lab/api/sign-in?key={server.key}")
        assert page.url == f"{proxy}/lab/"
    else:
        name = "digitlab_" + hashlib.sha256(server.key.encode()).hexdigest()[:8]
        page.context.add_cookies([{"name": name, "value": server.key, "domain": "localhost", "path": "/"}])
    visit(page, f"{proxy}/lab/class")
    expect(page.get_by_text("Review drawings")).to_be_visible()
    for other_app in ("", "grades", "laboratory"):
        assert server.key not in page.goto(f"{proxy}/{other_app}").text()


def test_the_live_board_behind_nginx_as_the_docs_set_it_up(page, server, proxy):
    visit(page, f"{proxy}/lab/train")
    expect(page.get_by_text("Only the presenter")).to_be_visible()  # though every request is now local
    visit(page, f"{proxy}/lab/api/sign-in?key={server.key}")
    assert page.url == f"{proxy}/lab/"
    first, *rest = on_pad(page, DIGITS[7])[0]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    expect(page.get_by_test_id("answer")).to_have_text("7")  # before pen-up, so over the socket
    page.mouse.up()
    assert reading_after(page, 1)["text"] == "7"


def test_the_light_pages_work_behind_a_proxy(page, proxy):
    page.goto(f"{proxy}/lab/join/?from=slides")
    assert page.url == f"{proxy}/lab/join?from=slides"
    page.wait_for_selector(PAD_READY)
    page.get_by_role("link", name="Try the models").click()
    with page.expect_websocket(lambda socket: socket.url.endswith("/lab/api/live")):
        page.reload()
    draw_with_mouse(page, DIGITS[7])
    expect(page.get_by_test_id("answer")).to_have_text("7")

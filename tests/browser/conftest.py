import json
import uuid
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from benchmarks.harness import CHROMIUM, LAPTOP, PAD_READY, chromium, on_pad, serving, settle
from digitlab.data import collections

expect.set_options(timeout=30_000)


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip("no Chromium on PATH; install it to run the browser tests")
    with chromium() as launched:
        yield launched


@pytest.fixture
def new_page(browser):
    """Pages of separate visitors. A script error, or a request to anywhere else, fails the test."""
    contexts, faults = [], []

    def open_page(device=LAPTOP):
        contexts.append(browser.new_context(**device))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        local = ("http://localhost:", "blob:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="package")
def room_server(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("room")) as running:
        yield running


@pytest.fixture
def room(room_server, monkeypatch):
    """A shared server with a new, empty collection, for tests that store only drawings."""
    monkeypatch.setenv("DIGITLAB_HOME", str(room_server.home))
    collections.start(uuid.uuid4().hex)
    return room_server


def visit(page, url):
    page.goto(url)
    settle(page)
    expect(page.locator(f".dl-canvas:not({PAD_READY})")).to_have_count(0)  # the canvas mounts after the page
    expect(page.get_by_test_id("stException")).to_have_count(0)


def follow(page, url):
    """Arrive from another page of the app, which is much faster than loading it all again."""
    go = "(url) => { history.pushState({}, '', url); dispatchEvent(new PopStateEvent('popstate')); }"
    target = urlsplit(url).path.strip("/") or "draw"
    other = "weights?view=naive-bayes" if target == "class" else "class?view=draw"
    for name, address in ((other.partition("?")[0], urljoin(url, other)), (target, url)):
        page.evaluate(go, address)
        expect(page).to_have_title(f"{name.title()} · DigitLab")
        settle(page)
    expect(page.get_by_test_id("stException")).to_have_count(0)


def reading_after(page, strokes):
    board = page.get_by_test_id("board")
    expect(board).to_have_attribute("data-strokes", str(strokes))
    return json.loads(board.get_attribute("data-reading"))


def touch(session, kind, *points):
    fingers = [{"x": x, "y": y, "id": n} for n, (x, y) in enumerate(points)]
    session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})


def draw_with_finger(page, drawing):
    session = page.context.new_cdp_session(page)
    for first, *rest in on_pad(page, drawing):
        touch(session, "touchStart", first)
        for point in rest:
            touch(session, "touchMove", point)
        touch(session, "touchEnd")


def choose(page, label, option):
    """A list closes when the page scrolls, as it may just after the click, so open it until it stays."""
    box = page.get_by_role("combobox", name=label)
    for _ in range(15):
        if box.get_attribute("aria-expanded") != "true":
            box.click()
        with suppress(PlaywrightTimeoutError):
            page.get_by_role("option", name=option, exact=True).click(timeout=2000)
            break
    expect(box).to_have_value(option)

"""What the tests of the pad share."""

from playwright.sync_api import expect

from benchmarks.harness import PAD_READY
from digitlab.data import collections
from tests.test_jobs import wait_until


def open_pad(page, url):
    page.goto(url)
    page.wait_for_selector(PAD_READY)


def answer(page):
    return page.get_by_test_id("answer")


def press(page, name):
    page.get_by_role("button", name=name).click()


def expect_text(page, text):
    expect(page.get_by_text(text)).to_be_visible()


def strokes_shown(page):
    return page.locator(".dl-canvas g path").get_attribute("d").count("M")


def asked_digit(page):
    return int(page.locator(".dl-ask strong").inner_text())


def stored():
    """The newest collection's drawings as (label, number of strokes), held ones included, oldest first."""
    newest = collections.collections()[0].id
    listed = [*collections.listing(newest), *collections.listing(newest, collections.Status.HELD)]
    rows = collections.drawings(sorted(drawing for drawing, _ in listed))
    return [(int(sample.label), len(sample.drawn)) for _, sample in rows]


def intercept_next(page, path, handle):
    """Chromium starts to intercept a moment after it is asked to, so wait until a probe is stopped."""
    page.route("**/probe", lambda route: route.abort())
    page.route(f"**/api/{path}", handle, times=1)
    wait_until(lambda: page.evaluate("fetch('probe').then(() => false, () => true)"))


def lose_next_reply(page, path):
    """The server gets the request, and the page hears nothing."""

    def lose(route):
        route.fetch()
        route.abort()

    intercept_next(page, path, lose)


def delay_next(page, path):
    """Hold a request back. Calling the result lets it go on."""
    held = []
    intercept_next(page, path, lambda route: held.append(route))

    def release():
        wait_until(lambda: page.wait_for_timeout(10) or held)
        held[0].continue_()

    return release

"""/join and /pad: their size, old phones, and slow links."""

import json
import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, on_pad
from digitlab.web.markup.browser import PAD_STYLES, browser_text, module_names
from tests.browser.conftest import draw_with_finger, reading_after
from tests.browser.pads import asked_digit, expect_text, open_pad, press, stored
from tests.drawings import DIGITS, number
from tests.test_jobs import wait_until

MAX_BYTES = 60_000
BYTES_FETCHED = "performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)"
BACKGROUND = "getComputedStyle(document.documentElement).backgroundColor"
# What Safari 15.0 lacks, or has only over HTTPS.
REMOVE_NEWER_METHODS = """
const Iterators = Object.getPrototypeOf(Object.getPrototypeOf([].keys()));
const TypedArray = Object.getPrototypeOf(Uint8Array);
const copying = "at findLast findLastIndex toReversed toSorted toSpliced with";
for (const [owner, names] of [
    [Array.prototype, copying], [TypedArray.prototype, copying], [Array, "fromAsync"],
    [Uint8Array, "fromHex fromBase64"], [Uint8Array.prototype, "toHex toBase64"],
    [String.prototype, "at isWellFormed toWellFormed"], [Object, "hasOwn groupBy"], [Map, "groupBy"],
    [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf"],
    [Iterators, "map filter take drop flatMap reduce toArray forEach some every find"],
    [Promise, "withResolvers try"], [AbortSignal, "timeout any"], [AbortSignal.prototype, "throwIfAborted"],
    [Crypto.prototype, "randomUUID"], [URL, "canParse parse"], [URLSearchParams.prototype, "size"],
    [PointerEvent.prototype, "getCoalescedEvents"], [Element.prototype, "checkVisibility"],
    [window, "structuredClone requestIdleCallback BroadcastChannel OffscreenCanvas CompressionStream"],
]) for (const name of names.split(" ")) delete owner[name];
"""
NEWER_SYNTAX = re.compile(
    r"\bstatic \{|\(\?<[=!]|^await |^\w+ .*= await |\bwith \{ type|/[a-z]*v[a-z]*\.test", re.M
)
NEWER_CSS = re.compile(
    r"color-mix|light-dark|oklch|:has\(|@container|@layer|subgrid|&|\d(cq[a-z]+|[dsl]v[hw]|r?lh)\b"
    r"|^\s*(translate|scale|rotate):|\(width [<>]|\(height [<>]",
    re.MULTILINE,
)


def test_a_high_contrast_theme_leaves_the_paper_under_the_ink(new_page, server):
    page = new_page(PHONE | {"forced_colors": "active"})
    open_pad(page, f"{server.url}/pad")
    expect(page.get_by_test_id("pad")).to_have_css("background-color", "rgb(23, 30, 41)")


@pytest.mark.parametrize(("path", "other"), [("join", "pad"), ("pad", "join")])
def test_it_is_small_follows_the_theme_and_links_on(new_page, room, path, other):
    page = new_page(PHONE)
    open_pad(page, f"{room.url}/{path}")
    assert page.evaluate(BYTES_FETCHED) < MAX_BYTES
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    assert page.evaluate(BACKGROUND) == "rgb(255, 255, 255)"
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(BACKGROUND) == "rgb(16, 20, 27)"
    links = page.get_by_role("link").evaluate_all("(all) => all.map((link) => link.href)")
    assert links == [f"{room.url}/{other}", f"{room.url}/"]


def test_they_work_without_the_newer_methods(new_page, room):
    page = new_page(PHONE)
    page.add_init_script(REMOVE_NEWER_METHODS)
    open_pad(page, f"{room.url}/pad")
    draw_with_finger(page, number("42"))
    assert reading_after(page, 3)["text"] == "42"
    page.get_by_role("button", name="Show this 4").tap()
    expect(page.locator('[data-model="cnn"] strong')).to_have_text("4")
    page.get_by_label("Models to show").select_option("families")
    press(page, "Try an example")
    open_pad(page, f"{room.url}/join")
    digit = asked_digit(page)
    draw_with_finger(page, DIGITS[digit])
    press(page, "Send")
    expect_text(page, f"Added as {digit}")
    assert stored() == [(digit, len(DIGITS[digit]))]


def test_their_scripts_and_styles_hold_nothing_that_ios_15_cannot_parse():
    scripts = browser_text(*module_names("join-page.js"), *module_names("pad-page.js"))
    assert not NEWER_SYNTAX.search(scripts)
    assert not NEWER_CSS.search(browser_text(*PAD_STYLES, "board.css", "light-page.css"))


def test_on_a_slow_link_several_questions_are_in_flight_and_the_last_answer_wins(page, server):
    unanswered, is_holding = [], True

    def hold_questions(socket):
        server_end = socket.connect_to_server()
        socket.on_message(
            lambda text: unanswered.append((server_end, text)) if is_holding else server_end.send(text)
        )

    def pass_on():
        while unanswered:
            server_end, text = unanswered.pop(0)
            server_end.send(text)

    page.route_web_socket("**/api/live", hold_questions)
    open_pad(page, f"{server.url}/pad")
    wait_until(lambda: page.wait_for_timeout(10) or unanswered)
    page.wait_for_timeout(200)  # the link's round trip
    pass_on()

    (seven,) = on_pad(page, DIGITS[7])
    page.mouse.move(*seven[0])
    page.mouse.down()
    for point in seven[1:]:
        asked = len(unanswered)
        page.mouse.move(*point)
        wait_until(lambda asked=asked: page.wait_for_timeout(10) or len(unanswered) > asked)
    assert [json.loads(text)["pen_down"] for _, text in unanswered] == [True, True]
    page.mouse.up()
    is_holding = False
    pass_on()
    assert reading_after(page, 1)["text"] == "7"

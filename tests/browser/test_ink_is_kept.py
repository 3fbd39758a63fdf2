"""The visitor's drawing is not lost or changed, and the answer is about it."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import PHONE, draw_with_mouse, on_pad, serving
from tests.browser.conftest import choose, draw_with_finger, reading_after, touch, visit
from tests.browser.pads import answer, delay_next, expect_text, open_pad, press, strokes_shown
from tests.drawings import DIGITS
from tests.test_pictures import inked, saved

BLOCK_STORAGE = """Object.defineProperty(window, "sessionStorage", {
    get() { throw new DOMException("Access is denied", "SecurityError"); }
})"""
IS_DIMMED = """(selector) => {
    let element = document.querySelector(selector);
    while (element && getComputedStyle(element).opacity > 0.5) element = element.parentElement;
    return element;
}"""


def test_a_linked_digit_does_not_replace_my_own(page, server):
    visit(page, f"{server.url}/inside?step=why")
    press(page, "Clear")
    draw_with_mouse(page, DIGITS[2])
    expect_text(page, "The lab reads this as 2")
    page.locator("[data-digit]").first.click()
    expect(page.locator(".dl-canvas image")).to_be_visible()
    page.get_by_role("link", name="Inside").click()  # the linked digit comes along
    expect(page).to_have_url(re.compile(r"inside\?digit="))
    expect(page.locator('[data-mode="inside"] image')).to_be_visible()
    page.go_back()
    expect(page.locator('[data-mode="draw"] image')).to_be_visible()
    page.go_back()
    expect(page.locator('[data-mode="inside"] [data-shows="strokes"]')).to_be_visible()
    expect_text(page, "The lab reads this as 2")


def test_a_linked_digit_that_was_drawn_over_does_not_return(page, server):
    visit(page, f"{server.url}/inside?step=input&digit=mnist-test.4")
    expect_text(page, "The lab reads this as 4")
    draw_with_mouse(page, DIGITS[7])
    expect_text(page, "The lab reads this as 7")
    page.get_by_text("2. By hand").click()
    expect(page).to_have_url(f"{server.url}/inside?step=by-hand")
    page.reload()
    expect_text(page, "The lab reads this as 7")


def test_my_first_stroke_replaces_the_sample_and_undo_outlasts_the_page(page, server):
    visit(page, f"{server.url}/inside?step=input")
    expect_text(page, "The lab reads this as 3")
    draw_with_mouse(page, DIGITS[7])
    expect_text(page, "The lab reads this as 7")
    press(page, "Clear")
    page.get_by_role("link", name="Draw", exact=True).click()
    expect(page.locator('[data-mode="draw"] [data-ready="true"]')).to_be_visible()
    visit(page, page.url)
    press(page, "Undo")
    expect(answer(page)).to_have_text("7")


def test_a_list_keeps_the_pads_keys_only_from_someone_who_tabbed_to_it(page, server):
    visit(page, f"{server.url}/inside")
    choose(page, "Model", "Small MLP")
    expect(page.locator('[data-model="mlp-numpy"]')).to_be_visible()
    page.keyboard.press("c")
    expect(page.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")
    page.keyboard.press("Tab")
    beside = page.get_by_role("combobox", name="Beside it")
    beside.focus()
    page.keyboard.press("s")
    expect(beside).to_have_attribute("aria-expanded", "true")


def test_a_link_to_no_digit_says_so_and_leaves_mine(page, server):
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, DIGITS[7])
    open_pad(page, f"{server.url}/pad?digit=mnist-test.99999")
    expect_text(page, "That digit does not exist.")
    expect(answer(page)).to_have_text("7")


def test_inside_dims_while_the_server_is_away_and_then_catches_up(page, own_server):
    visit(page, f"{own_server.url}/inside?step=input")
    expect_text(page, "The lab reads this as 3")
    own_server.process.kill()
    own_server.process.wait()
    page.keyboard.press("c")
    draw_with_mouse(page, DIGITS[7])
    page.wait_for_function(IS_DIMMED, arg=".dl-say")
    with serving(own_server.home, port=own_server.port):
        expect(page.get_by_text("The lab reads this as 7")).to_be_visible(timeout=90_000)
        expect(page.locator(".dl-outdated")).to_have_count(0)


def test_an_old_answer_dims_when_the_server_hangs(page, server):
    is_hung = False

    def relay(socket):
        server_end = socket.connect_to_server()
        socket.on_message(lambda message: is_hung or server_end.send(message))

    page.route_web_socket("**/api/live", relay)
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, DIGITS[1])
    reading_after(page, 1)
    is_hung = True
    page.route("**/api/predict?board", lambda route: None)
    draw_with_mouse(page, [[[40, 30], [104, 30]]])
    expect_text(page, "Waiting for the lab…")
    page.wait_for_function(IS_DIMMED, arg="[data-testid=answer]")
    page.wait_for_function(IS_DIMMED, arg="[data-model]")


def test_the_pad_works_with_storage_blocked(page, server):
    page.add_init_script(BLOCK_STORAGE)
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[7])
    assert reading_after(page, 1)["text"] == "7"


def test_a_slow_photo_does_not_wipe_ink_drawn_since(page, server):
    open_pad(page, f"{server.url}/pad")
    release = delay_next(page, "ink")
    page.set_input_files("[type=file]", {"name": "a.png", "mimeType": "", "buffer": saved(inked(DIGITS[8]))})
    draw_with_mouse(page, DIGITS[7])
    release()
    expect_text(page, "the photo was not put on the pad")
    expect(answer(page)).to_have_text("7")


def test_a_tap_that_slips_is_no_digit(new_page, server):
    page = new_page(PHONE)
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, [[[100, 100], [100, 103]]])
    assert reading_after(page, 1)["text"] is None


@pytest.mark.parametrize("path", ["", "pad"])
def test_a_resting_thumb_does_not_stop_a_finger(new_page, server, path):
    page = new_page(PHONE)
    open_pad(page, f"{server.url}/{path}")
    session = page.context.new_cdp_session(page)
    seven, (on_it, drifted, beside_it) = on_pad(page, [DIGITS[7][0], [[300, 240], [290, 232], [-8, 200]]])
    for thumb, later in ((on_it, drifted), (beside_it, beside_it)):
        touch(session, "touchStart", thumb)
        touch(session, "touchMove", later)
        touch(session, "touchStart", later, seven[0])
        for point in seven[1:]:
            touch(session, "touchMove", later, point)
        touch(session, "touchEnd")
        assert reading_after(page, 1)["text"] == "7"
        press(page, "Clear")
        reading_after(page, 0)


def test_ink_fits_the_pad_after_rotating_and_undo(new_page, server):
    page = new_page(PHONE)
    open_pad(page, f"{server.url}/pad")
    draw_with_finger(page, [[[x + 100, y + 80] for x, y in DIGITS[7][0]]])
    press(page, "Clear")
    page.set_viewport_size({"width": 700, "height": 340})
    press(page, "Undo")
    assert reading_after(page, 1)["text"] == "7"
    ink, pad = page.locator(".dl-canvas g path").bounding_box(), page.get_by_test_id("pad").bounding_box()
    assert ink["y"] + ink["height"] < pad["y"] + pad["height"] + 12  # the box includes the pen
    open_pad(page, f"{server.url}/pad")
    assert strokes_shown(page) == 1

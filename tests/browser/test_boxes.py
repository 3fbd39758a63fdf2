"""Each piece of ink keeps its box, and a tap on a digit's box chooses it."""

from playwright.sync_api import expect

from benchmarks.harness import PHONE, draw_with_mouse
from tests.browser.conftest import draw_with_finger, reading_after, visit
from tests.browser.pads import answer, expect_text, open_pad, press, strokes_shown
from tests.drawings import HOUSE, number, written
from tests.test_pictures import inked, saved


def kinds(page):
    return page.locator(".dl-box").evaluate_all("(all) => all.map((box) => box.dataset.kind)")


def test_in_a_box_a_tap_chooses_a_stroke_draws_and_a_low_corner_takes_a_point(new_page, server):
    page = new_page(PHONE)
    open_pad(page, f"{server.url}/pad")
    draw_with_finger(page, number("72"))
    assert reading_after(page, 2)["text"] == "72"
    page.get_by_role("button", name="Show this 7").tap()
    expect(page.locator('[data-model="cnn"] strong')).to_have_text("7")
    assert strokes_shown(page) == 2

    draw_with_finger(page, [[[80, 104], [146, 102]]])
    assert reading_after(page, 3)["text"] == "72"
    draw_with_mouse(page, [[[144, 168]]])
    assert reading_after(page, 4)["text"] == "7.2"
    assert kinds(page) == ["digit", "point", "digit"]


def test_refused_ink_is_marked(page, server):
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, HOUSE)
    assert reading_after(page, 2)["text"] is None
    assert kinds(page) == ["unread"]


def test_inside_follows_the_chosen_digit(page, server):
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, number("42"))
    reading_after(page, 3)
    press(page, "Show this 4")
    visit(page, f"{server.url}/inside?step=input")
    expect_text(page, "The lab reads 42. This page follows its 4.")
    expect(page.get_by_role("row", name="Convolutional network")).to_contain_text("4")
    press(page, "Show this 2")
    expect(page.get_by_role("row", name="Convolutional network")).to_contain_text("2")


def test_a_photo_of_a_sheet_has_boxes_and_downloads(page, server):
    photo = saved(inked(written("-42 7\n35"), size=(1400, 850)))
    open_pad(page, f"{server.url}/pad")
    page.set_input_files("[type=file]", {"name": "sheet.png", "mimeType": "", "buffer": photo})
    expect(page.get_by_role("button", name="Download as CSV")).to_be_visible()
    assert answer(page).inner_text() == "-42 7\n35"
    press(page, "Show this 3")
    expect(page.locator('[data-model="cnn"] strong')).to_have_text("3")
    for form, content in {"text": "-42 7\n35\n", "CSV": "-42,7\n35\n"}.items():
        with page.expect_download() as download:
            press(page, f"Download as {form}")
        assert download.value.path().read_text() == content

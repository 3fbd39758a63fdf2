"""The stage, the wall's finale, and handing over the pen."""

import re

import httpx
from playwright.sync_api import expect

from benchmarks.harness import PAD_READY, PHONE, draw_with_mouse, on_pad, settle, sign_in
from digitlab.data import collections
from tests.browser.conftest import choose, draw_with_finger, reading_after, touch, visit
from tests.browser.pads import strokes_shown
from tests.drawings import DIGITS

PROJECTOR = {"viewport": {"width": 1920, "height": 1080}, "reduced_motion": "reduce"}
SMALL_TEXT = """() => [...document.querySelectorAll(".stMain *")]
    .filter((each) => [...each.childNodes].some((node) => node instanceof Text && node.data.trim()))
    .filter((each) => each.checkVisibility() && each.getBoundingClientRect().width > 1)
    .filter((each) => parseFloat(getComputedStyle(each).fontSize) * each.currentCSSZoom < 24)
    .map((each) => each.textContent)"""
FITS = """() => {
    const main = document.querySelector(".stMain");
    return main.scrollHeight <= main.clientHeight && main.scrollWidth <= main.clientWidth;
}"""
BAR_CLEARS_PAD = """() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    return innerWidth === 1024 && box(".dl-stage-bar").left >= box(".dl-pad").right;
}"""
LABELS_APART = """(width) => {
    const boxes = (selector) => [...document.querySelectorAll(selector)]
        .flatMap((each) => [...each.getClientRects()]);
    const apart = (all, gap) => all.every((a, n) => all.slice(n + 1)
        .every((b) => b.left >= a.right + gap || b.top >= a.bottom || b.bottom <= a.top));
    return innerWidth === width && apart(boxes(".dl-learn-curve figcaption small"), 0)
        && apart(boxes(".dl-learn-settings > form label"), width / 400);
}"""
# What each page of the stage shows, in the order that Page Down goes through them.
PAGES = (
    ".dl-board .dl-row",
    ".dl-network .dl-picture p",
    "svg.marks",
    ".dl-learn .dl-picture p",
    ".dl-race div",
)


def test_every_page_of_the_stage_fills_the_screen_with_large_text(new_page, server):
    page = new_page(PROJECTOR)
    visit(page, f"{server.url}/?show=families")
    page.get_by_role("button", name="Stage").click()
    for shown in PAGES:
        expect(page).to_have_url(re.compile("stage=on"))
        expect(page.locator(shown).first).to_be_visible()
        expect(page.get_by_test_id("stHeader")).to_be_hidden()
        expect(page.get_by_role("button", name="Leave the stage")).to_be_attached()
        settle(page)
        assert page.evaluate(SMALL_TEXT) == [], shown
        page.wait_for_function(FITS)
        for each in page.get_by_role("combobox").all()[:1]:
            each.focus()  # as it is after a choice
        page.keyboard.press("PageDown")
    expect(page.locator(PAD_READY)).to_be_visible()
    expect(page.get_by_label("Models to show")).to_have_value("families")
    page.get_by_label("Models to show").press("s")
    expect(page.get_by_test_id("stHeader")).to_be_visible()
    expect(page).not_to_have_url(re.compile("stage="))


def test_quick_presses_of_the_clicker_all_count(page, server):
    visit(page, f"{server.url}/?stage=on")
    expect(page.get_by_role("button", name="Leave the stage")).to_be_attached()
    for key in ("PageDown", "PageDown", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key, delay=40)
    expect(page.locator(PAGES[3]).first).to_be_visible()
    expect(page).to_have_url(f"{server.url}/train?view=learn&stage=on")


def test_learn_keeps_its_labels_apart_from_the_smallest_stage_to_4k(page, server):
    visit(page, f"{server.url}/train?view=learn&stage=on")
    expect(page.locator(".dl-learn-curve small", has_text=re.compile(r"test \d")).first).to_be_visible()
    for width, height in ((1024, 768), (3840, 2160)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(LABELS_APART, arg=width)
        page.wait_for_function(FITS)


def test_the_finale_ranks_the_models_and_shows_the_hardest_drawing(page, room):
    visit(page, f"{room.url}/class?stage=on")
    for label, digit in ((7, 7), (0, 0), (8, 1)):
        httpx.post(f"{room.url}/api/drawings", json={"label": label, "strokes": DIGITS[digit]}, timeout=60)
    expect(page.locator(".dl-arrivals img")).to_have_count(3)
    expect(page.get_by_text(re.compile(r"This 8 fooled 1\d of \d+ models"))).to_be_visible()
    runners = page.locator(".dl-race div").evaluate_all(
        "(rows) => rows.map((row) => [Number(row.ariaPosInSet), parseFloat(row.lastChild.textContent)])"
    )
    scores = [score for _, score in sorted(runners)]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == 66.7
    expect(page.locator(".dl-race p", has_text="Logistic regression 8×8").locator("span").last).to_have_text(
        "on 8×8"  # a long name's ending is never cut off
    )
    page.set_viewport_size(PHONE["viewport"])
    page.wait_for_function("document.querySelector('.dl-race').clientWidth > 300")


def test_the_wall_keeps_its_collection_until_the_stage_is_left(page, room):
    older = collections.collections()[0]
    collections.start(f"After {older.name}")
    visit(page, f"{room.url}/class?view=wall&collection={older.id}&stage=on")
    for leaves, status in ((False, "0 drawings (closed)"), (True, "0 drawings")):
        expect(page.get_by_role("button", name="Leave the stage")).to_be_attached()
        page.keyboard.press("PageDown")
        page.wait_for_selector(PAD_READY)
        for button in ("Stage (S)", "Leave the stage (S)") if leaves else ():
            page.keyboard.press("s")
            expect(page.get_by_role("button", name=button, exact=True)).to_be_attached()
        page.keyboard.press("PageUp")
        expect(page.get_by_text(status, exact=True)).to_be_visible()


def test_s_straight_after_a_turn_leaves_the_stage_on_the_next_page(page, server):
    visit(page, f"{server.url}/?stage=on")
    expect(page.get_by_role("button", name="Leave the stage")).to_be_attached()
    page.keyboard.press("PageDown")
    page.keyboard.press("s")
    expect(page).to_have_url(f"{server.url}/inside")
    expect(page.get_by_role("button", name="Stage (S)", exact=True)).to_be_attached()


def test_undo_brings_back_the_presenters_ink_after_the_pen_returns(new_page, server):
    stage, phone = new_page(), new_page(PHONE)
    sign_in(stage, server)
    visit(stage, server.url)
    draw_with_mouse(stage, DIGITS[2])
    visit(stage, f"{server.url}/?digit=mnist-test.0")
    stage.keyboard.press("p")
    phone.goto(stage.locator(".dl-pen-offer a[href]").get_attribute("href"))
    expect(stage.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")
    draw_with_finger(phone, DIGITS[1])
    expect(stage.get_by_test_id("answer")).to_have_text("1")
    visit(stage, f"{server.url}/?digit=mnist-test.0")
    expect(stage.get_by_text("The pen is handed over")).to_be_visible()
    expect(stage.get_by_test_id("answer")).to_have_text("7")
    for shows in ("strokes", "nothing"):  # back to the phone's ink, and then its stroke goes on both pads
        stage.keyboard.press("z")
        for each in (stage, phone):
            expect(each.get_by_test_id("pad")).to_have_attribute("data-shows", shows)
    draw_with_finger(phone, DIGITS[1])
    expect(stage.get_by_test_id("answer")).to_have_text("1")
    phone.get_by_role("button", name="Clear").tap()
    expect(stage.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")
    stage.keyboard.press("z")
    expect(stage.get_by_test_id("answer")).to_have_text("1")
    draw_with_mouse(stage, DIGITS[7])  # refused, since the phone's next stroke would erase it
    stage.keyboard.press("e")
    expect(stage.get_by_text("Take the pen back first")).to_be_visible()
    assert strokes_shown(stage) == len(DIGITS[1])
    stage.keyboard.press("p")
    expect(stage.get_by_role("button", name="Hand over the pen")).to_be_attached()
    stage.keyboard.press("p")  # a second student
    expect(stage.locator(".dl-pen-offer")).to_be_visible()
    phone.goto(stage.locator(".dl-pen-offer a[href]").get_attribute("href"))
    expect(stage.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")
    stage.keyboard.press("p")
    expect(stage.get_by_role("button", name="Hand over the pen")).to_be_attached()
    visit(stage, stage.url)
    for digit in "12":
        stage.keyboard.press("z")
        expect(stage.get_by_test_id("answer")).to_have_text(digit)


def test_a_phone_takes_the_pen_and_the_presenter_clears_and_takes_it_back(new_page, room):
    stage, phone, latecomer = new_page(), new_page(PHONE), new_page(PHONE)
    sign_in(stage, room)
    visit(stage, f"{room.url}/?stage=on")
    expect(stage.get_by_role("button", name="Hand over the pen")).to_be_attached()
    stage.set_viewport_size({"width": 1024, "height": 768})
    stage.wait_for_function(BAR_CLEARS_PAD)
    offer = stage.locator(".dl-pen-offer a")
    for key in ("p", "Escape", "p"):
        stage.keyboard.press(key)
        expect(offer).to_be_visible(visible=key == "p")
    link = offer.get_attribute("href")
    phone.goto(link)
    expect(phone.get_by_text("You have the pen")).to_be_visible()
    expect(offer).to_be_hidden()
    latecomer.goto(link)
    expect(latecomer.get_by_text("Somebody else has the pen")).to_be_visible()

    session = phone.context.new_cdp_session(phone)
    ((first, *rest),) = on_pad(phone, DIGITS[7])
    touch(session, "touchStart", first)
    for point in rest:
        touch(session, "touchMove", point)
    expect(stage.get_by_test_id("answer")).to_have_text("7")  # with the finger still down
    stage.keyboard.press("c")
    expect(phone.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")
    touch(session, "touchEnd")
    draw_with_finger(phone, DIGITS[7])
    assert reading_after(stage, 1)["text"] == "7"

    draw_with_finger(phone, DIGITS[7])
    reading_after(stage, 2)
    stage.keyboard.press("z")
    reading_after(stage, 1)
    expect(phone.get_by_test_id("pad").locator("path").first).to_have_attribute("d", re.compile("^M[^M]+$"))

    phone.reload()
    expect(phone.get_by_test_id("pad")).to_have_attribute("data-shows", "strokes")
    older_tab, phone = phone, phone.context.new_page()  # the code is scanned again
    phone.goto(link)
    expect(older_tab.get_by_text("The pen is in another tab")).to_be_visible()
    expect(phone.get_by_test_id("pad")).to_have_attribute("data-shows", "strokes")
    for key, shows in (("c", "nothing"), ("z", "strokes"), ("c", "nothing")):
        stage.keyboard.press(key)
        for each in (stage, phone):
            expect(each.get_by_test_id("pad")).to_have_attribute("data-shows", shows)
    stage.keyboard.press("PageDown")
    expect(stage.get_by_test_id("network")).to_be_visible()
    phone.reload()
    draw_with_finger(phone, DIGITS[2])
    expect(stage.get_by_label("The network answers 2")).to_be_visible()
    choose(stage, "Model", "Small MLP")
    stage.keyboard.press("c")  # while the list has the focus
    expect(phone.get_by_test_id("pad")).to_have_attribute("data-shows", "nothing")

    stage.keyboard.press("PageDown")
    expect(phone.get_by_text("the pad is not on show")).to_be_visible()
    stage.keyboard.press("PageUp")
    expect(phone.get_by_text("You have the pen for")).to_be_visible()

    stage.keyboard.press("p")
    expect(phone.get_by_text("back with the presenter")).to_be_visible()
    expect(phone.get_by_test_id("pad")).to_have_count(0)
    expect(phone.get_by_role("link", name="Draw for the class")).to_be_visible()

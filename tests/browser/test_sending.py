"""Sends that are repeated, slow, lost or corrected."""

from playwright.sync_api import expect

import digitlab
from benchmarks.harness import PHONE, draw_with_mouse
from digitlab.data import collections
from digitlab.models.catalogue import catalogue
from tests.browser.conftest import draw_with_finger, reading_after, visit
from tests.browser.pads import (
    asked_digit,
    delay_next,
    expect_text,
    intercept_next,
    lose_next_reply,
    open_pad,
    press,
    stored,
    strokes_shown,
)
from tests.drawings import DIGITS, number


def test_a_lost_reply_makes_one_row_under_the_digit_that_was_shown(page, room):
    open_pad(page, f"{room.url}/join")
    digit = asked_digit(page)
    press(page, "Send")
    expect_text(page, "Draw something first")
    for redraw in (False, True):
        draw_with_mouse(page, DIGITS[digit])
        expect(page.get_by_text("Draw something first")).to_be_hidden()
        lose_next_reply(page, "drawings")
        press(page, "Send")
        expect_text(page, "safe to send it again")
        open_pad(page, f"{room.url}/join")
        assert (asked_digit(page), strokes_shown(page)) == (digit, len(DIGITS[digit]))
        if not redraw:
            press(page, "Clear")
    page.get_by_role("button", name="Send").dblclick()
    expect_text(page, f"Added as {digit}")
    assert stored() == [(digit, len(DIGITS[digit]))]

    assert asked_digit(page) != digit
    press(page, "Undo")  # what was sent must not come back under the next digit
    assert strokes_shown(page) == 0

    draw_with_mouse(page, DIGITS[7])
    lose_next_reply(page, "drawings")
    press(page, "Send")
    expect_text(page, "safe to send it again")
    press(page, "Take my last drawing back")
    expect_text(page, "Taken back.")
    assert stored() == [(digit, len(DIGITS[digit]))]
    intercept_next(page, "drawings", lambda route: route.abort())
    press(page, "Send")
    expect_text(page, "safe to send it again")
    press(page, "Take my last drawing back")
    expect_text(page, "Nothing was taken back")

    lose_next_reply(page, "drawings")
    press(page, "Send")
    expect_text(page, "safe to send it again")
    collections.start("After a lost reply")
    press(page, "Send")
    expect_text(page, "in an earlier collection")
    press(page, "Take my last drawing back")
    expect_text(page, "Taken back.")
    assert [len(collections.listing(each.id)) for each in collections.collections()[:2]] == [0, 1]


def test_after_a_send_that_never_arrived_the_drawing_before_it_can_be_taken_back(page, room):
    page.clock.install()
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, DIGITS[7])
    press(page, "That was a 7")
    expect_text(page, "Added as 7")
    press(page, "Clear")
    draw_with_mouse(page, DIGITS[1])
    intercept_next(page, "drawings", lambda route: route.abort())
    press(page, "That was a 1")
    expect_text(page, "safe to send it again")
    page.get_by_role("button", name="Take my last drawing back").dblclick()
    expect_text(page, "Press again to take back the one before it")
    page.clock.fast_forward("00:02")
    assert stored() == [(7, 1)]
    press(page, "Take my last drawing back")
    expect_text(page, "Taken back.")
    assert stored() == []


def test_the_last_drawing_is_the_last_from_any_pad(page, room):
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, DIGITS[4])
    press(page, "That was a 4")
    expect_text(page, "Added as 4")
    open_pad(page, f"{room.url}/join")
    draw_with_mouse(page, DIGITS[7])
    press(page, "Send")
    expect_text(page, "Added as")
    page.go_back()
    press(page, "Take my last drawing back")
    expect_text(page, "Taken back.")
    assert stored() == [(4, 2)]


def test_a_slow_send_shows_itself_and_keeps_ink_drawn_since(page, room):
    open_pad(page, f"{room.url}/join")
    digit = asked_digit(page)
    press(page, "Clear")  # which must not keep the focus, and with it Enter
    draw_with_mouse(page, DIGITS[4])
    release = delay_next(page, "drawings")
    page.keyboard.press("Enter")
    expect_text(page, "Sending…")
    draw_with_mouse(page, [[[300, 30], [300, 170]]])
    release()
    expect_text(page, "Added as")
    assert (asked_digit(page), strokes_shown(page)) == (digit, 1)
    press(page, "Send")
    expect_text(page, "The lab read it as 1")
    assert stored() == [(digit, 2), (digit, 1)]


def test_a_send_that_is_never_answered_times_out(page, room):
    page.clock.install()
    open_pad(page, f"{room.url}/join")
    draw_with_mouse(page, DIGITS[1])
    delay_next(page, "drawings")
    press(page, "Send")
    expect_text(page, "Sending…")
    page.clock.fast_forward("00:11")
    expect_text(page, "not answering")
    press(page, "Send")
    expect_text(page, "Added as")


def test_a_student_hears_which_models_were_fooled(page, room):
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, DIGITS[2])
    press(page, "That was a 2")
    answers = digitlab.read(DIGITS[2])["models"]
    fooled = [model.name for model in catalogue().on_board if answers[model.id]["digit"] != 2]
    expect_text(page, f"It fooled {len(fooled)} of {len(answers)} models: {fooled[0]}")


def test_paused_comes_and_goes_by_itself_and_shows_in_landscape(new_page, room):
    page = new_page(PHONE | {"viewport": {"width": 640, "height": 360}})
    newest = collections.collections()[0].id
    visit(page, f"{room.url}/class")
    collections.set_paused(newest, True)
    notice = page.get_by_text("Collecting is paused")
    expect(notice).to_be_in_viewport(ratio=1)
    draw_with_finger(page, DIGITS[1])
    press(page, "Send")
    expect_text(page, "Not added")
    collections.set_paused(newest, False)
    expect(notice).to_be_hidden()
    expect_text(page, "Collecting has resumed")
    press(page, "Send")
    expect(page.get_by_text("Added as")).to_be_in_viewport(ratio=1)
    expect(page.get_by_role("button", name="Take my last")).to_be_in_viewport(ratio=1)


def test_a_correction_replaces_the_label_however_soon_and_after_rotating(page, room):
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, DIGITS[4])
    release = delay_next(page, "drawings")
    press(page, "That was a 1")
    press(page, "That was a 4")
    release()
    expect_text(page, "Added as 4")
    assert stored() == [(4, 2)]
    page.set_viewport_size({"width": 360, "height": 640})
    press(page, "That was a 9")
    expect_text(page, "Added as 9")
    assert stored() == [(9, 2)]

    ((drawing, _),) = collections.listing(collections.collections()[0].id)
    collections.accept(drawing, 9)
    press(page, "That was a 1")
    expect_text(page, "The presenter has already saved this drawing as 9")
    assert stored() == [(9, 2)]


def test_a_failed_take_back_is_reported_and_can_be_repeated(page, room):
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, DIGITS[7])
    press(page, "That was a 7")
    intercept_next(page, "take-back", lambda route: route.abort())
    press(page, "Take my last drawing back")
    expect_text(page, "may not have been taken back")
    draw_with_mouse(page, [[[80, 104], [146, 102]]])
    reading_after(page, 2)
    expect_text(page, "may not have been taken back")
    press(page, "Take my last drawing back")
    expect_text(page, "Taken back.")
    assert stored() == []
    press(page, "Undo")
    press(page, "That was a 7")
    expect_text(page, "Added as 7")
    assert stored() == [(7, 1)]


def test_only_the_chosen_digit_of_a_number_is_stored(page, room):
    open_pad(page, f"{room.url}/pad")
    draw_with_mouse(page, number("40"))
    press(page, "That was a 0")
    expect_text(page, "Added as 0. The lab read it as 0")
    press(page, "Show this 4")
    expect(page.get_by_text("Added as 0")).to_be_hidden()
    press(page, "That was a 4")
    expect_text(page, "Added as 4. The lab read it as 4")
    assert stored() == [(0, 1), (4, 2)]

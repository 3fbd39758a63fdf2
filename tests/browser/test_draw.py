import json

import psutil
from playwright.sync_api import expect

import digitlab
from benchmarks.harness import PHONE, draw_with_mouse, on_pad, serving
from digitlab.training.presets import SHIPPED
from tests.browser.conftest import draw_with_finger, reading_after, touch, visit
from tests.browser.pads import answer
from tests.drawings import DIGITS, HOUSE, number
from tests.test_jobs import wait_until
from tests.test_pictures import inked, saved

SAID_BY_ROWS = "(rows) => rows.map((row) => [row.dataset.model, row.querySelector('strong').textContent])"
SCROLL = "[...document.querySelectorAll('[data-testid=stMain], html')].map((e) => e.%s)"


def test_every_digit_with_the_mouse(page, server):
    visit(page, server.url)
    assert reading_after(page, 0)["reason"] == "blank"
    for digit, strokes in DIGITS.items():
        draw_with_mouse(page, strokes)
        reading = reading_after(page, len(strokes))
        assert reading["text"] == answer(page).inner_text() == str(digit)
        shown = page.locator("[data-model]").evaluate_all(SAID_BY_ROWS)
        assert dict(shown) == {model_id: str(reading["models"][model_id]["digit"]) for model_id in SHIPPED}
        assert page.locator(".dl-disagrees").count() == sum(each != str(digit) for _, each in shown)
        page.keyboard.press("c")
        assert reading_after(page, 0)["text"] is None
    assert page.evaluate(SCROLL % "scrollHeight - e.clientHeight") == [0, 0]


def test_a_finger_draws_without_scrolling_and_the_answer_is_in_view(new_page, server):
    page = new_page(PHONE)
    visit(page, server.url)
    upwards = [stroke[::-1] for stroke in DIGITS[4]]
    draw_with_finger(page, upwards)
    assert reading_after(page, 2)["text"] == "4"
    draw_with_finger(page, [[[320, 8]]])  # where the canvas hides a button that wipes it
    assert reading_after(page, 3)["text"] == "4"
    assert page.evaluate(SCROLL % "scrollTop") == [0, 0]
    expect(answer(page)).to_be_in_viewport(ratio=1)
    expect(page.locator("canvas.upper-canvas")).to_be_in_viewport(ratio=1)


def test_a_second_finger_is_ignored_and_a_cancelled_stroke_is_kept(new_page, server):
    page = new_page(PHONE)
    visit(page, server.url)
    session = page.context.new_cdp_session(page)
    (line, (palm,)) = on_pad(page, [DIGITS[1][0], [[300, 200]]])
    touch(session, "touchStart", line[0])
    touch(session, "touchStart", line[0], palm)
    for point in line[1:]:
        touch(session, "touchMove", point, (palm[0] - point[1] / 4, palm[1]))
    touch(session, "touchCancel")
    assert reading_after(page, 1)["text"] == "1"


def test_the_keyboard_alone_draws(page, server):
    visit(page, server.url)
    page.get_by_role("button", name="Undo").focus()
    page.keyboard.press("Shift+Tab")
    expect(page.get_by_text("Arrows move the pen")).to_be_visible()
    for key in ["Space", *["ArrowRight"] * 6]:
        page.keyboard.press(key)
    for _ in range(4):
        page.keyboard.press("ArrowDown+ArrowLeft")
    expect(answer(page)).to_have_text("7")  # with the pen still down
    page.keyboard.press("Space")
    assert reading_after(page, 1)["text"] == "7"
    for key in ("Space", "ArrowUp", "c"):
        page.keyboard.press(key)
    assert reading_after(page, 0)["reason"] == "blank"


def test_it_answers_while_the_pen_is_down_and_stays_calm(page, server):
    visit(page, server.url)
    (seven,), (outline, _) = on_pad(page, DIGITS[7]), on_pad(page, HOUSE)
    for stroke, live in ((seven, "7"), (outline, "…")):
        page.keyboard.press("c")
        page.mouse.move(*stroke[0])
        page.mouse.down()
        for point in stroke[1:]:
            page.mouse.move(*point, steps=3)
        expect(answer(page)).to_have_text(live)
        expect(page.get_by_test_id("board")).to_have_attribute("data-strokes", "0")
        expect(page.get_by_text("does not look like a digit")).to_have_count(0)
        page.mouse.up()
    expect(page.get_by_text("does not look like a digit")).to_be_visible()


def test_a_number_has_boxes_and_undo_takes_a_stroke_back(page, server):
    visit(page, server.url)
    draw_with_mouse(page, number("42"))
    assert reading_after(page, 3)["text"] == "42"
    expect(page.locator(".dl-box")).to_have_count(2)
    page.get_by_role("button", name="Show this 4 on the board").click()
    expect(page.locator('[data-model="cnn"] strong')).to_have_text("4")
    page.keyboard.press("Control+z")
    assert reading_after(page, 2)["text"] == "4"
    page.get_by_role("button", name="Clear").click()
    page.get_by_role("button", name="Undo").click()
    assert reading_after(page, 2)["text"] == "4"


def test_the_drawing_survives_a_visit_elsewhere_and_is_nobody_elses(new_page, own_server):
    page, other = new_page(), new_page()
    visit(page, own_server.url)
    draw_with_mouse(page, DIGITS[5])
    reading_after(page, 2)

    def sockets():
        return sum(
            each.status == "ESTABLISHED" for each in psutil.Process(own_server.process.pid).net_connections()
        )

    for _ in range(3):
        page.get_by_role("link", name="Weights").click()
        expect(page.get_by_role("heading", name="Weights")).to_be_visible()
        page.get_by_role("link", name="Draw").click()
        assert reading_after(page, 2)["text"] == "5"
    wait_until(lambda: page.wait_for_timeout(100) or sockets() <= 2)  # Streamlit's and one of ours
    visit(other, own_server.url)
    assert reading_after(other, 0)["reason"] == "blank"
    assert not (own_server.home / "collections.sqlite").exists()


def test_an_example_and_a_photo(page, server):
    visit(page, server.url)
    page.get_by_role("button", name="Try an example").click()
    expect(page.locator(".dl-verdict")).to_have_attribute("data-state", "read")
    page.set_input_files(
        "input[type=file]",
        {"name": "a.heic", "mimeType": "", "buffer": saved(inked(number("86"), size=(700, 400)), "HEIF")},
    )
    expect(answer(page)).to_have_text("86")
    expect(page.locator(".dl-canvas image")).to_be_visible()
    page.set_input_files("input[type=file]", {"name": "a.png", "mimeType": "", "buffer": b"words"})
    expect(page.get_by_text("Not a picture")).to_be_visible()
    expect(answer(page)).to_have_text("86")


def test_without_a_socket_it_answers_at_pen_up(page, server):
    page.route_web_socket("**/api/live", lambda socket: socket.close())
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[4])
    assert reading_after(page, 2)["text"] == "4"


def test_it_reconnects_after_a_restart(page, own_server):
    visit(page, own_server.url)
    draw_with_mouse(page, DIGITS[7])
    reading_after(page, 1)
    own_server.process.kill()
    own_server.process.wait()
    with (
        page.expect_websocket(lambda socket: socket.url.endswith("/api/live")),
        serving(own_server.home, port=own_server.port),
    ):
        expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
        page.keyboard.press("c")
        page.mouse.move(*on_pad(page, DIGITS[1])[0][0])
        page.mouse.down()
        page.mouse.move(*on_pad(page, DIGITS[1])[0][-1], steps=5)
        expect(answer(page)).to_have_text("1")  # with the pen still down, so over the socket


def test_the_board_shows_what_python_reads(page, server):
    sent = []
    page.on(
        "websocket",
        lambda socket: socket.url.endswith("live") and socket.on("framesent", lambda text: sent.append(text)),
    )
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[8])
    shown = reading_after(page, 2)["models"]
    expected = digitlab.read(json.loads(sent[-1]))["models"]
    assert all(
        abs(a - b) < 1e-3
        for key in expected
        for a, b in zip(shown[key]["scores"], expected[key]["scores"], strict=True)
    )


def test_on_a_narrow_screen_the_menu_closes_after_a_tap(new_page, server):
    page = new_page(PHONE)
    visit(page, server.url)
    page.get_by_test_id("stExpandSidebarButton").tap()
    page.get_by_role("link", name="Class").tap()
    expect(page.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
    expect(page.get_by_role("button", name="Send")).to_be_in_viewport()

"""Draw and send in Firefox, and in WebKit, the engine of every browser on an iPhone."""

import shutil
import subprocess
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.ui import WebDriverWait

from benchmarks.harness import PAD_READY, draw_with_mouse
from tests.browser.conftest import reading_after
from tests.browser.pads import asked_digit, expect_text, open_pad, press, stored
from tests.drawings import DIGITS

# Playwright would emulate these, which a released Firefox cannot do.
NO_EMULATION = dict.fromkeys(("color_scheme", "contrast", "forced_colors", "reduced_motion"), "null")


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name} on PATH; .ci/run shows what to install")


@pytest.fixture
def firefox(playwright):
    browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program("firefox-esr"))
    yield browser.new_page(**NO_EMULATION)
    browser.close()


@pytest.fixture
def webkit(monkeypatch):
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"))
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    with subprocess.Popen([program("Xvfb"), "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        try:
            service.env = {**service.env, "DISPLAY": f":{screen.stdout.readline().strip()}"}
            with webdriver.WebKitGTK(options, service) as driver:
                yield driver
        finally:
            screen.terminate()


def test_firefox(firefox, room):
    for path in ("", "pad"):
        open_pad(firefox, f"{room.url}/{path}")
        press(firefox, "Clear")
        draw_with_mouse(firefox, DIGITS[4])
        assert reading_after(firefox, 2)["text"] == "4"
    open_pad(firefox, f"{room.url}/join")
    digit = asked_digit(firefox)
    draw_with_mouse(firefox, DIGITS[digit])
    press(firefox, "Send")
    expect_text(firefox, f"The lab read it as {digit}")
    assert stored() == [(digit, len(DIGITS[digit]))]


def test_webkit(webkit, room):
    def find(selector):
        return WebDriverWait(webkit, 60, 0.1).until(
            lambda driver: driver.find_element("css selector", selector)
        )

    def draw(strokes):
        corner, actions = find(PAD_READY).location, ActionBuilder(webkit, duration=0)
        for stroke in strokes:
            first, *rest = [(round(corner["x"] + x), round(corner["y"] + y)) for x, y in stroke]
            actions.pointer_action.move_to_location(*first).pointer_down()
            for point in rest:
                actions.pointer_action.move_to_location(*point)
            actions.pointer_action.pointer_up()
        actions.perform()

    for path in ("", "pad"):
        webkit.get(f"{room.url}/{path}")
        find(PAD_READY)
        find('[data-action="clear"]').click()
        draw(DIGITS[4])
        find('[data-strokes="2"]')
        assert find('[data-testid="answer"]').text == "4"
    webkit.get(f"{room.url}/join")
    find(PAD_READY)
    digit = int(find(".dl-ask strong").text)
    draw(DIGITS[digit])
    find('[data-action="send"]').click()
    find('[data-action="takeBack"]:not([hidden])')
    assert f"The lab read it as {digit}" in find(".dl-message").text
    assert stored() == [(digit, len(DIGITS[digit]))]

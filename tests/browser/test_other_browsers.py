"""Draw and send in Firefox and WebKit."""

import json

import pytest

from benchmarks.harness import PAD_READY
from tests.browser.pads import stored
from tests.browser.webdrivers import Firefox, WebKit
from tests.drawings import DIGITS
from tests.test_jobs import wait_until


@pytest.fixture(params=[Firefox, WebKit])
def driver(request, tmp_path):
    with request.param.launch(tmp_path) as launched:
        yield launched


def find(driver, selector, part="textContent"):
    element = f"document.querySelector({json.dumps(selector)})"
    wait_until(lambda: driver.evaluate(f"Boolean({element})"))
    return driver.evaluate(f"{element}.{part}")


def drag(driver, selector, strokes):
    """The strokes are in pixels from the element's corner."""
    box, actions = find(driver, selector, "getBoundingClientRect().toJSON()"), []
    for stroke in strokes:
        first, *rest = [
            {"type": "pointerMove", "x": round(box["x"] + x), "y": round(box["y"] + y), "duration": 0}
            for x, y in stroke
        ]
        actions += [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}]
    driver.perform([{"type": "pointer", "id": "mouse", "actions": actions}])


def click(driver, selector):
    drag(driver, selector, [[[10, 10]]])


def test_drawing_and_sending(driver, room):
    driver.goto(room.url)
    drag(driver, PAD_READY, DIGITS[4])
    find(driver, '[data-strokes="2"]')
    assert find(driver, '[data-testid="answer"]') == "4"

    driver.goto(f"{room.url}/inside?layer=0&unit=2")
    find(driver, '[data-testid="network"][data-strokes="2"] [aria-label^="The network answers 4"]')
    assert "patch × kernel" in find(driver, ".dl-card table")

    driver.goto(f"{room.url}/pad")
    drag(driver, PAD_READY, [[[x + 115, y] for x, y in DIGITS[7][0]]])
    find(driver, '[data-strokes="3"]')
    assert find(driver, '[data-testid="answer"]') == "47"
    click(driver, ".dl-box")
    find(driver, '.dl-box[aria-pressed="true"]:first-child')
    assert find(driver, '[data-model="cnn"] strong') == "4"

    driver.goto(f"{room.url}/join")
    find(driver, PAD_READY)
    digit = int(find(driver, ".dl-ask strong"))
    drag(driver, PAD_READY, DIGITS[digit])
    click(driver, '[data-action="send"]')
    find(driver, '[data-action="takeBack"]:not([hidden])')
    assert f"The lab read it as {digit}" in find(driver, ".dl-message")
    assert stored() == [(digit, len(DIGITS[digit]))]

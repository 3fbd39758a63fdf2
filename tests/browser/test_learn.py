import json
import re

import numpy as np
from playwright.sync_api import expect

import digitlab
from benchmarks.harness import PHONE, sign_in
from tests.browser.conftest import choose, draw_with_finger, follow, visit

ROUND = np.linspace(0, 2 * np.pi, 14)


def zero(width):
    return [list(zip(70 + width * np.sin(ROUND), 65 - 42 * np.cos(ROUND), strict=True))]


def one(lean):
    return [[(70 + lean, 22), (70, 65), (70 - lean, 108)]]


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def learn_on(page, url):
    visit(page, url)
    learn = page.get_by_test_id("learn")
    expect(learn).to_have_attribute("data-step", re.compile(r"\d"))
    return learn


def test_a_guest_on_a_phone_teaches_a_blank_network_two_digits(new_page, server):
    page = new_page(PHONE | {"reduced_motion": "reduce"})
    learn = learn_on(page, f"{server.url}/train")
    expect(learn).to_have_attribute("data-step", "0")
    assert float(learn.get_attribute("data-accuracy")) < 0.3

    def draw(drawing):
        button(page, "Clear").tap()
        expect(learn).to_have_attribute("data-strokes", "0")
        draw_with_finger(page, drawing)
        expect(learn).to_have_attribute("data-strokes", "1")

    lessons = [(0, zero(26)), (1, one(2)), (0, zero(30)), (1, one(-2))] * 2
    for step, (label, drawing) in enumerate(lessons, 1):
        draw(drawing)
        button(page, f"It is a {label}").tap()
        button(page, "Step").tap()
        expect(learn).to_have_attribute("data-step", str(step))
        expect(page.get_by_text("Now it says")).to_be_in_viewport()
    button(page, "Loss").tap()
    expect(page.get_by_role("row", name="Label")).to_have_text("Label0100000000")

    for label, unseen in ((0, zero(27)), (1, one(1))):
        draw(unseen)
        expect(learn).to_have_attribute("data-digit", str(label))
    button(page, "Step").tap()  # the last drawing's label must not be taught for this one
    expect(page.get_by_text("Say which digit you drew")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]


def test_play_change_reload_explain_and_download(page, server, tmp_path):
    learn = learn_on(page, f"{server.url}/train?side=8&hidden_layers=2&batch=7")
    expect(page.get_by_text("The link asks for batch=7")).to_be_visible()
    expect(learn).to_have_attribute("data-layers", "3")
    button(page, "Play").click()
    expect(learn).not_to_have_attribute("data-step", "0")
    page.get_by_label("Learning rate").select_option("0.3")
    expect(page.get_by_text("rate 0.3")).to_have_count(2)
    expect(learn).to_have_attribute("data-accuracy", re.compile(r"0\.9"))

    page.reload()
    expect(page.get_by_text("rate 0.3")).to_have_count(2)
    button(page, "Step").click()
    page.get_by_text("One weight's arithmetic").click()
    page.get_by_label("Into").select_option("Output")
    expect(page.get_by_label("From neuron")).to_be_visible()
    expect(page.get_by_text("the batch's mean of")).to_be_visible()
    expect(page.get_by_text("Now it says")).to_be_visible()

    page.get_by_text("Keep it").click()
    expect(button(page, "Save to the board")).to_have_count(0)
    with page.expect_download() as download:
        button(page, "Download").click()
    download.value.save_as(tmp_path / "mine.digitlab")
    model = digitlab.import_model(tmp_path / "mine.digitlab")
    assert round(model.card.test_accuracy, 3) == float(learn.get_attribute("data-accuracy"))
    button(page, "Reset").click()
    expect(learn).to_have_attribute("data-step", "0")
    expect(page.get_by_text("rate 0.3")).to_have_count(0)

    follow(page, f"{server.url}/train")
    expect(page.get_by_label("Learning rate")).to_have_value("0.3")
    follow(page, f"{server.url}/train?activation=sigmoid")
    expect(page.get_by_label("Learning rate")).to_have_value("0.05")
    expect(learn).to_have_attribute("data-layers", "2")

    follow(page, f"{server.url}/train?batch=7")
    expect(page.get_by_text("The link asks for batch=7")).to_be_visible()
    page.get_by_text("Change the network", exact=True).click()
    page.get_by_label("Hidden layers").select_option("0")
    expect(page.get_by_text("The link asks for batch=7")).to_have_count(0)


def test_the_presenter_saves_a_network_that_every_page_can_show(page, own_server):
    sign_in(page, own_server)
    learn = learn_on(page, f"{own_server.url}/train?view=learn&side=8")
    button(page, "Step").click()
    expect(learn).to_have_attribute("data-step", "1")
    page.get_by_text("Keep it").click()
    button(page, "Save to the board").dblclick()
    expect(page.get_by_text("“My network” is on the board now.")).to_be_visible()
    assert [path.name for path in (own_server.home / "models").iterdir()] == ["my-network"]
    visit(page, f"{own_server.url}/curves?models=my-network")
    visit(page, own_server.url)
    expect(page.locator('[data-model="my-network"]')).to_be_visible()


def test_fool_it_by_a_pattern_and_by_painting_pixels(page, server):
    visit(page, f"{server.url}/inside?step=fool&model=mlp&epsilon=0.2&digit=mnist-test.0")
    choose(page, "into saying", "3")
    patterned, noisy = (page.get_by_test_id("equation").nth(n) for n in range(2))
    expect(patterned.locator("mark")).to_have_text("3")
    expect(noisy.locator("strong")).to_have_text(["7", "7"])
    expect(page.locator('tr[data-model="mlp"] mark')).to_have_text("3")

    page.get_by_text("Paint pixels").click()
    board = page.get_by_test_id("board")
    expect(page.get_by_text("0 pixels changed")).to_be_visible()
    box = page.get_by_test_id("pixels").bounding_box()

    def cell(column, row):
        return box["x"] + (column + 0.5) * box["width"] / 28, box["y"] + (row + 0.5) * box["height"] / 28

    page.mouse.move(*cell(4, 14))
    page.mouse.down()
    page.mouse.move(*cell(9, 14))
    page.mouse.up()
    expect(board).to_have_attribute("data-strokes", "6")
    for action, changed in (("Example", 0), ("Undo", 6)):  # the painting comes back with its digit
        page.get_by_role("button", name=action).click()
        expect(page.get_by_text(f"{changed} pixels changed")).to_be_visible()
    button(page, "Erase").click()
    page.mouse.click(*cell(6, 14))
    expect(board).to_have_attribute("data-strokes", "5")
    page.mouse.dblclick(*cell(7, 14))
    expect(board).to_have_attribute("data-strokes", "4")
    page.keyboard.press("Control+z")
    expect(board).to_have_attribute("data-strokes", "5")
    page.get_by_text("Pattern", exact=True).click()
    expect(patterned).to_be_visible()
    page.get_by_text("Paint pixels").click()
    expect(board).to_have_attribute("data-strokes", "5")
    picture = digitlab.load_data("mnist")[1][0][0].copy()
    picture[14, [4, 5, 7, 8, 9]] = 255
    expected = digitlab.load_model("linear").scores(picture)[0]
    scores = json.loads(board.get_attribute("data-reading"))["models"]["linear"]["scores"]
    np.testing.assert_allclose(scores, expected, atol=1e-3)
    button(page, "Restore").click()
    expect(board).to_have_attribute("data-strokes", "0")

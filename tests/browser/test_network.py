"""The live picture on Inside."""

import re
from itertools import pairwise

import numpy as np
from playwright.sync_api import expect

import digitlab
from benchmarks.harness import LAPTOP, PHONE, draw_with_mouse, on_pad, serving
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.models.history import History
from digitlab.models.publish import publish
from tests.browser.conftest import choose, draw_with_finger, visit
from tests.drawings import DIGITS, number
from tests.stacks import STACKS

# For each layer: where its scale ends, and the colour on the canvas at each of its values.
PAINTED = """() => {
    const { picture } = document.querySelector(".dl-panel").panel;
    const { blocks, frame, canvas, context } = picture;
    for (const column of frame.columns) delete column.connections;  // they would hide some of the values
    picture.paint();
    const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
    return blocks.slice(1).map((block, layer) => {
        const { shown, side, kind } = block.column;
        const colours = Array.from({ length: shown * side ** 2 }, (_, place) => {
            const [left, top] = block.corner(Math.floor(place / side ** 2)).map(Math.round);
            const within = (pixel) => Math.floor(((pixel % side) + 0.5) * Math.round(block.size) / side);
            const besideText = kind === "outputs" ? Math.round(0.33 * block.pitch) : 0;
            const [x, y] = [left + within(place) - besideText, top + within(Math.floor(place / side))];
            const at = 4 * (y * canvas.width + x);
            return [...data.slice(at, at + 3)];
        });
        return { shown, limit: frame.columns[layer + 1].limit, colours: colours.flat() };
    });
}"""
SCALE = """async () => {
    const script = performance.getEntriesByType("resource").find(({ name }) => name.endsWith("/colours.js"));
    return [...new Uint8Array((await import(script.name)).SIGNED.pixels.buffer)];
}"""
GO_TO = "(query) => { history.pushState(null, '', query); dispatchEvent(new PopStateEvent('popstate')); }"
PLACE_OF = """([layer, unit]) => {
    const { blocks, canvas } = document.querySelector(".dl-panel").panel.picture;
    const { left, top } = canvas.getBoundingClientRect();
    const [x, y] = blocks[layer + 1].corner(unit).map((edge) => edge + blocks[layer + 1].size / 2);
    return [left + x, top + y];
}"""


def shows(page, strokes):
    expect(page.get_by_test_id("network")).to_have_attribute("data-strokes", str(strokes))


def open_network(page, server, query):
    visit(page, f"{server.url}/inside?{query}")
    expect(page.get_by_label("The network answers").first).to_be_visible()


def answer(page):
    return page.get_by_label("The network answers").first


def test_what_is_painted_is_the_forward_pass_for_each_shape_of_network(page, home):
    for model in STACKS:
        publish(
            model,
            lambda x, model=model: model.estimator(x.reshape(-1, 8, 8)),
            home / "models" / model.id,
            History(),
        )
    with serving(home) as server:
        open_network(page, server, "")
        page.keyboard.press("c")
        shows(page, 0)
        draw_with_mouse(page, DIGITS[4])
        sample = Sample(check_strokes(DIGITS[4]))
        scale = np.reshape(page.evaluate(SCALE), (256, 4))[:, :3]
        for model in [*map(digitlab.load_model, ("cnn", "mlp", "softmax", "linear")), *STACKS]:
            page.evaluate(GO_TO, f"?model={model.id}")
            expect(page.locator(f'.dl-panel[data-model="{model.id}"]')).to_be_visible()
            shows(page, 2)
            outputs = model.estimator.activations(model.scale(sample.input(model.side)))
            for index, (output, painted) in enumerate(zip(outputs, page.evaluate(PAINTED), strict=True)):
                values = np.moveaxis(output[0], -1, 0)[: painted["shown"]].ravel() / painted["limit"]
                expected = scale[np.rint(127 * values.clip(-1, 1)).astype(int)]
                is_right = np.abs(np.reshape(painted["colours"], (-1, 3)) - expected).max(axis=1) < 48
                is_lit = np.abs(values) >= min(0.3, np.abs(values).max())
                # A neuron's glow tints its neighbours a little.
                assert min(is_right.mean(), is_right[is_lit].mean()) > 0.95, (model.id, index)
            assert (
                page.evaluate(
                    "(main) => main.scrollHeight - main.clientHeight", page.query_selector(".stMain")
                )
                == 0
            )


def test_it_repaints_during_the_stroke_and_follows_one_digit_of_a_number(page, server):
    open_network(page, server, "model=cnn&beside=mlp")
    page.keyboard.press("c")
    expect(page.get_by_text("the network lights up")).to_have_count(2)
    ((first, *rest),) = on_pad(page, DIGITS[7])
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point, steps=2)
    expect(page.get_by_label("The network answers 7")).to_have_count(2)
    shows(page, 0)
    page.mouse.up()
    shows(page, 1)

    page.keyboard.press("c")
    draw_with_mouse(page, [np.multiply(stroke, 0.8).tolist() for stroke in number("72")])
    expect(page.get_by_label("The network answers 2")).to_have_count(2)


def test_pointing_holding_and_switching_off(new_page, server):
    page, other = new_page(), new_page()
    open_network(page, server, "step=layers&model=mlp-8x8&layer=1&unit=7&moment=0")
    card = page.locator(".dl-card")
    expect(card).to_contain_text("Layer 2, neuron 7")
    expect(page.locator(".dl-panel output")).to_have_text("before training")
    untrained = answer(page).get_attribute("aria-label")
    page.get_by_role("slider").press("End")
    expect(answer(page)).not_to_have_attribute("aria-label", untrained)
    expect(page).not_to_have_url(re.compile("moment="))

    page.get_by_role("button", name="Close").click()
    page.mouse.move(*page.evaluate(PLACE_OF, [2, 5]))
    expect(card).to_contain_text("Layer 3, neuron 5")
    page.mouse.click(*page.evaluate(PLACE_OF, [2, 5]))
    expect(page).to_have_url(re.compile("layer=2&unit=5"))
    page.get_by_role("button", name="Switch off").click()
    expect(page.locator(".dl-note")).to_have_text(re.compile(r"1 off\. Answer: 3 .* test digits: [\d.]+% → "))
    for beside, panels in (("Small MLP", 2), ("None", 1)):
        choose(page, "Beside it", beside)
        expect(page.locator(".dl-panel")).to_have_count(panels)
        expect(page.locator(".dl-note").first).to_contain_text("1 off.")
    page.reload()
    expect(page.locator(".dl-note")).to_contain_text("1 off.")
    open_network(other, server, "model=mlp-8x8&layer=2&unit=5")
    expect(other.get_by_role("button", name="Switch off")).to_be_visible()

    page.locator(".dl-top button").first.click()
    expect(page.locator('[data-shows="pixels"]')).to_be_visible()
    choose(page, "Model", "Softmax")
    expect(page.locator('[data-model="softmax"]')).to_be_visible()
    expect(page).not_to_have_url(re.compile("layer=|unit="))
    expect(card).to_be_hidden()


def test_the_keyboard_and_the_sliding_kernel_with_and_without_motion(new_page, server):
    page = new_page(LAPTOP | {"reduced_motion": "reduce"})
    open_network(page, server, "model=cnn&layer=0&unit=3")
    title, picture = page.locator(".dl-card strong"), page.get_by_label("The network's layers")
    picture.press("ArrowDown")
    expect(title).to_contain_text("Layer 1, map 4,")
    hint, card = page.get_by_text("Arrows choose").bounding_box(), page.locator(".dl-card").bounding_box()
    assert hint["y"] + hint["height"] <= card["y"] or card["y"] + card["height"] <= hint["y"]
    row, column = map(int, re.findall(r"\d+", title.inner_text())[2:])
    picture.press("Shift+ArrowLeft")
    expect(title).to_contain_text(f"row {row}, column {max(column - 1, 0)}")
    page.get_by_role("button", name="Slide the kernel").click()
    expect(title).to_have_text(f"Layer 1, map 4, row {row}, column {max(column, 1)}")

    page.emulate_media(reduced_motion="no-preference")
    page.get_by_role("button", name="Slide the kernel").click()
    expect(page.get_by_role("button", name="Slide the kernel")).to_have_attribute("aria-pressed", "true")
    expect(title).not_to_have_text(f"Layer 1, map 4, row {row}, column {max(column, 1)}")
    picture.press("ArrowRight")
    expect(title).to_contain_text("Layer 2,")
    picture.press("Escape")
    expect(title).to_be_hidden()


def test_a_phone_has_the_pad_and_the_whole_picture_on_one_screen(new_page, server):
    page = new_page(PHONE)
    open_network(page, server, "")
    for part in (page.get_by_test_id("pad"), page.locator(".dl-panel")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(page.get_by_text("8 of 32").first).to_be_visible()
    labels = page.locator(".dl-picture p").evaluate_all("(all) => all.map((e) => e.getBoundingClientRect())")
    assert all(above["bottom"] < below["top"] for above, below in pairwise(labels))
    page.get_by_role("button", name="Clear").tap()
    draw_with_finger(page, [np.multiply(stroke, 0.7).tolist() for stroke in DIGITS[7]])
    expect(page.get_by_label("The network answers 7")).to_be_visible()
    page.touchscreen.tap(*page.evaluate(PLACE_OF, [0, 2]))
    expect(page.locator(".dl-card")).to_contain_text("Layer 1, map 2")


def test_a_slider_changes_the_page_before_it_is_let_go(page, server):
    visit(page, f"{server.url}/weights?through=80")
    slider = page.get_by_role("slider", name="Through training")
    expect(slider).to_have_attribute("aria-valuetext", "late")
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.8 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"], box["y"] + box["height"] / 2, steps=5)
    expect(page.get_by_text("before training").first).to_be_visible()
    expect(page).to_have_url(re.compile("through=0"))

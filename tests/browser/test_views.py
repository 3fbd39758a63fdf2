import re

import numpy as np
import pytest
from playwright.sync_api import expect

import digitlab
from app import PAGES
from benchmarks.harness import PHONE, draw_with_mouse, serving, settle, sign_in
from digitlab.data.shipped import shipped
from digitlab.ink.distort import rotate
from digitlab.models import manage
from digitlab.places import ROOT
from tests.browser.conftest import choose, follow, reading_after, visit
from tests.drawings import DIGITS
from tests.test_models import own_copy

# For each group of buttons, at how many different places its rows end.
ROW_ENDS = """(groups) => groups.map((group) => {
    const boxes = [...group.querySelectorAll("button")].map((each) => each.getBoundingClientRect());
    return new Set(new Map(boxes.map((box) => [box.top, Math.round(box.right)])).values()).size;
})"""


@pytest.mark.parametrize("title", PAGES[1:])
def test_a_deep_link_on_a_cold_server_fits_a_phone(new_page, home, title):
    page = new_page(PHONE)
    with serving(home) as server:
        visit(page, f"{server.url}/{title.lower()}")
        expect(page).to_have_title(f"{title} · DigitLab")
        expect(
            page.locator(".dl-tiles, .dl-table, .dl-pad, [data-testid=stVegaLiteChart]").first
        ).to_be_visible()
        assert page.get_by_test_id("stMain").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0
        assert max(page.get_by_role("radiogroup").evaluate_all(ROW_ENDS), default=0) <= 1
        expect(page.get_by_test_id("stMainMenu")).to_be_in_viewport(ratio=1)


def test_a_confusion_cell_shows_exactly_its_pictures_and_one_goes_to_the_board(page, server):
    model, test = digitlab.load_model("softmax"), shipped(28, "test")
    scores = model.scores(test.images)
    rows = np.flatnonzero((test.labels == 4) & (scores.argmax(axis=1) == 9))
    rows = rows[np.argsort(-scores[rows, 9])]
    visit(page, f"{server.url}/confusion?model=softmax")
    box = page.locator(
        '.mark-rect [aria-label*="True digit: 4"][aria-label*="answer: 9"]'
    ).first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)  # on its number
    expect(page).to_have_url(re.compile("cell=4-9"))
    page.reload()  # the view is a link
    tiles = page.locator("[data-digit]")
    expect(tiles).to_have_count(len(rows))
    assert tiles.evaluate_all("(all) => all.map((e) => e.dataset.digit)") == [
        f"mnist-test.{row}" for row in rows
    ]

    tiles.first.click()
    expect(page.locator('[data-model="softmax"] strong')).to_have_text("9")
    assert reading_after(page, 0)["models"]["softmax"]["scores"] == pytest.approx(scores[rows[0]], abs=1e-4)
    page.go_back()
    expect(tiles).to_have_count(len(rows))
    expect(page).to_have_url(re.compile("cell=4-9"))


def test_a_mean_digit_and_a_distorted_one_go_to_the_board(page, server):
    test = shipped(28, "test")
    pictures = {
        ("data", "The mean 3"): test.images[test.labels == 3].mean(axis=0),
        ("compare?view=robustness&change=Rotation", "(degrees): 30"): rotate(test.images[:1], 30)[0],
    }
    for (path, name), picture in pictures.items():
        visit(page, f"{server.url}/{path}")
        page.get_by_role("link", name=name).click()
        expected = digitlab.load_model("softmax").scores(picture.round())[0]
        expect(page.locator('[data-model="softmax"] strong')).to_have_text(str(expected.argmax()))
        assert reading_after(page, 0)["models"]["softmax"]["scores"] == pytest.approx(expected, abs=1e-4)


def test_a_widget_goes_into_the_link_and_tables_download(page, server):
    visit(page, f"{server.url}/confusion")
    choose(page, "Model", "Random forest")
    expect(page).to_have_url(re.compile("model=forest"))
    expect(page.locator(".dl-subheading").first).to_contain_text("Random forest")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download table").first.click()
    assert download.value.path().read_text("utf-8-sig").startswith("Digit,Precision,Recall,F1\n0,0.9")


def click_cell(page, true, predicted, matrix=0):
    chart = page.get_by_test_id("stVegaLiteChart").nth(matrix)
    cell = chart.locator(f'.mark-rect [aria-label*="True digit: {true}"][aria-label*="answer: {predicted}"]')
    settle(page)
    cell.first.click(force=True)
    expect(page.get_by_text(f"of the {true}s as {predicted}").first).to_be_visible()


def test_a_confusion_cell_can_be_chosen_again(page, server):
    visit(page, f"{server.url}/confusion?beside=knn")
    click_cell(page, 5, 3)
    click_cell(page, 7, 2)
    page.go_back()
    expect(page.get_by_text("of the 5s as 3").first).to_be_visible()
    click_cell(page, 7, 2)
    click_cell(page, 4, 9, matrix=1)
    click_cell(page, 7, 2)


def test_a_double_click_chooses_a_cell_and_its_pages_move_no_matrix(page, server):
    visit(page, f"{server.url}/confusion?model=forest-regressor&beside=forest&cell=0-9")
    chart = page.get_by_test_id("stVegaLiteChart").first
    heading = page.locator(".dl-heading")
    distance = "(chart, heading) => chart.getBoundingClientRect().y - heading.getBoundingClientRect().y"
    before = chart.evaluate(distance, heading.element_handle())
    chart.locator('.mark-rect [aria-label*="True digit: 8"][aria-label*="answer: 7"]').first.dblclick(
        force=True
    )
    expect(page.get_by_text("Page, of 5")).to_be_visible()
    settle(page)
    assert chart.evaluate(distance, heading.element_handle()) == pytest.approx(before, abs=1)
    follow(page, f"{page.url}&page=5")
    expect(page.locator(".st-key-rival-cell [data-digit]")).to_have_count(5)  # its only page


def test_log_scales_have_plain_numbers(page, server):
    visit(page, f"{server.url}/curves?models=cnn,linear&by=seconds")
    labels = page.locator(".role-axis-label text")
    expect(labels.filter(has_text="1,000")).to_have_count(1)
    expect(labels.filter(has_text=re.compile(r"\de"))).to_have_count(0)


def test_a_curve_of_one_point_is_a_dot(page, own_server, cli):
    cli("train", "forest", "--trees", 1, "--side", 8, "--name", "one")
    visit(page, f"{own_server.url}/curves?models=one,softmax")
    expect(page.locator('.mark-symbol.role-mark path[opacity="1"]')).to_have_count(2)


def test_on_a_phone_a_cells_pictures_come_into_view(new_page, server):
    page = new_page(PHONE)
    visit(page, f"{server.url}/confusion?beside=knn")
    click_cell(page, 4, 9)
    expect(page.locator(".st-key-cell [data-digit]").first).to_be_in_viewport()


def test_the_map_holds_my_digit_and_one_back_returns_to_it(page, server):
    visit(page, f"{server.url}/data?view=map")
    expect(page.get_by_alt_text("Your digit")).to_be_visible()
    page.locator('[data-digit="mnist-test.0"]').click()
    expect(page.get_by_test_id("answer")).to_have_text("7")
    page.go_back()
    expect(page.locator(".dl-map")).to_be_visible()


def test_a_download_has_the_weights_on_show_and_the_code_is_a_script(page, server):
    visit(page, f"{server.url}/weights?view=networks&model=mlp-numpy&moment=0")
    with page.expect_download() as download:
        page.get_by_role("button", name="Weights (.npz)").first.click()
    stored = np.load(download.value.path())
    assert download.value.suggested_filename == "mlp-numpy-before-training.npz"
    assert (stored["b1"].any(), str(stored["scaling"])) == (False, "x = pixels / 255")
    page.get_by_role("button", name="Show the code").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Python script").click()
    assert "sizes = [784, 50, 100, 10]" in download.value.path().read_text()
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_inside_fits_a_small_projector(new_page, server):
    page = new_page({"viewport": {"width": 1024, "height": 768}})
    visit(page, f"{server.url}/inside?step=by-hand")
    expect(page.locator(".dl-working")).to_be_in_viewport(ratio=1)
    photo, table = page.get_by_role("button", name="Photo"), page.locator(".dl-working")
    assert photo.bounding_box()["x"] + photo.bounding_box()["width"] <= table.bounding_box()["x"]
    page.set_viewport_size({"width": 740, "height": 360})  # a phone on its side
    assert table.locator("td").evaluate_all("(all) => all.every((e) => e.scrollWidth <= e.clientWidth)")
    page.set_viewport_size({"width": 1024, "height": 768})
    page.get_by_text("6. Fool it").click()
    assert page.locator(".dl-fooled").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0
    page.set_viewport_size({"width": 740, "height": 360})
    assert page.locator(".dl-fooled").bounding_box()["width"] > 400


def test_a_name_stays_text(page, own_server):
    name = "<img src=x> ![a](http://localhost:1/a) www.a.example"
    own_copy(own_server.home)
    manage.rename("copy", name)
    for path in ("", "compare", f"confusion?model=copy&beside={name}"):
        visit(page, f"{own_server.url}/{path}")
        expect(page.get_by_text(name).first).to_be_visible()
        expect(
            page.locator('img[src="x"], img[src*=":1/"], a[href*="a.example"], a[href*=":1/"]')
            .locator("visible=true")
            .filter(has_not=page.locator("span"))
        ).to_have_count(0)
    for path in ("inside?step=input", "inside?step=fool"):  # a long name leaves the answers in sight
        follow(page, f"{own_server.url}/{path}")
        assert page.locator(".dl-table").evaluate("(e) => e.scrollWidth - e.clientWidth") == 0


INSIDE = {
    "by-hand&linear=softmax": "Divided by their total",
    "by-hand&linear=logistic-8x8&snippet=on": "np.load",
    "by-hand&linear=linear": "not probabilities",
    "layers&model=cnn&layer=2": "patch × kernel",
    "layers&model=cnn&layer=3": "pool: largest",
    "layers&model=cnn&layer=8": "The output for 3",
    "layers&model=mlp&layer=1": "Excited most by",
    "layers&model=mlp-8x8": "384 units",
    "layers&model=forest&tree=40": "Tree 40 asks",
    "layers&model=forest-regressor&digit=mnist-test.8": "1 for 9, 1 for 7. Their mean is 6.40",
    "layers&model=tree": "The tree asks",
    "layers&model=knn&k=9": "the nearest 9 vote",
    "layers&model=svm": "Pulling hardest",
    "layers&model=naive-bayes": "Softmax of the totals",
    "input&crop=off": "centred but not cropped",
    "why": "Nearest in the 8×8 training set",
    "what-if&change=Rotation": "Turn clockwise",
    **{
        f"what-if&change=Earlier in training&model={name}&moment=1": "Checkpoint"
        for name in ("cnn", "forest-regressor", "knn")
    },
}


def test_every_step_inside_for_every_kind_of_model(page, room):
    visit(page, room.url)
    for step, text in INSIDE.items():
        follow(page, f"{room.url}/inside?step={step}")
        expect(page.get_by_text(text).first).to_be_visible()
        expect(page.locator('[data-testid="stException"], [data-testid="stAlert"]')).to_have_count(0)


def test_inside_follows_my_digit_and_shows_why_centring_matters(page, server):
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[7])
    reading_after(page, 1)
    page.get_by_role("link", name="Inside").click()
    page.get_by_text("1. Ink to input").click()
    expect(page.get_by_text("The lab reads this as 7")).to_be_visible()
    expect(page.get_by_text("⚠")).to_have_count(0)
    page.get_by_text("Centre", exact=True).click()
    expect(page.get_by_text("⚠").first).to_be_visible()

    page.get_by_role("button", name="Clear").click()
    draw_with_mouse(page, DIGITS[2])
    expect(page.get_by_text("The lab reads this as 2")).to_be_visible()
    page.get_by_text("3. How it decides").click()
    expect(page.get_by_label("The network answers 2")).to_be_visible()
    visit(page, f"{server.url}/inside?step=input&digit=mnist-test.4")
    expect(page.get_by_text("The lab reads this as 4")).to_be_visible()


def test_every_link_in_the_lessons_opens_as_meant(page, own_server):
    sign_in(page, own_server)
    links = re.findall(r"\(http://localhost:8501([^)]*)\)", (ROOT / "docs" / "lessons.md").read_text("utf-8"))
    assert len(links) > 10
    visit(page, own_server.url)
    for link in dict.fromkeys(links):
        follow(page, own_server.url + link)
        expect(page.get_by_test_id("stAlertContentWarning")).to_have_count(0)

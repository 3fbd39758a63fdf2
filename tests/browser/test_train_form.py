from playwright.sync_api import expect

from benchmarks.harness import settle, sign_in
from digitlab.training.algorithms import ALGORITHMS
from digitlab.training.presets import RECIPES
from tests.browser.conftest import choose, visit


def test_every_kind_of_model_has_a_recipe_by_which_the_form_offers_it():
    offered = {preset.recipe.algorithm.label for preset in RECIPES.values()}
    assert offered == {algorithm.label for algorithm in ALGORITHMS.values()}


def test_the_kind_comes_first_and_an_experiment_fills_the_form(page, own_server):
    sign_in(page, own_server)
    visit(page, f"{own_server.url}/train")
    command, dropout = page.locator("code").first, page.get_by_label("Dropout", exact=True)
    expect(page.get_by_role("combobox").first).to_have_accessible_name("Kind of model")
    expect(page.get_by_role("combobox", name="Library")).to_be_hidden()
    page.get_by_text("More settings").click()
    choose(page, "Library", "plain NumPy")
    expect(command).to_have_text("digitlab train mlp-quick --kind mlp-numpy")
    settle(page)
    choose(page, "Kind of model", "Decision tree")
    expect(command).to_have_text("digitlab train tree")

    for _ in range(2):  # the second click forgets the change
        page.get_by_role("button", name="Overfit 200 pictures").first.click()
        expect(command).to_have_text("digitlab train overfit")
        expect(page.get_by_role("combobox", name="Kind of model")).to_have_value("MLP")
        expect(page.get_by_label("Training pictures", exact=True)).to_have_value("200")
        expect(page.get_by_text("Overfit 200 pictures:").first).to_be_visible()
        dropout.fill("0.5")
        dropout.press("Tab")
        expect(command).to_have_text("digitlab train overfit --dropout 0.5")

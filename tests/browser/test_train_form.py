import re
import time

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg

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
    choose(page, "Kind of model", "Cross-validated logistic regression")
    expect(page.get_by_text(re.compile(r"the shipped model took \d+ min"))).to_be_visible()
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
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("With dropout 0.5:").first).to_be_visible()


def test_a_link_fills_the_form_and_a_reload_keeps_what_was_typed(page, server):
    sign_in(page, server)
    visit(page, f"{server.url}/train?recipe=mlp-quick&epochs=2&batch=50&base=mlp")
    command, rate = page.locator("code").first, page.get_by_label("Learning rate", exact=True)
    expect(command).to_have_text("digitlab train mlp-quick --epochs 2.0 --batch 50 --base mlp")
    rate.fill("1,000")
    rate.press("Tab")
    expect(page.get_by_text("Learning rate: expected a number")).to_be_visible()
    rate.fill("")
    rate.press_sequentially("0,1")
    rate.press("Tab")
    typed = "digitlab train mlp-quick --learning-rate 0.1 --epochs 2.0 --batch 50 --base mlp"
    expect(command).to_have_text(typed)
    for view in ("Manage models", "Train a model"):
        page.get_by_role("radio", name=view).click()
        settle(page)
    expect(page).to_have_url(re.compile("learning_rate=0.1"))
    expect(page.get_by_label("Batch", exact=True)).to_have_value("50")
    page.get_by_role("radio", name="Manage models").click()
    expect(page).to_have_url(re.compile("(?=.*view=models).*learning_rate=0.1"))
    page.reload()
    page.get_by_role("radio", name="Train a model").click()
    expect(command).to_have_text(typed)

    visit(page, f"{server.url}/train?recipe=softmax")
    expect(command).to_have_text("digitlab train softmax")  # its epochs have no short decimal
    visit(page, f"{server.url}/train?recipe=knn&k=many")
    expect(page.get_by_text("settings were not used: k: expected a whole number")).to_be_visible()


def test_the_form_outlasts_other_pages_and_follows_back(page, server):
    sign_in(page, server)
    visit(page, f"{server.url}/train?layers=32&name=Mine")
    command, epochs = page.locator("code").first, page.get_by_label("Epochs", exact=True)
    linked = "digitlab train mlp-quick --layers 32 --name Mine"
    expect(command).to_have_text(linked)
    for come_back in (page.go_back, page.get_by_role("link", name="Train").click):
        page.get_by_role("link", name="Class").click()
        expect(page.get_by_role("button", name="Pause collecting")).to_be_visible()
        come_back()
        expect(command).to_have_text(linked)

    for count in "5642":  # faster than the address follows
        epochs.fill(count)
        epochs.press("Tab")
    expect(page).to_have_url(re.compile("epochs=2"))
    choose(page, "Kind of model", "Decision tree")
    expect(page).to_have_url(re.compile("(?!.*epochs)(?=.*recipe=tree).*name=Mine"))
    page.reload()
    expect(command).to_have_text("digitlab train tree --name Mine")
    page.go_back()
    expect(command).to_have_text("digitlab train mlp-quick --layers 32 --epochs 2.0 --name Mine")


def test_learn_and_the_form_keep_their_settings_apart(page, server):
    sign_in(page, server)
    visit(page, f"{server.url}/train?view=learn&learning_rate=1&activation=sigmoid")
    page.get_by_role("radio", name="Train a model").click()
    expect(page.locator("code").first).to_have_text("digitlab train mlp-quick")
    visit(page, f"{server.url}/train?learning_rate=0.3")
    page.get_by_role("radio", name="Learn step by step").click()
    expect(page.locator('select[name="learning_rate"]')).to_have_value("1")
    expect(page).to_have_url(re.compile("form="))
    page.reload()
    page.get_by_role("radio", name="Train a model").click()
    expect(page.locator("code").first).to_have_text("digitlab train mlp-quick --learning-rate 0.3")


def test_a_late_refresh_with_the_old_address_and_values_does_not_change_the_form(page, own_server):
    late = []

    def relay(socket):
        server = socket.connect_to_server()

        def hold_refreshes(message):
            if BackMsg.FromString(message).rerun_script.is_auto_rerun:
                late.append(lambda: server.send(message))
            else:
                server.send(message)

        socket.on_message(hold_refreshes)

    page.route_web_socket("**/_stcore/stream", relay)
    sign_in(page, own_server)
    visit(page, f"{own_server.url}/train?recipe=tree")
    wait_until(page, lambda: late)
    page.get_by_role("button", name="Overfit 200 pictures").first.click()
    wait_until(page, lambda: list(own_server.home.glob("models/overfit*")))
    page.wait_for_timeout(500)  # a refresh that finds the queue idle also reruns the whole page
    late[0]()
    expect(page.get_by_text("It is on the board now")).to_be_visible()

    command, dropout = page.locator("code").first, page.get_by_label("Dropout", exact=True)
    dropout.fill("0.5")
    dropout.press("Tab")
    expect(command).to_have_text("digitlab train overfit --dropout 0.5")


def wait_until(page, is_true):
    deadline = time.monotonic() + 60
    while not is_true():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)

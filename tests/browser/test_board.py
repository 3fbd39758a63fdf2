"""The board's rows, its filter, and models that come, go or answer late."""

import json
import re

import numpy as np
from playwright.sync_api import expect

from benchmarks.harness import draw_with_mouse, on_pad, settle
from digitlab.models import manage
from digitlab.models.catalogue import catalogue
from digitlab.web.markup.labels import NUMBER_FORMATS
from tests.browser.conftest import reading_after, visit
from tests.browser.pads import expect_text, open_pad, press
from tests.drawings import DIGITS
from tests.test_jobs import wait_until
from tests.test_models import own_copy


def rows(page):
    return page.locator("[data-model]:visible")


def expect_models(page, ids):
    expect(rows(page)).to_have_count(len(ids))
    assert set(rows(page).evaluate_all("(all) => all.map((row) => row.dataset.model)")) == set(ids)


def test_every_row_is_in_view_with_its_family_and_its_kind_of_number(page, server):
    open_pad(page, f"{server.url}/pad")
    draw_with_mouse(page, DIGITS[5])
    answers = reading_after(page, 2)["models"]
    for model in catalogue().on_board:
        row = page.get_by_role("rowgroup", name=model.family.name).locator(f'[data-model="{model.id}"]')
        expect(row).to_be_in_viewport(ratio=0.99)
        scores = np.array(answers[model.id]["scores"])
        number = answers[model.id].get("value", scores.max())
        assert row.locator(".dl-says small").inner_text() == NUMBER_FORMATS[model.card.output](
            number, scores.sum()
        )
    expect(page.locator('[data-model="knn"] .dl-says small')).to_have_text(re.compile(r"^\d of 5$"))
    expect(page.locator('[data-model="svm"] .dl-says small')).to_have_text(re.compile(r"^\+\d\.\d$"))


def test_a_viewers_choice_of_models_is_kept_in_the_link(page, server):
    models = catalogue().on_board
    visit(page, server.url)
    draw_with_mouse(page, DIGITS[7])
    choice = page.get_by_label("Models to show")
    choice.select_option("8x8")
    expect_models(page, [model.id for model in models if model.side == 8])
    choice.select_option("families")
    expect_models(page, list({model.family: model.id for model in reversed(models)}.values()))
    choice.select_option("pick")
    press(page, "Untick all")
    for model_id in ("cnn", "tree"):
        page.locator(f'[data-model="{model_id}"] label').click()
    press(page, "Done")
    expect_models(page, ["cnn", "tree"])
    expect_text(page, "of 2 models say 7")
    expect(page.locator('[data-model="tree"] strong')).to_have_text(re.compile(r"\d"))
    page.set_viewport_size({"width": 1000, "height": 700})  # Streamlit reruns, with its copy of the link
    settle(page)
    assert page.url == f"{server.url}/?models=cnn,tree"

    open_pad(page, f"{server.url}/pad?models=cnn,gone")
    expect_models(page, ["cnn"])
    expect_text(page, "The link names “gone”")


def test_thirty_new_models_appear_and_leave_the_pad_in_view(page, own_server):
    open_pad(page, f"{own_server.url}/pad")
    before = rows(page).count()
    for n in range(30):
        own_copy(own_server.home, f"copy-{n}", of="softmax-8x8")
    # The server notices them in its own time, and the board with the next reading.
    wait_until(lambda: page.keyboard.press("e") or rows(page).count() == before + 30)
    last = page.locator('[data-model="copy-29"]')
    expect(last.locator("strong")).to_have_text(re.compile(r"\d"))
    last.scroll_into_view_if_needed()
    expect(page.get_by_test_id("pad")).to_be_in_viewport(ratio=1)
    expect(page.get_by_label("Models to show")).to_be_in_viewport(ratio=1)

    manage.rename("copy-29", "Ada's own")
    wait_until(lambda: page.keyboard.press("e") or "Ada's own" in last.inner_text())


def test_a_slow_model_waits_for_pen_up_and_keeps_its_row(page, server):
    def make_slow(socket):
        server_end, pen_down = socket.connect_to_server(), {}

        def ask(text):
            pen_down[json.loads(text)["seq"]] = json.loads(text)["pen_down"]
            server_end.send(text)

        def reply(text):
            whole = json.loads(text)
            if not whole.get("models"):
                return socket.send(text)
            fast = {model_id: answer for model_id, answer in whole["models"].items() if model_id != "mlp"}
            socket.send(json.dumps(whole | {"models": fast, "pending": ["mlp"]}))
            return pen_down[whole["seq"]] or socket.send(json.dumps(whole | {"late": True}))

        socket.on_message(ask)
        server_end.on_message(reply)

    page.route_web_socket("**/api/live", make_slow)
    page.route("**/api/predict?board", lambda route: route.abort())
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    open_pad(page, f"{server.url}/pad")
    first, *rest = on_pad(page, DIGITS[7])[0]
    page.mouse.move(*first)
    page.mouse.down()
    for point in rest:
        page.mouse.move(*point)
    expect(page.locator('[data-model="cnn"] strong')).to_have_text("7")
    expect(page.locator('[data-model="mlp"] strong')).to_have_text("…")
    page.mouse.up()
    assert reading_after(page, 1)["models"]["mlp"]["digit"] == 7
    expect(page.locator('[data-model="mlp"] strong')).to_have_text("7")
    assert f"{server.url}/api/board" not in requests

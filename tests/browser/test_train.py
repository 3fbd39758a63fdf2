"""The presenter's Train page, and what happens the second time that each thing is done."""

import json
import re
import shutil

import onnx
import pytest
from playwright.sync_api import expect

import digitlab
from benchmarks.harness import PHONE, draw_with_mouse, serving, settle, sign_in
from digitlab.data import collections
from digitlab.importing.exports import export_model
from digitlab.ink.strokes import check_strokes
from digitlab.models import manage
from digitlab.models.catalogue import catalogue, is_shipped
from tests.browser.conftest import choose, reading_after, visit
from tests.drawings import DIGITS
from tests.onnx_graphs import logistic
from tests.test_import_files import WEIGHTS, zipped

A_JOB = 180_000  # milliseconds, on a busy machine


@pytest.fixture(scope="module")
def shared_server(tmp_path_factory):
    """One for all these tests, since its worker takes seconds to load TensorFlow."""
    with serving(tmp_path_factory.mktemp("home")) as running:
        yield running


@pytest.fixture
def open_train(shared_server, new_page, monkeypatch):
    monkeypatch.setenv("DIGITLAB_HOME", str(shared_server.home))
    shutil.rmtree(shared_server.home / "models", ignore_errors=True)

    def opened(query="", **device):
        page = new_page(device) if device else new_page()
        sign_in(page, shared_server)
        visit(page, f"{shared_server.url}/train?{query}")
        return page

    return opened


def own_models():
    return [model for model in catalogue().models.values() if not is_shipped(model)]


def type_into(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def alert(page, text):
    return page.get_by_test_id("stAlert").filter(has_text=text)


def test_a_double_click_trains_one_model_which_then_answers(open_train):
    page = open_train("recipe=logistic-8x8")
    type_into(page, "Name", "Our <b>idea</b> 🙂")
    expect(page.locator("code").first).to_contain_text("--name 'Our <b>idea</b> 🙂'")
    button(page, "Train").dblclick(delay=80)
    result = alert(page, "Our <b>idea</b> 🙂: 96.86% on the test set")
    expect(result).to_contain_text("It learned from 1,000 pictures. It is on the board now.", timeout=A_JOB)
    expect(alert(page, "taken")).to_have_count(0)
    expect(page.locator(".mark-line.role-mark path").first).to_be_attached()
    manage.set_hidden(["our-b-idea-b"], True)
    expect(result).to_contain_text("It is hidden from the board.")
    manage.set_hidden(["our-b-idea-b"], False)
    manage.rename("our-b-idea-b", "Better")
    expect(alert(page, "Better: 96.86%")).to_be_visible()

    page.get_by_role("link", name="Draw").click()
    draw_with_mouse(page, DIGITS[3])
    assert "our-b-idea-b" in reading_after(page, 1)["models"]
    assert len(own_models()) == 1
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_role("combobox", name="Kind of model")).to_have_value(re.compile("Logistic"))


def test_fine_tune_and_learn_from_keep_their_choice_as_their_lists_change(open_train):
    digitlab.import_model(digitlab.load_model("softmax-8x8").estimator.arrays(), "Base")
    page = open_train("recipe=softmax-8x8")
    page.get_by_text("More settings").click()
    choose(page, "Learn from", "Files of my own")
    lines = [json.dumps({"label": digit, "strokes": strokes}) for digit, strokes in DIGITS.items()] * 2
    upload = {"name": "ours.jsonl", "mimeType": "", "buffer": "\n".join(lines).encode()}
    page.set_input_files("input[type=file]", upload)
    choose(page, "Fine-tune", "Base")
    type_into(page, "Seeds to try", "1")
    expect(page.locator("code").first).to_contain_text("--tries 1 --data ours.jsonl --base base")
    for view in ("Manage models", "Train a model"):
        page.get_by_role("radio", name=view).click()
        settle(page)
    if page.get_by_role("combobox", name="Learn from").is_hidden():
        page.get_by_text("More settings").click()
    expect(page.get_by_text("Using ours.jsonl")).to_be_visible()
    for typed, name in (("First", "First"), ("", "Base, fine-tuned")):  # each adds to the list to fine-tune
        collections.add(check_strokes(DIGITS[1]), 1, held=False)
        type_into(page, "Name", typed)
        expect(page.locator("code").first).to_have_text(re.compile(f"{typed or '--base base'}$"))
        button(page, "Train").click()
        expect(alert(page, f"{name}: ")).to_contain_text("On 4 of your digits", timeout=A_JOB)
        settle(page)
    expect(page.get_by_text("Earlier, First: ")).to_be_visible()
    assert [(each.card.recipe["base"], each.card.recipe["data"]) for each in own_models()[1:]] == [
        ("base", "ours.jsonl")
    ] * 2

    page.get_by_role("button", name="Show the code").click()
    expect(page.get_by_role("dialog").locator("code")).to_contain_text("--data ours.jsonl --base base")
    button(page, "Close").click()

    page.set_input_files("input[type=file]", upload | {"name": "more.jsonl"})
    expect(page.locator("code").first).to_contain_text("--data your-files")
    page.set_input_files("input[type=file]", [upload, upload | {"buffer": lines[0].encode()}])
    expect(page.get_by_text("Using ours.jsonl, more.jsonl, ours.jsonl", exact=True)).to_be_visible()
    manage.delete("base")
    button(page, "Train").click()
    expect(alert(page, "“Fine-tune” has been deleted")).to_be_visible()
    expect(page.get_by_role("combobox", name="Fine-tune")).to_have_value("Base (deleted)")
    button(page, "Remove").dblclick()
    expect(page.get_by_text("Using ours.jsonl")).to_be_hidden()


def test_on_a_phone_progress_is_in_view_and_a_double_click_stops_one_job(open_train):
    page = open_train("recipe=mlp-numpy", **PHONE, color_scheme="dark")
    type_into(page, "Epochs", "2000")
    for name in ("One", "Two"):
        type_into(page, "Name", name)
        expect(page.locator("code").first).to_contain_text(f"--epochs 2000.0 --name {name}")
        button(page, "Train").tap()
        expect(page.get_by_text(re.compile(f"{name}: (about|getting|waiting)"))).to_be_visible()
    page.reload()
    expect(page.get_by_role("progressbar").first).to_be_in_viewport()
    button(page, "Stop").first.dblclick(delay=150)
    expect(alert(page, "One: Stopped. Nothing was saved.")).to_be_visible()
    expect(page.get_by_text(re.compile("Two: (about|getting)"))).to_be_in_viewport()
    page.get_by_role("button", name="Show the code").tap()
    expect(page.get_by_role("dialog")).to_contain_text("sizes = ")
    page.locator('[class*="st-key-dl-stop"] button').last.dispatch_event("click")  # behind the dialog
    expect(alert(page, "Two: Stopped.")).to_be_visible()
    settle(page)
    expect(page.get_by_role("dialog")).to_be_visible()


def test_homework_is_imported_hidden_and_deleted_together(open_train, shared_server, new_page):
    page = open_train("view=import")
    files = {
        "Ada.npz": WEIGHTS,
        "Bo.digitlab": export_model(digitlab.load_model("softmax-8x8")),
        "Cy.pth": b"",
    }
    page.set_input_files("input[type=file]", {"name": "Week 3.zip", "mimeType": "", "buffer": zipped(files)})
    page.get_by_test_id("stBaseButton-primary").dblclick(delay=80)
    expect(alert(page, "2 imported, 1 refused")).to_contain_text("“Week 3”", timeout=A_JOB)
    expect(page.locator("code").filter(has_text="torch.onnx.export")).to_be_visible()
    assert [model.name for model in own_models()] == ["Ada", "Bo"]
    guest = new_page()
    visit(guest, f"{shared_server.url}/train?view=train")
    expect(guest.get_by_text("Only the presenter")).to_be_visible()
    expect(guest.get_by_text(re.compile("Cy|refused"))).to_have_count(0)

    page.set_input_files("input[type=file]", {"name": "Cy.npz", "mimeType": "", "buffer": WEIGHTS})
    expect(page.get_by_text("Using Cy.npz")).to_be_visible()
    choose(page, "Add to a group", "Week 3")
    for view, mark in (("Manage models", "Several at once"), ("Import", "Using Cy.npz")):
        page.get_by_role("radio", name=view).click()
        expect(page.get_by_text(mark)).to_be_visible()
    page.get_by_test_id("stBaseButton-primary").click()
    expect(alert(page, "Cy: ")).to_contain_text("joined the group “Week 3”", timeout=A_JOB)
    expect(page.get_by_text("Using Cy.npz")).to_be_hidden()
    expect(page.get_by_role("combobox", name="Add to a group")).to_have_value("")  # the next may differ
    page.get_by_text("What was refused").first.click()
    expect(page.locator("code").filter(has_text="torch.onnx.export")).to_be_visible()

    page.get_by_text("Manage models", exact=True).click()
    choose(page, "Which models", "Group: Week 3")
    button(page, "Hide them").click()
    expect(page.get_by_role("cell", name="no", exact=True)).to_have_count(3)
    button(page, "Delete them…").click()
    button(page, "Delete these 3").click()
    expect(page.get_by_role("cell", name="Week 3")).to_have_count(0)
    assert not own_models()


def test_delete_aims_at_the_chosen_model_and_survives_a_second_tab(open_train, shared_server):
    arrays = digitlab.load_model("softmax-8x8").estimator.arrays()
    digitlab.import_model(arrays, "Old")
    first, second = open_train("view=models"), open_train("view=models")
    digitlab.import_model(arrays, "New")
    type_into(first, "Name", "Older")
    button(first, "Rename").click()
    expect(first.get_by_role("rowheader", name="Older")).to_be_visible()
    for page in (first, second):
        button(page, "Delete…").click()
        expect(page.get_by_text("“Older” will be gone for good")).to_be_visible()
    button(first, "Delete it").click()
    expect(first.get_by_role("rowheader", name="Older")).to_have_count(0)
    button(second, "Delete it").click()
    expect(alert(second, "“Older” has been deleted")).to_be_visible()
    assert [model.name for model in own_models()] == ["New"]

    (shared_server.home / "models/new/weights.npz").write_text("damaged")
    page = open_train("view=models")
    while not alert(page, "cannot be opened").count():  # the server looks inside folders every two seconds
        visit(page, page.url)
    button(page, "Delete…").click()
    button(page, "Delete it").click()
    expect(alert(page, "cannot be opened")).to_have_count(0)
    assert not (shared_server.home / "models/new").exists()


def test_a_double_click_on_an_experiment_runs_it_once(open_train):
    page = open_train()
    button(page, "Too high a learning rate").first.dblclick(delay=80)
    expect(alert(page, "The loss went up")).to_be_visible(timeout=A_JOB)
    expect(page.get_by_text(re.compile("learning rate 2|waiting its turn"))).to_have_count(0)


def test_a_folder_with_an_onnx_model_imports_and_opens_on_inside(open_train, shared_server, tmp_path):
    for student in ("Ada", "Bo"):
        (tmp_path / "Week 4" / student).mkdir(parents=True)
        path = tmp_path / "Week 4" / student / "model.onnx"
        onnx.save(logistic(plain=False), path, save_as_external_data=True, location="model.onnx.data")
    page = open_train("view=import")
    page.get_by_text("Choose a whole folder").click()
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "Week 4")
    expect(page.get_by_test_id("stBaseButton-primary")).to_be_enabled()
    settle(page)
    page.get_by_test_id("stBaseButton-primary").click()
    expect(alert(page, "2 imported, 0 refused")).to_contain_text("“Week 4”", timeout=A_JOB)
    expect(page.get_by_role("cell", name="raw", exact=True)).to_have_count(2)
    assert [model.name for model in own_models()] == ["Ada model", "Bo model"]

    visit(page, f"{shared_server.url}/inside?step=why&of=ada-model&digit=mnist-test.0")
    expect(page.get_by_text(re.compile(r"Ada model\s+says 7"))).to_be_visible()
    visit(page, f"{shared_server.url}/inside?step=layers&model=ada-model&digit=mnist-test.0")
    expect(page.get_by_text("more than a plain stack of layers")).to_be_visible()

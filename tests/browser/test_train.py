import re

from playwright.sync_api import expect

import digitlab
from benchmarks.harness import draw_with_mouse, settle, sign_in
from digitlab.importing.exports import export_model
from tests.browser.conftest import choose, reading_after, visit
from tests.drawings import DIGITS


def type_into(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Tab")


def test_train_watch_draw_and_manage(page, own_server):
    sign_in(page, own_server)
    visit(page, f"{own_server.url}/train")
    type_into(page, "Name", "Our <b>idea</b> 🙂")
    type_into(page, "Batch", "8")
    expect(page.locator("code").first).to_contain_text("--batch 8 --name 'Our <b>idea</b> 🙂'")
    page.get_by_role("link", name="Draw").click()
    page.get_by_role("link", name="Train").click()
    expect(page.get_by_label("Batch", exact=True)).to_have_value("8")  # the form remembers
    type_into(page, "Name", "Our <b>idea</b> 🙂")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text(re.compile("Our <b>idea</b> 🙂: about"))).to_be_visible(timeout=90_000)
    page.reload()
    points = page.locator(".mark-symbol.role-mark path")
    expect(points.first).to_be_attached()
    early = points.count()
    expect(page.get_by_text("It is on the board now")).to_be_visible(timeout=90_000)
    expect(points).to_have_count(88)
    assert early < 88

    page.get_by_role("link", name="Draw").click()
    draw_with_mouse(page, DIGITS[3])
    assert reading_after(page, 1)["models"]["our-b-idea-b"]["digit"] == 3
    expect(page.get_by_role("rowheader").last).to_contain_text("Our <b>idea</b> 🙂")

    visit(page, f"{own_server.url}/train?view=models")
    page.get_by_text("Show it on the board").click()
    expect(page.locator("tbody tr").last).to_contain_text("no")
    type_into(page, "Name", "Second thoughts")
    page.get_by_role("button", name="Rename").click()
    expect(page.locator("tbody tr").last).to_contain_text("Second thoughts")
    page.get_by_role("button", name="Delete…").click()
    assert (own_server.home / "models" / "our-b-idea-b").exists()
    page.get_by_role("button", name="Delete it").click()
    expect(page.locator("tbody tr")).to_have_count(11)


def test_stop_diverge_upload_and_import(page, own_server):
    sign_in(page, own_server)
    visit(page, f"{own_server.url}/train?recipe=mlp")
    page.get_by_role("button", name="Train", exact=True).click()
    page.get_by_role("button", name="Stop").click()
    expect(page.get_by_text("Stopped. Nothing was saved.")).to_be_visible()
    page.get_by_role("button", name="Too high a learning rate").first.click()
    expect(page.get_by_text("The loss went up")).to_be_visible(timeout=90_000)

    choose(page, "Start from", "Quick MLP")
    settle(page)
    page.get_by_text("More settings").click()
    choose(page, "Learn from", "Files of my own")
    lines = "\n".join(
        f'{{"label": {digit}, "strokes": {strokes}}}' for digit, strokes in list(DIGITS.items()) * 2
    )
    page.set_input_files("input[type=file]", {"name": "ours.jsonl", "mimeType": "", "buffer": lines.encode()})
    choose(page, "Fine-tune", "MLP")
    expect(page.locator("code").first).to_contain_text("--data ours.jsonl --base mlp")
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_text("On 4 of your digits that were held out")).to_be_visible(timeout=90_000)

    visit(page, f"{own_server.url}/train?view=import")
    exported = export_model(digitlab.load_model("linear"))
    page.set_input_files("input[type=file]", {"name": "theirs.digitlab", "mimeType": "", "buffer": exported})
    page.get_by_test_id("stBaseButton-primary").click()
    expect(page.get_by_text("theirs: 86.10% on the test set")).to_be_visible()

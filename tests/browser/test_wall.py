import re

import pytest
from playwright.sync_api import expect

from benchmarks.harness import LAPTOP, PHONE, sign_in
from digitlab.data import collections
from digitlab.data.collections import Status
from digitlab.models.catalogue import catalogue
from digitlab.web.server import disk_cache
from tests.browser.conftest import choose, visit
from tests.test_collections import add

PROJECTOR = {"viewport": {"width": 1024, "height": 768}}


@pytest.fixture
def presenter(new_page, own_server):
    def open_wall(query="", device=LAPTOP):
        page = new_page(device)
        sign_in(page, own_server)
        visit(page, f"{own_server.url}/class?{query}")
        return page

    return open_wall


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_two_tabs_and_double_clicks(presenter, own_server):
    add(1)
    first, second = presenter(), presenter("collection=1")
    button(first, "New collection").click()
    first.get_by_label("Name of the new collection").fill("9B")
    button(first, "Start it").dblclick()
    expect(second.get_by_role("combobox", name="Collection")).to_have_value("9B")
    expect(second.get_by_text("0 drawings")).to_be_visible()
    export = second.get_by_role("button", name="Export")
    expect(export).to_be_disabled()
    button(second, "Pause collecting").dblclick(delay=150)
    expect(first.get_by_text("(paused)")).to_be_visible()
    expect(first.get_by_text("is not taking drawings")).to_be_visible()
    assert [(each.name, each.paused) for each in collections.collections()] == [
        ("9B", True),
        ("First collection", False),
    ]
    button(first, "Resume collecting").click()
    expect(button(second, "Pause collecting")).to_be_enabled()
    add(2)
    expect(export).to_be_enabled()

    button(first, "Rename or delete").click()
    first.get_by_label("New name").fill("<i>9C</i>")
    button(first, "Rename").click()
    expect(second.get_by_role("combobox", name="Collection")).to_have_value("<i>9C</i>")
    for view in ("collection-1", "collection-2"):
        disk_cache.write(("outputs", "0123abcd", view), {})
    button(second, "Rename or delete").click()
    second.get_by_text("Delete…").click()
    button(second, "Delete it").dblclick()
    expect(first.get_by_text("“<i>9C</i>” has been deleted")).to_be_visible()
    expect(first.get_by_text("1 drawing (paused)")).to_be_visible()
    assert [each.name for each in collections.collections()] == ["First collection"]
    saved = (own_server.home / "cache").glob("outputs-*")
    assert [path.stem for path in saved] == ["outputs-0123abcd-collection-1"]


def test_review_reaches_every_drawing_and_holds_still(presenter):
    keys = [add(n % 10) for n in range(45)]
    page = presenter("review=on", PHONE)
    tiles = page.locator(".st-key-review figure")
    expect(tiles).to_have_count(40)
    add(0)
    collections.take_back(keys[-1])
    expect(button(page, "Show 1 new")).to_be_visible()
    expect(tiles.first).to_contain_text("erased")
    tiles.nth(30).get_by_role("button").tap()
    expect(page.get_by_alt_text("Drawing 15, being edited")).to_be_in_viewport(ratio=1)
    expect(button(page, "Remove")).to_be_in_viewport(ratio=1)
    button(page, "Remove").tap()
    expect(button(tiles.nth(30), "Undo")).to_be_visible()
    assert collections.listing(1, Status.REMOVED) == [(15, 4)]
    button(page, "Undo").tap()
    expect(page.get_by_text("45 drawings")).to_be_visible()

    page.get_by_label("Page, of 2").fill("2")
    page.keyboard.press("Enter")
    expect(tiles).to_have_count(5)
    edit = tiles.last.get_by_role("button")
    edit.press("Enter")
    expect(button(page, "Save")).to_be_visible()
    expect(edit).to_be_focused()
    choose(page, "Label", "1")
    add(0, label=8, key=keys[0])  # its sender corrects it meanwhile
    expect(tiles.last.locator("figcaption")).to_have_text("8")
    button(page, "Save").tap()
    expect(tiles.last.locator("figcaption")).to_have_text("1")
    expect(edit).to_be_focused()
    assert collections.listing(1)[0] == (1, 1)


def test_the_wall_fits_a_projector_and_waits_for_the_pointer(presenter):
    for n in range(30):
        add(n % 10, label=n % 9)
    page = presenter(device=PROJECTOR)
    expect(page.locator("tbody tr", has_text=re.compile(r"%.*%"))).to_have_count(len(catalogue().on_board))
    expect(page.get_by_text("Each is scored on 30 drawings")).to_be_visible()
    expect(page.locator(".st-key-hardest figure")).to_have_count(6)
    for last in (".dl-standings tr:last-child td:last-child", ".st-key-hardest figcaption"):
        expect(page.locator(last).last).to_be_in_viewport(ratio=1)

    newest = page.locator(".st-key-latest a").first
    newest.hover()
    page.evaluate("performance.now = ((then) => () => then)(performance.now())")  # the pointer stays busy
    add(7)
    expect(page.get_by_text("Each is scored on 31")).to_be_visible()
    expect(newest).to_have_attribute("data-digit", "collection-1.30")
    page.evaluate("delete performance.now")
    expect(newest).to_have_attribute("data-digit", "collection-1.31")


def test_a_damaged_file_costs_only_the_wall(page, own_server):
    collections.database().write_bytes(b"not a database" * 100)
    visit(page, f"{own_server.url}/class?view=wall")
    expect(page.get_by_text(re.compile(r"collections\W+sqlite"))).to_be_visible()
    visit(page, f"{own_server.url}/confusion")
    expect(page.get_by_test_id("stVegaLiteChart").first).to_be_visible()

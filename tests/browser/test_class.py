import json
import re
import shutil

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from benchmarks.harness import PHONE, draw_with_mouse, settle, sign_in
from digitlab.data import collections
from digitlab.ink.strokes import check_strokes
from digitlab.models.catalogue import catalogue
from tests.browser.conftest import choose, draw_with_finger, reading_after, visit
from tests.drawings import DIGITS, HOUSE
from tests.test_jobs import wait_until
from tests.test_models import own_copy


def send(guest, strokes=None):
    asked = guest.locator(".dl-ask strong")
    expect(asked).to_have_text(re.compile(r"\d"))
    digit = int(asked.inner_text())
    draw_with_finger(guest, strokes or DIGITS[digit])
    guest.get_by_role("button", name="Send").tap()
    return digit


def test_a_presenter_and_two_guests(new_page, own_server):
    presenter, guests = new_page(), [new_page(PHONE), new_page(PHONE)]
    visit(presenter, f"{own_server.url}/api/sign-in?key={own_server.key}")
    assert own_server.key not in presenter.url
    visit(presenter, f"{own_server.url}/class")
    wall = presenter.locator(".st-key-latest figcaption")
    sent = []
    for guest in guests:
        visit(guest, f"{own_server.url}/class")
        sent.insert(0, str(send(guest)))
        expect(guest.get_by_text(f"The lab read it as {sent[0]}")).to_be_visible()
    expect(wall).to_have_text(sent)
    expect(presenter.locator("tbody tr", has_text="Convolutional")).to_contain_text("100.0%")
    assert own_server.key not in presenter.content()

    guests[1].get_by_role("button", name="Take my last drawing back").tap()
    expect(wall).to_have_text(sent[1:])
    send(guests[1], HOUSE)
    expect(presenter.get_by_text("1 drawing, 1 held back")).to_be_visible()
    presenter.get_by_text("Review drawings").click()
    presenter.get_by_role("button", name="Decide").click()
    choose(presenter, "Label", "0")
    presenter.get_by_role("button", name="Let it through").click()
    reviewed = presenter.locator(".st-key-review figcaption")
    expect(reviewed).to_have_text(["0", sent[1]])
    presenter.get_by_role("button", name="Edit").first.click()
    presenter.get_by_role("button", name="Remove", exact=True).click()
    expect(reviewed).to_have_text(["removed", sent[1]])
    presenter.get_by_text("Review drawings").click()
    expect(wall).to_have_text(sent[1:])

    with presenter.expect_download() as download:
        presenter.get_by_role("button", name="Export").click()
    assert json.loads(download.value.path().read_text())["label"] == sent[1]
    presenter.get_by_role("button", name="Pause collecting").click()
    expect(presenter.get_by_text("(paused)")).to_be_visible()
    send(guests[0])
    expect(guests[0].get_by_text("Collecting is paused")).to_be_visible()
    presenter.get_by_role("button", name="New collection").click()
    presenter.get_by_label("Name of the new collection").fill("<i>9B</i>")
    presenter.get_by_role("button", name="Start it").click()
    expect(presenter.get_by_text("0 drawings")).to_be_visible()
    guests[0].get_by_role("button", name="Send").tap()  # the refused drawing was not lost
    expect(wall).to_have_count(1)


def test_that_was_a_four(page, own_server):
    visit(page, own_server.url)
    draw_with_mouse(page, DIGITS[4])
    for label in (9, 4):  # a slip, then its correction
        page.get_by_role("button", name=f"That was a {label}").click()
        expect(page.get_by_text(f"Added as {label}")).to_be_visible()
    page.reload()
    reading_after(page, 2)
    page.get_by_role("button", name="That was a 4").click()
    expect(page.get_by_text("Added as 4")).to_be_visible()
    collections.set_paused(1, True)
    page.get_by_role("button", name="That was a 1").click()  # a pause stops only new drawings
    expect(page.get_by_text("Added as 1")).to_be_visible()
    page.get_by_role("button", name="Clear").click()
    draw_with_mouse(page, DIGITS[7])
    page.get_by_role("button", name="That was a 7").click()
    expect(page.get_by_text("Not added")).to_be_visible()
    expect(page.get_by_text("Collecting is paused")).to_be_visible()
    assert [label for _, label in collections.listing(1)] == [1]
    with page.expect_response("**/api/example"):
        page.keyboard.press("e")
    page.get_by_role("button", name="That was a 1").click()
    expect(page.get_by_text("Only your own handwriting")).to_be_visible()


def replay(server, messages, cookie=None):
    """Send a recorded visit down a fresh Streamlit socket, and return all that comes back."""
    replies = b""
    headers = {"Cookie": cookie} if cookie else {}
    with connect(
        f"ws://localhost:{server.port}/_stcore/stream", additional_headers=headers, max_size=None
    ) as socket:
        for message in messages:
            socket.send(message)
            while not ForwardMsg.FromString(reply := socket.recv(30)).HasField("script_finished"):
                replies += reply
    return replies


def test_a_guest_fails_at_every_presenter_action(new_page, own_server):
    own_copy(own_server.home)
    for held in (False, False, True):
        collections.add(check_strokes(DIGITS[1]), 1, held)
    guest, presenter, recorded = new_page(PHONE), new_page(), []
    for path in ("class?view=wall", "train", "train?view=import", "train?view=models"):
        visit(guest, f"{own_server.url}/{path}")
        expect(guest.get_by_text("sign-in link that the terminal")).to_be_visible()
        expect(
            guest.get_by_role(
                "button",
                name=re.compile("Pause|New collection|Export|Edit|Decide|Train|Import|Delete|Rename"),
            )
        ).to_have_count(0)

    # Hiding is not enough. Record the presenter doing everything, undo it, and replay it as a guest.
    def record(frame):
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            message.rerun_script.ClearField("fragment_id")
            message.rerun_script.ClearField("cached_message_hashes")
            recorded.append(message.SerializeToString())

    def press(name):
        presenter.get_by_role("button", name=name, exact=True).first.click()
        presenter.wait_for_timeout(300)
        settle(presenter)

    def state():
        models = catalogue()
        return (
            collections.collections(),
            {key: each.name for key, each in models.models.items()},
            models.hidden,
        )

    before = state()
    backup = shutil.copytree(own_server.home, own_server.home.with_name("backup"))
    presenter.on("websocket", lambda socket: socket.on("framesent", record))
    sign_in(presenter, own_server)
    visit(presenter, f"{own_server.url}/class")
    presenter.get_by_text("Review drawings").click()
    for name in (
        "Pause collecting",
        "Decide",
        "Let it through",
        "Edit",
        "Remove",
        "Edit",
        "Save",
        "New collection",
    ):
        press(name)
    presenter.get_by_label("Name of the new collection").fill("Theirs")
    press("Start it")
    visit(presenter, f"{own_server.url}/train?view=models")
    presenter.get_by_text("Show it on the board").click()
    presenter.get_by_label("Name", exact=True).fill("Renamed")
    for name in ("Rename", "Delete…", "Delete it"):
        press(name)
    visit(presenter, f"{own_server.url}/train?recipe=logistic-8x8")
    press("Train")
    expect(presenter.get_by_text("It is on the board now")).to_be_visible(timeout=90_000)
    (cookie,) = [
        f"{each['name']}={each['value']}"
        for each in presenter.context.cookies()
        if "digitlab" in each["name"]
    ]
    presenter.close()
    shutil.rmtree(own_server.home / "models")
    shutil.copytree(backup, own_server.home, dirs_exist_ok=True)
    assert state() == before

    replies = replay(own_server, recorded)
    assert state() == before
    assert not re.search(rb"Export|Decide|waiting its turn|getting ready", replies)
    assert b"Export" in replay(own_server, recorded, cookie)  # the same replay does work with the key
    wait_until(lambda: state() != before)

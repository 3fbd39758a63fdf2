import contextlib
import json
import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from digitlab import InputError, load_model
from digitlab.data import collections
from digitlab.data.collections import Status, inputs, storage
from digitlab.data.readers.files import read_source
from digitlab.data.views import collection_names, collections_problem, data_view, follow
from digitlab.ink.sample import Sample
from digitlab.ink.strokes import check_strokes
from digitlab.web.server.analyses import evaluate
from digitlab.web.server.classroom import Classroom
from tests.drawings import DIGITS, HOUSE
from tests.test_jobs import wait_until
from tests.test_models import STORED

KEY = "made-by-the-phone"


def add(digit, label=None, key=None):
    return collections.add(
        check_strokes(DIGITS[digit]), digit if label is None else label, held=False, key=key
    ).key


def test_format_1_always_opens(home, cli):
    """The stored file stands for what users have collected. Never regenerate it."""
    home.mkdir()
    shutil.copy(STORED / "format-1-collections.sqlite", collections.database())
    assert [(each.name, each.paused) for each in collections.collections()] == [
        ("Año 9 🙂", True),
        ("First collection", False),
    ]
    assert len(collections.listing(2, Status.HELD)) == 1
    assert cli("evaluate", "collection:first collection", "--json")[0]["text"]["correct"] == 10


def test_format_2_always_opens(home, cli):
    home.mkdir()
    shutil.copy(STORED / "format-2-collections.sqlite", collections.database())
    assert [(each.name, each.paused) for each in collections.collections()] == [
        ("École", True),
        ("First collection", False),
    ]
    assert (len(collections.listing(2, Status.HELD)), len(collections.listing(1, Status.REMOVED))) == (1, 1)
    assert cli("evaluate", "collection:first collection", "--json")[0]["text"]["correct"] == 9


def test_a_correction_follows_its_drawing_into_a_closed_collection():
    ink, key = check_strokes(DIGITS[2]), "k" * 16
    collections.add(ink, 2, False, key)
    collections.start("Next")
    assert collections.add(ink, 3, False, key).closed
    assert (collections.listing(1), collections.listing(2)) == ([(1, 3)], [])
    collections.remove(1)
    assert collections.add(ink, 6, False, key).removed


def test_a_newer_format_is_left_alone():
    add(1)
    with contextlib.closing(sqlite3.connect(collections.database())) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="newer"):
        add(1)


def test_a_name_stays_text_and_an_export_is_a_drawings_file(cli, tmp_path):
    name = '"); DROP TABLE drawings; <b>'
    collections.start(name)
    add(5)
    (tmp_path / "out.jsonl").write_bytes(collections.export(collections.collections()[0]))
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {
        "label": "5",
        "collection": name,
        "strokes": DIGITS[5],
    }
    assert cli("evaluate", tmp_path / "out.jsonl", "--json")[0]["text"]["accuracy"] == 1
    with pytest.raises(InputError, match="taken"):
        collections.start(name.lower())


def test_answers_follow_a_collection_as_it_changes():
    model = load_model("cnn")
    keys = [add(3), add(4, label=9), add(5)]
    assert evaluate(model, data_view("collection-1")).correct.tolist() == [True, False, True]
    collections.take_back(keys[0])
    collections.accept(2, 4)
    add(6)
    result = evaluate(model, data_view("collection-1"))
    assert (result.predicted.tolist(), result.accuracy) == ([4, 5, 6], 1)
    assert follow(result.view.link(2)).label == "6"


def test_what_is_not_a_digit_is_held_and_cannot_be_looked_at(own_server):
    add(1)
    reply = httpx.post(f"{own_server.url}/api/drawings", json={"strokes": HOUSE, "label": 8}).json()
    assert reply["held"]
    assert len(data_view("collection-1")) == 1
    with pytest.raises(InputError):
        follow("collection-1.2")


def test_prompts_stay_balanced_for_a_room_that_joins_at_once(own_server):
    for _ in range(3):
        add(0)
    with httpx.Client() as client:
        asked = Counter(client.post(f"{own_server.url}/api/prompt").json()["digit"] for _ in range(27))
    assert asked == dict.fromkeys(range(1, 10), 3)


def test_every_acknowledged_drawing_survives_a_kill(own_server):
    keys = []

    def write(digit):
        with httpx.Client(timeout=30) as client, contextlib.suppress(httpx.TransportError):
            for _ in range(40):
                response = client.post(
                    f"{own_server.url}/api/drawings", json={"strokes": DIGITS[digit], "label": digit}
                )
                keys.append(response.json()["key"])

    with ThreadPoolExecutor(20) as pool:
        writers = pool.map(write, list(range(10)) * 2)
        wait_until(lambda: len(keys) > 150)
        own_server.process.kill()
        list(writers)
    assert all(collections.take_back(key) for key in keys)


def open_format_1(home, *statements):
    home.mkdir()
    shutil.copy(STORED / "format-1-collections.sqlite", collections.database())
    with contextlib.closing(sqlite3.connect(collections.database())) as db, db:
        for statement in statements:
            db.execute(statement)
        return db.execute("SELECT id, collection, label, held, receipt, strokes FROM drawings").fetchall()


def test_the_migration_keeps_every_drawing_and_its_receipt(home):
    before = open_format_1(home)
    with storage.connect() as db:
        assert (
            db.execute("SELECT id, collection, label, held, key, strokes FROM drawings").fetchall() == before
        )
        assert db.execute("PRAGMA user_version").fetchone() == (2,)
    assert len(data_view("collection-1")) == 10
    assert collections.take_back(before[0][4])


def test_a_migration_that_fails_leaves_the_old_file(home, monkeypatch):
    open_format_1(home)
    before = collections.database().read_bytes()
    monkeypatch.setattr(storage, "MIGRATIONS", ((), (*storage.TO_FORMAT_2, "SELECT no_such_thing")))
    with pytest.raises(InputError):
        collections.collections()
    assert collections.database().read_bytes() == before


def test_commits_are_synced_for_a_power_cut():
    extra = 3
    with storage.connect() as db:
        assert db.execute("PRAGMA synchronous").fetchone() == (extra,)
        assert db.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_names_are_compared_in_unicode(home):
    open_format_1(home, "INSERT INTO collections (name) VALUES ('école'), ('École'), ('Straße')")
    assert collections.named("École").name == collections.named("E\u0301cole").name == "École"
    assert collections.named("école").name == "école"
    assert collections.named(" STRASSE").name == "Straße"
    with pytest.raises(InputError, match="any of"):
        collections.named("ÉCOLE")
    for taken in ("ÉCOLE", "AN\u0303O  9 🙂"):
        with pytest.raises(InputError, match="taken"):
            collections.start(taken)
    for free in ("3A班", "3A组", "ecole"):
        collections.start(free)


def test_renaming():
    collections.start("9b")
    collections.rename(2, "9B")
    with pytest.raises(InputError, match="taken"):
        collections.rename(1, "9b")
    with pytest.raises(InputError, match="deleted"):
        collections.rename(3, "9C")
    assert [each.name for each in collections.collections()] == ["9B", "First collection"]


def test_deleting_erases_and_never_reopens_an_older_collection():
    collections.start("Private")
    add(5)
    collections.delete(2)
    collections.delete(2)
    assert b"Private" not in collections.database().read_bytes()
    with pytest.raises(collections.PausedError):
        add(5)
    collections.delete(1)
    assert collections.collections()[0].paused
    collections.set_paused(3, False)
    add(5)
    assert [(each.id, len(collections.listing(each.id))) for each in collections.collections()] == [(3, 1)]


def test_a_key_stands_for_one_row():
    add(4, key=KEY)
    add(4, key=KEY)
    assert collections.listing(1) == [(1, 4)]
    collections.set_paused(1, True)  # which stops only new drawings
    add(4, label=9, key=KEY)
    assert collections.listing(1) == [(1, 9)]
    collections.accept(1, 4)
    add(4, label=9, key=KEY)  # a late repeat is no error, and the presenter's label stands
    with pytest.raises(collections.PausedError):
        add(7, key=KEY)
    assert collections.listing(1) == [(1, 4)]
    collections.set_paused(1, False)
    for label in (4, 1):  # nor does a correction change it, even by way of agreeing
        add(4, label=label, key=KEY)
    assert collections.listing(1) == [(1, 4)]
    add(7, key=KEY)  # other ink leaves what the presenter saved
    assert collections.listing(1) == [(1, 4), (2, 7)]
    add(3, key=KEY)
    assert collections.listing(1) == [(1, 4), (3, 3)]
    collections.start("Next")
    add(5, key=KEY)
    assert (collections.listing(1), collections.listing(2)) == ([(1, 4), (3, 3)], [(4, 5)])


def test_remove_can_be_undone_but_a_take_back_erases():
    add(5, key=KEY)
    pixels = data_view("collection-1").picture(0).tobytes()
    traces = [KEY.encode(), pixels, b"[[["]
    collections.remove(1)
    add(5, key=KEY)
    assert (collections.listing(1), collections.export(collections.collections()[0])) == ([], b"")
    assert collections.restore(1)
    collections.erase_removed([1])
    assert collections.listing(1) == [(1, 5)]
    collections.remove(1)
    assert all(trace in collections.database().read_bytes() for trace in traces)
    assert [collections.take_back(KEY), collections.take_back(KEY)] == [True, False]
    assert not collections.restore(1)
    assert not any(trace in collections.database().read_bytes() for trace in traces)


def test_a_send_that_arrives_after_its_take_back_is_not_stored():
    classroom = Classroom()
    classroom.take_back(KEY)
    with pytest.raises(InputError, match="taken back"):
        classroom.add(Sample(check_strokes(DIGITS[1])), 1, False, KEY, True)
    assert collections.listing(1) == []


def test_a_traced_drawing_stays_traced(tmp_path):
    for traced in (True, False):
        Classroom().add(Sample(check_strokes(DIGITS[1]), traced=traced), 1, False, None, False)
    (tmp_path / "out.jsonl").write_bytes(collections.export(collections.collections()[0]))
    for source in ("collection:First collection", tmp_path / "out.jsonl"):
        assert [sample.traced for sample in read_source(source)] == [True, False]


def test_stored_inputs_are_used_until_normalisation_changes(monkeypatch):
    add(3)
    monkeypatch.setattr(inputs, "normalised", lambda _sample: bytes(inputs.ROW_BYTES))
    assert collections.model_inputs([1]).images[28].any()
    monkeypatch.setattr(inputs, "normalisation_version", lambda: "next")
    assert not collections.model_inputs([1]).images[28].any()


def test_a_damaged_file_is_named_and_costs_only_itself(home):
    home.mkdir()
    collections.database().write_bytes(b"not a database" * 100)
    assert collection_names() == {}
    assert "collections.sqlite" in collections_problem()
    with pytest.raises(InputError, match=r"collections\.sqlite"):
        add(1)
    assert collections.database().read_bytes() == b"not a database" * 100


def test_one_reply_says_everything_and_is_the_same_when_repeated(own_server):
    with httpx.Client(base_url=f"{own_server.url}/api/") as client:
        drawing = {"strokes": DIGITS[4], "label": 7, "key": KEY}
        reply = client.post("drawings", json=drawing).json()
        assert client.post("drawings", json=drawing).json() == reply
        assert (reply["stored"], reply["paused"], reply["text"]) == (True, False, "4")
        assert reply["digit"] != 7
        assert load_model("cnn").name in reply["fooled"]
        assert collections.listing(1) == [(1, 7)]
        assert client.post("drawings", json=drawing | {"key": "short"}).status_code == 400

        collections.set_paused(1, True)
        refused = client.post("drawings", json=drawing | {"key": KEY * 2}).json()
        assert (refused["stored"], refused["paused"]) == (False, True)
        assert client.get("collecting").json() == {"paused": True}
        assert [client.post("take-back", json={"key": KEY}).status_code for _ in range(2)] == [200, 200]
        assert collections.listing(1) == []

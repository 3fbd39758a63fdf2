import contextlib
import json
import shutil
import sqlite3
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from digitlab import InputError, load_model
from digitlab.analysis.evaluation import evaluate
from digitlab.data import collections
from digitlab.data.views import data_view, follow
from digitlab.ink.strokes import check_strokes
from tests.drawings import DIGITS, HOUSE
from tests.test_jobs import wait_until
from tests.test_models import STORED


def add(digit, label=None):
    return collections.add(check_strokes(DIGITS[digit]), digit if label is None else label, held=False)


def test_format_1_always_opens(home, cli):
    """The stored file stands for what users have collected. Never regenerate it."""
    home.mkdir()
    shutil.copy(STORED / "format-1-collections.sqlite", collections.database())
    assert [(each.name, each.paused) for each in collections.collections()] == [
        ("Año 9 🙂", True),
        ("First collection", False),
    ]
    assert len(collections.listing(2, held=True)) == 1
    assert cli("evaluate", "collection:first collection", "--json")[0]["text"]["correct"] == 10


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
    receipts = [add(3), add(4, label=9), add(5)]
    assert evaluate(model, data_view("collection-1")).right.tolist() == [True, False, True]
    collections.take_back(receipts[0])
    collections.accept(2, 4)
    add(6)
    result = evaluate(model, data_view("collection-1"))
    assert (result.answers.tolist(), result.accuracy) == ([4, 5, 6], 1)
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
    receipts = []

    def write(digit):
        with httpx.Client(timeout=30) as client, contextlib.suppress(httpx.TransportError):
            for _ in range(40):
                response = client.post(
                    f"{own_server.url}/api/drawings", json={"strokes": DIGITS[digit], "label": digit}
                )
                receipts.append(response.json()["receipt"])

    with ThreadPoolExecutor(20) as pool:
        writers = pool.map(write, list(range(10)) * 2)
        wait_until(lambda: len(receipts) > 150)
        own_server.process.kill()
        list(writers)
    assert all(collections.take_back(receipt) for receipt in receipts)

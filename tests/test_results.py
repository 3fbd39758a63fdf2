"""Heavy results: once for everybody, on few workers, in bounded memory."""

import subprocess
import sys
import threading
import time

import numpy as np
import pytest

import digitlab
from digitlab.web.server import analyses
from digitlab.web.server.priority import Priority
from digitlab.web.server.results import WORKERS, Results


def test_thirty_who_ask_at_once_share_one_computation():
    results, release, calls = Results(Priority()), threading.Event(), []

    def compute():
        calls.append(1)
        release.wait(30)
        return object()

    futures = [results.submit(("map", 8), compute) for _ in range(30)]
    release.set()
    assert {future.result() for future in futures} == {results.get(("map", 8), compute)}
    assert len(calls) == 1


def test_different_work_shares_a_few_workers_and_may_ask_for_more():
    results, calls = Results(Priority()), []

    def shared_part():
        calls.append(1)
        time.sleep(0.05)  # long enough for the other worker to want it too
        return 7

    def compute():
        return results.get(("inner",), shared_part), threading.get_ident()

    answers = [results.submit(("outer", n), compute) for n in range(30)]
    inner, threads = zip(*(future.result(30) for future in answers), strict=True)
    assert (set(inner), len(calls)) == ({7}, 1)
    assert len(set(threads)) <= WORKERS


def test_a_failure_is_not_kept():
    results = Results(Priority())
    with pytest.raises(ZeroDivisionError):
        results.get(("x",), lambda: 1 / 0)
    assert results.get(("x",), lambda: 1) == 1


def test_nobody_is_left_waiting_when_the_server_stops():
    results, release = Results(Priority()), threading.Event()
    *_, last = [results.submit((n,), lambda: release.wait(30)) for n in range(WORKERS + 1)]
    results.close()
    release.set()
    assert "stopping" in str(last.exception(30))


def test_the_least_recently_used_results_are_dropped():
    results = Results(Priority(), most_bytes=25_000)
    for n in (1, 2, 1, 3):
        results.get((n,), lambda: {"zeros": np.zeros(10_000, np.uint8)})
    assert results.get((1,), lambda: None) is not None
    assert results.get((2,), lambda: None) is None
    assert len(results.get(("too large",), lambda: np.zeros(10**6))) == 10**6


def test_a_result_on_disk_outlives_the_server_unless_it_is_damaged(home):
    def ask(value):
        return Results(Priority()).get(
            ("../regions", (3, 8)), lambda: {"x": np.array([value])}, on_disk=True
        )["x"][0]

    assert [ask(1), ask(2)] == [1, 1]
    (file,) = (home / "cache").iterdir()
    file.write_text("damaged")
    assert ask(3) == 3


def test_the_same_weights_with_another_activation_get_their_own_robustness():
    original = digitlab.load_model("mlp-numpy")
    twin = digitlab.import_model(original.folder / "weights.npz", activation="relu")
    assert analyses.robustness(twin)["Shift"].max() < analyses.robustness(original)["Shift"].max() - 0.05


def test_importing_the_server_starts_nothing(home):
    code = "import threading, digitlab.web.server.startup; print(threading.active_count())"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"1"
    assert not home.exists()

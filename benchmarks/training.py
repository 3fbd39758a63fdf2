"""Training to 99% against the usual Keras convnet, and the waits round a job on the Train page."""

import json
import sys
import time
from statistics import median

from benchmarks.draw import OURS_ANSWERED, pen_up_latencies, updates_a_second
from benchmarks.harness import (
    BASELINES,
    DIGITLAB,
    LAPTOP,
    PAD_READY,
    chromium,
    header,
    row,
    run_timed,
    scratch_folder,
    serving,
    settle,
    sign_in,
)
from digitlab.models.names import slug
from digitlab.training.presets import RECIPES

SEEDS = (0, 1, 2)


def to_99_percent() -> None:
    header(
        "Seed", "`cnn-quick` (s)", "Its test accuracy", "Usual convnet to 99.0% (s)", "Its epochs", "Ratio"
    )
    with scratch_folder() as folder:
        for seed in SEEDS:
            commands = (
                [*DIGITLAB, "train", "cnn-quick", "--seed", seed, "--json"],
                [sys.executable, BASELINES / "usual_convnet.py", seed],
            )
            ours, theirs = (json.loads(run_timed(command, folder).output) for command in commands)
            mine, other = ours["train_seconds"], theirs["train_seconds"]
            row(
                seed,
                f"{mine:.1f}",
                f"{ours['test_accuracy']:.2%}",
                f"{other:.1f}",
                theirs["epochs"],
                f"{other / mine:.1f}×",
            )


def waits_on_the_page() -> None:
    header("Recipe", "Click to the first point (s)", "Click to a usable model, less its training (s)")
    with scratch_folder() as folder, serving(folder) as server, chromium() as browser:
        page = browser.new_page(**LAPTOP)
        sign_in(page, server)
        for recipe in ("mlp-quick", "cnn-quick"):
            page.goto(f"{server.url}/train?recipe={recipe}")
            settle(page)
            time.sleep(8)  # about what it takes to read the form
            page.get_by_role("button", name="Train", exact=True).click()
            clicked = time.perf_counter()
            name = RECIPES[recipe].name
            page.wait_for_function(
                f"document.querySelector('[aria-label*=\"for {name}\"] .mark-line.role-mark path')"
            )
            first_point = time.perf_counter() - clicked
            card = folder / "models" / slug(name) / "model.json"
            while not card.exists():
                time.sleep(0.01)
            overhead = time.perf_counter() - clicked - json.loads(card.read_bytes())["card"]["train_seconds"]
            row(f"`{recipe}`", f"{first_point:.2f}", f"{overhead:.2f}")


def drawing_meanwhile() -> None:
    header("While `cnn-quick` trains", "Pen-up to the answer's frame (ms)", "Updates a second")
    with scratch_folder() as folder, serving(folder) as server, chromium() as browser:
        page = browser.new_page(**LAPTOP)
        sign_in(page, server)
        page.goto(f"{server.url}/train?recipe=cnn-quick")
        page.get_by_label("Epochs", exact=True).fill("100")
        page.keyboard.press("Tab")
        page.get_by_text("--epochs 100").wait_for(state="attached")
        page.get_by_role("button", name="Train", exact=True).click()
        page.get_by_text(" left").wait_for(timeout=120_000)
        page.get_by_role("link", name="Draw").click()
        page.wait_for_selector(PAD_READY)
        lifts, _ = pen_up_latencies(page, OURS_ANSWERED, seed=0)
        row("Draw page", f"{median(lifts):.1f}", f"{updates_a_second(page):.0f}")


if __name__ == "__main__":
    to_99_percent()
    waits_on_the_page()
    drawing_meanwhile()

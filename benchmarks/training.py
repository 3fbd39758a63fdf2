"""Training to 99% against the usual Keras convnet, and the waits round a job on the Train page."""

import json
import sys
import time

from benchmarks.harness import (
    BASELINES,
    DIGITLAB,
    LAPTOP,
    chromium,
    header,
    row,
    run_timed,
    scratch_folder,
    serving,
    settle,
    sign_in,
)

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
            page.wait_for_function(
                f"document.querySelector('[aria-label*=\"for {recipe}\"] .mark-line.role-mark path')"
            )
            first_point = time.perf_counter() - clicked
            card = folder / "models" / recipe / "model.json"
            while not card.exists():
                time.sleep(0.01)
            overhead = time.perf_counter() - clicked - json.loads(card.read_bytes())["card"]["train_seconds"]
            row(f"`{recipe}`", f"{first_point:.2f}", f"{overhead:.2f}")


if __name__ == "__main__":
    to_99_percent()
    waits_on_the_page()

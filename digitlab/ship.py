"""Rebuild `artifacts/`: `python -m digitlab.ship [ID ...]`, or `make artifacts`."""

import os
import shutil
import sys
import tempfile

from sklearn.datasets import load_digits

from digitlab.data.shipped import FOLDER, shipped
from digitlab.models.catalogue import catalogue
from digitlab.models.network import NETWORKS
from digitlab.models.npz import pack
from digitlab.places import SHIPPED_MODELS, home, write_whole
from digitlab.training.presets import SHIPPED
from digitlab.training.train import train
from digitlab.training.training_data import redrawn
from digitlab.web.server.analyses import (
    adversarial_robustness,
    hidden_map,
    pixel_map,
    robustness,
    top_activations,
)
from digitlab.web.server.disk_cache import SHIPPED_CACHE


def write_data() -> None:
    digits = load_digits()
    small = {"images": digits.images.astype("uint8"), "labels": digits.target.astype("uint8")}
    write_whole(FOLDER / "digits-8x8.npz", pack(small, compress=True))
    common = {"images": redrawn(shipped(28, "test"), 8).images}
    write_whole(FOLDER / "mnist-test-8x8.npz", pack(common, compress=True))


def write_model(model_id: str) -> None:
    # The old model stays until the new one is whole.
    fresh, place = SHIPPED_MODELS / f".{model_id}", SHIPPED_MODELS / model_id
    shutil.rmtree(fresh, ignore_errors=True)
    card = train(SHIPPED[model_id], fresh, order=list(SHIPPED).index(model_id)).card
    shutil.rmtree(place, ignore_errors=True)
    fresh.rename(place)
    print(f"{model_id}: {card.test_accuracy:.2%} in {card.train_seconds:.1f} s", flush=True)


def write_cache() -> None:
    """What the pages would otherwise compute on a first visit."""
    shutil.rmtree(SHIPPED_CACHE, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["DIGITLAB_HOME"] = scratch
        for side in (28, 8):
            pixel_map(side)
        for model in catalogue().models.values():
            robustness(model)
            adversarial_robustness(model)
            if model.family is NETWORKS:
                hidden_map(model)
                top_activations(model)
        shutil.copytree(home() / "cache", SHIPPED_CACHE)


if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(SHIPPED):
        sys.exit(f"No shipped model is called {min(unknown)}. Choose from {', '.join(SHIPPED)}.")
    if not sys.argv[1:]:  # every model's stored results are on this data, so it changes only with them all
        write_data()
    for chosen in sys.argv[1:] or SHIPPED:
        write_model(chosen)
    write_cache()

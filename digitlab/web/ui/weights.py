"""What the views of a model's weights share: choosing it, its checkpoint, and downloads."""

import numpy as np
import streamlit as st

from digitlab.arrays import Array
from digitlab.importing.options import HIDDEN_ACTIVATIONS
from digitlab.models.model import Model
from digitlab.models.network import Network
from digitlab.models.npz import pack
from digitlab.web.ui import look, url
from digitlab.web.ui.checkpoints import Checkpoint, chosen_checkpoint
from digitlab.web.ui.code import model_code_button


def choose(models: list[Model], with_slider: bool = True) -> tuple[Model, Model]:
    """A model, and the same model at the chosen point in its training."""
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        model = url.model(models)
        checkpoint = chosen_checkpoint(model) if with_slider else Checkpoint(model, "")
        download(checkpoint)
    return model, checkpoint.model


def download(checkpoint: Checkpoint) -> None:
    """The weights that are on show, and the script that makes them."""
    model = checkpoint.model
    look.download_button(
        "Weights (.npz)",
        lambda: weights_file(model),
        f"{checkpoint.file_stem}.npz",
        help_text=f"For inputs of `{scaling_note(model)}`",
    )
    model_code_button(model)


def weights_file(model: Model, **more: Array) -> bytes:
    """Weights are of no use without the pixels' scaling and the activation, so the file says those too."""
    notes = {"scaling": np.array(scaling_note(model))}
    hidden = model.estimator.layers[:-1] if isinstance(model.estimator, Network) else ()
    activations = {layer.activation for layer in hidden}
    if len(activations) == 1 and activations <= set(HIDDEN_ACTIVATIONS):
        notes["activation"] = np.array(activations.pop())
    return pack(model.estimator.arrays() | notes | more)


def scaling_note(model: Model) -> str:
    return f"x = {model.card.scaling.formula()}"

"""Pictures of the training digits that a model keeps."""

import numpy as np

from digitlab.arrays import FULL_INK, Array, Images
from digitlab.data.shipped import shipped
from digitlab.data.splits import validation_count
from digitlab.data.views import TRAINING_SETS, data_view
from digitlab.models.model import Model
from digitlab.models.pca import Projection
from digitlab.web.markup.pictures import Tile
from digitlab.web.ui import gallery


def training_tile(model: Model, projection: Projection, row: int, point: Array, caption: str) -> Tile:
    """The picture itself if it is a shipped one. Of any other, the model has only its components."""
    recipe = model.card.recipe
    if not recipe.get("data") and not recipe.get("generated"):
        pictures = len(shipped(model.side, "train"))
        row += validation_count(int(recipe.get("validation", 0)), pictures)
        if 0 <= row < pictures:
            return gallery.digit_tile(data_view(TRAINING_SETS[model.side]), row, caption)
    return gallery.picture_tile(rebuilt(model, projection, point), "A training digit, rebuilt", caption)


def rebuilt(model: Model, projection: Projection, coordinates: Array) -> Images:
    pixels = projection.rebuild(coordinates.astype(np.float32)).reshape(1, model.side, model.side)
    return model.card.scaling.undo(pixels)[0].clip(0, FULL_INK[model.side])

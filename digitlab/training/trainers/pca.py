"""The first step of the trainers that compare distances: fewer numbers a picture make that fast."""

from typing import NamedTuple

import numpy as np
from sklearn.decomposition import PCA

from digitlab.arrays import Array
from digitlab.models.pca import Projection
from digitlab.training.monitor import Monitor
from digitlab.training.trainers.scikit import timed_fit


class Reduced(NamedTuple):
    pca: PCA
    projection: Projection
    points: Array  # the training pictures, in the half precision that they are stored in
    seconds: float


def reduce_pictures(monitor: Monitor, components: int) -> Reduced:
    pixels = monitor.training_data.flat(monitor.training_data.train)
    if components > len(pixels):
        monitor.notes.append(f"{len(pixels)} pictures have only {len(pixels)} principal components.")
    pca = PCA(min(components, len(pixels)), svd_solver="covariance_eigh")
    seconds = timed_fit(pca, pixels)
    projection = Projection(pca.mean_, np.ascontiguousarray(pca.components_))
    return Reduced(pca, projection, projection(pixels).astype(np.float16), seconds)

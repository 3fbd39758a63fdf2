"""Whether a file stores its pictures column by column, as EMNIST and MATLAB do."""

import cv2
import numpy as np

from digitlab.arrays import Array, Images
from digitlab.data.readers.source import Note
from digitlab.data.shipped import shipped

FEWEST, MOST = 4, 200  # pictures that vote; with fewer, they may just be wide digits
REFERENCES = 2000
MAJORITY = 0.7
LEAST_GAIN = 0.05  # in mean similarity; transposed digits gain about 0.15, and wide upright ones lose
SKETCH_SIDE = 10


def is_transposed(images: Images, say: Note) -> bool:
    """Digits are taller than wide. If these are not, see which way round they look most like known ones."""
    inked = images[images.any(axis=(1, 2))]
    voters = inked[:: max(1, len(inked) // MOST)].astype(np.float32)
    if len(voters) < FEWEST or np.mean(_spread(voters.sum(axis=1)) > _spread(voters.sum(axis=2))) <= 0.5:
        return False
    references = _sketches(shipped(images.shape[1], "train").images[:REFERENCES])

    def likeness(candidates: Images) -> Array:
        """Each one's cosine similarity to its nearest neighbour."""
        return (_sketches(candidates) @ references.T).max(axis=1)

    upright, transposed = likeness(voters), likeness(voters.mT)
    turned = max((likeness(np.rot90(voters, turns, (1, 2))) for turns in (1, -1)), key=np.mean)
    is_turned = turned.mean() > transposed.mean()
    gains = (turned if is_turned else transposed) - upright
    if np.mean(gains > 0) < MAJORITY or gains.mean() < LEAST_GAIN:
        return False
    if is_turned:
        say("the digits seem to lie on their side, and were read as they are")
        return False
    say("the pictures are stored transposed, as EMNIST's are, and were turned upright")
    return True


def _spread(profiles: Array) -> Array:
    """The variance of the ink's position along each profile."""
    shares = profiles / profiles.sum(axis=1, keepdims=True)
    positions = np.arange(profiles.shape[1])
    return shares @ positions**2 - (shares @ positions) ** 2


def _sketches(images: Images) -> Array:
    """Unit vectors of the pictures, cropped and shrunk so that size and place do not count."""
    sketches = []
    for image in np.ascontiguousarray(images, np.float32):
        left, top, width, height = cv2.boundingRect((image > image.max() / 4).astype(np.uint8))
        side, centre = max(width, height), (left + (width - 1) / 2, top + (height - 1) / 2)
        square = cv2.getRectSubPix(image, (side, side), centre)
        sketches.append(cv2.resize(square, (SKETCH_SIDE, SKETCH_SIDE), interpolation=cv2.INTER_AREA).ravel())
    return sketches / np.linalg.norm(sketches, axis=1, keepdims=True)

"""Which value is paper in a file of pictures, and which is full ink."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from digitlab.arrays import FULL_INK, Array, Images
from digitlab.data.readers.source import Note
from digitlab.errors import InputError

type Conversion = Callable[[Images], Images]
PICTURE = (1, 2)  # the axes of one picture in a stack
USUAL_FULL_INK = (1, 16, 255)
SCALED_TWICE = 0.1  # ink this faint was divided by too much, as 0-16 pixels are by 255
LARGEST_VALUE = 1e30  # leaves room for arithmetic in 32 bits
# As shares of a typical picture's contrast:
SAME_LEVEL = 0.02
OTHER_PAPER = 0.25
FAINTEST_INK = 0.3
MOST_GRAIN = 0.35
CLEARLY_FARTHER = 3  # how many times farther from its paper a picture must reach to overrule the file
GRAIN_DEVIATIONS = 5  # median absolute deviations of the paper, within which a pixel is not ink
SHARE_AT_PAPER = 0.3  # even an 8×8 digit leaves this much of its paper untouched
FEWEST_TO_STANDARDISE = 10


def choose_conversion(stacks: Sequence[Images], examined: Images, say: Note) -> Conversion:
    """`examined` is a sample of the `stacks`. Paper is what the pictures' margins hold."""
    lowest = float(np.min([stack.min() for stack in stacks]))
    highest = float(np.max([stack.max() for stack in stacks]))
    if not -LARGEST_VALUE < lowest <= highest < LARGEST_VALUE:  # also true of NaN
        raise InputError("some pixels are missing, infinite or absurdly large")
    lows, highs = examined.min(axis=PICTURE), examined.max(axis=PICTURE)
    inked = highs > lows
    if not inked.any():
        return _usual_units(lowest, highest)
    if lowest < 0 and _is_standardised_by_pixel(examined):
        say(
            "each pixel was standardised on its own, so each was stretched back to run from paper to full ink"
        )
        return partial(
            _stretched,
            paper=np.min([stack.min(axis=0) for stack in stacks], axis=0),
            ink=np.max([stack.max(axis=0) for stack in stacks], axis=0),
        )

    papers = np.median(_margins(examined[inked]), axis=1)
    paper, low, high = (float(np.median(values)) for values in (papers, lows[inked], highs[inked]))
    if low < paper == 0 < high and lowest >= -128 and highest < 128 and not (examined % 1).any():
        say("took the pixels as signed bytes, in which values over 127 come out negative")
        return lambda images: _stretched(images.astype(np.int16) % 256, paper=0, ink=255)
    contrast = high - low
    ink_is_high = high - paper >= paper - low
    paper_is_even = min(paper - low, high - paper) <= SAME_LEVEL * contrast
    paper_is_shared = np.abs(papers - paper).max() <= OTHER_PAPER * contrast
    if paper_is_even and paper_is_shared and not _have_unit_length(examined[inked]):
        if paper == low == 0 and highest > SCALED_TWICE and high <= max(USUAL_FULL_INK):
            return _usual_units(lowest, highest)
        is_inverse = not ink_is_high and paper in USUAL_FULL_INK and lowest >= 0
        ink = highest if ink_is_high else 0 if is_inverse else lowest
        if np.ptp(papers) <= SAME_LEVEL * contrast:
            say(f"took {paper:.4g} as paper and {ink:.4g} as full ink, and rescaled the pixels to match")
            return partial(_stretched, paper=paper, ink=ink)
    say(f"paper or ink varies (paper is about {paper:.3g}), so each picture was rescaled by its own contrast")
    return partial(_by_own_contrast, ink_is_high=ink_is_high, usual_contrast=max(high - paper, paper - low))


def _margins(images: Images) -> Array:
    """The edge pixels near the corners. An 8×8 digit touches the middle of an edge."""
    side = images.shape[1]
    edge = np.ones((side, side), bool)
    edge[1:-1, 1:-1] = False
    middle = slice(side // 4, -side // 4)
    edge[middle, :] = edge[:, middle] = False
    return images[:, edge]


def _is_standardised_by_pixel(images: Images) -> bool:
    """As by scikit-learn's StandardScaler: each pixel has a paper value of its own, which is its lowest."""
    papers = images.min(axis=0)
    varies = images.max(axis=0) > papers
    if len(images) < FEWEST_TO_STANDARDISE or not varies.any():
        return False
    share_at_paper = (images == papers)[:, varies].mean()
    usual = np.median(papers[varies])
    return bool(share_at_paper > SHARE_AT_PAPER and np.isclose(papers[varies], usual).mean() < 0.5)


def _have_unit_length(images: Images) -> bool:
    """As from `keras.utils.normalize`, which leaves the ink faint."""
    lengths = np.sqrt(np.square(images, dtype=np.float64).sum(axis=PICTURE))
    return bool(np.allclose(lengths, 1, atol=0.01) and images.max() < 1)


def _usual_units(lowest: float, highest: float) -> Conversion:
    if not 0 <= lowest <= highest <= max(USUAL_FULL_INK):
        raise InputError(f"expected pixel values of 0-255, 0-16 or 0-1, found {lowest:g} to {highest:g}")
    full = next(full for full in USUAL_FULL_INK if highest <= full)

    def convert(images: Images) -> Images:
        factor = FULL_INK[images.shape[1]] / full
        if images.dtype.kind in "iu" and factor.is_integer():  # whole numbers stay at a byte each
            return images.astype(np.uint8, copy=False) * np.uint8(factor)
        return images.astype(np.float32) * np.float32(factor)

    return convert


def _stretched(images: Images, paper: Array | float, ink: Array | float) -> Images:
    """The straight line that takes `paper` to 0 and `ink` to full ink."""
    span = np.subtract(ink, paper, dtype=np.float32)
    shares = np.subtract(images, paper, dtype=np.float32) / np.where(span == 0, 1, span)
    return np.rint(shares.clip(0, 1) * FULL_INK[images.shape[1]]).astype(np.uint8)


def _by_own_contrast(images: Images, ink_is_high: bool, usual_contrast: float) -> Images:
    """For photos: each has its own paper, grain and ink."""
    margins = _margins(images).astype(np.float32)
    papers = np.median(margins, axis=1)  # (n,)
    grain = GRAIN_DEVIATIONS * np.median(np.abs(margins - papers[:, None]), axis=1)
    darkness = (images - papers[:, None, None]) * (1 if ink_is_high else -1)  # (n, side, side)
    darkness[-darkness.min(axis=PICTURE) > CLEARLY_FARTHER * darkness.max(axis=PICTURE)] *= -1
    ink = darkness.max(axis=PICTURE)
    darkness[(ink < FAINTEST_INK * usual_contrast) & (ink < 2 * grain)] = 0  # grain alone is a blank picture
    paper = np.minimum(grain, MOST_GRAIN * ink)
    return _stretched(darkness, paper[:, None, None], ink[:, None, None])

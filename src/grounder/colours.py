"""Names the colours of an object's pixels."""

import cv2
import numpy as np

from tandem.arrays import Array
from tandem.vocabulary import COLOURS

_HUES = {
    10: "red",
    21: "orange",
    35: "yellow",
    88: "green",
    130: "blue",
    150: "purple",
    170: "pink",
    180: "red",
}
"""Each colour's last hue, in OpenCV's half degrees."""
_SIDE_PX = 40
_BORDER_PX = 5


def colour_names(rgb: Array) -> Array:
    """For each pixel, an index into `COLOURS`."""
    hue, saturation, value = np.moveaxis(cv2.cvtColor(rgb, cv2.COLOR_RGB2HSV), -1, 0)
    names = np.array([COLOURS.index(name) for name in _HUES.values()])[
        np.searchsorted(list(_HUES), hue, "right")
    ]
    dull_orange = (names == COLOURS.index("orange")) & ((saturation < 170) | (value < 170))
    rules = {
        "black": value < 62,
        "white": (saturation < 55) & (value > 150),
        "grey": saturation < 65,
        "brown": dull_orange,
    }
    return np.select(list(rules.values()), [COLOURS.index(name) for name in rules], names)


def colour_shares(rgb: Array, box: Array) -> Array:
    """The share of each of `COLOURS` in a box, less what also shows around it, summing to 1."""
    scale = (_SIDE_PX - 2 * _BORDER_PX) / np.maximum(box[2:] - box[:2], 1)
    warp = np.column_stack([np.diag(scale), _BORDER_PX - box[:2] * scale])
    names = colour_names(
        cv2.warpAffine(rgb, warp, (_SIDE_PX, _SIDE_PX), borderMode=cv2.BORDER_REPLICATE)
    )
    inside = np.zeros(names.shape, bool)
    inside[_BORDER_PX:-_BORDER_PX, _BORDER_PX:-_BORDER_PX] = True
    own, around = (
        np.bincount(names[part], minlength=len(COLOURS)) / part.sum() for part in (inside, ~inside)
    )
    shares = np.maximum(own - 0.6 * around, 0) + 1e-6
    return np.asarray(shares / shares.sum())

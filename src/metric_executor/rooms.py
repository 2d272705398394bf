"""Splits the mapped floor into rooms where it narrows."""

import cv2
import numpy as np
from scipy import ndimage
from skimage.segmentation import expand_labels, watershed

from tandem.arrays import Array

_DOOR_M, _DOUBLE_DOOR_M = 0.85, 2.2
_HIDDEN_FLOOR_M2 = 4.0
"""An unknown patch this small, with room all round it, is the floor under furniture."""


def segment(inside: Array, walls: Array, cell_m: float) -> Array:
    """A room number for each cell that is `inside` the building or borders on it; 0 elsewhere."""
    rooms = np.zeros(inside.shape, np.int32)
    y, x, height, width = cv2.boundingRect(inside.view(np.uint8))
    if width == 0:
        return rooms
    crop = np.s_[max(x - 4, 0) : x + width + 4, max(y - 4, 0) : y + height + 4]
    gaps, _ = ndimage.label(~inside[crop] & ~walls[crop])
    small = np.bincount(gaps.ravel())[gaps] * cell_m**2 < _HIDDEN_FLOOR_M2
    space = (inside[crop] | small) & ~walls[crop]
    width_m = 2 * cell_m * (cv2.distanceTransform(space.view(np.uint8), cv2.DIST_L2, 5) - 0.5)

    cores, _ = ndimage.label(width_m > _DOOR_M)
    wide_cores, count = ndimage.label(width_m > _DOUBLE_DOOR_M)
    # A core with wide parts is replaced by them, which splits it at double doors.
    narrow = (cores > 0) & ~np.isin(cores, cores[wide_cores > 0])
    seeds = np.where(narrow, cores + count, wide_cores)
    rooms[crop] = expand_labels(watershed(-width_m, seeds, mask=space), 0.5 / cell_m)
    return rooms

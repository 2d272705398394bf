"""Splits the mapped floor into rooms where it narrows."""

import cv2
import numpy as np

from tandem.arrays import Array, compiled

_DOOR_M, _DOUBLE_DOOR_M = 0.85, 2.2
_HIDDEN_FLOOR_M2 = 4.0
"""An unknown patch this small, with room all round it, is the floor under furniture."""
_BORDER_M, _AROUND = 0.4, np.ones((3, 3), np.uint8)


def segment(inside: Array, walls: Array, cell_m: float) -> Array:
    """A room number for each cell that is `inside` the building or borders on it; 0 elsewhere."""
    rooms = np.zeros(inside.shape, np.int32)
    y, x, height, width = cv2.boundingRect(inside.view(np.uint8))
    if width == 0:
        return rooms
    crop = np.s_[max(x - 4, 0) : x + width + 4, max(y - 4, 0) : y + height + 4]
    gaps = _numbered(~inside[crop] & ~walls[crop])
    small = (np.bincount(gaps.ravel()) * cell_m**2 < _HIDDEN_FLOOR_M2).take(gaps)
    space = (inside[crop] | small) & ~walls[crop]
    width_m = 2 * cell_m * (cv2.distanceTransform(space.view(np.uint8), cv2.DIST_L2, 5) - 0.5)

    cores = _numbered(width_m > _DOOR_M)
    wide_cores = _numbered(width_m > _DOUBLE_DOOR_M)
    # A core with wide parts is replaced by them, which splits it at double doors.
    narrow = (cores > 0) & ~np.isin(cores, cores[wide_cores > 0])
    seeds = np.where(narrow, cores + wide_cores.max(), wide_cores)
    levels = np.where(space, 1 + np.minimum(width_m, _DOUBLE_DOOR_M) / cell_m, 0).astype(np.uint8)
    seeded = (seeds > 0).view(np.uint8)
    numbers = _flooded(seeds, seeded > cv2.erode(seeded, _AROUND), levels).astype(np.uint16)
    for _ in range(round(_BORDER_M / cell_m)):
        numbers += cv2.dilate(numbers, _AROUND) * (numbers == 0)
    rooms[crop] = numbers
    return rooms


def _numbered(mask: Array) -> Array:
    """Its connected parts from 1 up, and 0 outside it."""
    return cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1]


@compiled
def _flooded(seeds: Array, rims: Array, levels: Array) -> Array:
    """Numbers spread from their seeds' rims, over the highest levels first, never over level 0."""
    (nx, ny), numbers, top = seeds.shape, seeds.copy(), int(levels.max())
    queues = np.empty((top + 1, seeds.size), np.int32)
    heads, tails = np.zeros(top + 1, np.int64), np.zeros(top + 1, np.int64)
    for x in range(nx):
        for y in range(ny):
            if rims[x, y]:
                level = levels[x, y]
                queues[level, tails[level]] = x * ny + y
                tails[level] += 1
    for level in range(top, 0, -1):
        while heads[level] < tails[level]:
            x, y = divmod(queues[level, heads[level]], ny)
            heads[level] += 1
            for i, j in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if 0 <= i < nx and 0 <= j < ny and levels[i, j] and not numbers[i, j]:
                    numbers[i, j], due = numbers[x, y], min(levels[i, j], level)
                    queues[due, tails[due]] = i * ny + j
                    tails[due] += 1
    return numbers

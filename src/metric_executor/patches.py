"""Sums up a search in patches of floor, as evidence of what is not there."""

import numpy as np

from metric_executor.coverage import Survey
from tandem.arrays import Array
from tandem.grid import pooled
from tandem.places import Cell, MapSnapshot, Patch

_SIDE = 8
"""In cells of the coarse grid."""
_LEAST_M2 = 0.3


def find_patches(survey: Survey, snapshot: MapSnapshot, trodden: Array) -> list[Patch]:
    """Squares of the mapped floor, cut where rooms meet. `trodden` is on the map's own grid."""
    grid = survey.grid
    factor = snapshot.grid.shape[0] // grid.shape[0]
    mapped = pooled(np.isin(snapshot.cells, (Cell.FLOOR, Cell.FURNITURE)), factor) / factor**2
    cells = np.argwhere((mapped > 0) | (survey.worth_m2 > 0))
    at, centres = (cells[:, 0], cells[:, 1]), grid.centres(cells)
    rooms = snapshot.rooms[snapshot.room_grid.at(centres)]
    keys = (rooms.astype(np.int64) << 32) + (cells[:, 0] // _SIDE << 16) + cells[:, 1] // _SIDE
    keys, groups = np.unique(keys, return_inverse=True)

    def total(values: Array) -> Array:
        return np.bincount(groups, values, len(keys))

    # The middle of the open floor, since that of all the cells could lie in a wall.
    weights = mapped[at] + 0.01
    middles = np.column_stack([total(weights * axis) / total(weights) for axis in centres.T])
    columns = (
        middles,
        keys >> 32,
        total(mapped[at]) * grid.cell_m**2,
        total(survey.worth_m2[at] - survey.unsearched_m2[at]),
        total(survey.unsearched_m2[at] * survey.shown[at]),
        total(survey.unsearched_m2[at] * ~survey.shown[at]),
        total(pooled(trodden, factor)[at]) > 0,
    )
    rows = zip(*(column.tolist() for column in columns), strict=True)
    patches = (Patch(tuple(middle), *rest) for middle, *rest in rows)
    return [patch for patch in patches if patch.floor_m2 >= _LEAST_M2]

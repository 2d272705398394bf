"""Rays cast across the map."""

import math

import numpy as np

from tandem.arrays import Array, compiled
from tandem.grid import Grid

RAYS = 120
"""In a full circle, starting at +x."""
OPAQUE, OCCUPIED, SHADOW, WANTED = 1, 2, 4, 8
"""What a cell may be to a `sweep`, as bits."""
_STRIDE = 0.6
"""Cells between the points of a ray."""
_DIRECTIONS = np.array([(math.cos(a), math.sin(a)) for a in np.arange(RAYS) * math.tau / RAYS])


def heights_along(
    grid: Grid, values: Array, starts: Array, end: Array, spare_m: Array
) -> tuple[Array, Array]:
    """Sample a map along the lines from (n, 2) `starts` to `spare_m` short of one `end`.

    Returns the (n, k) values met, and the (n, k) share of the way to `end` at each of them.
    """
    lengths = np.linalg.norm(end - starts, axis=1)
    steps = np.linspace(0, 1, int(lengths.max() / grid.cell_m * 1.5) + 2)
    shares = np.maximum(1 - spare_m / lengths, 0)[:, None] * steps
    return values[grid.at(starts[:, None] + shares[..., None] * (end - starts)[:, None])], shares


@compiled
def sweep(x: float, y: float, reach: float, skip: Array, kinds: Array, cells: Array) -> int:
    """The `WANTED` cells that a camera at (x, y) would see all round, in units of cells.

    Writes rows of (i, j, ray) into `cells`, each cell once, leaving out the rays in `skip`, and
    returns how many. A ray that has crossed furniture ends at a `SHADOW`: floor that the camera
    has looked over, and not seen. Indices are unsigned, which numba need not test.
    """
    (nx, ny), side = kinds.shape, 2 * int(reach) + 3
    unmet, count = np.full(side * side, WANTED, np.uint8), 0
    corner = (int(x) - side // 2) * side + int(y) - side // 2
    for ray in range(RAYS):
        dx, dy, ends_at = _DIRECTIONS[ray, 0], _DIRECTIONS[ray, 1], 0
        for step in range(2, 0 if skip[ray] else int(reach / _STRIDE)):
            across, up = x + _STRIDE * step * dx, y + _STRIDE * step * dy
            if not (0 <= across < nx and 0 <= up < ny):
                break
            i, j = int(across), int(up)
            kind, own = kinds[np.uint64(i), np.uint64(j)], np.uint64(i * side + j - corner)
            if kind & ends_at:
                break
            # Always written and seldom kept: a branch here would be mispredicted half the time.
            row = np.uint64(count)
            cells[row, 0], cells[row, 1], cells[row, 2] = i, j, ray
            count += kind & unmet[own] != 0
            unmet[own] = 0
            if kind & OPAQUE:
                break
            ends_at |= SHADOW if kind & OCCUPIED else 0
    return count

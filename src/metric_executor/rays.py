"""Rays cast across the map."""

import math

import numpy as np

from tandem.arrays import Array, compiled
from tandem.grid import Grid

RAYS = 120
"""In a full circle, starting at +x."""
_ACROSS, _UP = (
    np.array([f(n * math.tau / RAYS) for n in range(RAYS)]) for f in (math.cos, math.sin)
)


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
def sweep(
    x: float,
    y: float,
    reach: float,
    skip: Array,
    opaque: Array,
    occupied: Array,
    shadow: Array,
    wanted: Array,
) -> Array:
    """The `wanted` cells that a camera at (x, y) would see all round, in units of cells.

    Returns rows of (i, j, ray), each cell once, leaving out the rays in `skip`. A ray that
    has crossed furniture ends at a `shadow`: floor that the camera has looked over, and not seen.
    """
    side = 2 * int(reach) + 3
    met = np.zeros((side, side), np.bool_)
    cells = np.empty((side * side, 3), np.int64)
    count = 0
    for ray in range(RAYS):
        dx, dy, crossed = _ACROSS[ray], _UP[ray], False
        for step in range(2, 0 if skip[ray] else int(reach / 0.6)):
            i, j = math.floor(x + 0.6 * step * dx), math.floor(y + 0.6 * step * dy)
            if not (0 <= i < opaque.shape[0] and 0 <= j < opaque.shape[1]) or (
                crossed and shadow[i, j]
            ):
                break
            a, b = i - int(x) + side // 2, j - int(y) + side // 2
            if wanted[i, j] and not met[a, b]:
                met[a, b] = True
                cells[count, 0], cells[count, 1], cells[count, 2] = i, j, ray
                count += 1
            if opaque[i, j]:
                break
            crossed |= occupied[i, j]
    return cells[:count].copy()

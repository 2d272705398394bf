"""Square grids laid over the floor, and shortest ways across them. Arrays are indexed [x, y]."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tandem.arrays import Array, compiled
from tandem.errors import BadInput

MAX_MAP_M2 = 50_000
"""Of the rectangle round a map, which takes about 20 kB for each square metre."""
STEPS = np.array(
    [
        *[(1, 0), (2, 1), (1, 1), (1, 2), (0, 1), (-1, 2), (-1, 1), (-2, 1)],
        *[(-1, 0), (-2, -1), (-1, -1), (-1, -2), (0, -1), (1, -2), (1, -1), (2, -1)],
    ]
)
"""Sixteen moves, anticlockwise from +x. Ways made of them are within 3% of straight lines."""
_LENGTHS = np.hypot(*STEPS.T)
_JUMPED = np.where(_LENGTHS[:, None, None] > 2, (STEPS[:, None] + [[0], [1]]) // 2, STEPS[:, None])
"""(16, 2, 2) the two cells that a knight's move jumps over. For other moves, both are its end."""
_RIM = 2
"""A search frames its grid with this many closed cells, so that no move leaves the array."""
Window = tuple[slice, slice]
EVERYWHERE: Window = (slice(None), slice(None))
_CROSS = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
_FOOT = np.ones((5, 5), np.uint8)


@dataclass(frozen=True)
class Grid:
    """Where an array lies on the floor."""

    x_m: float
    y_m: float
    """The corner of cell [0, 0]."""
    cell_m: float
    shape: tuple[int, int]

    @property
    def layout(self) -> tuple[float, float, float]:
        """The corner and the size of a cell, for compiled loops."""
        return float(self.x_m), float(self.y_m), float(self.cell_m)

    @property
    def corners(self) -> Array:
        """(4, 2) positions, the lowest first and the highest last."""
        nx, ny = self.shape
        return self.centres(np.array([(0, 0), (nx, 0), (0, ny), (nx, ny)]) - 0.5)

    def cells(self, points: ArrayLike) -> Array:
        """(..., 2) indices of the cells under (..., 2 or 3) points, clamped to the grid."""
        points = np.asarray(points, float, "C")
        rows = points.reshape(-1, points.shape[-1])
        return _cells(rows, *self.layout, *self.shape).reshape(*points.shape[:-1], 2)

    def at(self, points: ArrayLike) -> tuple[Array, Array]:
        """`cells` in the form that indexes an array."""
        cells = self.cells(points)
        return cells[..., 0], cells[..., 1]

    def centres(self, cells: ArrayLike) -> Array:
        """(..., 2) positions of the middles of (..., 2) cells."""
        return np.asarray(np.add(cells, 0.5) * self.cell_m + (self.x_m, self.y_m))

    def centres_of(self, mask: Array) -> Array:
        """(n, 2) positions of the middles of the cells that a mask has set."""
        return _centres_of(np.ascontiguousarray(mask), *self.layout)

    def around(self, point: ArrayLike, radius_m: float) -> tuple[Window, "Grid"]:
        """The slices that cut out a square about a point, and the grid of that square."""
        x, y = np.asarray(point, float).tolist()[:2]
        corners = np.array([(x - radius_m, y - radius_m), (x + radius_m, y + radius_m)])
        (x0, y0), (x1, y1) = _cells(corners, *self.layout, *self.shape).tolist()
        corner = self.x_m + x0 * self.cell_m, self.y_m + y0 * self.cell_m
        part = Grid(*corner, self.cell_m, (x1 - x0 + 1, y1 - y0 + 1))
        return (slice(x0, x1 + 1), slice(y0, y1 + 1)), part

    def spanning(self, points: Array) -> Window:
        """The slices that cut out the box round (n, 2 or 3) points."""
        xs, ys = self.cells(points).T.tolist()
        return slice(min(xs), max(xs) + 1), slice(min(ys), max(ys) + 1)

    def all_centres(self) -> Array:
        """(nx, ny, 2) positions of the middle of every cell."""
        return self.centres_of(np.ones(self.shape, bool)).reshape(*self.shape, 2)

    def carried_over(self, values: Array, old: "Grid") -> Array:
        """A (..., nx, ny) array on an `old` grid within this one, padded with zeros to fill it."""
        x, y = self.cells(old.centres((0, 0))).tolist()
        result = np.zeros((*values.shape[:-2], *self.shape), values.dtype)
        result[..., x : x + old.shape[0], y : y + old.shape[1]] = values
        return result

    def coarser(self, factor: int) -> "Grid":
        shape = self.shape[0] // factor, self.shape[1] // factor
        return Grid(self.x_m, self.y_m, self.cell_m * factor, shape)


def check_map_size(low: Array, high: Array, what: str) -> None:
    """Refuse a map between two corners before it fills the memory. `what` asks for it."""
    width_m, depth_m = (high - low).tolist()
    if not width_m * depth_m <= MAX_MAP_M2:
        raise BadInput(
            f"{what} would make the map {width_m:,.0f} by {depth_m:,.0f} m, "
            f"and it may cover at most {MAX_MAP_M2:,} square metres"
        )


def pooled(mask: Array, factor: int) -> Array:
    """How many cells of a mask are set in each cell of a grid up to 15 times coarser."""
    return _pooled(np.ascontiguousarray(mask).view(np.uint8), factor)


def bridged(known: Array) -> Array:
    """A mask without its gaps of up to four cells, which on the map are too small for a foot."""
    closed = cv2.morphologyEx(known.view(np.uint8), cv2.MORPH_CLOSE, _FOOT)
    return closed.view(bool)


def outline(blocked: Array, grid: Grid) -> Array:
    """The (n, 2) middles of the blocked cells that border on a free one."""
    return grid.centres_of(blocked > cv2.erode(blocked.view(np.uint8), _CROSS).view(bool))


def distances(cost: Array, sources: ArrayLike, limit: float = math.inf) -> Array:
    """The least cost from any of (n, 2) `sources` to each cell; infinite where there is no way.

    `cost` is the price of crossing one cell's width there, and infinite on what cannot be crossed.
    A way that costs more than `limit` counts as none.
    """
    return _Search(cost).field(sources, limit).copy()


def distances_between(cost: Array, cells: Array) -> Array:
    """(n, n) `distances` from each of (n, 2) cells to each."""
    search, (x, y) = _Search(cost), cells.T
    rows = [search.field(cell, math.inf, until=cells)[x, y] for cell in cells]
    return np.reshape(rows, (len(cells), len(cells)))


class _Search:
    """A grid of costs, laid out flat for `_dijkstra`."""

    def __init__(self, cost: Array) -> None:
        self._cost = np.pad(np.asarray(cost, np.float64, "C"), _RIM, constant_values=np.inf)
        least, most, *_ = cv2.minMaxLoc(self._cost, (self._cost < np.inf).view(np.uint8))
        self._range = 0.999 * least or 1.0, most
        self._strides = np.array([self._cost.shape[1], 1])
        self._moves = STEPS @ self._strides, _JUMPED @ self._strides

    def field(self, sources: ArrayLike, limit: float, until: ArrayLike = ()) -> Array:
        """Given (n, 2) cells to go on `until`, it may be too high for any that lie beyond them."""
        ends = self._flat(sources), self._flat(until)
        best = _dijkstra(self._cost.ravel(), *self._moves, *ends, float(limit), *self._range)
        return best.reshape(self._cost.shape)[_RIM:-_RIM, _RIM:-_RIM]

    def _flat(self, cells: ArrayLike) -> Array:
        return np.asarray((np.asarray(cells, np.int64).reshape(-1, 2) + _RIM) @ self._strides)


@compiled
def _pooled(cells: Array, factor: int) -> Array:
    nx, ny = cells.shape[0] // factor, cells.shape[1] // factor
    counts, strip = np.zeros((nx, ny), np.uint8), np.empty(ny * factor, np.uint8)
    for i in range(nx):
        strip[:] = 0
        for row in range(i * factor, (i + 1) * factor):
            for j in range(len(strip)):
                strip[j] += cells[row, j]
        for column in range(factor):
            for j in range(ny):
                counts[i, j] += strip[np.uint64(j * factor + column)]
    return counts


@compiled
def _cells(points: Array, x_m: float, y_m: float, cell_m: float, nx: int, ny: int) -> Array:
    cells = np.empty((len(points), 2), np.int64)
    for n in range(len(points)):
        cells[n, 0] = min(max(int((points[n, 0] - x_m) / cell_m), 0), nx - 1)
        cells[n, 1] = min(max(int((points[n, 1] - y_m) / cell_m), 0), ny - 1)
    return cells


@compiled
def _centres_of(mask: Array, x_m: float, y_m: float, cell_m: float) -> Array:
    centres, count = np.empty((mask.sum(), 2)), 0
    for i in range(mask.shape[0] if len(centres) else 0):
        for j in range(mask.shape[1]):
            if mask[i, j]:
                centres[count, 0] = (i + 0.5) * cell_m + x_m
                centres[count, 1] = (j + 0.5) * cell_m + y_m
                count += 1
    return centres


@compiled
def _dijkstra(
    cost: Array, moves: Array, jumped: Array, sources: Array, targets: Array,
    limit: float, least: float, most: float,
) -> Array:  # fmt: skip
    """With Dial's ring of buckets: cells within the `least` cost of each other are all final.

    Indices are unsigned, which spares numba its test for negative ones.
    """
    per_cost, last = 1 / least, 1
    while last < _LENGTHS.max() * most / least + 2:
        last = 2 * last + 1
    best, settled = np.full(len(cost), np.inf), np.zeros(len(cost), np.bool_)
    buckets = np.empty((last + 1, len(cost) + len(sources)), np.uint32)
    sizes, waiting, turn, reached = np.zeros(last + 1, np.int64), len(sources), 0, 0
    best[sources], buckets[0, :waiting], sizes[0] = 0.0, sources, waiting
    while waiting and not 0 < len(targets) == reached:
        own = turn & last
        for cell in buckets[own, : sizes[own]]:
            if settled[cell]:
                continue
            settled[cell], so_far = True, best[cell]
            for k in range(len(STEPS)):
                to = np.uint64(cell + moves[k])
                total, before = so_far + _LENGTHS[k] * cost[to], best[to]
                if not (total < before and total <= limit):
                    continue
                first, second = np.uint64(cell + jumped[k, 0]), np.uint64(cell + jumped[k, 1])
                if cost[first] + cost[second] < np.inf:
                    best[to], due = total, int(total * per_cost)
                    slot = np.uint64(due & last)
                    buckets[slot, np.uint64(sizes[slot])] = to
                    new = before * per_cost >= due + 1
                    sizes[slot] += new
                    waiting += new
        waiting, sizes[own], turn = waiting - sizes[own], 0, turn + 1
        while reached < len(targets) and settled[targets[reached]]:
            reached += 1
    return best


@compiled
def descend(field: Array, x: int, y: int) -> Array:
    """The (n, 2) cells of the steepest way down a `distances` field, from [x, y] to a source."""
    way = np.empty((field.size, 2), np.int64)
    count, steepest = 0, 1.0
    while steepest > 0:
        way[count, 0], way[count, 1] = x, y
        count += 1
        steepest, next_x, next_y = 0.0, x, y
        for k in range(len(STEPS)):
            i, j = x + STEPS[k, 0], y + STEPS[k, 1]
            if not (0 <= i < field.shape[0] and 0 <= j < field.shape[1]):
                continue
            slope = (field[x, y] - field[i, j]) / math.hypot(i - x, j - y)
            first = field[x + _JUMPED[k, 0, 0], y + _JUMPED[k, 0, 1]]
            second = field[x + _JUMPED[k, 1, 0], y + _JUMPED[k, 1, 1]]
            if slope > steepest and first + second < np.inf:
                steepest, next_x, next_y = slope, i, j
        x, y = next_x, next_y
    return way[:count].copy()

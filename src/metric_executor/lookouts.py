"""Hands out what is left to see among the spots that could see it, by greedy cover."""

import heapq
import math

import numpy as np

from metric_executor.rays import OCCUPIED, OPAQUE, RAYS, SHADOW, WANTED, sweep
from tandem.arrays import Array, compiled

_VIEW_RAYS = 19
"""One picture spans about this many rays, with a little overlap."""
_LEAST_VIEW_SHARE = 0.1
_MOST_VIEWS = RAYS // _VIEW_RAYS + 1
_CENTRED = 1 - 0.2 * np.abs(np.linspace(-1, 1, _VIEW_RAYS))


@compiled
def sightlines(
    spots: Array, reach: float, skip: Array,
    opaque: Array, occupied: Array, unknown: Array, shadow: Array,
    wanted: Array, blind: Array, chance: Array,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """What a camera at each of (n, 2) spots would see all round. Lengths are in cells.

    Returns the (n + 1,) row at which each spot's part begins, rows of (i, j, ray), and for each
    row the share of the cell's worth that one look takes.
    """
    most = len(spots) * (2 * int(reach) + 3) ** 2
    starts, cells = np.zeros(len(spots) + 1, np.int64), np.empty((most, 3), np.uint16)
    shares, count = np.empty(most, np.float32), 0
    kinds = np.empty(opaque.shape, np.uint8)
    kinds[:] = OPAQUE * opaque + OCCUPIED * occupied + SHADOW * shadow + WANTED * wanted
    for spot in range(len(spots)):
        x, y = spots[spot, 0], spots[spot, 1]
        swept = cells[count:]
        for n in range(sweep(x, y, reach, skip[spot], kinds, swept)):
            i, j, row = swept[n, 0], swept[n, 1], np.uint64(count)
            distance = math.sqrt((i + 0.5 - x) ** 2 + (j + 0.5 - y) ** 2)
            cells[row, 0], cells[row, 1], cells[row, 2] = i, j, swept[n, 2]
            shares[row] = 1.0 if unknown[i, j] else chance[np.uint64(distance)]
            count += unknown[i, j] | (distance >= blind[i, j])
        starts[spot + 1] = count
    return starts, cells[:count], shares[:count]


@compiled
def cover(
    starts: Array, cells: Array, shares: Array, left: Array, unknown: Array,
    appeal: Array, first_for: float, least: float, most: int,
) -> Array:  # fmt: skip
    """Rows of (spot, ray, i, j, known worth, unknown worth): a view, its middle and its gain.

    It takes at most `most` spots, each of which gains at least `least`. Spot 0 has first pick if it
    gains `first_for`. What they would find is taken from `left`.
    """
    views, count, taken = np.empty((most * _MOST_VIEWS, 6)), 0, 0
    queue = [(-math.inf, spot) for spot in range(len(appeal))]
    while queue and taken < most:
        stale, spot = heapq.heappop(queue)
        own, own_shares = (
            cells[starts[spot] : starts[spot + 1]],
            shares[starts[spot] : starts[spot + 1]],
        )
        gain = 0.0
        for n in range(len(own)):
            gain += left[own[n, 0], own[n, 1]] * own_shares[n]
        if gain < least:
            continue
        first = spot == 0 and stale == -math.inf and gain > first_for
        # Gains only shrink, so a spot whose fresh score still leads is the best.
        if not first and queue and -gain * appeal[spot] > queue[0][0]:
            heapq.heappush(queue, (-gain * appeal[spot], spot))
        else:
            added = _take(own, own_shares, left, unknown, views[count:])
            views[count : count + added, 0] = spot
            count, taken = count + added, taken + 1
    return views[:count]


@compiled
def _take(cells: Array, shares: Array, left: Array, unknown: Array, views: Array) -> int:
    """Write the few views that show most of one spot's gain, and return how many there are."""
    sums = np.zeros((RAYS, 4))
    for n in range(len(cells)):
        i, j, ray = cells[n, 0], cells[n, 1], cells[n, 2]
        gain = left[i, j] * shares[n]
        sums[ray, 0] += gain * i
        sums[ray, 1] += gain * j
        sums[ray, 3 if unknown[i, j] else 2] += gain
    by_ray, covered, count = sums[:, 2] + sums[:, 3], np.zeros(RAYS, np.bool_), 0
    total = by_ray.sum()
    while count < _MOST_VIEWS:
        best, most = 0, 0.0
        for ray in range(RAYS):
            worth = 0.0
            for k in range(_VIEW_RAYS):
                worth += by_ray[(ray + k - _VIEW_RAYS // 2) % RAYS] * _CENTRED[k]
            if worth > most:
                best, most = ray, worth
        if most <= (_LEAST_VIEW_SHARE * total if count else 0.0):
            break
        views[count, 1:] = 0.0
        views[count, 1] = best
        for k in range(_VIEW_RAYS):
            ray = (best + k - _VIEW_RAYS // 2) % RAYS
            if not covered[ray]:
                views[count, 2:] += sums[ray]
            by_ray[ray], covered[ray] = 0.0, True
        views[count, 2:4] /= views[count, 4] + views[count, 5]
        count += 1
    for n in range(len(cells)):
        if covered[cells[n, 2]]:
            left[cells[n, 0], cells[n, 1]] *= 1 - shares[n]
    return count

"""What the detector has seen, and from how close. Only Observations count, never raw depth."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from metric_executor.occupancy import OccupancyMap
from metric_executor.terrain import COARSE, Terrain
from tandem.arrays import Array, lengths
from tandem.camera import depth_noise_m
from tandem.geometry import Pose
from tandem.grid import Grid, pooled
from tandem.sensing import Observation, Watch, detection_chance

_BAND_EDGES_M = np.array([1.6, 2.4, 3.2, 4.2, 5.5])
_BAND_RANGES_M = _BAND_EDGES_M - 0.4
_AWKWARD_SHARE, _AWKWARD_CHANCE, _AWKWARD_SIZE = 0.1, 0.38, 0.6
"""Some objects are half hidden or look odd: they seem this much smaller, and are missed more."""
_LOOKS_PER_CELL = 1.5
"""An object spans several cells, so more frames show some of it than show any one of them."""
_FOOT_M, _WITHOUT_FOOT = 0.2, 0.4
"""Things stand at the foot of a wall, so a look that misses that counts for this share."""
_ANOTHER_SPOT_M = 0.4
"""A second look at a cell counts only from this far away from the last."""
_IN_PASSING = 0.7
"""What a look counts for if the thing was noted then, but not wanted: it got less care."""
_IDLE_S, _HALF_LIFE_S = 120.0, 600.0
"""While the robot has no goal, people move things, and what it searched counts for less."""
_MOST_POSES = 3000
_SIGHT_LINE_M, _FAR_M = 1.0, 3.0
_WALL_BLUR, _VAGUE_TOP_M = np.ones((3, 3), np.uint8), 0.5
_OPEN_CELLS = 10
_NO_DOOR = np.ones((9, 9), np.uint8)
_WORTH = {"vague": 1.5, "wall": 0.45, "unseen": 2.5, "furniture": 1.5}
"""Things stand on or among furniture, so a square metre of it counts for this much floor."""
_WORTH_TOGETHER = _WORTH | {"wall": 2.2, "furniture": 3.5}
"""They collect where furniture meets a wall. Bare walls and the chairs in between hold little."""
_BESIDE = np.ones((5, 5), np.uint8)


@dataclass(frozen=True, eq=False)
class Survey:
    """The state of a search, on the coarse grid."""

    grid: Grid
    worth_m2: Array
    """The floor area that each cell stands for."""
    unsearched_m2: Array
    """That, times the chance of a miss there."""
    shown: Array
    """Where a key frame has looked for the wanted category."""
    unknown: Array
    shadow: Array
    """The unknown cells that the camera has looked over."""
    occupied: Array
    opaque: Array
    """Walls, and obstacles that the camera has not yet looked over."""
    tops_m: Array


class Coverage:
    """For each coarse cell, how many frames showed it from each band of range."""

    def __init__(self) -> None:
        self.poses: deque[Pose] = deque(maxlen=_MOST_POSES)
        """Where the robot has looked from, or tried to."""
        self._grid: Grid | None = None
        self._stamp_s = math.inf
        self._looks = np.zeros((len(_BAND_EDGES_M), 0, 0), np.float32)
        self._last_from = np.zeros((2, 0, 0), np.float32)
        self._watch: Watch | None = None
        """The wanted category, and those that all the counted frames were searched for."""
        self._glimpsed = np.zeros((0, 0), bool)
        self._seen_over = np.zeros((0, 0), bool)
        self._far_wall = np.zeros((0, 0), bool)
        self._tops_m = np.zeros((0, 0), np.float32)

    def add(self, observation: Observation, occupancy: OccupancyMap) -> None:
        coarse = occupancy.grid.coarser(COARSE)
        self._fit(coarse)
        self._follow(observation.watch)
        idle_s, self._stamp_s = observation.stamp_s - self._stamp_s, observation.stamp_s
        if idle_s > _IDLE_S:
            self._fade(0.5 ** (idle_s / _HALF_LIFE_S))
        self.poses.append(observation.pose)
        window, grid = coarse.around(observation.pose.xy, _BAND_EDGES_M[-1])
        spots = grid.all_centres().reshape(-1, 2)
        ranges = lengths(spots - observation.view.origin[:2])
        xs, ys = (slice(side.start * COARSE, side.stop * COARSE) for side in window)
        self._tops_m[window] = _coarse_tops(occupancy.tops_m((xs, ys)))
        heights = np.clip(self._tops_m[window].ravel(), 0.15, 0.9)
        seen, foot_seen = (
            observation.view.clearance_behind(np.column_stack([spots, heights_m]))
            > -0.25 - depth_noise_m(ranges) / 2
            for heights_m in (heights, np.full(len(spots), _FOOT_M))
        )
        seen &= ranges < _BAND_EDGES_M[-1]
        whole = foot_seen | (self._tops_m[window].ravel() < _SIGHT_LINE_M)
        self._glimpsed[window] |= seen.reshape(grid.shape)
        looks, last_from = (a[(slice(None), *window)] for a in (self._looks, self._last_from))
        here = np.reshape(observation.pose.xy, (2, 1, 1))
        seen &= ((np.hypot(*(last_from - here)) > _ANOTHER_SPOT_M) | ~looks.any(axis=0)).ravel()
        x, y = np.nonzero(seen.reshape(grid.shape))
        bands = np.searchsorted(_BAND_EDGES_M, ranges[seen])
        looks[bands, x, y] += np.where(whole[seen], 1, _WITHOUT_FOOT)
        last_from[:, x, y] = here[:, 0]

        above = np.column_stack([spots, np.full(len(spots), _SIGHT_LINE_M)])
        over = observation.view.clearance_behind(above) > 0.15 + depth_noise_m(ranges)
        self._seen_over[window] |= over.reshape(grid.shape)
        view = observation.view
        high = (view.depth_m > _FAR_M) & (view.points[..., 2] > _SIGHT_LINE_M)
        rays = view.points[high] - view.origin
        for stretch in (1.0, 1.04, 1.08):  # Made thick, or noise would leave holes in it.
            self._far_wall[coarse.at(view.origin + stretch * rays)] = True

    def _follow(self, watch: Watch) -> None:
        """What was searched for one thing was searched for another only if that was noted too."""
        before, noted = self._watch or watch, watch.categories
        if before.wanted == watch.wanted or watch.wanted in before.categories:
            noted = tuple(name for name in before.categories if name in noted)
        if before.wanted != watch.wanted:
            self._fade(_IN_PASSING if watch.wanted in before.categories else 0)
        self._watch = Watch(watch.wanted, noted)

    def _fade(self, share: float) -> None:
        """The looks so far count for this share, and every view is worth taking again."""
        self._looks *= share
        self._last_from[:] = np.inf
        self.poses.clear()

    def missed(self, size_m: float) -> Array:
        """For each cell, the chance that an object of this size there has gone undetected."""
        chance = detection_chance(size_m, _BAND_RANGES_M)
        seen = self._looks.any(axis=0)
        looks = self._looks[:, seen] * _LOOKS_PER_CELL

        def undetected(per_look: Array) -> Array:
            return np.asarray(np.exp(np.log1p(-per_look) @ looks))

        missed, awkward = (
            np.ones(seen.shape),
            undetected(_AWKWARD_CHANCE * detection_chance(_AWKWARD_SIZE * size_m, _BAND_RANGES_M)),
        )
        missed[seen] = (1 - _AWKWARD_SHARE) * undetected(chance) + _AWKWARD_SHARE * awkward
        return missed

    def opaque(self, terrain: Terrain) -> Array:
        self._fit(terrain.coarse)
        occupied = pooled(terrain.obstacles, COARSE) > 0
        return np.asarray((pooled(terrain.walls, COARSE) > 0) | (occupied & ~self._seen_over))

    def _bounds(self, terrain: Terrain, floor: Array) -> Array:
        """`opaque`, with the walls that are too far off to map, and no gap narrower than a door.

        Without these, every distant wall would pass for a frontier.
        """
        opaque = self.opaque(terrain)
        joined = cv2.morphologyEx(terrain.obstacles.view(np.uint8), cv2.MORPH_CLOSE, _NO_DOOR)
        likely = (self._far_wall | (pooled(joined, COARSE) > 0)) & ~floor & ~self._seen_over
        likely &= pooled(terrain.measured, COARSE) < _OPEN_CELLS  # The lidar shows a doorway.
        return np.asarray(opaque | likely)

    def survey(self, terrain: Terrain, size_m: float) -> Survey:
        floor = pooled(~terrain.blocked, COARSE) > 0
        opaque = self._bounds(terrain, floor)
        occupied, wall = (pooled(mask, COARSE) > 0 for mask in (terrain.obstacles, terrain.walls))
        # From afar, furniture is glimpsed but not mapped. Behind a wall, that is only its blur.
        vague = (opaque | self._glimpsed) & ~floor & ~occupied
        vague &= cv2.dilate(wall.view(np.uint8), _WALL_BLUR) == 0
        worth = _worth(vague, wall, opaque, occupied)
        worth *= terrain.coarse.cell_m**2 * ~terrain.barriers.outside(terrain.coarse)
        unknown = ~floor & ~occupied & ~opaque & ~self._glimpsed
        unknown &= pooled(terrain.closed, COARSE) == 0
        searching = worth, worth * self.missed(size_m), self._looks.max(axis=0) > 0
        tops_m = np.where(vague, _VAGUE_TOP_M, self._tops_m)
        sights = unknown, unknown & self._seen_over, occupied, opaque
        return Survey(terrain.coarse, *searching, *sights, tops_m)

    def _fit(self, grid: Grid) -> None:
        if grid != self._grid:
            old = self._grid or Grid(grid.x_m, grid.y_m, grid.cell_m, (0, 0))
            for name in ("_looks", "_last_from", "_glimpsed", "_seen_over", "_far_wall", "_tops_m"):
                setattr(self, name, grid.carried_over(getattr(self, name), old))
            self._grid = grid


def _worth(vague: Array, wall: Array, opaque: Array, occupied: Array) -> Array:
    """For each cell, the floor that a square metre there counts for."""
    walled = wall | (opaque & ~occupied)
    by_wall, by_things = (cv2.dilate(m.view(np.uint8), _BESIDE) for m in (walled, occupied & ~wall))
    kinds = {"vague": vague, "wall": walled, "unseen": opaque, "furniture": occupied}
    alone, together = (
        np.select(list(kinds.values()), [worths[kind] for kind in kinds])
        for worths in (_WORTH, _WORTH_TOGETHER)
    )
    return np.where(np.logical_and(by_wall, by_things), together, alone)


def _coarse_tops(tops_m: Array) -> Array:
    highest = cv2.dilate(tops_m, np.ones((COARSE, COARSE), np.uint8), anchor=(0, 0))
    return highest[::COARSE, ::COARSE]

"""The occupancy map at one moment, as the body can use it: room to walk, and distances."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from metric_executor.occupancy import CELL_M, OccupancyMap
from tandem.arrays import Array, compiled
from tandem.barriers import Barriers
from tandem.geometry import Point2, Pose, wrap
from tandem.grid import EVERYWHERE, Window, bridged, descend, distances, distances_between, pooled
from tandem.places import Cell
from tandem.robot import Robot

COARSE = 4
"""Cells of the map along one side of a cell of the coarse grid."""
SQUEEZE_M = 0.025
"""Where there is no other way, a path gives up this much of the margin."""
_SETTING_OFF_M = 2.5
"""A way's first turn is judged this far along it."""


def off_limits(floor: Array, obstacles: Array) -> Array:
    """Obstacles, and all that is not known to be floor, less gaps too small for a foot."""
    return np.asarray(obstacles | ~bridged(floor | obstacles))


class Terrain:
    """Derived from the map on demand, and valid for one of its revisions."""

    def __init__(
        self,
        occupancy: OccupancyMap,
        barriers: Barriers,
        robot: Robot,
        margin_m: float,
        stored: Array | None = None,
    ) -> None:
        """With `stored` cells it is what the robot may hope for, and no longer fit to walk on."""
        self.revision, self.grid = occupancy.revision, occupancy.grid
        self.coarse = self.grid.coarser(COARSE)
        self.robot, self.margin_m = robot, margin_m
        self._occupancy = occupancy
        self._stored = stored
        self.obstacles, floor = occupancy.obstacles(), occupancy.floor.clear()
        if stored is not None:
            self.obstacles, floor = self.obstacles | (stored > Cell.FLOOR), floor | (stored > 0)
        self.barriers = barriers
        self.closed = occupancy.floor.drops() | barriers.mask(self.grid)
        """Where nothing need stand, and yet the body may not go."""
        self.blocked = off_limits(floor, self.obstacles) | self.closed
        self._fields: dict[tuple[int, ...], Array] = {}

    @cached_property
    def clearance_m(self) -> Array:
        """From each cell to the nearest blocked one."""
        clearance_m: Array = cv2.distanceTransform((~self.blocked).view(np.uint8), cv2.DIST_L2, 5)
        clearance_m *= CELL_M
        return clearance_m

    @cached_property
    def walls(self) -> Array:
        walls = self._occupancy.walls()
        return walls if self._stored is None else walls | (self._stored == Cell.WALL)

    @cached_property
    def measured(self) -> Array:
        """Where any sensor has hit floor."""
        return self._occupancy.floor.measured(EVERYWHERE)

    @cached_property
    def trodden(self) -> Array:
        return self._occupancy.floor.trodden()

    def tops_m(self, window: Window) -> Array:
        return self._occupancy.tops_m(window)

    @cached_property
    def passable(self) -> Array:
        """Where the body's centre can be, at the best heading."""
        return np.asarray(self._leaves(self.margin_m) | (self.trodden & self._leaves(0.03)))

    def _leaves(self, side_m: float) -> Array:
        """Where the body has more than this much room on each side."""
        return _exceeding(self.clearance_m, np.float32(self.robot.width_m / 2), np.float32(side_m))

    @cached_property
    def turnable(self) -> Array:
        """Where it can turn on the spot."""
        return np.asarray(self.clearance_m > self.robot.turning_radius_m + self.margin_m + 0.01)

    @cached_property
    def _coarse_cost(self) -> Array:
        """Only of floor that joins the robot's: the coarse grid alone would bridge tight gaps."""
        roomy = self._leaves(self.margin_m - SQUEEZE_M) | self.passable
        parts = roomy.view(np.uint8)
        starts = np.flatnonzero(roomy & self.trodden)
        while len(starts := starts[parts.flat[starts] == 1]):
            cv2.floodFill(parts, None, divmod(int(starts[0]), parts.shape[1])[::-1], [2], flags=8)
        return np.where(pooled(parts == 2, COARSE) > 0, self.coarse.cell_m, np.inf)

    def metres_from(self, point: Point2) -> Array:
        """The walking distance from a point to each cell of the coarse grid."""
        cell = tuple(self._foothold(point).tolist())
        if cell not in self._fields:
            self._fields[cell] = distances(self._coarse_cost, cell)
        return self._fields[cell]

    def way(self, start: Point2, end: Point2) -> tuple[Array, Array]:
        """(n, 2) points along the shortest way, and the (n,) metres to each; infinite if none."""
        field = self.metres_from(start)
        if not np.isfinite(field[tuple(last := self._foothold(end))]):
            return np.array([end]), np.array([np.inf])
        cells = descend(field, *last)[::-1]
        return self.coarse.centres(cells), field[cells[:, 0], cells[:, 1]]

    def walking_distances(self, points: Sequence[Point2]) -> Array:
        cells = np.array([self._foothold(point) for point in points], int).reshape(-1, 2)
        return distances_between(self._coarse_cost, cells)

    def first_turns(self, start: Pose, stands: Sequence[Point2], aims: Sequence[Point2]) -> Array:
        field, towards = self.metres_from(start.xy), []
        for stand, aim in zip(stands, aims, strict=True):
            way = descend(field, *self._foothold(stand))
            beyond = way[field[way[:, 0], way[:, 1]] >= _SETTING_OFF_M]
            towards.append(self.coarse.centres(beyond[-1]) if len(beyond) else np.array(aim))
        offsets = np.reshape(towards, (-1, 2)) - start.xy
        return wrap(np.asarray(np.arctan2(offsets[:, 1], offsets[:, 0]) - start.yaw_rad))

    def _foothold(self, point: Point2) -> Array:
        """The coarse cell of a point, or a passable one next to it."""
        cell = self.coarse.cells(point)
        if np.isfinite(self._coarse_cost[cell[0], cell[1]]):
            return cell
        window, grid = self.coarse.around(point, 0.3)
        spots = grid.centres(np.argwhere(np.isfinite(self._coarse_cost[window])))
        return (
            self.coarse.cells(spots[np.linalg.norm(spots - point, axis=1).argmin()])
            if len(spots)
            else cell
        )


@compiled
def _exceeding(values: Array, less: np.float32, least: np.float32) -> Array:
    """In one pass. NumPy's intermediate array takes longer than the sum on a large floor."""
    return values - less > least

"""The occupancy map: where there is floor, and what stands or hangs over it.

Obstacles are kept in layers, because seeing the floor under a table must not erase the table.
Each voxel remembers the height of a point that was measured in it, and is forgotten only when a
sensor sees past that very point.
"""

import math

import cv2
import numpy as np

from metric_executor.flooring import LIDAR_REACH_M, SURE_RANGE_M, Flooring, floor_tolerance_m
from metric_executor.levelling import levelled_scan, levelled_view
from metric_executor.newcomers import Newcomers
from metric_executor.settings import ExecutorSettings
from tandem.arrays import Array, chosen, compiled
from tandem.camera import DepthView, depth_noise_m
from tandem.errors import BadInput
from tandem.geometry import Point2, Pose
from tandem.grid import EVERYWHERE, Grid, Window, check_map_size
from tandem.robot import Robot
from tandem.sensing import Scan

CELL_M = 0.05
LAYER_M = 0.2
_GROWTH_M = 2.4
"""The map grows in these steps, which every coarser grid divides."""
_FARTHEST_M = 100_000
"""Depth becomes float32 points, which beyond this are more than a centimetre apart."""
_MAPPING_WIDTH_PX = 160
_OCCUPIED, _MOST = 2, 6
"""Evidence counts from 0 to `_MOST`: a hit adds 1 or 2, and seeing past it takes 1 away."""
_SURE_RANGE_M = {"camera": SURE_RANGE_M, "lidar": 1.2}
"""Within this one hit makes an obstacle, so that the robot stops for a person in time."""
_SURE_RISE_M = 0.04
"""Unless it is this little above the floor's tolerance, as one pixel in a million is by noise."""
_LIDAR_BIN_RAD = math.radians(2.5)


class OccupancyMap:
    """Evidence about floor and obstacles, in the odometry frame."""

    def __init__(self, robot: Robot, settings: ExecutorSettings) -> None:
        self._robot, self._settings = robot, settings
        self._body_layers = math.ceil((robot.height_m + 0.04) / LAYER_M)
        side = round(_GROWTH_M / CELL_M)
        self.grid = Grid(0.0, 0.0, CELL_M, (side, side))
        self.floor, self._newcomers = Flooring(robot, self.grid), Newcomers(self.grid)
        self.revision = 0
        self._evidence = np.zeros((self._body_layers + 2, *self.grid.shape), np.int8)
        self._witness_m = np.zeros(self._evidence.shape, np.float32)
        self._vacated = np.zeros(self.grid.shape, np.uint8)

    def obstacles(self, window: Window = EVERYWHERE) -> Array:
        """Where something is within the robot's height."""
        evidence = self._evidence[(slice(self._body_layers), *window)].max(axis=0)
        return self._newcomers.with_room(evidence >= _OCCUPIED, window)

    @property
    def in_flux(self) -> bool:
        """Whether something has appeared that may yet move on."""
        return self._newcomers.any()

    def someone_near(self, point: Point2, within_m: float) -> bool:
        return self._newcomers.near(point, within_m)

    def walls(self) -> Array:
        """Where something rises above the robot."""
        return np.asarray(self._evidence[self._body_layers :].max(axis=0) >= _OCCUPIED)

    def fixed_walls(self) -> Array:
        """`walls`, less what has come onto floor that was seen empty, as a tall person does."""
        return np.asarray(self.walls() & ~self._newcomers.seen_empty)

    def tops_m(self, window: Window = EVERYWHERE) -> Array:
        """The height of the highest thing measured in each cell."""
        xs, ys = (side.indices(size) for side, size in zip(window, self.grid.shape, strict=True))
        return _tops(self._evidence, self._witness_m, *xs[:2], *ys[:2])

    def stand_at(self, pose: Pose, now_s: float) -> None:
        """Take the floor under the body as firm."""
        self.grow_to(pose.xy)
        self._newcomers.tell_time(now_s)
        self.floor.stand_at(pose)

    def add_depth(self, view: DepthView) -> None:
        view = levelled_view(view.shrunk(_MAPPING_WIDTH_PX).smoothed())
        self.grow_to((view.origin[0], view.origin[1]))
        level = self.floor.add_depth(view)
        depth, points, reach_m = view.depth_m, view.points, self._settings.obstacle_range_m
        rise_m = points[..., 2] - floor_tolerance_m(depth)
        raised = (depth > 0) & (depth < reach_m) & (rise_m >= 0)
        sure = (depth < _SURE_RANGE_M["camera"]) & (rise_m > _SURE_RISE_M)

        corners = view.intrinsics.rays[[0, 0, -1, -1], [0, -1, 0, -1]] @ view.camera_pose[:3, :3].T
        in_sight = self.grid.spanning(np.vstack([view.origin, view.origin + reach_m * corners]))
        voxels, witnesses = self._voxels_in(in_sight, len(self._evidence))
        # The nearest depth around a pixel counts, so that a near miss of an edge is not a miss.
        nearest = cv2.erode(depth, np.ones((3, 3), np.uint8))
        nearest = np.where(nearest > 0, np.maximum(nearest - 0.5 * depth_noise_m(nearest), 0.01), 0)
        passed = (
            DepthView(nearest, view.intrinsics, view.camera_pose).clearance_behind(witnesses) > 0.06
        )
        passed |= self._lost_with_its_legs(view, voxels, witnesses)
        self._update(voxels, passed, chosen(points, raised), 1 + sure[raised])
        if self._newcomers.any():
            self._evidence[(slice(None), *self._newcomers.gone(view.origin[:2]))] = 0
        taken = self._evidence[(slice(None), *self._newcomers.window(view.origin))].max(axis=0)
        level[:, 1::3] = level[:, 2::3] = False  # A third of the columns is enough.
        self._newcomers.saw_floor(view.origin, chosen(points, level), taken > 0)

    def add_scan(self, scan: Scan) -> None:
        scan = levelled_scan(scan)
        self.grow_to((scan.origin[0], scan.origin[1]))
        self.floor.add_scan(scan)
        bins, ranges = _polar(scan.points - scan.origin)
        shortest = np.full(round(math.tau / _LIDAR_BIN_RAD) ** 2, np.inf)
        np.minimum.at(shortest, bins, ranges)
        voxels, witnesses = self._voxels_in(self.grid.around(scan.origin, 1.5)[0], layers=2)
        their_bins, their_ranges = _polar(witnesses - scan.origin)
        passed = np.isfinite(shortest[their_bins]) & (shortest[their_bins] > their_ranges + 0.12)
        heights = scan.points[:, 2]
        raised = (ranges < LIDAR_REACH_M) & (heights >= 0.065 + 0.005 * ranges)
        sure = (ranges < _SURE_RANGE_M["lidar"]) & (heights > 0.1)
        self._update(voxels, passed, chosen(scan.points, raised), 1 + sure[raised])

    def _lost_with_its_legs(self, view: DepthView, voxels: Array, witnesses: Array) -> Array:
        """Which voxels return no depth at all, where what stood below them is seen to be gone.

        In a long hall nothing is within range behind a person's chest, so it is never seen past.
        """
        vacated = self._vacated[voxels[:, 1], voxels[:, 2]] > 0
        if not vacated.any():
            return np.asarray(vacated)
        void = cv2.erode((view.depth_m == 0).view(np.uint8), np.ones((5, 5), np.uint8))
        in_void = DepthView(void * np.float32(10), view.intrinsics, view.camera_pose)
        vacated[vacated] = (
            in_void.clearance_behind(chosen(witnesses, vacated)) < 9.5
        )  # Not too near.
        return np.asarray(vacated)

    def _voxels_in(self, window: Window, layers: int) -> tuple[Array, Array]:
        """The (n, 3) indices of the voxels with any evidence, and their (n, 3) witness points."""
        xs, ys = window
        evidence, corner = self._evidence[:layers], (self.grid.x_m, self.grid.y_m)
        return _witnessed(evidence, xs.start, xs.stop, ys.start, ys.stop, self._witness_m, *corner)

    def _update(self, voxels: Array, missed: Array, hits: Array, weights: Array) -> None:
        corner = self.grid.x_m, self.grid.y_m
        self._newcomers.hit(chosen(hits, hits[:, 2] < len(self._evidence) * LAYER_M))
        _weigh(
            chosen(voxels, missed),
            hits.astype(np.float64),
            weights,
            *corner,
            self._evidence,
            self._witness_m,
            self._vacated,
        )
        self.revision += 1

    def grow_to(self, centre: Point2, reach_m: float = LIDAR_REACH_M + 0.5) -> None:
        """Make room for all that is this near to a point. One that is refused changes nothing."""
        old = self.grid
        sides = zip(centre, (old.x_m, old.y_m), old.shape, strict=True)
        if all(reach_m <= at - edge <= cells * CELL_M - reach_m for at, edge, cells in sides):
            return
        where = f"the position ({centre[0]:g}, {centre[1]:g})"
        if not math.hypot(*centre) <= _FARTHEST_M:
            raise BadInput(f"{where} is not within {_FARTHEST_M:,} m of the odometry's origin")
        corner = np.array([old.x_m, old.y_m])
        far_corner = corner + np.multiply(old.shape, CELL_M)
        low, high = np.subtract(centre, reach_m), np.add(centre, reach_m)
        low, high = np.floor(low / _GROWTH_M) * _GROWTH_M, np.ceil(high / _GROWTH_M) * _GROWTH_M
        if self.revision == 0:  # Odometry may begin anywhere, and the first grid goes there.
            old = Grid(float(low[0]), float(low[1]), CELL_M, old.shape)
        else:
            low, high = np.minimum(low, corner), np.maximum(high, far_corner)
        check_map_size(low, high, where)
        nx, ny = np.rint((high - low) / CELL_M).astype(int).tolist()
        self.grid = Grid(float(low[0]), float(low[1]), CELL_M, (nx, ny))
        self.floor.grow(self.grid, old)
        self._newcomers.grow(self.grid, old)
        self._evidence, self._witness_m, self._vacated = (
            self.grid.carried_over(values, old)
            for values in (self._evidence, self._witness_m, self._vacated)
        )
        self.revision += 1


def _polar(offsets: Array) -> tuple[Array, Array]:
    """The number of the direction bin of each of (n, 3) offsets, and its length."""
    x, y, z = np.ascontiguousarray(offsets.T)
    level, count = np.sqrt(x * x + y * y), round(math.tau / _LIDAR_BIN_RAD)
    azimuth, elevation = (
        np.floor(np.arctan2(*pair) / _LIDAR_BIN_RAD).astype(int) + count // 2
        for pair in ((y, x), (z, level))
    )
    return azimuth % count * count + elevation, np.sqrt(level * level + z * z)


@compiled
def _tops(evidence: Array, witness_m: Array, x0: int, x1: int, y0: int, y1: int) -> Array:
    tops_m = np.zeros((x1 - x0, y1 - y0), np.float32)
    for layer in range(len(evidence)):
        for x in range(x0, x1):
            # Rows that start at 0 need no test for negative indices, and so run many cells at once.
            row, heights_m, top = evidence[layer, x, y0:y1], witness_m[layer, x, y0:y1], x - x0
            for y in range(len(row)):
                tops_m[top, y] = heights_m[y] if row[y] >= _OCCUPIED else tops_m[top, y]
    return tops_m


@compiled
def _witnessed(
    evidence: Array, x0: int, x1: int, y0: int, y1: int, witness_m: Array, x_m: float, y_m: float
) -> tuple[Array, Array]:
    count = 0
    for layer in range(len(evidence)):
        for x in range(x0, x1):
            row = evidence[layer, x, y0:y1]
            for y in range(len(row)):
                count += row[y] != 0
    voxels, witnesses, n = np.empty((count, 3), np.int64), np.empty((count, 3)), 0
    for layer in range(len(evidence)):
        for x in range(x0, x1):
            row = evidence[layer, x, y0:y1]
            for y in range(len(row)):
                if row[y]:
                    voxels[n, 0], voxels[n, 1], voxels[n, 2] = layer, x, y0 + y
                    witnesses[n, 0] = (x + 0.5) * CELL_M + x_m
                    witnesses[n, 1] = (y0 + y + 0.5) * CELL_M + y_m
                    witnesses[n, 2] = witness_m[layer, x, y0 + y]
                    n += 1
    return voxels, witnesses


@compiled
def _weigh(
    missed: Array,
    hits: Array,
    weights: Array,
    x_m: float,
    y_m: float,
    evidence: Array,
    witness_m: Array,
    vacated: Array,
) -> None:
    """Count each voxel once for this reading; a hit overrules a miss."""
    flag = 64
    voxels = np.empty((len(hits), 3), np.int64)
    count = 0
    for n in range(len(hits)):
        layer, x, y = (
            int(hits[n, 2] / LAYER_M),
            int((hits[n, 0] - x_m) / CELL_M),
            int((hits[n, 1] - y_m) / CELL_M),
        )
        inside = (
            layer < evidence.shape[0] and 0 <= x < evidence.shape[1] and 0 <= y < evidence.shape[2]
        )
        if inside and evidence[layer, x, y] < flag:
            evidence[layer, x, y] = min(evidence[layer, x, y] + weights[n], _MOST) + flag
            witness_m[layer, x, y] = hits[n, 2]
            voxels[count, 0], voxels[count, 1], voxels[count, 2] = layer, x, y
            count += 1
    for n in range(len(missed)):
        layer, x, y = missed[n, 0], missed[n, 1], missed[n, 2]
        if evidence[layer, x, y] < flag:
            evidence[layer, x, y] -= 1
            if layer == 1 and evidence[layer, x, y] == _OCCUPIED:
                vacated[max(x - 4, 0) : x + 5, max(y - 4, 0) : y + 5] = 1
    for n in range(count):
        evidence[voxels[n, 0], voxels[n, 1], voxels[n, 2]] -= flag
        if voxels[n, 0] > 1:
            vacated[voxels[n, 1], voxels[n, 2]] = 0

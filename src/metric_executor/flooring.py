"""Where there is floor to stand on, and where it drops away. Missing depth is neither."""

import math
from enum import IntEnum

import cv2
import numpy as np

from tandem.arrays import Array, chosen, compiled, lengths
from tandem.camera import DepthView
from tandem.geometry import Point2, Pose
from tandem.grid import EVERYWHERE, Grid, Window
from tandem.robot import Robot
from tandem.sensing import Scan

LIDAR_REACH_M = 6.0
SURE_RANGE_M = 2.5
"""Within this, a frame that shows the floor also maps whatever hangs over it."""
_FLOOR_RANGE_M = 4.8
_OVERHANG_M, _TOP_STEPS = 0.2, 4
_AIR_HEIGHT_M = 0.4
_AIR_RANGE_M = (0.5, 2.2)
_DROP_M = 0.1
"""A return this far below the floor shows a step down. Stairs fall by 0.15 m or more."""
_DROP_RANGE_M = {"camera": 3.5, "lidar": 2.0}
_EDGE_MARGIN = np.ones((5, 5), np.uint8)
"""Range noise smears floor over an edge, and feet stray, so a drop is grown by two cells."""


class _Mark(IntEnum):
    FLOOR = 0
    """The camera saw floor from close by, or the body stood there."""
    SWEPT = 1
    """The lidar hit floor. It is too low to tell whether a table or a bed hangs over it."""
    AIRED = 2
    """The camera saw through the space above."""
    SET_DOWN = 3
    """A person left the robot here, so there is taken to be room to turn."""
    TRODDEN = 4
    """The body's centre has been there."""
    DROP = 5
    """A ray passed through where the floor should be."""
    GLIMPSED = 6
    """The camera saw floor from afar, which may be the floor under a table."""
    OVERHUNG = 7
    """From afar it saw something above the floor about here, too vaguely to map it."""


def floor_tolerance_m(depth_m: Array) -> Array:
    """How far from z = 0 the camera may measure the floor."""
    return 0.055 + 0.012 * depth_m


class Flooring:
    """Marks on the map's grid."""

    def __init__(self, robot: Robot, grid: Grid) -> None:
        self._robot, self._grid = robot, grid
        self._marks = np.zeros((len(_Mark), *grid.shape), bool)

    def grow(self, grid: Grid, old: Grid) -> None:
        self._grid, self._marks = grid, grid.carried_over(self._marks, old)

    def measured(self, window: Window) -> Array:
        """Where a sensor has hit floor, or the body has stood."""
        marks = self._marks[(slice(None), *window)]
        return np.asarray(marks[_Mark.FLOOR] | marks[_Mark.GLIMPSED] | marks[_Mark.SWEPT])

    def clear(self, window: Window = EVERYWHERE, turning: bool = False) -> Array:
        """Measured floor with nothing unseen above it; or where a first turn may sweep."""
        marks = self._marks[(slice(None), *window)]
        floor = marks[_Mark.FLOOR] | (marks[_Mark.GLIMPSED] > marks[_Mark.OVERHUNG])
        floor |= marks[_Mark.SWEPT] & (marks[_Mark.AIRED] | marks[_Mark.SET_DOWN])
        return np.asarray(floor | marks[_Mark.SET_DOWN] if turning else floor)

    def drops(self, window: Window = EVERYWHERE) -> Array:
        drops = np.array(self._marks[_Mark.DROP][window])
        return cv2.dilate(drops.view(np.uint8), _EDGE_MARGIN).view(bool) if drops.any() else drops

    def trodden(self) -> Array:
        return np.array(self._marks[_Mark.TRODDEN])

    def set_down(self, point: Point2) -> None:
        """Take the space as free out to where the camera can begin to check it."""
        robot = self._robot
        radius_m = max(robot.turning_radius_m + 0.15, robot.camera_ahead_m + _AIR_RANGE_M[0] + 0.05)
        window, grid = self._grid.around(point, radius_m)
        away_m = np.linalg.norm(grid.all_centres() - point, axis=2)
        self._marks[_Mark.SET_DOWN][window] |= away_m <= radius_m

    def stand_at(self, pose: Pose) -> None:
        grid, robot = self._grid, self._robot
        place = (pose.x - grid.x_m) / grid.cell_m, (pose.y - grid.y_m) / grid.cell_m, pose.yaw_rad
        size = robot.length_m / grid.cell_m, robot.width_m / grid.cell_m
        _tread(*place, *size, self._marks[_Mark.FLOOR], self._marks[_Mark.TRODDEN])

    def add_depth(self, view: DepthView) -> Array:
        """Returns which pixels show floor."""
        depth, points, grid = view.depth_m, view.points, self._grid
        level = (depth > 0) & (depth < _FLOOR_RANGE_M)
        level &= np.abs(points[..., 2]) < floor_tolerance_m(depth)
        floor, glimpsed = self._marks[_Mark.FLOOR], self._marks[_Mark.GLIMPSED]
        _join_floor(points, depth, level, *grid.layout, floor, glimpsed)
        above = _overhangs(points, depth, level, view.origin.astype(float), self._robot.height_m)
        _cross(grid.cells(above), self._marks[_Mark.OVERHUNG])
        self._mark_drops(view.origin, points.reshape(-1, 3), _DROP_RANGE_M["camera"])
        self._mark_air(view)
        return level

    def add_scan(self, scan: Scan) -> None:
        points = chosen(scan.points, lengths(scan.points - scan.origin) < LIDAR_REACH_M)
        cells = self._grid.cells(chosen(points, np.abs(points[:, 2]) < 0.04))
        _cross(cells, self._marks[_Mark.SWEPT])
        self._mark_drops(scan.origin, points, _DROP_RANGE_M["lidar"])

    def _mark_drops(self, origin: Array, points: Array, range_m: float) -> None:
        """A glossy floor mirrors a ray now and then, so floor measured later undoes a drop."""
        grid = self._grid
        in_cells = (origin[:2] - (grid.x_m, grid.y_m)) / grid.cell_m
        _pierce(points, origin, in_cells, grid.cell_m, range_m, self._marks[_Mark.DROP])

    def _mark_air(self, view: DepthView) -> None:
        """Test the space just above the lidar's reach, or as low as the picture goes."""
        window, grid = self._grid.around(view.origin, _AIR_RANGE_M[1])
        spots = grid.centres_of(
            ~(self._marks[_Mark.AIRED][window] | self._marks[_Mark.FLOOR][window])
        )
        ahead_m = spots @ view.camera_pose[:2, 2] - view.origin[:2] @ view.camera_pose[:2, 2]
        beyond = ahead_m > _AIR_RANGE_M[0]
        spots, ahead_m = chosen(spots, beyond), ahead_m[beyond]
        down = min(max(-view.camera_pose[2, 2], -1.0), 1.0)
        dip_rad = math.asin(down) + 0.9 * view.intrinsics.half_fov_rad[1]
        heights = np.maximum(view.origin[2] - ahead_m * math.tan(dip_rad), _AIR_HEIGHT_M)
        clear = view.clearance_behind(np.column_stack([spots, heights])) > 0.03
        self._marks[_Mark.AIRED][self._grid.at(chosen(spots, clear))] = True


@compiled
def _cross(cells: Array, marks: Array) -> None:
    """Mark each of (n, 2) cells with its four neighbours. A wide lens sees past the map's rim."""
    for n in range(len(cells)):
        x, y = cells[n, 0], cells[n, 1]
        if 0 < x < marks.shape[0] - 1 and 0 < y < marks.shape[1] - 1:
            for step in range(-1, 2):
                marks[x + step, y] = marks[x, y + step] = True


@compiled
def _tread(
    x: float, y: float, yaw_rad: float, length: float, width: float, floor: Array, trodden: Array
) -> None:
    """Mark exactly the cells whose middles are under the body. Lengths are in cells."""
    cos, sin, reach = math.cos(yaw_rad), math.sin(yaw_rad), int(length + width) // 2 + 1
    for i in range(int(x) - reach, int(x) + reach + 1):
        for j in range(int(y) - reach, int(y) + reach + 1):
            dx, dy = i + 0.5 - x, j + 0.5 - y
            if abs(cos * dx + sin * dy) <= length / 2 and abs(cos * dy - sin * dx) <= width / 2:
                floor[i, j] = True
            if max(abs(dx), abs(dy)) < 2:
                trodden[i, j] = True


@compiled
def _join_floor(
    points: Array, depth: Array, level: Array,
    x_m: float, y_m: float, cell_m: float, near: Array, far: Array,
) -> None:  # fmt: skip
    """Mark the floor between each two floor pixels that lie one above the other."""
    for row in range(1, level.shape[0]):
        for column in range(level.shape[1]):
            if level[row, column] and level[row - 1, column]:
                near_x, near_y = points[row, column, 0], points[row, column, 1]
                x, y = (near_x - x_m) / cell_m, (near_y - y_m) / cell_m
                dx = (points[row - 1, column, 0] - near_x) / cell_m
                dy = (points[row - 1, column, 1] - near_y) / cell_m
                steps = int(max(abs(dx), abs(dy))) + 1
                sure = depth[row - 1, column] < SURE_RANGE_M
                for step in range(steps if steps <= 8 else 0):
                    i, j = int(x + dx * step / steps), int(y + dy * step / steps)
                    if 0 <= i < far.shape[0] and 0 <= j < far.shape[1]:
                        far[i, j] = True
                        near[i, j] |= sure


@compiled
def _overhangs(points: Array, depth: Array, level: Array, eye: Array, height_m: float) -> Array:
    """(n, 2) spots where something far off is at the body's height, with floor seen beyond it."""
    spots, count = np.empty((_TOP_STEPS * level.size, 2)), 0
    for column in range(level.shape[1]):
        floor_m = 0.0
        for row in range(level.shape[0] - 1, -1, -1):
            z = points[row, column, 2]
            if depth[row, column] < SURE_RANGE_M:
                continue
            x, y = points[row, column, 0] - eye[0], points[row, column, 1] - eye[1]
            range_m = math.sqrt(x * x + y * y)
            if level[row, column]:
                floor_m = max(floor_m, range_m)
            elif _OVERHANG_M < z < height_m and range_m < floor_m * (1 - 0.012 * floor_m):
                for step in range(_TOP_STEPS):  # A top goes on behind its last row of pixels.
                    spots[count, 0] = eye[0] + x * (1 + 0.03 * step)
                    spots[count, 1] = eye[1] + y * (1 + 0.03 * step)
                    count += 1
    return spots[:count]


@compiled
def _pierce(
    points: Array, origin: Array, in_cells: Array, cell_m: float, range_m: float, drop: Array
) -> None:
    """Where each ray meets z = 0, note floor if it ends there, and a drop if it ends well below."""
    for dropping in (False, True):
        for n in range(len(points)):
            z = points[n, 2]
            if (z < -_DROP_M if dropping else abs(z) < 0.025) and z < origin[2]:
                share = origin[2] / (origin[2] - z) / cell_m
                dx, dy = (points[n, 0] - origin[0]) * share, (points[n, 1] - origin[1]) * share
                if dx * dx + dy * dy < (range_m / cell_m) ** 2:
                    drop[int(in_cells[0] + dx), int(in_cells[1] + dy)] = dropping

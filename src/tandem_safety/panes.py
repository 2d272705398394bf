"""Guesses the whole pane of glass from one touch of it, so that there is no second.

A pane is taken to be parallel to the building's walls, and to run on until it meets one. Of the
lines that the touch allows, one that fills a gap in a wall is believed; failing that, all of them.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tandem.arrays import Array
from tandem.barriers import Area
from tandem.geometry import Pose
from tandem.robot import Robot, Velocity
from tandem_safety.ground import Ground

_LONGEST_M = 7.0
"""Each way from the touch."""
_SHORTEST_M = 0.5
_STEP_M = 0.05
_THICKNESS_M = 0.1
"""Also added on the near side, against drift."""
_DOORWAY_M = (0.45, 2.4)
"""A line with less of a gap than the first runs along a wall that the sensors do show."""
_WALL_M = 0.3
"""A line that runs along this much wall continues it. A doorway does so on both sides."""
_POST_M = 0.75
"""What stands alone and is smaller, such as a person or a coat stand, does not end a pane."""


@dataclass(frozen=True)
class Pane:
    """Where a pane could be."""

    touch: Pose
    """On the line, beside the body's middle, facing through it."""
    ends_m: tuple[float, float]
    """How far it runs to the right and to the left."""
    fills_doorway: bool
    crosses_track: bool

    robot: Robot

    @property
    def whole(self) -> Area:
        right, left = self.ends_m
        corners = [(_THICKNESS_M, -right), (_THICKNESS_M, left)]
        corners += [(-_THICKNESS_M, left), (-_THICKNESS_M, -right)]
        return Area(tuple(map(self.touch.to_world, corners)))

    @property
    def notched(self) -> Area:
        """`whole`, less the near side where the body stands."""
        (right, left), body_m = self.ends_m, self.robot.turning_radius_m + 0.2
        corners = [(_THICKNESS_M, -right), (_THICKNESS_M, left)]
        near = [(-_THICKNESS_M, left), (-_THICKNESS_M, body_m), (0.01, body_m)]
        corners += near if left > body_m else [(0.01, left)]
        near = [(0.01, -body_m), (-_THICKNESS_M, -body_m), (-_THICKNESS_M, -right)]
        corners += near if right > body_m else [(0.01, -right)]
        return Area(tuple(map(self.touch.to_world, corners)))

    def clear_of(self, pose: Pose) -> bool:
        """Whether a body at this pose is outside `whole`."""
        return _extent(self.touch.step_to(pose), 0, self.robot) < -_THICKNESS_M - _STEP_M


def panes(ground: Ground, pose: Pose, pushing: Velocity, robot: Robot) -> list[Pane]:
    """What to close, after the body at `pose` was stopped from moving at `pushing`."""
    walls, later = ground.fixed_walls(), pose.then(pushing.step(0.05 / pushing.corner_mps(robot)))
    window, grid = ground.grid.around(pose.xy, _LONGEST_M)
    axis_rad = _building_axis(grid.centres(np.argwhere(walls[window])), pose.yaw_rad)
    normals = axis_rad + np.arange(4) * math.pi / 2
    closing_m = np.array([_extent(later, n, robot) - _extent(pose, n, robot) for n in normals])
    wide_walls = _without_posts(walls, ground.grid.cell_m)
    if pushing.speed_mps:  # In a turn on the spot, a corner may barely close on what it meets.
        normals = normals[closing_m >= min(0.1 * closing_m.max(), closing_m.max())]
    lines = [_line(ground, wide_walls, pose, normal, robot) for normal in normals.tolist()]
    whole = [line for line in lines if not line.crosses_track] or lines
    return [line for line in whole if line.fills_doorway] or whole


def _without_posts(walls: Array, cell_m: float) -> Array:
    """The walls, a cell wider all round."""
    wide = cv2.dilate(walls.view(np.uint8), np.ones((3, 3), np.uint8))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(wide)
    spans_m = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1) * cell_m
    return np.asarray(wide.view(bool) & (spans_m > _POST_M)[labels])


def _building_axis(walls: Array, default_rad: float) -> float:
    """The direction along and across which the (n, 2) wall points line up best."""
    if len(walls) < 20:
        return default_rad
    angles = np.radians(np.arange(0, 180, 0.5))
    across = (walls - walls.mean(axis=0)) @ np.array([np.cos(angles), np.sin(angles)])
    bins = ((across - across.min()) / (2 * _STEP_M)).astype(int)
    sharpness = np.array([np.square(np.bincount(column)).sum() for column in bins.T])
    return float(angles[sharpness.reshape(2, -1).sum(axis=0).argmax()])


def _extent(pose: Pose, direction_rad: float, robot: Robot) -> float:
    """How far the body reaches in a direction, from the frame's origin."""
    turn_rad = direction_rad - pose.yaw_rad
    middle_m = pose.x * math.cos(direction_rad) + pose.y * math.sin(direction_rad)
    return middle_m + _half_span(turn_rad, robot)


def _half_span(turn_rad: float, robot: Robot) -> float:
    return (robot.length_m * abs(math.cos(turn_rad)) + robot.width_m * abs(math.sin(turn_rad))) / 2


def _line(ground: Ground, walls: Array, pose: Pose, normal_rad: float, robot: Robot) -> Pane:
    reach_m = _half_span(normal_rad - pose.yaw_rad, robot)
    touch = Pose(*pose.xy, normal_rad).then(Pose(reach_m, 0))
    along_m, trodden = np.arange(0, _LONGEST_M, _STEP_M), ground.floor.trodden()
    ends_m, gap_m, continues, crosses = [], 0.0, True, False
    for side in (-1, 1):
        cells = ground.grid.at([touch.to_world((0.05, side * s)) for s in along_m.tolist()])
        on_wall, on_track = walls[cells], trodden[cells]
        end = int(np.append(on_wall | on_track, True).argmax())
        gap_m += end * _STEP_M
        crosses |= bool(on_track[end:][:1].any())
        continues &= bool(on_wall[end:][: round(2 * _WALL_M / _STEP_M)].sum() * _STEP_M > _WALL_M)
        room_m = robot.turning_radius_m + 0.2 if on_track[end:][:1].any() else -_THICKNESS_M
        ends_m.append(max(end * _STEP_M - room_m, _SHORTEST_M))
    fills_doorway = continues and _DOORWAY_M[0] < gap_m < _DOORWAY_M[1]
    return Pane(touch, (ends_m[0], ends_m[1]), fills_doorway, crosses, robot)

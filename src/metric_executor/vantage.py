"""Chooses where to stand so that an object is near and in the picture."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from metric_executor.rays import heights_along
from metric_executor.terrain import Terrain
from tandem.arrays import Array, distances
from tandem.footprint import clearances
from tandem.geometry import Extent, Point2, Pose, wrap
from tandem.grid import outline
from tandem.places import Instance

_NEAREST_M = 0.6
_ANOTHER_SPOT_M = 0.8
_SHUT_M = 0.3
_OTHER_SIDE_RAD = math.radians(75)
_LEAST_FRAMED = 0.3
"""Something low, such as a shoe, is under the picture from close by."""
_ASKEW_RAD = (0.0, 0.2, -0.2, 0.4, -0.4)
_NOOK_M = 0.33
"""With less room than this every cell is tried, and elsewhere one in nine."""
_HALF_VIEW_DOWN_RAD = math.radians(20)
# What each drawback is worth in metres of walking.
_HIDDEN, _OUT_OF_FRAME, _TIGHT, _UNTRIED_SIDE_PER_RAD = 8.0, 12.0, 1.0, 1.5
_TRIED, _FAR_PER_M, _ASKEW_PER_RAD = 8.0, 3.0, 7.0


def find_vantage(
    terrain: Terrain,
    pose: Pose,
    target: Instance,
    within_m: float,
    shut: Sequence[Point2],
    tried: Sequence[Point2],
) -> Pose | None:
    """The handiest reachable pose that faces the target with no wall between."""
    extent, robot = target.extent, terrain.robot
    centre, body = np.array(extent.centre[:2]), body_of(terrain, extent)
    window, grid = terrain.grid.around(centre, within_m + extent.width_m / 2 + robot.length_m)
    tried_cells = terrain.clearance_m[window] < _NOOK_M
    tried_cells[::3, ::3] = True
    spots = grid.centres_of(terrain.passable[window] & tried_cells)
    metres = terrain.metres_from(pose.xy)[terrain.coarse.at(spots)]
    gaps = _nearest(spots, body)
    usable = np.isfinite(metres) & (gaps >= _NEAREST_M) & (gaps <= within_m)
    usable &= _nearest(spots, shut) > _SHUT_M
    # In a narrow gap the body may not fit facing the target, so it may stand a little askew.
    askew = np.repeat(_ASKEW_RAD, usable.sum())
    spots, metres, gaps = (
        np.concatenate([a[usable]] * len(_ASKEW_RAD)) for a in (spots, metres, gaps)
    )
    poses = np.column_stack([spots, wrap(np.arctan2(*(centre - spots).T[::-1]) + askew)])
    blocked = outline(terrain.blocked[window], grid)
    fits = clearances(poses, blocked, robot.length_m, robot.width_m) > terrain.margin_m - 0.015
    if not fits.any():
        return None
    poses, metres, gaps, askew = (a[fits] for a in (poses, metres, gaps, askew))
    spots, yaws = poses[:, :2], poses[:, 2] - askew

    ranges = np.linalg.norm(centre - spots, axis=1)
    eye_ranges = ranges - robot.camera_ahead_m
    known_sides = np.arctan2(*(centre - np.array(target.seen_from)).T[::-1])
    eye_m, pitch = robot.camera_height_m, math.radians(robot.camera_pitch_deg)
    lowest, highest = (
        eye_m - eye_ranges * math.tan(pitch + s * _HALF_VIEW_DOWN_RAD) for s in (1, -1)
    )
    framed_m = np.minimum(highest, extent.high[2]) - np.maximum(lowest, extent.low[2])
    framed = np.clip(framed_m / min(max(extent.height_m, 0.05), 0.5), -1, 1)

    spare_m = ranges - gaps + 0.15
    untried_rad = np.abs(wrap(yaws[:, None] - known_sides)).min(axis=1)
    # A tall object is mapped as wall. From a new side, so is the wall that it stands against.
    own_m = np.where(untried_rad < _OTHER_SIDE_RAD, spare_m + 0.1, 0.0)
    walls = terrain.walls[window] & terrain.obstacles[window]
    walled = heights_along(grid, walls, spots, centre, own_m)[0].any(axis=1)
    tops, shares = heights_along(grid, terrain.tops_m(window), spots, centre, spare_m)
    aim_m = min(extent.low[2] + 0.7 * extent.height_m, 1.1)
    hidden = (tops > eye_m + shares * (aim_m - eye_m)).any(axis=1)
    cost = (
        metres
        + _HIDDEN * hidden
        + _ASKEW_PER_RAD * np.abs(askew)
        + _TRIED * np.maximum(1 - _nearest(spots, tried) / _ANOTHER_SPOT_M, 0)
        + _FAR_PER_M * np.maximum(gaps - 0.8 * within_m, 0)
        + _OUT_OF_FRAME * ((1 - framed) / 2) ** 2
        + _TIGHT * ~terrain.turnable[terrain.grid.at(spots)]
        + _UNTRIED_SIDE_PER_RAD * untried_rad
    )
    blind = walled | (framed < _LEAST_FRAMED)
    if blind.all():
        return None
    best = int(np.where(blind, np.inf, cost).argmin())
    return Pose(*poses[best].tolist())


def body_of(terrain: Terrain, extent: Extent) -> Array:
    """(n, 2) points that are surely part of the object: its middle, and mapped cells near it."""
    window, grid = terrain.grid.around(extent.centre, extent.width_m / 2)
    cells = grid.centres(np.argwhere(terrain.tops_m(window) > extent.low[2] + 0.03))
    half = np.subtract(extent.high, extent.low)[:2] / 2 + 1e-3
    inside = np.linalg.norm((cells - extent.centre[:2]) / half, axis=1) < 0.9
    return np.vstack([extent.centre[:2], cells[inside][::3]])


def _nearest(spots: Array, points: ArrayLike) -> Array:
    """From each of (n, 2) spots to the nearest of the points; infinite if there are none."""
    return np.asarray(distances(spots, np.reshape(points, (-1, 2))).min(axis=1, initial=np.inf))

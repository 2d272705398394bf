"""Chooses places to look from: across frontiers, and at furniture not yet seen closely enough."""

import math
from collections.abc import Sequence

import numpy as np

from metric_executor.coverage import Survey
from metric_executor.lookouts import cover, sightlines
from metric_executor.rays import RAYS
from metric_executor.settings import ExecutorSettings
from metric_executor.terrain import Terrain
from tandem.arrays import Array, distances
from tandem.geometry import Point2, Pose, wrap
from tandem.grid import pooled
from tandem.places import Place
from tandem.sensing import detection_chance

_SPACING = 12
"""Map cells between the spots that are tried."""
_DENSE_M = 14.0
"""Further off than this, a third of the spots is tried."""
_REACH_M = 4.6
_SAME_SPOT_M = 0.45
_NEARER_PER_M = 0.07
"""Of two spots that see the same, the nearer is chosen."""
_FAR_M = 25.0
"""All that is further counts as this far, or distant frontiers would lose to crumbs nearby."""
_TIGHT_SPOT = 0.4
"""A spot without room to turn is worth this much less."""
_GLANCE_M2 = 0.2
"""It stops on its way to look round for no less."""
_NOOK_M2 = 2.0
"""An unknown patch this small is more often a shadow than a way on."""
_HALL_M2 = 15.0
"""A frontier with this much in view leads to twice as much as a doorway does."""
_BEHIND_A_DOOR_M2 = 6.0
"""Hidden behind each wide frontier, however much is already mapped."""
_WING_M2, _MORE_TO_COME = 8.0, 0.4
"""A frontier with more than the first in view may lead to this share of the mapped area again."""
_RAY_BEARINGS = wrap(np.arange(RAYS) * math.tau / RAYS)


def find_places(
    terrain: Terrain,
    survey: Survey,
    size_m: float,
    pose: Pose,
    looked: Sequence[Pose],
    shut: Sequence[Point2],
    settings: ExecutorSettings,
) -> list[Place]:
    """The reachable views that together reveal the most. Several may share a spot.

    The robot's own spot has first pick, since looking round costs no walking.
    """
    spots, metres = _reachable_spots(terrain, pose, shut)
    turnable = terrain.turnable[terrain.grid.at(spots)]
    appeal = np.exp(-_NEARER_PER_M * np.minimum(metres, _FAR_M))
    appeal *= np.where(turnable, 1, _TIGHT_SPOT)
    grid, unknown = survey.grid, survey.unknown
    views = cover(
        *_sightlines(terrain, survey, size_m, spots, looked),
        np.where(unknown, grid.cell_m**2, survey.unsearched_m2),
        unknown,
        appeal,
        _GLANCE_M2 if turnable[0] else math.inf,
        float(settings.least_gain_m2),
        settings.max_places,
    )
    spot, ray = views[:, :2].astype(int).T
    mapped_m2 = float((~unknown).sum()) * grid.cell_m**2
    columns = (
        spots[spot],
        _RAY_BEARINGS[ray],
        grid.centres(views[:, 2:4]),
        views[:, 4],
        _with_hidden_rooms(views[:, 5], spot, mapped_m2, settings.building_m2),
    )
    return [
        Place(tuple(position), (heading,), tuple(focus), unsearched_m2, unexplored_m2)
        for position, heading, focus, unsearched_m2, unexplored_m2 in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]


def _sightlines(
    terrain: Terrain, survey: Survey, size_m: float, spots: Array, looked: Sequence[Pose]
) -> tuple[Array, Array, Array]:
    """`sightlines`, less the ways that the robot has already looked from the same spots."""
    robot, grid = terrain.robot, survey.grid
    # The lower edge of the picture hides low things that are close.
    steepest = math.tan(math.radians(robot.camera_pitch_deg + 20))
    blind = np.maximum(robot.camera_height_m - survey.tops_m, 0) / steepest / grid.cell_m
    chance = detection_chance(size_m, np.arange(int(_REACH_M / grid.cell_m) + 3) * grid.cell_m)
    before = np.array([(pose.x, pose.y, pose.yaw_rad) for pose in looked]).reshape(-1, 3)
    same_spot = distances(spots, before[:, :2]) < _SAME_SPOT_M
    same_way = np.abs(wrap(_RAY_BEARINGS - before[:, 2:])) < 0.56
    skip = same_spot.astype(np.float32) @ same_way.astype(np.float32) > 0
    in_cells, reach = (spots - (grid.x_m, grid.y_m)) / grid.cell_m, _REACH_M / grid.cell_m
    wanted = survey.unknown | (survey.worth_m2 > 0)
    maps = survey.opaque, survey.occupied, survey.unknown, survey.shadow, wanted
    return sightlines(in_cells, reach, skip, *maps, blind.astype(np.float32), chance)


def _with_hidden_rooms(
    in_view_m2: Array, spot: Array, mapped_m2: float, building_m2: float
) -> Array:
    """Share out the floor that no spot can see yet among the wide frontiers, which lead to it."""
    by_spot = np.bincount(spot, in_view_m2)
    doors = by_spot**3 / (by_spot**3 + _NOOK_M2**3) * (1 + by_spot / _HALL_M2)
    wings = by_spot**4 / (by_spot**4 + _WING_M2**4)
    expected_m2 = (building_m2 - mapped_m2 - by_spot.sum()) * doors / (doors.sum() + 0.5)
    least_m2 = _BEHIND_A_DOOR_M2 * doors + _MORE_TO_COME * mapped_m2 * wings / (wings.sum() + 1)
    hidden_m2 = np.maximum(expected_m2, least_m2)
    return np.asarray(in_view_m2 * (1 + hidden_m2 / (by_spot + 1e-9))[spot])


def _reachable_spots(terrain: Terrain, pose: Pose, shut: Sequence[Point2]) -> tuple[Array, Array]:
    """(n, 2) spots, the robot's own first, and the (n,) metres to each."""
    blocks = np.argwhere(pooled(terrain.passable, _SPACING) > 0)
    middles = terrain.grid.centres((blocks + 0.5) * _SPACING)
    near = np.linalg.norm(middles - pose.xy, axis=1) < _DENSE_M
    spots = np.vstack([pose.xy, _roomiest(terrain, blocks[near | (blocks.sum(axis=1) % 3 == 0)])])
    metres = terrain.metres_from(pose.xy)[terrain.coarse.at(spots)]
    for point in shut:
        metres[np.linalg.norm(spots - point, axis=1) < _SAME_SPOT_M] = np.inf
    metres[0] = 0
    return spots[np.isfinite(metres)], metres[np.isfinite(metres)]


def _roomiest(terrain: Terrain, blocks: Array) -> Array:
    """In each of (n, 2) blocks, the cell with the most room that is nearest its middle."""
    nx, ny = (side // _SPACING for side in terrain.grid.shape)
    clearance_m = terrain.clearance_m.reshape(nx, _SPACING, ny, _SPACING).swapaxes(1, 2)
    offsets = np.argwhere(np.ones((_SPACING, _SPACING)))
    room = np.minimum(clearance_m[blocks[:, 0], blocks[:, 1]].reshape(-1, _SPACING**2), 0.65)
    best = (room - 0.002 * np.linalg.norm(offsets - _SPACING / 2, axis=1)).argmax(axis=1)
    return terrain.grid.centres(blocks * _SPACING + offsets[best])

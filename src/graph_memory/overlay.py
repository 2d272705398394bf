"""Carries points and maps from one frame into another, and lays maps over each other."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike

from tandem.arrays import Array
from tandem.geometry import Pose, rotation
from tandem.grid import Grid, check_map_size
from tandem.places import Cell, MapSnapshot

SAME_FRAME = Pose(0, 0)
_CELL_M, _ROOM_CELLS = 0.05, 2
_SAME_ROOM = 0.3
"""A room that lies this much in known rooms is more of the one that it overlaps most."""


def inverse(frame: Pose) -> Pose:
    """Given the pose of one frame in another, the pose of the other in the one."""
    return frame.step_to(SAME_FRAME)


def carried(frame: Pose, points: ArrayLike) -> Array:
    """`frame.to_world` of (n, 2) points; or of (n, 3), whose heights stay."""
    points = np.asarray(points, float)
    size = points.shape[-1]
    return np.asarray(
        points @ rotation(0, 0, frame.yaw_rad)[:size, :size].T + (*frame.xy, 0)[:size]
    )


def turned(frame: Pose, sizes: Array) -> Array:
    """The (n, 3) sizes of boxes in the other frame. They turn as ellipses, so they never swell."""
    return np.asarray(np.sqrt(np.square(sizes) @ np.square(rotation(0, 0, frame.yaw_rad))))


def overlaid(maps: Sequence[tuple[MapSnapshot, Pose]]) -> MapSnapshot:
    """One map of several, each with the pose of its frame. The later one's cells hold."""
    corners = np.vstack([carried(frame, snapshot.grid.corners) for snapshot, frame in maps])
    room_m = _CELL_M * _ROOM_CELLS
    low = np.floor(corners.min(axis=0) / room_m + 1e-6) * room_m
    check_map_size(low, corners.max(axis=0), "the boots of one building in the memory file")
    nx, ny = (np.ceil((corners.max(axis=0) - low) / room_m).astype(int) * _ROOM_CELLS).tolist()
    grid = Grid(float(low[0]), float(low[1]), _CELL_M, (nx, ny))
    room_grid = grid.coarser(_ROOM_CELLS)
    cells, rooms = np.zeros(grid.shape, np.uint8), np.zeros(room_grid.shape, np.int32)
    for snapshot, frame in maps:
        new = _resampled(snapshot.cells, snapshot.grid, frame, grid)
        # Seen only by the lidar, a wall looks like furniture.
        cells = np.where(new == Cell.FLOOR, new, np.maximum(new, cells))
    # The fullest map has the best outlines, so it goes first.
    for snapshot, frame in sorted(maps, key=lambda pair: -np.count_nonzero(pair[0].rooms)):
        new = _resampled(snapshot.rooms.astype(np.uint16), snapshot.room_grid, frame, room_grid)
        rooms = _with_more_rooms(rooms, new)
    return MapSnapshot(grid, cells, room_grid, rooms)


def _resampled(values: Array, grid: Grid, frame: Pose, onto: Grid) -> Array:
    first = carried(inverse(frame), onto.centres((0, 0)))
    x, y = (first - (grid.x_m, grid.y_m)) / grid.cell_m - 0.5
    cos, sin = (f(frame.yaw_rad) * onto.cell_m / grid.cell_m for f in (math.cos, math.sin))
    # OpenCV's first coordinate is the column, which is y.
    back = np.array([[cos, -sin, y], [sin, cos, x]])
    flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(values, back, onto.shape[::-1], flags=flags)


def _with_more_rooms(rooms: Array, new: Array) -> Array:
    inside, known = new > 0, int(rooms.max()) + 1
    pairs = new[inside].astype(np.int64) * known + rooms[inside]
    shared = np.bincount(pairs, minlength=(int(new.max()) + 1) * known).reshape(-1, known)
    fresh = shared[:, 0] > (1 - _SAME_ROOM) * shared.sum(axis=1)
    shared[:, 0] = 0
    numbers = np.where(fresh, known - 1 + np.cumsum(fresh), shared.argmax(axis=1))
    return np.where(rooms > 0, rooms, numbers[new]).astype(np.int32)

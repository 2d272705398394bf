"""The shapes of the mapped rooms: which ones adjoin, and the floor that a name stands for."""

from collections.abc import Collection, Sequence

import cv2
import numpy as np

from graph_memory.context import Context
from tandem.arrays import Array
from tandem.barriers import Area
from tandem.geometry import Extent, Point2
from tandem.places import Cell, Instance, MapSnapshot

_SEEN = 0.4
"""A thing or a room is kept away from before the robot is sure of it."""
_LEAST_ROOM_M2 = 1.0


def middle_of(snapshot: MapSnapshot, room: int) -> Point2:
    """The cell of a room that is nearest to its centre."""
    own = snapshot.rooms == room
    y, x, height, width = cv2.boundingRect(own.view(np.uint8))
    inside = np.argwhere(own[x : x + width, y : y + height])
    cells = snapshot.room_grid.centres(np.add(inside, (x, y)))
    x_m, y_m = cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()].tolist()
    return x_m, y_m


def adjoining(snapshot: MapSnapshot) -> set[tuple[int, int]]:
    """The pairs of rooms that meet on open floor."""
    floor = snapshot.cells[snapshot.grid.at(snapshot.room_grid.all_centres())] == Cell.FLOOR
    rooms = np.where(floor, snapshot.rooms, 0)
    pairs: set[tuple[int, int]] = set()
    for one, other in ((rooms[1:], rooms[:-1]), (rooms[:, 1:], rooms[:, :-1])):
        meet = (one != other) & (one > 0) & (other > 0)
        low, high = np.minimum(one, other)[meet], np.maximum(one, other)[meet]
        pairs.update(zip(low.tolist(), high.tolist(), strict=True))
    return pairs


def areas_of(
    names: Collection[str],
    margin_m: float,
    instances: Sequence[Instance],
    context: Context,
    snapshot: MapSnapshot | None,
) -> list[Area]:
    """Each room of a named type, and each named object with a margin around it."""
    areas = [
        _around(instance.extent, margin_m)
        for instance in instances
        if instance.category in names and instance.probability > _SEEN
    ]
    if snapshot is None:
        return areas
    numbers, sizes = np.unique(snapshot.rooms, return_counts=True)
    for room in numbers[(numbers > 0) & (sizes * snapshot.room_grid.cell_m**2 > _LEAST_ROOM_M2)]:
        types = context.rooms_at(middle_of(snapshot, room))
        named = any(place.name in names for place in context.places_in(room))
        if named or sum(types.get(name, 0.0) for name in names) > _SEEN:
            mask = (snapshot.rooms == room).view(np.uint8)
            edges, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
            areas += [_area(snapshot.room_grid.centres(edge[:, 0, ::-1])) for edge in edges]
    return [area for area in areas if len(area.corners) >= 3]


def _around(extent: Extent, margin_m: float) -> Area:
    angles = (np.arange(16) + 0.5) * np.pi / 8
    ways = np.column_stack([np.cos(angles), np.sin(angles)])
    corners = np.where(ways > 0, extent.high[:2], extent.low[:2])
    return _area(corners + ways * margin_m / np.cos(np.pi / 16))


def _area(corners: Array) -> Area:
    return Area(tuple((x, y) for x, y in corners.tolist()))

"""What surrounds a point: the type of its room, and the landmarks near it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy.spatial.distance import cdist

from graph_memory.names import PlaceName
from tandem.arrays import Array, compiled
from tandem.geometry import Extent, Point2
from tandem.places import Cell, Instance, MapSnapshot, Surroundings
from tandem.vocabulary import ROOM_HAS, ROOM_PRIOR, ROOMS, as_shares, as_vector, category

_ROOM_RADIUS_M = 2.4
"""Evidence fades over this distance even within a room, since an open plan serves several ends."""
_FAR_M = 7.0
_SAME_ROOM = np.array([[0.35, 0.02], [1.0, 0.3]])
"""By whether the map has two points in one room, and whether a wall stands between them."""
_OWN_BULK_M = 0.5
"""Tall furniture is mapped as wall, so none counts this near to a piece of evidence."""
_VOTE_CORRELATION = 0.22
_FURNITURE_WEIGHT, _THING_WEIGHT = 0.95, 0.5
_HAS, _LACKS, _WELL_SEEN_VIEWS = 1.0, 2.5, 3.0
"""Log odds for a type of room with its own furniture, and against a well seen one without."""
_FURNISHED = np.array([bool(pieces) for pieces in ROOM_HAS])
_SLIP = 0.01
_UNMAPPED_M = 1.5
"""How far a name reaches where the map shows no room."""
_DOUBT, _DOUBT_FROM_AFAR = 0.02, 0.18
"""Some rooms look like another type from every side; and one may end where the views do."""
_WALL = int(Cell.WALL)
_LANDMARKS = 3
_LANDMARK_RANGE_M = 3.5


@dataclass(frozen=True, eq=False)
class RoomVote:
    """What one frame made of the space around its focus."""

    focus: Point2
    log_shares: Array
    """For each of `ROOMS`."""

    @classmethod
    def of(cls, focus: Point2, rooms: Mapping[str, float]) -> "RoomVote":
        shares = 0.9 * as_vector(rooms, ROOMS) + 0.1 / len(ROOMS)
        return cls(focus, np.log(shares * len(ROOMS)))


class Context:
    """Votes and instances, placed in the rooms of one map."""

    def __init__(
        self,
        votes: Sequence[RoomVote],
        instances: Sequence[Instance],
        snapshot: MapSnapshot | None,
        places: Sequence[PlaceName] = (),
    ) -> None:
        self._snapshot, self._places = snapshot, places
        self._place_rooms = self.room_of(np.reshape([place.at for place in places], (-1, 2)))
        self._instances = [instance for instance in instances if instance.probability > 0.3]
        self._vote_points = np.reshape([vote.focus for vote in votes], (-1, 2))
        self._vote_logs = np.reshape([vote.log_shares for vote in votes], (-1, len(ROOMS)))
        self._corners = np.reshape(
            [(i.extent.low, i.extent.high) for i in self._instances], (-1, 6)
        ).astype(float)
        self._middles = (self._corners[:, :2] + self._corners[:, 3:5]) / 2
        self._vote_rooms, self._rooms = (
            self.room_of(self._vote_points),
            self.room_of(self._middles),
        )
        self._sure = np.array([instance.probability for instance in self._instances])
        self._names, self._kinds = np.unique(
            [i.category for i in self._instances], return_inverse=True
        )
        self._by_kind = np.argsort(self._kinds, kind="stable")
        self._first_of_kind = np.flatnonzero(np.diff(self._kinds[self._by_kind], prepend=-1))
        kinds = [category(str(name)) for name in self._names]
        self._furniture = np.array([kind.furniture for kind in kinds], bool)
        weights = np.where(self._furniture, _FURNITURE_WEIGHT, _THING_WEIGHT)[:, None]
        self._tells = weights * np.log(np.reshape([k.affinity for k in kinds], (-1, len(ROOMS))))
        self._marks = np.array([[k.name in pieces for k in kinds] for pieces in ROOM_HAS], bool)

    def room_of(self, points: Array) -> Array:
        """The room numbers of (n, 2) points; 0 where the map shows none."""
        if self._snapshot is None:
            return np.zeros(len(points), int)
        return np.asarray(self._snapshot.rooms[self._snapshot.room_grid.at(points)])

    def around(self, extents: Sequence[Extent]) -> list[Surroundings]:
        boxes = np.reshape([(extent.low, extent.high) for extent in extents], (-1, 6))
        points = (boxes[:, :2] + boxes[:, 3:5]) / 2
        shared = self._same_room(points, self._middles, self._rooms)
        near = self._per_category(self._landmark_strengths(boxes, shared)).tolist()
        types, names = self._room_types(points, shared).tolist(), self._names.tolist()
        return [
            Surroundings(
                self._as_told(point, dict(zip(ROOMS, shares, strict=True))),
                {name: s for name, s in zip(names, strengths, strict=True) if s > 0.02},
            )
            for point, shares, strengths in zip(points.tolist(), types, near, strict=True)
        ]

    def rooms_at(self, point: Point2) -> Mapping[str, float]:
        """`Surroundings.rooms`."""
        return self.around([Extent.at(point)])[0].rooms

    def _as_told(self, point: Point2, seen: dict[str, float]) -> dict[str, float]:
        """What the operator said overrules what the robot saw."""
        if not self._places:
            return seen
        names = {place.name: 0.0 for place in self._places if not place.is_type}
        said = self.said_of(point)
        names |= {place.name: 1.0 for place in said if not place.is_type}
        if types := {place.name: 1.0 for place in said if place.is_type}:
            seen = as_shares((1 - _SLIP) * as_vector(types, ROOMS) + _SLIP * ROOM_PRIOR, ROOMS)
        return seen | names

    def places_in(self, room: int) -> list[PlaceName]:
        return list(compress(self._places, self._place_rooms == room))

    def said_of(self, point: Point2, room: int | None = None) -> list[PlaceName]:
        """The nearest name, and the nearest correction, in the room that a point is in."""
        if not self._places:
            return []
        room = self.room_of(np.array([point]))[0] if room is None else room
        here = [
            place
            for place, its_room in zip(self._places, self._place_rooms.tolist(), strict=True)
            if (room == its_room if room and its_room else math.dist(place.at, point) < _UNMAPPED_M)
        ]
        here.sort(key=lambda place: -math.dist(place.at, point))
        return list({place.is_type: place for place in here}.values())

    def landmarks(self, extent: Extent) -> list[Instance]:
        """The instances by which a person would most likely say where this box is."""
        box = np.array([(*extent.low, *extent.high)], float)
        shared = self._same_room(np.array([extent.centre[:2]]), self._middles, self._rooms)
        strengths = self._landmark_strengths(box, shared)[0]
        return [self._instances[n] for n in np.flatnonzero(strengths > 0.5)]

    def _same_room(self, points: Array, others: Array, their_rooms: Array) -> Array:
        """(points, others). A half-mapped room is often split, but not by a wall."""
        if (snapshot := self._snapshot) is None:
            return np.full((len(points), len(others)), _SAME_ROOM[0, 0])
        grid = snapshot.grid
        return _sharing(
            snapshot.cells,
            *(grid.cells(points), self.room_of(points), grid.cells(others), their_rooms),
            grid.cell_m,
        )

    def _room_types(self, points: Array, shared: Array) -> Array:
        """(points, rooms), given `_same_room` for the instances."""

        def nearness(others: Array) -> Array:
            squares_m2: Array = cdist(points, others, "sqeuclidean")
            return np.asarray(np.exp(-0.5 * squares_m2 / _ROOM_RADIUS_M**2))

        weights = self._same_room(points, self._vote_points, self._vote_rooms)
        weights *= nearness(self._vote_points)
        total = weights.sum(axis=1, keepdims=True)
        log_odds = weights @ self._vote_logs / (1 + _VOTE_CORRELATION * np.maximum(total - 1, 0))
        present = self._per_category(self._sure * shared * nearness(self._middles))
        has = np.column_stack([present[:, own].max(axis=1, initial=0) for own in self._marks])
        lacks = _FURNISHED * (1 - np.sqrt(has)) * total / (total + _WELL_SEEN_VIEWS)
        odds = ROOM_PRIOR * np.exp(log_odds + present @ self._tells + _HAS * has - _LACKS * lacks)
        doubt = _DOUBT + _DOUBT_FROM_AFAR * (1 - weights.max(axis=1, initial=0, keepdims=True))
        return np.asarray((1 - doubt) * odds / odds.sum(axis=1, keepdims=True) + doubt * ROOM_PRIOR)

    def _landmark_strengths(self, boxes: Array, shared: Array) -> Array:
        """(boxes, instances), for (n, 6) corners."""
        real = self._sure * np.sqrt(shared)
        return _strengths(boxes.astype(float), self._corners, real, self._furniture[self._kinds])

    def _per_category(self, values: Array) -> Array:
        """(n, categories) the largest of (n, instances) values."""
        return np.asarray(np.maximum.reduceat(values[:, self._by_kind], self._first_of_kind, 1))


@compiled
def _sharing(
    cells: Array, starts: Array, rooms: Array, ends: Array, their_rooms: Array, cell_m: float
) -> Array:
    """`_SAME_ROOM` from each of (n, 2) cells to each of (m, 2) others; 0 for those far apart."""
    shared = np.zeros((len(starts), len(ends)))
    for n in range(len(starts)):
        for m in range(len(ends)):
            dx, dy = ends[m, 0] - starts[n, 0], ends[m, 1] - starts[n, 1]
            length, walled = math.sqrt(dx * dx + dy * dy), 0
            if length * cell_m > _FAR_M:
                continue
            x, y = starts[n, 0] + 0.5, starts[n, 1] + 0.5
            for step in range(4, int(length - _OWN_BULK_M / cell_m)):
                share = step / length
                if cells[np.uint32(x + dx * share), np.uint32(y + dy * share)] == _WALL:
                    walled = 1
                    break
            shared[n, m] = _SAME_ROOM[int(0 < rooms[n] == their_rooms[m]), walled]
    return shared


@compiled
def _strengths(boxes: Array, corners: Array, real: Array, furniture: Array) -> Array:
    """How surely each instance would be named for each box. Nearer furniture crowds it out."""
    strengths, gaps = np.zeros(real.shape), np.empty(len(corners))
    for n in range(len(boxes)):
        for m in range(len(corners)):
            dx = max(corners[m, 0] - boxes[n, 3], boxes[n, 0] - corners[m, 3], 0.0)
            dy = max(corners[m, 1] - boxes[n, 4], boxes[n, 1] - corners[m, 4], 0.0)
            itself = dx + dy == 0 and (corners[m] == boxes[n]).all()
            gaps[m] = np.inf if itself else math.sqrt(dx * dx + dy * dy)
        near = np.flatnonzero(gaps < 1.5 * _LANDMARK_RANGE_M)
        for own in near:
            nearer = 0.0
            for other in near:
                crowds = furniture[other] and gaps[other] < gaps[own] - 0.2
                nearer += real[n, other] if crowds else 0.0
            reach_m = _LANDMARK_RANGE_M if furniture[own] else _LANDMARK_RANGE_M / 2
            crowding = 1 + math.exp(2 * (nearer - _LANDMARKS))
            strengths[n, own] = real[n, own] * math.exp(-((gaps[own] / reach_m) ** 4)) / crowding
    return strengths

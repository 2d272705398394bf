"""What rooms to expect: where to judge a hypothesis, and what lies behind a frontier."""

import math

import numpy as np

from tandem.arrays import Array
from tandem.geometry import Point2
from tandem.places import Instance, Place
from tandem.vocabulary import (
    ROOM_AGAIN,
    ROOM_PRIOR,
    ROOMS,
    as_vector,
)

_THRESHOLD_M = 1.2
_OFF_THE_WALL_M = 0.35
_NEXT_M2 = 8.0
"""This much of what lies beyond a frontier is next to it. The rest is in rooms further on."""
_SAME_ROOM = {"next": 0.6, "further": 0.1}
_LEADS_ON = as_vector(
    dict.fromkeys(ROOMS, 0.35)
    | {"kitchen": 0.8, "dining room": 1, "living room": 1, "lobby": 1.5, "hallway": 1.5},
    ROOMS,
)
"""How likely each type of room is to have others behind it."""
_BY_DAY = np.isin(ROOMS, ("living room", "kitchen", "dining room"))
_ADJOINS = ROOM_PRIOR * (1 + 1.5 * np.outer(_BY_DAY, _BY_DAY))
_ADJOINS /= _ADJOINS.sum(axis=1, keepdims=True)
"""(rooms, rooms) what lies next to each type of room. Those for the day keep together."""


def vantage_on(candidate: Instance) -> Point2:
    """Where to judge a candidate's room: in front of it, since the next may be just behind."""
    centre = candidate.extent.centre[:2]
    nearest = min(candidate.seen_from, key=lambda spot: math.dist(spot, centre))
    return _towards(centre, nearest, _OFF_THE_WALL_M)


def telling_point(place: Place) -> Point2:
    """Where to judge a place's room. Nothing is known of the middle of what a frontier hides."""
    if place.unexplored_m2 <= place.unsearched_m2:
        return _towards(place.focus, place.position, _OFF_THE_WALL_M)
    return _towards(place.position, place.focus, _THRESHOLD_M)


def _towards(start: Point2, end: Point2, most_m: float) -> Point2:
    share = most_m / max(math.dist(start, end), most_m)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def floor_by_room(unsearched_m2: Array, unexplored_m2: Array, rooms: Array) -> Array:
    """(places, rooms) the floor at stake, from (places, 1) areas and the room seen at each."""
    beyond = {"next": np.minimum(unexplored_m2, _NEXT_M2)}
    further_m2 = unexplored_m2 - beyond["next"]
    odds = further_m2 * (rooms @ _LEADS_ON)[:, None]
    beyond["further"] = further_m2.sum() * odds / (odds.sum() + 1e-9)
    met = (rooms * (unsearched_m2 > unexplored_m2)).max(axis=0, initial=0) ** 2
    again = 1 - met * (1 - ROOM_AGAIN)
    # A faint resemblance to a type of room that was met elsewhere would make this a second one.
    rooms = rooms * (again + (1 - again) * np.minimum(2 * rooms, 1))
    others = rooms @ _ADJOINS * again
    rooms, others = (shares / shares.sum(axis=1, keepdims=True) for shares in (rooms, others))
    floor_m2: Array = unsearched_m2 * rooms
    for part, same in _SAME_ROOM.items():
        floor_m2 += beyond[part] * (same * rooms + (1 - same) * others)
    return floor_m2

"""ROAM's two stages for a model's navigator: the way to the named room, and what is left in it."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from tandem.geometry import Pose
from tandem.illustrations import DIRECTIONS, bearing_of, direction_of
from tandem.places import Place
from tandem.vocabulary import category
from tandem_planner.decisions import Situation
from tandem_planner.evidence import chance_in, examine
from tandem_planner.findings import Evidence
from tandem_planner.settings import PlannerSettings

_OF_THE_TYPE = 0.6
_LEAST_ROOM_M2 = 2.0
_RAY_M = 6.0
_WORTH_SAYING = 0.12
_CLEARANCES = ((0.4, "blocked"), (1.5, "little room"), (3.5, "some room"), (np.inf, "wide open"))


@dataclass(frozen=True)
class RoomSearch:
    """How the search of the goal's room stands."""

    evidence: Evidence
    inside: bool
    ways: tuple[tuple[str, str, bool], ...]
    """Each direction, how far its floor is free, and whether much that way is unsearched."""
    entrance: Place | None
    """A view in a mapped room of the type that the robot has not been in."""
    best_view: Place | None
    """Of what is unsearched in all such rooms."""


def room_search(now: Situation, settings: PlannerSettings) -> RoomSearch | None:
    """None unless the goal names a room."""
    if (room := now.facts.goal.room) is None:
        return None
    pose, views = now.pose, now.places
    chances = chance_in(room, [view.position for view in views], now)
    views = [view for view, chance in zip(views, chances, strict=True) if chance > _OF_THE_TYPE]
    unsearched_m2: dict[str, float] = defaultdict(float)
    for view in views:
        unsearched_m2[direction_of(pose.bearing_to(view.focus))] += view.unsearched_m2
    least_m2 = _WORTH_SAYING * sum(unsearched_m2.values())
    ways = [(way, _clearance(now, way), unsearched_m2[way] > least_m2) for way in DIRECTIONS]
    return RoomSearch(
        examine(now, settings),
        bool(chance_in(room, [pose.xy], now)[0] > _OF_THE_TYPE),
        tuple(ways),
        _best(_in_new_rooms(views, room, now), pose),
        _best(views, pose),
    )


def _clearance(now: Situation, direction: str) -> str:
    ray = now.pose.then(Pose(0, 0, bearing_of(direction))).to_world((_RAY_M, 0.0))
    end = now.executor.cast(ray)
    free_m = 0.0 if end is None else now.pose.distance_to(end)
    return next(words for limit_m, words in _CLEARANCES if free_m < limit_m)


def _in_new_rooms(views: list[Place], room: str, now: Situation) -> list[Place]:
    patches = now.executor.patches(category(now.facts.category).size_m)
    entered = {patch.room for patch in patches if patch.entered}
    fresh = [patch for patch in patches if patch.room and patch.room not in entered]
    floor_m2 = np.array([patch.floor_m2 for patch in fresh])
    if floor_m2 @ (chance_in(room, [p.centre for p in fresh], now) > _OF_THE_TYPE) < _LEAST_ROOM_M2:
        return []

    def room_of(view: Place) -> int:
        return min(patches, key=lambda patch: Pose(*view.position).distance_to(patch.centre)).room

    return [view for view in views if room_of(view) not in entered]


def _best(views: list[Place], pose: Pose) -> Place | None:
    def gain_per_m(view: Place) -> float:
        return (view.unsearched_m2 + view.unexplored_m2) / (2 + pose.distance_to(view.position))

    return max(views, key=gain_per_m, default=None)

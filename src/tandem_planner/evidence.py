"""The evidence that a goal's premise is false. No navigator may say NOT FOUND without it."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import Reading
from tandem.geometry import Extent, Point2, Pose
from tandem.places import Instance, Patch, Place
from tandem.vocabulary import CATEGORIES, DOOR, ROOMS, category, likeliest
from tandem_planner.belief import believe
from tandem_planner.decisions import Situation
from tandem_planner.findings import Evidence, LookAlike
from tandem_planner.rooms import vantage_on
from tandem_planner.settings import PlannerSettings

_NO_ERROR = 1e-3
_HIDDEN_SHARE = 0.5
"""Much of what no frame has shown is the inside of furniture, where nothing stands."""
_OF_THE_TYPE = 0.5
_ROOM_M2 = 12.0
_LEAST_ROOM_M2 = 1.5
_REAL, _NEAR_M = 0.5, 1.2
_EYE_LEVEL_M = 1.1
"""The camera cannot see onto anything taller."""
_THROUGH_M, _THROUGH_WITHIN_M = 0.7, 3.0


def examine(situation: Situation, settings: PlannerSettings, in_full: bool = True) -> Evidence:
    """Weigh what was searched against what is left, by the goal's own words and no answer.

    If the goal is true, its object is as likely at any spot that fits the words. The chance of a
    miss is the share of those spots that is unsearched, plus the odds of each open candidate.
    Only `in_full` does it list the look-alikes and the unseen, which a verdict does not depend on.
    """
    facts, memory, goal = situation.facts, situation.memory, situation.facts.goal
    patches = situation.executor.patches(category(facts.category).size_m)
    seen, views = memory.query(facts.category, situation.observed_s), situation.places
    hypotheses = [
        *(Place(patch.centre, (), patch.centre, 1.0, 0.0) for patch in patches),
        *(replace(view, unexplored_m2=0.0) for view in views),
        *(replace(view, unsearched_m2=0.0) for view in views if view.unexplored_m2),
    ]
    exact = settings.model_copy(update={"answer_error": _NO_ERROR})
    belief = believe(seen, hypotheses, facts.as_asked(), memory, situation.executor, exact)
    bounds = np.cumsum([len(seen), len(patches), len(views)])
    fits, per_m2, in_reach, beyond = np.split(belief.weights[:-1], bounds)
    areas = np.reshape([(p.searched_m2, p.missed_m2, p.hidden_m2) for p in patches], (-1, 3))
    searched, missed, hidden = (per_m2 @ areas * (1, 1, _HIDDEN_SHARE)).tolist()
    mapped, unexplored = searched + missed + hidden + 1e-9, float(beyond.sum())

    denied = np.array([facts.denies(candidate.extent) for candidate in seen], bool)
    doubt = float((fits / (1.001 - fits))[~denied].sum())
    cut_off = _cut_off(patches, situation)
    if not goal.room and (cut_off or set(goal.avoid) & set(ROOMS)):
        doubt = 1.0  # Any part of the building may lie beyond what is closed to the robot.
    named = _named(patches, situation)
    figures = Evidence(
        goal=goal,
        rooms_searched=_rooms_searched(named),
        floor_m2=sum(patch.floor_m2 for patch in named),
        coverage=searched / mapped,
        miss_chance=min((missed + hidden + unexplored) / (mapped + unexplored) + doubt, 1.0),
        left_to_see=min((float(in_reach.sum()) + unexplored) / (mapped + unexplored), 1.0),
        more_rooms_chance=-math.expm1(-unexplored / (_ROOM_M2 * per_m2.max(initial=1e-9))),
        next_look=_best_per_m(views, in_reach, situation.pose) / (mapped + unexplored),
    )
    if not in_full:
        return figures
    return replace(
        figures,
        look_alikes=_look_alikes(seen, fits, denied, situation),
        unseen=(*_unseen(named, situation), *["past a way that was blocked"] * cut_off),
    )


def chance_in(room: str | None, points: Sequence[Point2], now: Situation) -> Array:
    """For each point, that it is in a room of this type or name. Any room will do for None."""
    if room is None:
        return np.ones(len(points))
    around = now.memory.surroundings([Extent.at(point) for point in points])
    return np.array([surroundings.rooms.get(room, 0.0) for surroundings in around])


def _best_per_m(views: Sequence[Place], weights: Array, pose: Pose) -> float:
    by_spot: dict[Point2, float] = defaultdict(float)
    for view, weight in zip(views, weights.tolist(), strict=True):
        by_spot[view.position] += weight / max(pose.distance_to(view.position), 1.0)
    return max(by_spot.values(), default=0.0)


def _cut_off(patches: Sequence[Patch], now: Situation) -> bool:
    """Whether the robot failed to get to some spot, and has not been near it since."""
    entered = [patch.centre for patch in patches if patch.entered]
    return any(
        all(math.dist(way.goal, centre) > _NEAR_M for centre in entered)
        for way in now.memory.blocked_directions()
    )


def _named(patches: Sequence[Patch], now: Situation) -> list[Patch]:
    chances = chance_in(now.facts.goal.room, [patch.centre for patch in patches], now)
    return [patch for patch, chance in zip(patches, chances, strict=True) if chance > _OF_THE_TYPE]


def _rooms_searched(named: Sequence[Patch]) -> int:
    """Those that the robot has stood in. In an open plan, the part that is of the type counts."""
    floor_m2: dict[int, float] = defaultdict(float)
    for patch in named:
        floor_m2[patch.room] += patch.floor_m2
    entered = {patch.room for patch in named if patch.entered}
    return sum(floor_m2[room] >= _LEAST_ROOM_M2 for room in entered)


def _look_alikes(
    seen: Sequence[Instance], fits: Array, denied: Array, now: Situation
) -> tuple[LookAlike, ...]:
    """Those that are real and were rejected, the nearest to fitting first."""
    rejected = [
        n for n in np.argsort(-fits) if seen[n].probability > _REAL and (denied[n] or fits[n] < 0.5)
    ]
    goal = now.facts.goal
    around = now.memory.surroundings([Extent.at(vantage_on(seen[n])) for n in rejected])
    found = []
    for n, surroundings in zip(rejected, around, strict=True):
        candidate, colour = seen[n], likeliest(seen[n].colours)
        room = likeliest({name: surroundings.rooms.get(name, 0.0) for name in ROOMS})
        misplaced = goal.room and surroundings.rooms.get(goal.room, 0.0) < _OF_THE_TYPE
        differs = Reading(
            colour=colour if goal.colour not in (None, colour) or colour in goal.excluded else None,
            room=room if misplaced or room in goal.excluded else None,
        )
        found.append(LookAlike(candidate, differs, bool(denied[n])))
    return tuple(found)


def _unseen(named: Sequence[Patch], now: Situation) -> tuple[str, ...]:
    """In words, where in the named rooms the camera cannot have looked."""
    centres = np.reshape([patch.centre for patch in named], (-1, 2))

    def within(position: Sequence[float]) -> bool:
        return bool((np.linalg.norm(centres - position[:2], axis=1) < _NEAR_M).any())

    entries = [e for e in now.memory.recollection().entries if e.kind == "object"]
    there = [entry for entry in entries if within(entry.position)]
    positions = [entry.position[:2] for entry in there]
    kinds = {
        CATEGORIES[entry.name]
        for entry, chance in zip(there, chance_in(now.facts.goal.room, positions, now), strict=True)
        if entry.name in CATEGORIES and chance > _OF_THE_TYPE
    }
    kinds_in_order = sorted(kinds, key=lambda kind: kind.name)
    tall = [kind.name for kind in kinds_in_order if kind.furniture and kind.height_m > _EYE_LEVEL_M]
    doors = [
        door
        for door in now.memory.query(DOOR, now.observed_s)
        if door.probability > _REAL and within(door.extent.centre) and _closed(door, now)
    ]
    return (
        f"above the camera ({', '.join(tall)})" if tall else "above the camera",
        *(f"inside the {kind.name}" for kind in kinds_in_order if kind.closes),
        *["behind a closed door" if len(doors) == 1 else f"behind {len(doors)} closed doors"]
        * bool(doors),
    )


def _closed(door: Instance, now: Situation) -> bool:
    """Whether the map shows no short way from the side that it was seen from to the other."""
    centre = door.extent.centre
    through = Pose(*centre[:2], Pose(*door.seen_from[-1]).bearing_to(centre))
    sides = [through.to_world((way * _THROUGH_M, 0.0)) for way in (-1, 1)]
    return bool(now.executor.walking_distances(sides)[0, 1] > _THROUGH_WITHIN_M)

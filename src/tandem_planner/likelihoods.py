"""How likely each thing that was said is, were the wanted object at each hypothesis."""

import math
from collections.abc import Sequence

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import TURN_BEARINGS_RAD, Turn
from tandem.places import Instance, Place, Surroundings
from tandem.roles import Executor
from tandem.vocabulary import (
    ROOMS,
)
from tandem_planner.facts import Fact

UNSEEN_LANDMARK = {"close": 0.12, "mapped": 0.2, "far": 0.35}
"""The chance that a named landmark is near something although the robot has not noted it there."""
_FURTHER_ON = 0.7
"""The share of the floor behind a frontier that is too far on to share its landmarks."""
_IN_A_NAMED_PLACE = 0.15
"""The chance that a copy which no place would reveal is in any one room."""
_WRONG_ANSWER_SPREAD = 0.2
"""The chance that a wrong colour is any particular one."""


def turn_likelihood(turn: Turn, bearings_rad: Array) -> Array:
    """The chance of hearing `turn` when the way sets off at each bearing."""
    odds = {
        name: np.exp(3.0 * np.cos(bearings_rad - angle))
        for name, angle in TURN_BEARINGS_RAD.items()
    }
    return np.asarray(odds[turn] / sum(odds.values()))


def named(said: str | None, excluded: Sequence[str], names: Sequence[str], error: float) -> Array:
    """For each true value, the likelihood of what was said; 1 for a perfect fit."""
    fit = np.array([error if name in excluded else 1.0 for name in names])
    if said in names:
        fit *= [1.0 if name == said else error * _WRONG_ANSWER_SPREAD for name in names]
    return fit


def landmark_fit(
    fact: Fact,
    around: Sequence[Surroundings],
    candidates: Sequence[Instance],
    places: Sequence[Place],
) -> Array:
    """For each hypothesis, how it fits the landmarks and places that were named or ruled out."""
    fit = np.ones(len(around) + 1)
    if near := fact.reading.near:
        ranges_m = [
            min(math.dist(at, c.extent.centre[:2]) for at in c.seen_from) for c in candidates
        ]
        close, mapped, far = UNSEEN_LANDMARK.values()
        beyond = np.array(
            [p.unexplored_m2 / (p.unexplored_m2 + p.unsearched_m2 + 1e-9) for p in places]
        )
        unseen = np.array(
            [*np.interp(ranges_m, (2, 4), (close, far)), *(mapped + beyond * (far - mapped)), far]
        )
        noted = np.array([*(s.near.get(near, 0.0) for s in around), 0.0])
        noted[len(candidates) : -1] *= 1 - beyond * _FURTHER_ON
        fit *= unseen + (1 - unseen) * noted
    for name in fact.reading.excluded:
        fit[:-1] *= [1 - 0.8 * s.near.get(name, 0.0) for s in around]
    # An operator's name for a place counts once memory knows where that is.
    for name in {fact.reading.room or "", *fact.reading.excluded}.difference(ROOMS):
        if around and name in around[0].rooms:
            inside = np.array([*(s.rooms[name] for s in around), _IN_A_NAMED_PLACE])
            fit *= inside if name == fact.reading.room else 1 - inside
    return fit


def pointing_fit(fact: Fact, candidates: Sequence[Instance], size: int, error: float) -> Array:
    """The likelihood of a yes or a no."""
    pointed = np.zeros(size, bool)
    pointed[: len(candidates)] = [fact.is_about(candidate.extent) for candidate in candidates]
    if fact.reading.yes is None:
        return np.ones(size)
    if fact.reading.yes and fact.point and pointed.any():
        # Shared with a neighbour or a stray track, a yes would leave a tie that nothing can break.
        apart_m = [math.dist(candidate.extent.centre, fact.point) for candidate in candidates]
        pointed = np.arange(size) == np.argmin(apart_m)
    return np.where(pointed == fact.reading.yes, 1.0, error / (1 - error))


def route_fit(
    fact: Fact,
    candidates: Sequence[Instance],
    places: Sequence[Place],
    executor: Executor,
    error: float,
) -> Array:
    """The likelihood of a direction, judged from where it was given on the map as it is now."""
    ruled_out = [turn for turn in TURN_BEARINGS_RAD if turn in fact.reading.excluded]
    if not fact.reading.turn and not ruled_out:
        return np.ones(len(candidates) + len(places) + 1)
    points = [*(c.seen_from[-1] for c in candidates), *(place.position for place in places)]
    aims = [*(c.extent.centre[:2] for c in candidates), *(place.focus for place in places)]
    bearings = executor.first_turns(fact.pose, points, aims)
    turns = (
        [fact.reading.turn]
        if fact.reading.turn
        else [t for t in TURN_BEARINGS_RAD if t not in ruled_out]
    )
    fit = np.append(
        sum((turn_likelihood(turn, bearings) for turn in turns), np.zeros(len(points))),
        len(turns) / 4,
    )
    return np.asarray((1 - error) * fit + error / 3)

"""The belief: where the wanted object is, given what was seen and said.

Each hypothesis has a weight: the expected number of objects there that fit all the facts. If
look-alikes are scattered at random, the chance that the wanted one is at a hypothesis is its
share of the total weight. docs/belief.md derives this.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import TURN_BEARINGS_RAD, Turn
from tandem.geometry import Extent, Point2
from tandem.places import Instance, Place, Surroundings
from tandem.roles import Executor, Memory
from tandem.vocabulary import (
    COLOUR_PRIOR,
    COLOURS,
    ROOM_AGAIN,
    ROOM_PRIOR,
    ROOMS,
    as_vector,
    category,
)
from tandem_planner.facts import Fact, FactBase
from tandem_planner.settings import PlannerSettings

_OUT_OF_SIGHT = 0.03
"""The expected number of copies that no place would reveal: shut away, too high, or not here."""
_NEVER = 1e-4
"""Not zero, so that an answer which contradicts itself rules nothing out."""
_TINY = 1e-30
_THRESHOLD_M = 1.2
_OFF_THE_WALL_M = 0.35
_WORTH_A_TURN = 0.08
"""A view with less than this share of the best one from its spot is left for later."""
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
_UNSEEN_LANDMARK = {"close": 0.12, "mapped": 0.2, "far": 0.35}
"""The chance that a named landmark is near something although the robot has not noted it there."""
_FURTHER_ON = 0.7
"""The share of the floor behind a frontier that is too far on to share its landmarks."""
_SINGLED_OUT = 3.5
"""People name a landmark so as to single a thing out, so what fits both is seldom one of two."""
_IN_A_NAMED_PLACE = 0.15
"""The chance that a copy which no place would reveal is in any one room."""
_WRONG_ANSWER_SPREAD = 0.2
"""The chance that a wrong colour is any particular one."""


@dataclass(frozen=True, eq=False)
class Belief:
    """Hypotheses in this order: the candidates, the places, and last "nowhere I can see"."""

    candidates: Sequence[Instance]
    places: Sequence[Place]
    weights: Array
    colours: Array
    """(hypotheses, colours) the wanted object's colour, were it there."""
    rooms: Array
    """(hypotheses, rooms) and its type of room."""

    @property
    def probabilities(self) -> Array:
        return np.asarray(self.weights / self.weights.sum())

    def by_spot(self) -> "Belief":
        """With one place for all the views from a spot, less those that are not worth the turn."""
        count, spots = len(self.candidates), defaultdict(list)
        for row, view in enumerate(self.places, count):
            spots[view.position].append(row)
        groups, places = [[row] for row in range(count)], []
        for rows in spots.values():
            rows.sort(key=lambda row: -self.weights[row])
            least = _WORTH_A_TURN * self.weights[rows[0]]
            groups.append([row for row in rows if self.weights[row] >= least])
            places.append(_joined([self.places[row - count] for row in groups[-1]]))
        shares = np.zeros((len(groups) + 1, len(self.weights)))
        shares[-1] = self.weights
        for group, rows in enumerate(groups):
            shares[group, rows], shares[-1, rows] = self.weights[rows], 0
        weights = shares.sum(axis=1)
        shares /= weights[:, None]
        return Belief(self.candidates, places, weights, shares @ self.colours, shares @ self.rooms)

    def likeliest(self, candidates: int, places: int) -> "Belief":
        """With at most so many of each. The others' weight goes to the last hypothesis."""
        count = len(self.candidates)
        seen = np.argsort(-self.weights[:count], kind="stable")[:candidates]
        unseen = np.argsort(-self.weights[count:-1], kind="stable")[:places]
        rows = np.concatenate([seen, count + unseen, [-1]])
        weights = self.weights[rows]
        weights[-1] += np.delete(self.weights, rows).sum()
        kept = [self.candidates[n] for n in seen], [self.places[n] for n in unseen]
        return Belief(*kept, weights, self.colours[rows], self.rooms[rows])


def _joined(views: Sequence[Place]) -> Place:
    return replace(
        views[0],
        headings_rad=tuple(heading for view in views for heading in view.headings_rad),
        unsearched_m2=sum(view.unsearched_m2 for view in views),
        unexplored_m2=sum(view.unexplored_m2 for view in views),
    )


def turn_likelihood(turn: Turn, bearings_rad: Array) -> Array:
    """The chance of hearing `turn` when the way sets off at each bearing."""
    odds = {
        name: np.exp(3.0 * np.cos(bearings_rad - angle))
        for name, angle in TURN_BEARINGS_RAD.items()
    }
    return np.asarray(odds[turn] / sum(odds.values()))


def believe(
    candidates: Sequence[Instance],
    places: Sequence[Place],
    facts: FactBase,
    memory: Memory,
    executor: Executor,
    settings: PlannerSettings,
) -> Belief:
    """Apply Bayes' rule to every fact, from scratch, so that better views revise old answers."""
    count = len(candidates)
    points = [*map(_telling_point, places), *map(vantage_on, candidates)]
    around = memory.surroundings([*(c.extent for c in candidates), *map(Extent.at, points)])
    around, fronts = around[: count + len(places)], around[count + len(places) :]
    around[:count] = [replace(own, rooms=f.rooms) for own, f in zip(around, fronts, strict=False)]
    seen_rooms = np.reshape(
        [[s.rooms.get(r, 0.0) for r in ROOMS] for s in around], (-1, len(ROOMS))
    )
    seen_rooms = (seen_rooms + 1e-9) / (seen_rooms + 1e-9).sum(axis=1, keepdims=True)

    # The expected number of objects at each hypothesis, by type of room.
    searched, unexplored = (
        np.array([(p.unsearched_m2, p.unexplored_m2) for p in places]).reshape(-1, 2)
    ).T[..., None]
    floor_m2 = _floor_by_room(searched, unexplored, seen_rooms[count:])
    affinity = facts.hints.affinity(category(facts.category))
    by_room = np.vstack(
        [
            np.reshape([c.probability for c in candidates], (-1, 1)) * seen_rooms[:count],
            floor_m2 * affinity * settings.copies_per_100_m2 / 100,
            _OUT_OF_SIGHT * ROOM_PRIOR * affinity,
        ]
    )
    by_colour = np.tile(COLOUR_PRIOR, (len(by_room), 1))
    for row, candidate in enumerate(candidates):
        by_colour[row] *= as_vector(candidate.colours, COLOURS)
        by_colour[row] /= by_colour[row].sum()

    rest, error = facts.hints.fit(candidates, places), settings.answer_error
    for fact in facts:
        reading = fact.reading
        by_colour *= _named(reading.colour, reading.excluded, COLOURS, error)
        fit = _named(reading.room, reading.excluded, ROOMS, _NEVER)
        # A person who has the place wrong names some other spot, with its room and its landmark.
        elsewhere = (fit @ ROOM_PRIOR) * (_UNSEEN_LANDMARK["far"] if reading.near else 1)
        by_room *= (
            fit * _landmark_fit(fact, around, candidates, places)[:, None] + error * elsewhere
        )
        rest *= _pointing_fit(fact, candidates, len(rest), error) * _route_fit(
            fact, candidates, places, executor, error
        )
    by_room += _TINY
    room_total, colour_total = by_room.sum(axis=1), by_colour.sum(axis=1)
    weights = room_total * colour_total * rest
    if settings.limits.questions and any(fact.reading.room and fact.reading.near for fact in facts):
        weights[:count] *= 1 + _SINGLED_OUT * np.minimum(room_total[:count], 1) ** 2
    return Belief(
        candidates,
        places,
        weights,
        by_colour / colour_total[:, None],
        by_room / room_total[:, None],
    )


def vantage_on(candidate: Instance) -> Point2:
    """Where to judge a candidate's room: in front of it, since the next may be just behind."""
    centre = candidate.extent.centre[:2]
    nearest = min(candidate.seen_from, key=lambda spot: math.dist(spot, centre))
    return _towards(centre, nearest, _OFF_THE_WALL_M)


def _telling_point(place: Place) -> Point2:
    """Where to judge a place's room. Nothing is known of the middle of what a frontier hides."""
    if place.unexplored_m2 <= place.unsearched_m2:
        return _towards(place.focus, place.position, _OFF_THE_WALL_M)
    return _towards(place.position, place.focus, _THRESHOLD_M)


def _towards(start: Point2, end: Point2, most_m: float) -> Point2:
    share = most_m / max(math.dist(start, end), most_m)
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _floor_by_room(unsearched_m2: Array, unexplored_m2: Array, rooms: Array) -> Array:
    """(places, rooms) the floor at stake, from (places, 1) areas and the room seen at each."""
    beyond = {"next": np.minimum(unexplored_m2, _NEXT_M2)}
    further_m2 = unexplored_m2 - beyond["next"]
    odds = further_m2 * (rooms @ _LEADS_ON)[:, None]
    beyond["further"] = further_m2.sum() * odds / (odds.sum() + 1e-9)
    met = (rooms * (unsearched_m2 > unexplored_m2)).max(axis=0, initial=0) ** 2
    others = rooms @ _ADJOINS * (1 - met * (1 - ROOM_AGAIN))
    others /= others.sum(axis=1, keepdims=True)
    floor_m2: Array = unsearched_m2 * rooms
    for part, same in _SAME_ROOM.items():
        floor_m2 += beyond[part] * (same * rooms + (1 - same) * others)
    return floor_m2


def _named(said: str | None, excluded: Sequence[str], names: Sequence[str], error: float) -> Array:
    """For each true value, the likelihood of what was said; 1 for a perfect fit."""
    fit = np.array([error if name in excluded else 1.0 for name in names])
    if said in names:
        fit *= [1.0 if name == said else error * _WRONG_ANSWER_SPREAD for name in names]
    return fit


def _landmark_fit(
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
        close, mapped, far = _UNSEEN_LANDMARK.values()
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


def _pointing_fit(fact: Fact, candidates: Sequence[Instance], size: int, error: float) -> Array:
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


def _route_fit(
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

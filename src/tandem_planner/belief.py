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
from tandem.geometry import Extent, Point2
from tandem.places import Instance, Place
from tandem.roles import Executor, Memory
from tandem.vocabulary import (
    COLOUR_PRIOR,
    COLOURS,
    ROOM_PRIOR,
    ROOMS,
    as_vector,
    category,
)
from tandem_planner.facts import FactBase
from tandem_planner.likelihoods import UNSEEN_LANDMARK, landmark_fit, named, pointing_fit, route_fit
from tandem_planner.rooms import floor_by_room, telling_point, vantage_on
from tandem_planner.settings import PlannerSettings

_OUT_OF_SIGHT = 0.03
"""The expected number of copies that no place would reveal: shut away, too high, or not here."""
_NEVER = 1e-4
"""Not zero, so that an answer which contradicts itself rules nothing out."""
_TINY = 1e-30
_NEAR_M = 4.0
_WORTH_A_TURN = 0.08
"""A view with less than this share of the best one from its spot is left for later."""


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

    def likeliest(self, candidates: int, places: int, here: Point2) -> "Belief":
        """With at most so many of each. The others' weight goes to the last hypothesis.

        Near places come first among equals, or the robot would pass the doors of a large floor.
        """
        count = len(self.candidates)
        seen = np.argsort(-self.weights[:count], kind="stable")[:candidates]
        away_m = np.array([math.dist(place.position, here) for place in self.places])
        unseen = np.argsort(-self.weights[count:-1] / (away_m + _NEAR_M), kind="stable")[:places]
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
    points = [*map(telling_point, places), *map(vantage_on, candidates)]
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
    floor_m2 = floor_by_room(searched, unexplored, seen_rooms[count:])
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
        by_colour *= named(reading.colour, reading.excluded, COLOURS, error)
        fit = named(reading.room, reading.excluded, ROOMS, _NEVER)
        # A person who has the place wrong names some other spot, with its room and its landmark.
        elsewhere = (fit @ ROOM_PRIOR) * (UNSEEN_LANDMARK["far"] if reading.near else 1)
        by_room *= fit * landmark_fit(fact, around, candidates, places)[:, None] + error * elsewhere
        rest *= pointing_fit(fact, candidates, len(rest), error) * route_fit(
            fact, candidates, places, executor, error
        )
    by_room += _TINY
    room_total, colour_total = by_room.sum(axis=1), by_colour.sum(axis=1)
    weights = room_total * colour_total * rest
    return Belief(
        candidates,
        places,
        weights,
        by_colour / colour_total[:, None],
        by_room / room_total[:, None],
    )

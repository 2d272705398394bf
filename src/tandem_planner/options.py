"""Lays out what the robot could do next: a belief, and the cost of settling each hypothesis."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem.geometry import Point2
from tandem.places import Instance, Place
from tandem_planner.approach import Approaches
from tandem_planner.belief import Belief, believe
from tandem_planner.decisions import Situation
from tandem_planner.pricing import ROOMS_ENTERED
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Itinerary

LEAST_PROBABILITY = 0.015
_MOST_CANDIDATES, _MOST_PLACES = 12, 24
_METRES_PER_UNEXPLORED_M2 = 0.5
_UNASKED_METRES_PER_M2, _UNASKED_METRE_COST = 1.3, 0.03
"""No answer will narrow the search, so it looks ahead less, and finishes the rooms it passes."""
_HERE_M = 0.1
_METRES_PER_LOOK = 0.1
_MATTERS = 0.05


@dataclass(frozen=True, eq=False)
class Options:
    """A belief and, for each of its hypotheses, where to stand and what to look at."""

    belief: Belief
    itinerary: Itinerary
    stands: list[Point2]
    aims: list[Point2]
    glances: dict[float, float]
    """The weight of what each heading would show from where the robot stands."""

    @property
    def out_of_reach(self) -> bool:
        """Whether the distance limit keeps the robot from a hypothesis that matters."""
        metres, chances = self.itinerary.metres[-1, :-1], self.belief.probabilities[:-1]
        beyond = np.isfinite(metres) & (metres > self.itinerary.path_left_m)
        return bool(chances[beyond].sum() > _MATTERS)


def lay_out(situation: Situation, approaches: Approaches, settings: PlannerSettings) -> Options:
    """Gather the hypotheses, weigh them, and measure the ways between them."""
    facts, executor, memory = situation.facts, situation.executor, situation.memory
    seen = memory.query(facts.category, situation.observed_s)
    seen = [candidate for candidate in seen if candidate.probability > LEAST_PROBABILITY]
    views = situation.places if settings.free_space else _without_clearance(situation.places)
    belief = believe(seen, views, facts, memory, executor, settings)
    glances = {
        view.headings_rad[0]: weight
        for view, weight in zip(views, belief.weights[len(seen) : -1].tolist(), strict=True)
        if situation.pose.distance_to(view.position) < _HERE_M
    }
    belief = belief.by_spot().likeliest(_MOST_CANDIDATES, _MOST_PLACES, situation.pose.xy)
    candidates, places, pose = belief.candidates, belief.places, situation.pose

    vantages = [approaches.stand(candidate, situation) for candidate in candidates]
    stands = [(vantage or pose).xy for vantage in vantages] + [p.position for p in places]
    metres = executor.walking_distances([*stands, pose.xy])
    metres[:, [n for n, vantage in enumerate(vantages) if vantage is None]] = np.inf

    per_m2, metre_cost = _METRES_PER_UNEXPLORED_M2, settings.metre_cost
    if settings.limits.questions == 0:
        per_m2, metre_cost = _UNASKED_METRES_PER_M2, max(metre_cost, _UNASKED_METRE_COST)
    per_m2 *= ROOMS_ENTERED if any(fact.reading.room for fact in facts) else 1
    dwell_m = [per_m2 * p.unexplored_m2 + _METRES_PER_LOOK * len(p.headings_rad) for p in places]
    askable = [_can_confirm(c, situation) for c in candidates] + [True] * len(places)
    factor = math.exp(-settings.prices.confirmation) if situation.questions_left else 0.0
    real = [1.0 if approaches.settled(c, situation) else c.probability for c in candidates]
    itinerary = Itinerary(
        real=np.array(real),
        metres=metres,
        dwell_m=np.array([0.0] * len(candidates) + dwell_m),
        confirm_factors=factor * np.array(askable, float),
        path_left_m=situation.path_left_m,
        metre_cost=metre_cost,
        wrong_stop_cost=settings.wrong_stop_cost,
    )
    aims = [c.extent.centre[:2] for c in candidates] + [place.focus for place in places]
    return Options(belief, itinerary, stands, aims, glances)


def _without_clearance(places: list[Place]) -> list[Place]:
    """As if nothing were known of how much each view of the mapped rooms opens up."""
    usual_m2 = sum(place.unsearched_m2 for place in places) / max(len(places), 1)
    return [replace(place, unsearched_m2=usual_m2) for place in places]


def _can_confirm(candidate: Instance, situation: Situation) -> bool:
    """Once; or twice, if the first answer was neither yes nor no."""
    asked = situation.facts.confirmations_of(candidate.extent)
    return len(asked) < 2 and all(fact.reading.yes is None for fact in asked)

"""What each question would gain, against its price."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import TURN_BEARINGS_RAD, QuestionType
from tandem_planner.belief import Belief
from tandem_planner.likelihoods import turn_likelihood
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Itinerary

ROOMS_ENTERED = 0.25
"""Knowing the type of room, the robot can leave others after a glance, and walks this much."""
_LANDMARK_FILTER = 0.55
"""The share of look-alikes in the right type of room that a landmark does not rule out."""
_ROUTE_TRUST = 0.45
"""A fixed tour learns nothing as it goes, so it overrates being shown the way by about this."""
_DONT_KNOW = 0.04
_FLOOR = 0.02
"""Added to every expected score, so that doubling a hopeless one is not taken for a gain."""


@dataclass(frozen=True)
class Appraisal:
    """A question's worth, in the units of its price."""

    type: QuestionType
    gain: float
    """The logarithm of the factor by which the answer raises the expected score."""
    price: float
    urgency: float = 0.0
    """How much of the gain is lost by taking the next step first."""


def appraise(
    kind: QuestionType,
    belief: Belief,
    itinerary: Itinerary,
    bearings_rad: Array,
    next_step: int | None,
    settings: PlannerSettings,
) -> Appraisal:
    """Average the best plan's worth over the possible answers, and compare it with not asking."""
    weights, filtered = belief.weights, 1.0
    without = float(itinerary.worths(weights, weights)[0].max(initial=0))
    if kind == "region":
        itinerary = replace(itinerary, dwell_m=itinerary.dwell_m * ROOMS_ENTERED)
        filtered = _LANDMARK_FILTER
    now = later = 0.0
    for likelihood in _answer_likelihoods(kind, belief, bearings_rad, settings.answer_error).T:
        worths, _ = itinerary.worths(weights * likelihood, weights * likelihood * filtered)
        now += worths.max(initial=0)
        later += 0.0 if next_step is None else worths[next_step]
    floor = _FLOOR * weights.sum()
    now, later = ((1 - _DONT_KNOW) * worth + _DONT_KNOW * without + floor for worth in (now, later))
    gain = math.log(now / (without + floor)) * (_ROUTE_TRUST if kind == "route" else 1)
    return Appraisal(kind, gain, settings.prices.of(kind), math.log(now / later))


def appraise_confirmation(
    belief: Belief, itinerary: Itinerary, index: int, settings: PlannerSettings
) -> Appraisal:
    """Compare confirming one candidate for free with the best plan that never confirms it."""

    def worths(factor: float) -> Array:
        factors = itinerary.confirm_factors.copy()
        factors[index] = factor
        return replace(itinerary, confirm_factors=factors).worths(belief.weights, belief.weights)[0]

    gain = math.log(worths(1.0)[index] / max(worths(0.0).max(), 1e-3 * worths(1.0)[index]))
    return Appraisal("confirmation", gain, settings.prices.confirmation, gain)


def _answer_likelihoods(
    kind: QuestionType, belief: Belief, bearings_rad: Array, error: float
) -> Array:
    """(hypotheses, answers) the chance of each answer, were the wanted object there."""
    if kind == "route":
        turns = np.column_stack([turn_likelihood(turn, bearings_rad) for turn in TURN_BEARINGS_RAD])
        truthful = np.vstack([turns, np.full(4, 0.25)])
    else:
        truthful = belief.colours if kind == "appearance" else belief.rooms
    return np.asarray((1 - error) * truthful + error / truthful.shape[1])

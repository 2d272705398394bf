"""What each question would gain, against its price."""

import math
from dataclasses import dataclass, replace

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import TURN_BEARINGS_RAD, QuestionType
from tandem_planner.belief import Belief, turn_likelihood
from tandem_planner.tours import Itinerary

_DONT_KNOW = 0.04
_FLOOR = 1e-3
"""An expected score this small is as good as none, which keeps gains finite."""
_LANDMARK_FILTER = 0.55
"""The share of look-alikes in the right type of room that a landmark does not rule out."""
ROOMS_ENTERED = 0.65
"""Knowing the type of room, the robot can leave others after a glance, and walks this much."""


@dataclass(frozen=True)
class Appraisal:
    """A question's worth, in the units of its price."""

    type: QuestionType
    gain: float
    """The logarithm of the factor by which the answer raises the expected score."""
    price: float
    urgency: float = 0.0
    """How much of the gain is lost by taking the next step first."""


def answer_likelihoods(
    kind: QuestionType, belief: Belief, bearings_rad: Array, error: float
) -> Array:
    """(hypotheses, answers) the chance of each answer, were the wanted object there."""
    if kind == "route":
        turns = np.column_stack([turn_likelihood(turn, bearings_rad) for turn in TURN_BEARINGS_RAD])
        truthful = np.vstack([turns, np.full(4, 0.25)])
    else:
        truthful = belief.colours if kind == "appearance" else belief.rooms
    return np.asarray((1 - error) * truthful + error / truthful.shape[1])


def appraise(
    kind: QuestionType,
    price: float,
    likelihoods: Array,
    belief: Belief,
    itinerary: Itinerary,
    next_step: int | None,
) -> Appraisal:
    """Average the best plan's worth over the answers, and compare it with not asking."""
    weights = belief.weights
    floor = _FLOOR * weights.sum()
    without = float(itinerary.worths(weights, weights)[0].max(initial=0))
    filtered = 1.0
    if kind == "region":
        itinerary, filtered = (
            replace(itinerary, dwell_m=itinerary.dwell_m * ROOMS_ENTERED),
            _LANDMARK_FILTER,
        )
    now = later = 0.0
    for likelihood in likelihoods.T:
        chances = weights * likelihood
        if chances.sum() < 3 * floor:
            continue
        worths, _ = itinerary.worths(chances, chances * filtered)
        now += worths.max(initial=0)
        later += worths[next_step] if next_step is not None else 0.0
    now, later = ((1 - _DONT_KNOW) * worth + _DONT_KNOW * without + floor for worth in (now, later))
    return Appraisal(kind, math.log(now / (without + floor)), price, math.log(now / later))


def appraise_confirmation(
    price: float, belief: Belief, itinerary: Itinerary, index: int
) -> Appraisal:
    """Compare confirming one candidate for free with the best plan that never confirms it."""

    def worths(factor: float) -> Array:
        factors = itinerary.confirm_factors.copy()
        factors[index] = factor
        return replace(itinerary, confirm_factors=factors).worths(belief.weights, belief.weights)[0]

    floor = _FLOOR * belief.weights.sum()
    gain = math.log((worths(1.0)[index] + floor) / (worths(0.0).max() + floor))
    return Appraisal("confirmation", gain, price, gain)

"""Where no question is allowed, nobody can say which copy is meant, so any that fits will do."""

from dataclasses import replace

import numpy as np

from tandem.arrays import Array
from tandem_planner.options import Options

_FITS = 0.8
"""A candidate's chance of fitting the words that is enough at once."""
_LIKELIER_THAN_NOT, _STANDS_OUT = 0.5, 0.8
"""Enough for one with this share of the belief, or that the distance left only just reaches."""
_MAY_FIT = 0.3
"""The same where only its room or colour is in doubt, since people are mostly right about those."""
_KEPT = 0.15
_DETOUR, _SPARE_M = 1.2, 8.0
_NEARER_PER_M = 0.05
_CRUMB = 2e-4


def first_to_settle(options: Options, settled: list[bool], bonus: Array) -> int | None:
    """The nearest candidate that fits, or else the start of the shortest search for one.

    `settled` marks the candidates that another look would not change.
    """
    belief, itinerary = options.belief, options.itinerary
    count, metres = len(belief.candidates), itinerary.metres[-1, :-1]
    in_reach = metres < max(itinerary.path_left_m, 0.1)
    fits = (belief.weights[:-1] * in_reach)[:count]
    last_chance = itinerary.path_left_m < _DETOUR * metres[:count] + _SPARE_M
    # The share changes as the robot walks, so one that it is heading for keeps its place.
    stands_out = belief.probabilities[:count] > _STANDS_OUT - _KEPT * (bonus[:count] > 1)
    real = np.array([candidate.probability for candidate in belief.candidates])
    least = np.where(real > _FITS, _MAY_FIT, _LIKELIER_THAN_NOT)
    # What was seen once, and not again on a closer look, is no last resort.
    fleeting = np.logical_and(settled, [len(seen.seen_from) == 1 for seen in belief.candidates])
    enough = np.where((last_chance | stands_out) & ~fleeting, least, _FITS)
    if (fits > enough).any():
        worths = fits * (fits > enough) * np.exp(-_NEARER_PER_M * metres[:count])
        return int(np.argmax(worths * bonus[:count]))
    weights = belief.weights.copy()
    # A closer look tells what a thing is, which helps little if it is in the wrong place.
    suits = belief.weights[:count] / real
    weights[:count] *= np.where(settled, 0, np.minimum(suits / _LIKELIER_THAN_NOT, 1))
    # Looking is what settles a hypothesis here, as a free confirmation would.
    worths = replace(itinerary, confirm_factors=np.ones(len(metres))).worths(weights, weights)[0]
    worths *= in_reach & (weights[:-1] > _CRUMB * weights.sum())
    return int(np.argmax(worths * bonus)) if (worths > 0).any() else None

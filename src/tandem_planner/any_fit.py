"""Where no question is allowed, nobody can say which copy is meant, so any that fits will do."""

from dataclasses import replace

import numpy as np

from tandem.arrays import Array
from tandem_planner.options import Options

_FITS, _MAY_FIT, _STANDS_OUT = 0.8, 0.3, 0.8
"""A candidate's chance of fitting the words: enough at once, or with this share of the belief."""
_CHECKED = 0.62
"""Enough for one that suits the words, and of whose kind no further look will tell more."""
_LIKELIER_THAN_NOT, _DETOUR, _SPARE_M = 0.5, 1.2, 8.0
"""The first is enough once the distance that is left only just reaches a candidate."""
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
    enough = np.where(belief.probabilities[:count] > _STANDS_OUT, _MAY_FIT, _FITS)
    real = np.array([candidate.probability for candidate in belief.candidates])
    checked = np.array(settled, bool) & (fits > _FITS * real)
    enough = np.where(checked, np.minimum(enough, _CHECKED), enough)
    last_chance = itinerary.path_left_m < _DETOUR * metres[:count] + _SPARE_M
    enough = np.where(last_chance, np.minimum(enough, _LIKELIER_THAN_NOT), enough)
    if (fits > enough).any():
        worths = fits * (fits > enough) * np.exp(-_NEARER_PER_M * metres[:count])
        return int(np.argmax(worths * bonus[:count]))
    weights = belief.weights.copy()
    weights[:count][settled] = 0
    # Looking is what settles a hypothesis here, as a free confirmation would.
    worths = replace(itinerary, confirm_factors=np.ones(len(metres))).worths(weights, weights)[0]
    worths *= in_reach & (weights[:-1] > _CRUMB * weights.sum())
    return int(np.argmax(worths * bonus)) if (worths > 0).any() else None

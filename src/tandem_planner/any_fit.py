"""Where no question is allowed, nobody can say which copy is meant, so any that fits will do."""

from dataclasses import replace

import numpy as np

from tandem.arrays import Array
from tandem_planner.options import Options
from tandem_planner.tours import Act

_FITS, _MAY_FIT = 0.55, 0.3
"""A candidate's chance of fitting the words: enough at once, and when nothing else is left."""
_CRUMB = 2e-4


def first_to_settle(options: Options, settled: list[bool], bonus: Array) -> tuple[int | None, Act]:
    """The nearest candidate that fits, or else the start of the shortest search for one.

    `settled` marks the candidates that another look would not change.
    """
    belief, itinerary = options.belief, options.itinerary
    count, metres = len(belief.candidates), itinerary.metres[-1, :-1]
    fits = np.where(metres[:count] < itinerary.path_left_m + 1, belief.weights[:count], 0)
    if (fits > _FITS).any():
        return int(
            np.argmax(
                (fits > _FITS)
                * fits
                * np.exp(-0.05 * np.minimum(metres[:count], 200))
                * bonus[:count]
            )
        ), Act.STOP
    weights = belief.weights.copy()
    weights[:count][settled] = 0
    # Looking is what settles a hypothesis here, as a free confirmation would.
    free = replace(itinerary, confirm_factors=np.ones(len(metres)))
    worths = free.worths(weights, weights)[0]
    hopeful = (
        (worths > 0) & (weights[:-1] > _CRUMB * weights.sum()) & (metres < itinerary.path_left_m)
    )
    if hopeful.any():
        return int(np.argmax(worths * bonus * hopeful)), Act.STOP
    return (int(fits.argmax()), Act.STOP) if (fits > _MAY_FIT).any() else (None, Act.PASS)

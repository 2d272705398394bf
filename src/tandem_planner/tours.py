"""The worth of a belief: the expected score of visiting its hypotheses in a good order.

The score is success x exp(-prices - metre cost x metres), less a penalty for a wrong stop. Worths
are scaled by the total weight, so those of the possible answers to a question simply add up.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.special import expit

from tandem.arrays import Array, compiled

_NO_WAY_M = 1e6
_DELAY, _DOUBT = 0.3, 0.15
_CURIOSITY = 0.02
"""What searching a place is worth when nothing found there could be told from a look-alike."""


class Act(IntEnum):
    """What to do about a fitting object on reaching it."""

    PASS = 0
    CONFIRM = 1
    STOP = 2


@dataclass(frozen=True, eq=False)
class Itinerary:
    """The costs of visiting n hypotheses: first the candidates, then the places."""

    real: Array
    """(candidates,) the chance that each still looks like the right kind of thing from close by."""
    metres: Array
    """(n + 1, n + 1) walking distances; the robot is last."""
    dwell_m: Array
    """(n,) the walking that searching a hypothesis takes once there."""
    confirm_factors: Array
    """(n,) exp(-price) of a confirmation there; zero where none can be asked."""
    path_left_m: float
    metre_cost: float
    wrong_stop_cost: float

    def worths(self, chances: Array, counts: Array) -> tuple[Array, Array]:
        """For each hypothesis, the worth of going there first, and the `Act` on arrival.

        `chances` weigh where the wanted object is, and `counts` are the expected numbers of
        look-alikes at places. Both have one more entry, for what cannot be visited.
        """
        ranked = np.argsort(-chances[:-1], kind="stable")
        orders, walked_m = _tours(ranked, chances, np.minimum(self.metres, _NO_WAY_M), self.dwell_m)
        # A search walks further than its plan, and more so the further ahead that reaches.
        beyond_m = np.minimum(walked_m - walked_m[:, :1], 2 * self.path_left_m + 10)
        doubt_m = 0.12 * np.minimum(walked_m, self.path_left_m + 10) + 0.2 + _DOUBT * beyond_m
        discounts = np.exp(-self.metre_cost * walked_m) * expit(
            (self.path_left_m - walked_m - _DELAY * beyond_m) / doubt_m
        )
        return _worths(
            orders,
            discounts,
            chances,
            counts,
            self.real,
            self.confirm_factors,
            self.wrong_stop_cost,
        )


@compiled
def _worths(
    orders: Array,
    discounts: Array,
    chances: Array,
    counts: Array,
    real: Array,
    confirm_factors: Array,
    wrong_stop_cost: float,
) -> tuple[Array, Array]:
    """Choose the best act at each stop of each tour, working back from its end."""
    n, candidates = len(orders), len(real)
    worths, acts = np.zeros(n), np.zeros(n, np.int64)
    for first in range(n):
        worth, rest = 0.0, chances[n]
        for step in range(n - 1, -1, -1):
            k, discount = orders[first, step], discounts[first, step]
            gain = chances[k] * discount
            count, factor = max(counts[k], 1e-9), confirm_factors[k]
            if k < candidates:
                met, own, passing = real[k], 1.0, worth
                confirm = factor * gain + (1 - met + met * factor) * worth
            else:
                met = 1 - math.exp(-count)
                own, passing = met / count, worth + _CURIOSITY * gain
                confirm = factor ** (1 + count / 2) * gain + factor**count * worth
            wrong = met * rest + (1 - own) * chances[k]
            stop = own * gain + (1 - met) * worth - wrong_stop_cost * wrong * discount
            worth, act = passing, 0
            if factor > 0 and confirm > worth:
                worth, act = confirm, 1
            if stop > worth:
                worth, act = stop, 2
            rest += chances[k]
            acts[first] = act
        worths[first] = 0.0 if first < candidates and acts[first] == 0 else worth
    return worths, acts


@compiled
def _tours(ranked: Array, chances: Array, metres: Array, dwell_m: Array) -> tuple[Array, Array]:
    """(n, n) `_tour` for each first stop."""
    n = len(dwell_m)
    orders, walked_m = np.empty((n, n), np.int64), np.empty((n, n))
    for first in range(n):
        order, walked = _tour(first, ranked, chances, metres, dwell_m)
        for step in range(n):
            orders[first, step], walked_m[first, step] = order[step], walked[step]
    return orders, walked_m


@compiled
def _tour(
    first: int, ranked: Array, chances: Array, metres: Array, dwell_m: Array
) -> tuple[Array, Array]:
    """A good order that begins with `first`, and the metres walked by each find.

    Hypotheses are inserted, likeliest first, where they add least to the expected distance.
    """
    n = len(dwell_m)
    order, leaving_m = np.full(n, first), np.zeros(n)
    leaving_m[0], length = metres[n, first] + dwell_m[first], 1
    for new in ranked:
        if new == first:
            continue
        least, slot, delay_m, later = np.inf, length, 0.0, 0.0
        for after in range(length - 1, -1, -1):
            there_m = metres[order[after], new] + dwell_m[new]
            detour_m = 0.0
            if after + 1 < length:
                detour_m = (
                    there_m + metres[new, order[after + 1]] - metres[order[after], order[after + 1]]
                )
            cost = chances[new] * (leaving_m[after] + there_m) + later * detour_m
            if cost < least:
                least, slot, delay_m = cost, after + 1, detour_m
            later += chances[order[after]]
        for step in range(length, slot, -1):
            order[step], leaving_m[step] = order[step - 1], leaving_m[step - 1] + delay_m
        order[slot] = new
        leaving_m[slot] = leaving_m[slot - 1] + metres[order[slot - 1], new] + dwell_m[new]
        length += 1
    for step in range(n):
        leaving_m[step] -= dwell_m[order[step]] / 2
    return order, leaving_m

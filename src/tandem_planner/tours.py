"""The worth of a belief: the expected score of visiting its hypotheses in a good order.

The score is success x exp(-prices - metre cost x metres), less a penalty for a wrong stop. Worths
are scaled by the total weight, so those of the possible answers to a question simply add up.
"""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from tandem.arrays import Array, compiled

_CURIOSITY = 0.02
"""What searching a place is worth when nothing found there could be told from a look-alike."""


class Act(IntEnum):
    """What to do about a fitting object on reaching it."""

    PASS = 0
    CONFIRM = 1
    STOP = 2


@dataclass(frozen=True, eq=False)
class Itinerary:
    """The costs of visiting n hypotheses, of which the first `candidates` have been seen."""

    candidates: int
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
        look-alikes. Both have one more entry, for what cannot be visited.
        """
        return _worths(
            *(np.ascontiguousarray(values, np.float64) for values in (chances, counts)),
            *(self.candidates, self.metres, self.dwell_m, self.confirm_factors),
            *(self.path_left_m, self.metre_cost, self.wrong_stop_cost),
        )


@compiled
def _worths(
    chances: Array, counts: Array, candidates: int, metres: Array, dwell_m: Array, confirm_factors: Array,
    path_left_m: float, metre_cost: float, wrong_stop_cost: float,
) -> tuple[Array, Array]:  # fmt: skip
    n = len(dwell_m)
    worths, acts = np.zeros(n), np.zeros(n, np.int64)
    for first in range(n):
        order, walked_m = _tour(first, chances, metres, dwell_m)
        worth, rest = 0.0, chances[n]
        for step in range(n - 1, -1, -1):
            k = order[step]
            # Estimates of distance err, more so the further ahead they reach.
            margin = (path_left_m - walked_m[step]) / (0.12 * min(walked_m[step], 1e3) + 0.2)
            gain = chances[k] * math.exp(-metre_cost * min(walked_m[step], 1e6)) * (1 + math.tanh(margin / 2)) / 2
            count, factor = max(counts[k], 1e-9), confirm_factors[k]
            if k < candidates:
                met, own, passing = min(count, 1.0), 1.0, worth
                confirm = factor * gain + (1 - met + met * factor) * worth
            else:
                met = 1 - math.exp(-count)
                own, passing = met / count, worth + _CURIOSITY * gain
                confirm = factor ** (1 + count / 2) * gain + factor**count * worth
            wrong = met * rest + (1 - own) * chances[k]
            stop = own * gain + (1 - met) * worth - wrong_stop_cost * wrong * gain / max(chances[k], 1e-300)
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
def _tour(first: int, chances: Array, metres: Array, dwell_m: Array) -> tuple[Array, Array]:
    """From `first`, always on to the most chance a metre; and the metres walked at each find."""
    n = len(dwell_m)
    order, walked_m, visited = np.empty(n, np.int64), np.empty(n), np.zeros(n, np.bool_)
    here, total_m, choice = n, 0.0, first
    for step in range(n):
        best = -1.0
        for k in range(n if step > 0 else 0):
            rate = chances[k] / (metres[here, k] + dwell_m[k] + 0.3)
            if not visited[k] and rate > best:
                best, choice = rate, k
        total_m += metres[here, choice] + dwell_m[choice]
        order[step], walked_m[step], visited[choice] = choice, total_m - dwell_m[choice] / 2, True
        here = choice
    return order, walked_m

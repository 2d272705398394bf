"""Looking aside on the way. The camera faces ahead, and turning costs time but no distance."""

from tandem.geometry import Point2
from tandem_planner.decisions import Decision, Move, Situation
from tandem_planner.options import Options

_TURN_M = 0.15
"""A turn is worth making if it shows as much as walking this far towards the best place would."""
_PROMISING = 0.3
"""On the way to a candidate with more weight than this, the robot does not look aside."""
_WALKING_S_PER_M = 4.0
"""The time to keep for each metre that is left, with its turns and stops."""
_STRIDE_M, _RICH_STRIDE_M = 1.0, 0.55
"""Between chances to look; less where one was taken. A detector gains only from a new spot."""
_SAME_SPOT_M = 0.3


class Glances:
    """Decides when to stop and look round, and remembers where it last did."""

    def __init__(self) -> None:
        self._last_at: Point2 | None = None

    def instead_of(self, best: int, options: Options, situation: Situation) -> Decision | None:
        """A look round from here, if that should come before the way to hypothesis `best`."""
        belief, itinerary = options.belief, options.itinerary
        count = len(belief.candidates)
        hurried = situation.deadline.left_s < _WALKING_S_PER_M * situation.path_left_m
        if hurried or (best < count and belief.weights[best] > _PROMISING):
            return None
        paces = belief.weights[:-1] / (itinerary.metres[-1, :-1] + itinerary.dwell_m + 1)
        least = _TURN_M * paces[count:].max(initial=0)
        worth = {heading: weight for heading, weight in options.glances.items() if weight > least}
        if not worth:
            return None
        self._last_at, chance = situation.pose.xy, sum(worth.values()) / belief.weights.sum()
        reason = f"Looking round: {chance:.0%} that it is in sight."
        return Decision(Move(situation.pose.xy, tuple(worth)), reason, aside=True)

    def stride_m(self, situation: Situation) -> float:
        """How far to walk on before the next chance to look."""
        looked = self._last_at and situation.pose.distance_to(self._last_at) < _SAME_SPOT_M
        return _RICH_STRIDE_M if looked else _STRIDE_M

"""Counts the distance walked, never too low, since a goal's limit rests on it."""

from tandem.geometry import Pose

_STRIDE_M = 0.05
"""Odometry is counted in steps of at least this, so that rocking on the spot adds nothing."""
_CORNERS_CUT = 1.025


class Odometer:
    """What was commanded does not count: the gate may have refused it."""

    def __init__(self) -> None:
        self._milestone: Pose | None = None
        self.travelled_m = 0.0

    def reached(self, pose: Pose) -> None:
        self._milestone = self._milestone or pose
        if (step_m := self._milestone.distance_to(pose.xy)) >= _STRIDE_M:
            self._milestone, self.travelled_m = pose, self.travelled_m + _CORNERS_CUT * step_m

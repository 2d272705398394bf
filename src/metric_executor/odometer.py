"""Counts the distance walked, never too low, since a goal's limit rests on it."""

import math

from tandem.geometry import Pose
from tandem.robot import Velocity

_STRIDE_M = 0.08
"""Odometry is counted in steps of at least this, so that rocking on the spot adds nothing."""


class Odometer:
    """Those steps cut corners, so what was commanded is counted too, and the larger stands."""

    def __init__(self) -> None:
        self._milestone: Pose | None = None
        self._measured_m = self._commanded_m = 0.0

    @property
    def travelled_m(self) -> float:
        return max(self._measured_m, self._commanded_m)

    def reached(self, pose: Pose) -> None:
        self._milestone = self._milestone or pose
        if (step_m := self._milestone.distance_to(pose.xy)) >= _STRIDE_M:
            self._milestone, self._measured_m = pose, self._measured_m + step_m

    def commanded(self, velocity: Velocity, duration_s: float) -> None:
        self._commanded_m += math.hypot(velocity.ahead_mps, velocity.left_mps) * duration_s

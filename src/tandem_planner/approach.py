"""Keeps track of how far the robot has got with each candidate."""

import math
from collections import defaultdict

from tandem.geometry import Point2, Pose
from tandem.places import Instance
from tandem_planner.decisions import Situation

MAX_VISITS = 4
_THERE_M, _THERE_RAD = 0.22, 0.35
_BLOCKED_M = 0.4


class Approaches:
    """The vantages that each candidate has been looked at from, and the one being walked to."""

    def __init__(self) -> None:
        self.visits: dict[int, list[Point2]] = defaultdict(list)
        self._aim: tuple[Instance, Pose] | None = None

    def update(self, pose: Pose) -> None:
        """Note whether the robot has reached the vantage that it was sent to."""
        if self._aim:
            candidate, vantage = self._aim
            step = pose.step_to(vantage)
            if math.hypot(step.x, step.y) < _THERE_M and abs(step.yaw_rad) < _THERE_RAD:
                self.visits[candidate.id].append(pose.xy)
        self._aim = None

    def vantage(self, candidate: Instance, within_m: float, situation: Situation) -> Pose | None:
        """Where to go for a fresh look; None if there is nowhere left to try."""
        if len(self.visits[candidate.id]) >= MAX_VISITS:
            return None
        blocked = [direction.goal for direction in situation.memory.blocked_directions()]
        return situation.executor.vantage(
            candidate, within_m, [*self.visits[candidate.id], *blocked]
        )

    def head_for(self, candidate: Instance, vantage: Pose) -> None:
        self._aim = candidate, vantage


def facing(candidate: Instance, within_m: float, situation: Situation) -> bool:
    """Whether the robot stands near enough to a candidate, with it in the picture."""
    pose, extent = situation.executor.pose(), candidate.extent
    near = situation.executor.range_to(extent) <= within_m + 0.1
    return near and situation.executor.in_view(extent) and abs(pose.bearing_to(extent.centre)) < 0.4


def is_blocked(point: Point2, situation: Situation) -> bool:
    """Whether Spatial Memory says that the way to a point is shut."""
    return any(
        math.dist(point, way.goal) < _BLOCKED_M for way in situation.memory.blocked_directions()
    )

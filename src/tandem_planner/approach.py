"""Getting close to candidates: where to stand, and when enough has been seen."""

import math
from collections import defaultdict

from tandem.geometry import Point2, Pose
from tandem.places import Instance
from tandem_planner.decisions import Situation
from tandem_planner.settings import PlannerSettings

_SURE = 0.85
"""Below this probability of being the right kind of thing, a candidate gets a closer look first."""
_LOOKS_BEFORE_ASKING = 2
_MOST_VISITS = 4
"""After this many, the robot stops insisting on a clear view."""
_THERE_M, _THERE_RAD = 0.25, 0.35
_ARRIVAL_SLACK_M = 0.1
_FURTHER_M = 0.13
"""Where no spot is as near as wanted, this much further is tried first."""


class Approaches:
    """The vantages that each candidate has been looked at from, and the one being walked to."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._visits: dict[int, list[Point2]] = defaultdict(list)
        self._aim: tuple[Instance, Pose] | None = None

    def head_for(self, candidate: Instance, vantage: Pose) -> None:
        self._aim = candidate, vantage

    def update(self, pose: Pose) -> None:
        """Note whether the robot has reached the vantage that it was sent to."""
        if self._aim:
            candidate, vantage = self._aim
            step = pose.step_to(vantage)
            if math.hypot(step.x, step.y) < _THERE_M and abs(step.yaw_rad) < _THERE_RAD:
                self._visits[candidate.id].append(pose.xy)
        self._aim = None

    def settled(self, candidate: Instance, situation: Situation) -> bool:
        """Whether another look would tell no more about what kind of thing it is."""
        looked = len(self._visits[candidate.id]) >= _LOOKS_BEFORE_ASKING
        asked = situation.facts.confirmations_of(candidate.extent)
        answered = any(fact.reading.yes is not None for fact in asked)
        return candidate.probability >= _SURE or looked or answered

    def stand(self, candidate: Instance, situation: Situation, to_ask: bool = False) -> Pose | None:
        """Where to be in order to ask about a candidate, or to stop at it.

        That is the robot's own pose if this one will do, and None if it cannot get near.
        """
        settings, executor = self._settings, situation.executor
        pose, visits = situation.pose, self._visits[candidate.id]
        asked = situation.facts.confirmations_of(candidate.extent)
        reaches = [settings.stop_within_m, settings.stop_within_m + _FURTHER_M]
        reaches.append(max(settings.confirm_within_m, reaches[-1]))
        if to_ask and candidate.probability >= _SURE and not asked and not visits:
            reaches = [settings.confirm_within_m]

        insisting = len(visits) < _MOST_VISITS
        shown = executor.in_view(candidate.extent) or not insisting
        facing = shown and abs(pose.bearing_to(candidate.extent.centre)) < _THERE_RAD
        # An answer of "I can't tell" would be the same from the same spot.
        futile = to_ask and any(fact.pose.distance_to(pose.xy) < _THERE_M for fact in asked)
        content = self.settled(candidate, situation) and not futile
        for reach_m in reaches:
            here = facing and executor.range_to(candidate.extent) <= reach_m + _ARRIVAL_SLACK_M
            if here and (content or not insisting):
                return pose
            if len(visits) < 2 * _MOST_VISITS and (
                vantage := executor.vantage(candidate, reach_m, situation.shut, visits)
            ):
                return vantage
            if here:
                return pose
        return None

"""Getting to a goal: planning, planning again, and looking where the map shows no way."""

import math
from collections import deque

import numpy as np

from metric_executor import paths
from metric_executor.legs import next_leg
from metric_executor.narrows import find_narrows
from metric_executor.occupancy import OccupancyMap
from metric_executor.pilot import Pilot
from metric_executor.terrains import Terrains
from metric_executor.walker import Walker
from tandem.arrays import Array
from tandem.budget import Clock, Deadline
from tandem.geometry import Point2, Pose
from tandem.places import BLOCKED_FOR_S, Progress
from tandem.sensing import same_view

_REPLANS, _RUN_UP_M, _SIDESTEP_M = 4, 0.3, 0.15
_LEAST_LEG_M, _PERIODS_TO_MAP = 0.35, 4
_SAME_GAP_M, _PERIODS_TO_FORGET = 0.7, 18
_PATIENCE_S = 5.0
"""What has just come and cuts the only way is most often someone passing."""


class Travel:
    """The pilot walks the paths, and the walker does the turns and the small steps."""

    def __init__(
        self,
        occupancy: OccupancyMap,
        terrains: Terrains,
        walker: Walker,
        pilot: Pilot,
        clock: Clock,
    ) -> None:
        self._map, self._terrains, self._clock = occupancy, terrains, clock
        self._walker, self._pilot = walker, pilot
        self._looked_again: deque[tuple[Point2, float]] = deque(maxlen=100)
        self.path = np.zeros((0, 3))
        """The (n, 3) poses that the robot is following, or last followed."""

    def go(self, goal: Pose | Point2, limit_m: float, deadline: Deadline) -> Progress:
        """Until the odometer reads `limit_m` at the most."""
        walk = self._walk if self._terrains.stored is None else self._walk_by_legs
        return walk(goal, limit_m, deadline)

    def settle(self, end: Array, limit_m: float, deadline: Deadline) -> None:
        """Step to a pose close by, if the way is clear."""
        here = self._walker.pose
        self._walker.follow(np.array([(*here.xy, here.yaw_rad), end]), limit_m, deadline)

    def _walk(self, goal: Pose | Point2, limit_m: float, deadline: Deadline) -> Progress:
        for _ in range(_REPLANS):
            path = self._way_to(goal, deadline)
            if path is None:
                return self._look_again(goal, limit_m, deadline)
            self.path, start = path, self._walker.pose
            if (progress := self._pilot.follow(path, limit_m, deadline)) is not Progress.BLOCKED:
                return progress
            self._walker.stand(deadline, 3)
            if same_view(start, self._walker.pose):
                self._get_clear(limit_m, deadline)
        return Progress.BLOCKED

    def _get_clear(self, limit_m: float, deadline: Deadline) -> None:
        """The grid of poses fits a tight spot that the true pose does not: try it from another."""
        here, terrain = self._walker.pose, self._terrains.measured
        sides = [here.then(Pose(0, side * _SIDESTEP_M)) for side in (-1, 1)]
        roomier = max(sides, key=lambda pose: terrain.clearance_m[terrain.grid.at([pose.xy])][0])
        for end in (here.then(Pose(-_RUN_UP_M, 0)), roomier):
            if here.distance_to(self._walker.pose.xy) < _SIDESTEP_M / 2:
                self.settle(np.array([*end.xy, here.yaw_rad]), limit_m, deadline)

    def _way_to(self, goal: Pose | Point2, deadline: Deadline) -> Array | None:
        give_up_s = self._clock.now_s() + _PATIENCE_S
        while (path := paths.plan(self._terrains.measured, self._walker.pose, goal)) is None:
            if self._clock.now_s() >= give_up_s or not self._map.in_flux:
                break
            self._walker.stand(deadline, 5)
        return path

    def _look_again(self, goal: Pose | Point2, limit_m: float, deadline: Deadline) -> Progress:
        """Go and see whether what makes the way too tight is still there, once for each spot."""
        terrain, pose, now_s = self._terrains.measured, self._walker.pose, self._clock.now_s()
        narrows = find_narrows(terrain, pose.xy, goal.xy if isinstance(goal, Pose) else goal)
        looked = [at for at, at_s in self._looked_again if at_s > now_s - BLOCKED_FOR_S]
        if narrows is None or any(math.dist(at, narrows.at) < _SAME_GAP_M for at in looked):
            return Progress.BLOCKED
        if pose.distance_to(narrows.stand) > _LEAST_LEG_M:
            path = paths.plan(terrain, pose, narrows.stand)
            if path is None:
                return Progress.BLOCKED
            self.path = path
            if (progress := self._pilot.follow(path, limit_m, deadline)) is not Progress.ARRIVED:
                return progress
        self._looked_again.append((narrows.at, now_s))
        self._face(narrows.at, _PERIODS_TO_FORGET, deadline)
        return Progress.PARTWAY

    def _walk_by_legs(self, goal: Pose | Point2, limit_m: float, deadline: Deadline) -> Progress:
        """Walk to the end of the measured floor, and look along the stored way from there."""
        point, hoped = goal.xy if isinstance(goal, Pose) else goal, self._terrains.hoped
        leg = next_leg(self._terrains.measured, hoped, self._walker.pose, point)
        if leg is None or leg.whole:
            progress = self._walk(goal, limit_m, deadline)
            if leg is None or progress is not Progress.BLOCKED:
                return progress
        start, progress = self._walker.pose, Progress.ARRIVED
        if start.distance_to(leg.end) > _LEAST_LEG_M:
            progress = self._walk(leg.end, limit_m, deadline)
        if progress is Progress.PARTWAY:
            return progress
        self._face(leg.beyond, _PERIODS_TO_MAP, deadline)
        if not same_view(start, self._walker.pose):
            return Progress.PARTWAY
        # Only at the very edge of the measured floor is it the stored map that has failed.
        if progress is Progress.ARRIVED and self._terrains.doubt(leg.beyond):
            return Progress.BLOCKED if leg.whole else Progress.PARTWAY
        return Progress.BLOCKED

    def _face(self, point: Point2, periods: int, deadline: Deadline) -> None:
        here = self._walker.pose
        self._walker.turn_to(here.yaw_rad + here.bearing_to(point), deadline)
        self._walker.stand(deadline, periods)

"""The built-in pilot: walks and turns, ten commands a second, against the live map."""

import math

import numpy as np

from metric_executor.follower import (
    LOOK_AHEAD_M,
    SAFE_CLEARANCE_M,
    Follower,
    safe_clearance,
    sweep_clearance,
)
from metric_executor.occupancy import OccupancyMap
from metric_executor.odometer import Odometer
from metric_executor.terrain import off_limits
from tandem.arrays import Array
from tandem.barriers import Barriers
from tandem.budget import Clock, Deadline
from tandem.geometry import Pose, wrap
from tandem.grid import Grid, outline
from tandem.places import Progress
from tandem.robot import Robot, Velocity
from tandem.roles import Drive

CONTROL_PERIOD_S = 0.1
_STALL_S, _PROGRESS_S = 2.5, 0.17
"""If the first does not get it as far as the second would at full speed, the way is shut."""
_FRESH_S = {"odometry": 0.4, "depth": 0.9, "lidar": 0.9}
"""The gate knows only that the body has these. Without them here, the path would go stale."""


class Walker:
    """Is kept told of the pose, the barriers, and which inputs are arriving."""

    def __init__(self, robot: Robot, occupancy: OccupancyMap, drive: Drive, clock: Clock) -> None:
        self._robot, self._map, self._drive, self._clock = robot, occupancy, drive, clock
        self.pose, self.odometer, self.barriers = Pose(0, 0), Odometer(), Barriers()
        self._fed_s = dict.fromkeys(_FRESH_S, -math.inf)

    def fed(self, source: str) -> None:
        self._fed_s[source] = self._clock.now_s()

    def blind(self) -> bool:
        now_s = self._clock.now_s()
        return any(now_s - self._fed_s[name] > age_s for name, age_s in _FRESH_S.items())

    def off_limits(self, within_m: float, turning: bool = False) -> tuple[Array, Grid]:
        """The cells around the robot that no part of it may enter, and their grid."""
        window, grid = self._map.grid.around(self.pose.xy, within_m)
        floor = self._map.floor
        blocked = off_limits(floor.clear(window, turning), self._map.obstacles(window))
        return blocked | floor.drops(window) | self.barriers.mask(grid), grid

    def follow(self, path: Array, limit_m: float, deadline: Deadline) -> Progress:
        extent_m = float(np.abs(path[:, :2] - self.pose.xy).max())
        follower = Follower(path, self._robot, self._blocked(extent_m))
        return self._steer(follower, limit_m, deadline)

    def turn_to(self, heading_rad: float, deadline: Deadline) -> bool:
        """Turn on the spot, the long way round if only that is clear."""
        here, blocked = np.array([*self.pose.xy, self.pose.yaw_rad]), self._blocked(turning=True)
        needed_m = safe_clearance(here, blocked, self._robot, SAFE_CLEARANCE_M + 0.015)
        short = wrap(heading_rad - self.pose.yaw_rad)
        for turn in (short, short - math.copysign(math.tau, short)):
            path = here + np.linspace(0, turn, int(abs(turn) / 0.2) + 2)[:, None] * (0, 0, 1)
            if sweep_clearance(here, path[-1], blocked, self._robot) >= needed_m:
                follower = Follower(path, self._robot, blocked, on_the_spot=True)
                limit_m = self.odometer.travelled_m + 0.3
                return self._steer(follower, limit_m, deadline) is Progress.ARRIVED
        return False

    def stand(self, deadline: Deadline, periods: int = 1) -> None:
        for _ in range(periods):
            self._step(Velocity(), deadline)

    def _steer(self, follower: Follower, limit_m: float, deadline: Deadline) -> Progress:
        robot, mark, mark_s = self._robot, self.pose, self._clock.now_s()
        try:
            while not follower.arrived(self.pose):
                if self.odometer.travelled_m >= limit_m:
                    return Progress.PARTWAY
                now_s, moved = self._clock.now_s(), mark.step_to(self.pose)
                if self.blind():
                    self.stand(deadline)
                    mark_s = now_s
                    continue
                walked_s = math.hypot(moved.x, moved.y) / robot.max_speed_mps
                if max(walked_s, abs(moved.yaw_rad) / robot.max_turn_radps) > _PROGRESS_S:
                    mark, mark_s = self.pose, now_s
                blocked = self._blocked(turning=follower.on_the_spot)
                velocity = follower.velocity(self.pose, blocked)
                if velocity is None or now_s - mark_s > _STALL_S:
                    return Progress.BLOCKED
                self._step(velocity, deadline)
            return Progress.ARRIVED
        finally:
            self._drive.command(Velocity())

    def _step(self, velocity: Velocity, deadline: Deadline) -> None:
        deadline.check(CONTROL_PERIOD_S)
        self._drive.command(velocity)
        self._clock.sleep(CONTROL_PERIOD_S)

    def _blocked(self, within_m: float = LOOK_AHEAD_M, turning: bool = False) -> Array:
        """The (n, 2) blocked cells that border on free floor, for a body this far from here."""
        reach_m = within_m + self._robot.turning_radius_m + 0.3
        return outline(*self.off_limits(reach_m, turning))

"""The executor role: keeps the map up to date, answers questions about it, and moves the body."""

import math
from collections.abc import Sequence

import numpy as np

from metric_executor import paths, rooms
from metric_executor.coverage import Coverage
from metric_executor.follower import (
    LOOK_AHEAD_M,
    SAFE_CLEARANCE_M,
    Follower,
    safe_clearance,
    sweep_clearance,
)
from metric_executor.occupancy import OccupancyMap
from metric_executor.odometer import Odometer
from metric_executor.places import find_places
from metric_executor.settings import ExecutorSettings
from metric_executor.terrain import Terrain, off_limits, outline
from metric_executor.vantage import body_of, find_vantage
from tandem.arrays import Array
from tandem.budget import Clock, Deadline
from tandem.camera import DepthView
from tandem.geometry import Extent, Point2, Pose, wrap
from tandem.grid import pooled
from tandem.places import Cell, Instance, MapSnapshot, Motion, Place, Progress
from tandem.robot import Robot, Velocity
from tandem.roles import Drive
from tandem.sensing import Observation, Scan, same_view

CONTROL_PERIOD_S = 0.1
_STALL_S, _PROGRESS_S = 2.5, 0.17
"""If the first does not get it as far as the second would at full speed, it has hit something."""
_FRESH_S = {"odometry": 0.4, "depth": 0.9, "lidar": 0.9}
"""The gate knows only that the body sent these. Without them here, the robot would walk blind."""
_REPLANS = 4


class MetricExecutor:
    """Fed through its `on_` methods, and asked by the planner through the rest."""

    def __init__(
        self, robot: Robot, settings: ExecutorSettings, drive: Drive, clock: Clock
    ) -> None:
        self._robot, self._settings, self._drive, self._clock = robot, settings, drive, clock
        self._map, self._coverage = OccupancyMap(robot, settings), Coverage()
        self._pose, self._odometer = Pose(0, 0), Odometer()
        self._fed_s = dict.fromkeys(_FRESH_S, -math.inf)
        self._observation: Observation | None = None
        self._view: DepthView | None = None
        self._cached: Terrain | None = None
        self.path = np.zeros((0, 3))
        """The (n, 3) poses that the robot is following, or last followed."""

    def on_odometry(self, pose: Pose) -> None:
        self._odometer.reached(pose)
        self._pose, self._fed_s["odometry"] = pose, self._clock.now_s()
        self._map.stand_at(pose)

    def on_depth(self, view: DepthView) -> None:
        self._view, self._fed_s["depth"] = view, self._clock.now_s()
        self._map.add_depth(view)

    def on_scan(self, scan: Scan) -> None:
        self._fed_s["lidar"] = self._clock.now_s()
        self._map.add_scan(scan)

    def on_observation(self, observation: Observation) -> None:
        if self._observation and self._observation.watch.wanted != observation.watch.wanted:
            self._coverage = Coverage()  # What was searched for one thing was not for another.
        self._observation = observation
        self._coverage.add(observation, self._terrain)

    def pose(self) -> Pose:
        return self._pose

    def travelled_m(self) -> float:
        return self._odometer.travelled_m

    def snapshot(self) -> MapSnapshot:
        terrain = self._terrain
        kinds = [terrain.walls, terrain.obstacles, ~terrain.blocked]
        cells = np.select(kinds, [Cell.WALL, Cell.FURNITURE, Cell.FLOOR]).astype(np.uint8)
        unseen = self._coverage.opaque(terrain).repeat(2, axis=0).repeat(2, axis=1)
        walls = (pooled(terrain.walls, 2) > 0) | (unseen & (pooled(terrain.obstacles, 2) > 0))
        grid = terrain.grid.coarser(2)
        return MapSnapshot(
            terrain.grid, cells, grid, rooms.segment(pooled(cells > 0, 2) > 0, walls, grid.cell_m)
        )

    def places(self, size_m: float) -> list[Place]:
        survey = self._coverage.survey(self._terrain, size_m)
        return find_places(
            self._terrain, survey, size_m, self._pose, self._coverage.poses, self._settings
        )

    def vantage(
        self, target: Instance, within_m: float, shut: Sequence[Point2], tried: Sequence[Point2]
    ) -> Pose | None:
        return find_vantage(self._terrain, self._pose, target, within_m, shut, tried)

    def in_view(self, extent: Extent) -> bool:
        return self._view is not None and self._view.share_visible(extent) > 0.3

    def range_to(self, extent: Extent) -> float:
        return float(np.linalg.norm(body_of(self._terrain, extent) - self._pose.xy, axis=1).min())

    def walking_distances(self, points: Sequence[Point2]) -> Array:
        return self._terrain.walking_distances(points)

    def first_turns(self, start: Pose, stands: Sequence[Point2], aims: Sequence[Point2]) -> Array:
        return self._terrain.first_turns(start, stands, aims)

    def move(self, goal: Pose | Point2, max_path_m: float, deadline: Deadline) -> Motion:
        limit_m = self.travelled_m() + max_path_m
        for _ in range(_REPLANS):
            path = paths.plan(self._terrain, self._pose, goal)
            if path is None:
                break
            self.path = path
            if (progress := self._follow(path, limit_m, deadline)) is not Progress.BLOCKED:
                return self._motion(progress)
            self._stand(deadline)
        return self._motion(Progress.BLOCKED)

    def look(self, headings_rad: Sequence[float], deadline: Deadline) -> Motion:
        progress = Progress.ARRIVED
        for heading in _sweep_order(self._pose.yaw_rad, headings_rad):
            if self._turn_to(heading, deadline):
                self._await_observation(deadline)
            else:
                progress = Progress.BLOCKED
            self._coverage.poses.append(Pose(*self._pose.xy, heading))
        return self._motion(progress)

    @property
    def _terrain(self) -> Terrain:
        if self._cached is None or self._cached.revision != self._map.revision:
            self._cached = Terrain(self._map, self._robot, self._settings.margin_m)
        return self._cached

    def _motion(self, progress: Progress) -> Motion:
        return Motion(progress, self._observation.stamp_s if self._observation else 0.0)

    def _blocked_nearby(self) -> Array:
        """The (n, 2) blocked cells that border on free floor, as far as the follower looks."""
        reach_m = self._robot.turning_radius_m + LOOK_AHEAD_M + 0.3
        window, grid = self._map.grid.around(self._pose.xy, reach_m)
        blocked = off_limits(self._map.floor(window), self._map.obstacles(window))
        return outline(blocked, grid)

    def _follow(self, path: Array, limit_m: float, deadline: Deadline) -> Progress:
        follower = Follower(path, self._robot, self._terrain.outline)
        mark, mark_s = self._pose, self._clock.now_s()
        try:
            while not follower.arrived(self._pose):
                if self.travelled_m() >= limit_m:
                    return Progress.PARTWAY
                if any(
                    self._clock.now_s() - self._fed_s[k] > age_s for k, age_s in _FRESH_S.items()
                ):
                    self._drive.command(Velocity())
                    self._stand(deadline, 1)
                    mark_s = self._clock.now_s()
                    continue
                moved, robot = mark.step_to(self._pose), self._robot
                walked_s = math.hypot(moved.x, moved.y) / robot.max_speed_mps
                if max(walked_s, abs(moved.yaw_rad) / robot.max_turn_radps) > _PROGRESS_S:
                    mark, mark_s = self._pose, self._clock.now_s()
                velocity = follower.velocity(self._pose, self._blocked_nearby())
                if velocity is None or self._clock.now_s() - mark_s > _STALL_S:
                    return Progress.BLOCKED
                deadline.check(CONTROL_PERIOD_S)
                self._drive.command(velocity)
                self._odometer.commanded(velocity, CONTROL_PERIOD_S)
                self._clock.sleep(CONTROL_PERIOD_S)
            return Progress.ARRIVED
        finally:
            self._drive.command(Velocity())

    def _turn_to(self, heading_rad: float, deadline: Deadline) -> bool:
        """Turn on the spot, the long way round if only that is clear."""
        here, blocked = np.array([*self._pose.xy, self._pose.yaw_rad]), self._blocked_nearby()
        needed_m = safe_clearance(here, blocked, self._robot, SAFE_CLEARANCE_M + 0.015)
        short = wrap(heading_rad - self._pose.yaw_rad)
        for turn in (short, short - math.copysign(math.tau, short)):
            path = here + np.linspace(0, turn, int(abs(turn) / 0.2) + 2)[:, None] * (0, 0, 1)
            if sweep_clearance(here, path[-1], blocked, self._robot) >= needed_m:
                return self._follow(path, self.travelled_m() + 0.2, deadline) is Progress.ARRIVED
        return False

    def _stand(self, deadline: Deadline, periods: int = 3) -> None:
        for _ in range(periods):
            deadline.check(CONTROL_PERIOD_S)
            self._clock.sleep(CONTROL_PERIOD_S)

    def _await_observation(self, deadline: Deadline) -> None:
        give_up_s = self._clock.now_s() + self._settings.observation_timeout_s
        while self._clock.now_s() < give_up_s:
            if self._observation and same_view(self._observation.pose, self._pose):
                return
            self._stand(deadline, 1)


def _sweep_order(yaw_rad: float, headings_rad: Sequence[float]) -> list[float]:
    """The headings in the order, one way round or the other, that takes the least turning."""

    def turning(order: list[float]) -> float:
        return float(np.abs(wrap(np.diff([yaw_rad, *order]))).sum())

    ring = sorted(headings_rad, key=lambda heading: (heading - yaw_rad) % math.tau)
    orders = [ring[n:] + ring[:n] for n in range(len(ring))]
    return min([*orders, *(order[::-1] for order in orders)], key=turning, default=[])

"""The executor role: keeps the map up to date, answers questions about it, and moves the body."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from metric_executor import casting, rooms
from metric_executor.coverage import Coverage
from metric_executor.occupancy import OccupancyMap
from metric_executor.patches import find_patches
from metric_executor.pilot import Pilot
from metric_executor.places import find_places
from metric_executor.settings import ExecutorSettings
from metric_executor.terrain import Terrain
from metric_executor.terrains import Terrains
from metric_executor.travel import Travel
from metric_executor.vantage import body_of, find_vantage
from metric_executor.walker import Walker
from tandem.arrays import Array
from tandem.barriers import Area, Barriers
from tandem.budget import Clock, Deadline
from tandem.camera import DepthView
from tandem.geometry import Extent, Point2, Pose, wrap
from tandem.grid import Grid, pooled
from tandem.places import BLOCKED_FOR_S, Cell, Instance, MapSnapshot, Motion, Patch, Place, Progress
from tandem.robot import Robot
from tandem.roles import Drive
from tandem.sensing import Observation, Scan, same_view

_CARRIED_M = 0.3
"""Found this far from where its last motion ended, the robot was moved by a person."""


class MetricExecutor:
    """Fed through its `on_` methods, and asked by the planner through the rest."""

    def __init__(
        self,
        robot: Robot,
        settings: ExecutorSettings,
        drive: Drive,
        clock: Clock,
        pilot: Pilot | None = None,
    ) -> None:
        """Without a `pilot`, the built-in one walks. Turns on the spot are always its job."""
        self._robot, self._settings, self._clock = robot, settings, clock
        self.map, self._coverage = OccupancyMap(robot, settings), Coverage()
        self._walker = Walker(robot, self.map, drive, clock)
        self._terrains = Terrains(self.map, robot, settings.margin_m)
        self._travel = Travel(self.map, self._terrains, self._walker, pilot or self._walker, clock)
        self._left_at: Pose | None = None
        self._failed: deque[tuple[Point2, float]] = deque(maxlen=100)
        self._of_gate = Barriers()
        self._avoided: tuple[Area, ...] = ()
        self._observation: Observation | None = None
        self._view: DepthView | None = None

    @property
    def path(self) -> Array:
        """The (n, 3) poses that the robot is following, or last followed."""
        return self._travel.path

    def on_odometry(self, pose: Pose) -> None:
        self.map.stand_at(pose, self._clock.now_s())  # First, because it may refuse the pose.
        self._walker.pose = pose
        self._walker.odometer.reached(pose)
        self._walker.fed("odometry")

    def on_depth(self, view: DepthView) -> None:
        self.map.add_depth(view)
        self._view = view
        self._walker.fed("depth")

    def on_scan(self, scan: Scan) -> None:
        self.map.add_scan(scan)
        self._walker.fed("lidar")

    def on_barriers(self, barriers: Barriers) -> None:
        self._of_gate = barriers
        self.keep_out(self._avoided)

    def on_stored_map(self, stored: MapSnapshot | None) -> None:
        """What earlier boots mapped, in the odometry frame; None if that does not count."""
        self._terrains.store(stored)

    def keep_out(self, areas: Sequence[Area]) -> None:
        self._avoided = tuple(areas)
        self._walker.barriers = replace(self._of_gate, keep_out=(*self._of_gate.keep_out, *areas))
        self._terrains.bar(self._walker.barriers)

    def on_observation(self, observation: Observation) -> None:
        self._observation = observation
        self._coverage.add(observation, self.map)

    def pose(self) -> Pose:
        return self._walker.pose

    def travelled_m(self) -> float:
        return self._walker.odometer.travelled_m

    def blind(self) -> bool:
        """Whether an input that walking needs has gone stale."""
        return self._walker.blind()

    def off_limits(self, within_m: float) -> tuple[Array, Grid]:
        return self._walker.off_limits(within_m)

    def walk(self, path: Array, limit_m: float, deadline: Deadline) -> Progress:
        """With the built-in follower, whoever the pilot is."""
        return self._walker.follow(path, limit_m, deadline)

    def settle(self, end: Array, limit_m: float, deadline: Deadline) -> None:
        """Step to a pose close by, if the way is clear."""
        self._travel.settle(end, limit_m, deadline)

    def snapshot(self) -> MapSnapshot:
        terrain = self._terrains.measured
        if self._avoided:  # An avoided room must stay on the map, or it would be avoided no more.
            terrain = Terrain(self.map, self._of_gate, self._robot, self._settings.margin_m)
        kinds = {Cell.WALL: terrain.walls, Cell.FURNITURE: terrain.obstacles}
        kinds[Cell.FLOOR] = ~terrain.blocked
        cells = np.maximum.reduce([mask * np.uint8(kind) for kind, mask in kinds.items()])
        unseen = self._coverage.opaque(terrain).repeat(2, axis=0).repeat(2, axis=1)
        walls = (pooled(terrain.walls, 2) > 0) | (unseen & (pooled(terrain.obstacles, 2) > 0))
        grid = terrain.grid.coarser(2)
        return MapSnapshot(
            terrain.grid, cells, grid, rooms.segment(pooled(cells > 0, 2) > 0, walls, grid.cell_m)
        )

    def places(self, size_m: float) -> list[Place]:
        terrain, fresh_s = self._terrains.hoped, self._clock.now_s() - BLOCKED_FOR_S
        survey = self._coverage.survey(terrain, size_m)
        shut = [point for point, at_s in self._failed if at_s > fresh_s]
        return find_places(
            terrain, survey, size_m, self.pose(), self._coverage.poses, shut, self._settings
        )

    def patches(self, size_m: float) -> list[Patch]:
        """Only what this boot has measured counts as searched."""
        terrain = self._terrains.measured
        survey = self._coverage.survey(terrain, size_m)
        return find_patches(survey, self.snapshot(), terrain.trodden)

    def vantage(
        self, target: Instance, within_m: float, shut: Sequence[Point2], tried: Sequence[Point2]
    ) -> Pose | None:
        return find_vantage(self._terrains.hoped, self.pose(), target, within_m, shut, tried)

    def in_view(self, extent: Extent) -> bool:
        return self._view is not None and self._view.share_visible(extent) > 0.3

    def range_to(self, extent: Extent) -> float:
        return float(
            np.linalg.norm(body_of(self._terrains.measured, extent) - self.pose().xy, axis=1).min()
        )

    def walking_distances(self, points: Sequence[Point2]) -> Array:
        return self._terrains.hoped.walking_distances(points)

    def first_turns(self, start: Pose, stands: Sequence[Point2], aims: Sequence[Point2]) -> Array:
        return self._terrains.hoped.first_turns(start, stands, aims)

    def cast(self, waypoint: Point2) -> Point2 | None:
        return casting.cast(self._terrains.measured, self.pose(), waypoint)

    def move(self, goal: Pose | Point2, max_path_m: float, deadline: Deadline) -> Motion:
        self._notice_being_carried()
        progress = self._travel.go(goal, self.travelled_m() + max_path_m, deadline)
        if progress is Progress.BLOCKED:
            self._failed.append((goal.xy if isinstance(goal, Pose) else goal, self._clock.now_s()))
        return self._motion(progress)

    def look(self, headings_rad: Sequence[float], deadline: Deadline) -> Motion:
        self._notice_being_carried()
        progress = Progress.ARRIVED
        for heading in _sweep_order(self.pose().yaw_rad, headings_rad):
            if self._walker.turn_to(heading, deadline):
                self._await_observation(deadline)
            else:
                progress = Progress.BLOCKED
            self._coverage.poses.append(Pose(*self.pose().xy, heading))
        return self._motion(progress)

    def _motion(self, progress: Progress) -> Motion:
        self._left_at = self.pose()
        return Motion(progress, self._observation.stamp_s if self._observation else 0.0)

    def _notice_being_carried(self) -> None:
        if self._left_at is None or self._left_at.distance_to(self.pose().xy) > _CARRIED_M:
            self._terrains.set_down(self.pose().xy)

    def _await_observation(self, deadline: Deadline) -> None:
        give_up_s = self._clock.now_s() + self._settings.observation_timeout_s
        while self._clock.now_s() < give_up_s:
            if self._observation and same_view(self._observation.pose, self.pose()):
                return
            self._walker.stand(deadline)


def _sweep_order(yaw_rad: float, headings_rad: Sequence[float]) -> list[float]:
    """The headings in the order, one way round or the other, that takes the least turning."""

    def turning(order: list[float]) -> float:
        return float(np.abs(wrap(np.diff([yaw_rad, *order]))).sum())

    ring = sorted(headings_rad, key=lambda heading: (heading - yaw_rad) % math.tau)
    orders = [ring[n:] + ring[:n] for n in range(len(ring))]
    return min([*orders, *(order[::-1] for order in orders)], key=turning, default=[])

"""The executor node."""

from collections.abc import Callable
from threading import Lock
from typing import Any, TypeVar

import numpy as np
from tandem_msgs.action import Move
from tandem_msgs.msg import MapSnapshot

from metric_executor.executor import MetricExecutor
from metric_executor.rehearsal import rehearse
from metric_executor.ros.nav2 import Nav2Pilot
from metric_executor.settings import ExecutorSettings
from tandem import places
from tandem.arrays import Array
from tandem.barriers import Area, Barriers
from tandem.budget import Deadline
from tandem.errors import BadInput, TandemError
from tandem.geometry import Extent, Point2
from tandem.places import Instance, Motion
from tandem.robot import Robot, Velocity
from tandem.sensing import Observation
from tandem_ros import columns, displays, interfaces
from tandem_ros.convert import from_message, to_message
from tandem_ros.host import Host
from tandem_ros.jobs import Job, JobServer
from tandem_ros.process import run_node
from tandem_ros.sensors import Sensors
from tandem_ros.spatial import from_pose, to_twist

_DRAW_EVERY_S = 1.0
_Result = TypeVar("_Result")


def _points(messages: Any) -> list[Point2]:
    return from_message(messages, list[Point2])


def _length(metres: float) -> float:
    if not metres >= 0:
        raise BadInput(f"a length cannot be {metres}")
    return metres


class ExecutorNode:
    """Converts, calls `MetricExecutor`, and publishes. It is also that one's `Drive` and `Clock`.

    One lock guards the executor. A move holds it, except while it sleeps.
    """

    _drawn_path: Array

    def __init__(self, host: Host) -> None:
        self._host, self._lock = host, Lock()
        self._robot = host.parameters.section("robot", Robot)
        self._settings = host.parameters.section("executor", ExecutorSettings)
        self._barriers = Barriers()
        rehearse()
        motion = host.parameters.option("motion", "follower", "Who walks.", ("follower", "nav2"))
        self._pilot = (
            Nav2Pilot(host, lambda: self._executor, self._lock, self, self)
            if motion == "nav2"
            else None
        )
        self._start_over()
        host.on_time_jump.append(self._start_over)
        self._drive, self._draw_path = (
            host.publisher(interfaces.VELOCITY),
            host.publisher(interfaces.PATH),
        )
        self._share_map = host.publisher(interfaces.SNAPSHOTS)

        sensors, locked = Sensors(host), self._locked
        sensors.on_odometry(locked(MetricExecutor.on_odometry))
        sensors.on_depth(lambda view, _: locked(MetricExecutor.on_depth)(view))
        sensors.on_scan(lambda scan, _: locked(MetricExecutor.on_scan)(scan))
        host.subscribe(interfaces.STORED_MAP, locked(_on_stored_map))
        host.subscribe(interfaces.BARRIERS, locked(self._on_barriers))
        host.subscribe(
            interfaces.OBSERVATIONS,
            locked(lambda e, m: e.on_observation(from_message(m, Observation))),
        )
        for service, answer in (
            (interfaces.ODOMETER, _odometer),
            (interfaces.PLACES, _places),
            (interfaces.PATCHES, lambda e, r: columns.to_patches(e.patches(_length(r.size_m)))),
            (interfaces.VANTAGE, _vantage),
            (interfaces.SIGHT, _sight),
            (interfaces.WAYS, _ways),
            (interfaces.FIRST_TURNS, _first_turns),
            (interfaces.CAST, lambda e, r: {"point": e.cast(_points([r.waypoint])[0])}),
            (interfaces.KEEP_OUT, _keep_out),
        ):
            host.serve(service, locked(answer))
        self._moves = JobServer(host, interfaces.MOVE, self._move)
        host.every(_DRAW_EVERY_S, self._publish_map)

    def now_s(self) -> float:
        return self._host.now_s()

    def sleep(self, duration_s: float) -> None:
        self._lock.release()
        try:
            self._host.sleep(duration_s)
        finally:
            self._lock.acquire()

    def command(self, velocity: Velocity) -> None:
        self._drive(to_twist(velocity))
        if self._executor.path is not self._drawn_path:
            self._drawn_path = self._executor.path
            self._draw_path(displays.path(self._drawn_path, self._host.header()))

    def _start_over(self) -> None:
        self._executor = MetricExecutor(self._robot, self._settings, self, self, self._pilot)
        self._executor.on_barriers(self._barriers)
        self._drawn_path = self._executor.path

    def _on_barriers(self, executor: MetricExecutor, message: Any) -> None:
        self._barriers = from_message(message, Barriers)
        executor.on_barriers(self._barriers)

    def _locked(self, call: Callable[[MetricExecutor, Any], _Result]) -> Callable[[Any], _Result]:
        def guarded(value: Any) -> _Result:
            with self._lock:
                return call(self._executor, value)

        return guarded

    def _move(self, job: Job) -> tuple[bool, Any]:
        goal, deadline = (
            job.request,
            Deadline(self, self.now_s() + job.request.timeout_s, job.cancel),
        )

        def perform(executor: MetricExecutor, _: None) -> Motion:
            if not np.isfinite([goal.timeout_s, goal.max_path_m, *goal.headings_rad]).all():
                raise BadInput("a limit or a heading is not finite")
            if not goal.pose and not goal.point:
                return executor.look(list(goal.headings_rad), deadline)
            where = from_pose(goal.pose[0]) if goal.pose else _points(goal.point)[0]
            return executor.move(where, goal.max_path_m, deadline)

        try:
            motion = self._locked(perform)(None)
        except TandemError as error:
            if isinstance(error, BadInput):
                self._host.node.get_logger().warning(f"{interfaces.MOVE.name}: {error}")
            return False, Move.Result()
        return True, to_message(Move.Result, progress=motion.progress.value, stamp_s=motion.stamp_s)

    def _publish_map(self) -> None:
        with self._lock:
            snapshot = self._executor.snapshot()
        self._share_map(to_message(MapSnapshot, snapshot))


def _on_stored_map(executor: MetricExecutor, message: Any) -> None:
    executor.on_stored_map(from_message(message.snapshot, places.MapSnapshot | None))


def _odometer(executor: MetricExecutor, _: Any) -> dict[str, Any]:
    return {"pose": executor.pose(), "travelled_m": executor.travelled_m()}


def _places(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    return columns.to_places(executor.places(_length(request.size_m)))


def _vantage(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    target: Instance = from_message(request.target, Instance)
    return {
        "pose": executor.vantage(
            target, _length(request.within_m), _points(request.shut), _points(request.tried)
        )
    }


def _sight(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    extent: Extent = from_message(request.extent, Extent)
    return {"in_view": executor.in_view(extent), "range_m": executor.range_to(extent)}


def _ways(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    return {"metres": executor.walking_distances(_points(request.points)).ravel()}


def _first_turns(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    start, stands, aims = from_pose(request.start), _points(request.stands), _points(request.aims)
    if len(stands) != len(aims):
        raise BadInput("each stand needs one aim")
    return {"bearings_rad": executor.first_turns(start, stands, aims)}


def _keep_out(executor: MetricExecutor, request: Any) -> dict[str, Any]:
    areas = [Area(tuple(_points(area.corners))) for area in request.areas]
    if any(len(area.corners) < 3 for area in areas):
        raise BadInput("an area needs three corners")
    executor.keep_out(areas)
    return {}


def main() -> None:
    """Run the node."""
    run_node("executor", ExecutorNode)

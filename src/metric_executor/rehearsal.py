"""Has numba compile the executor's loops before a goal needs them.

On a fresh install that takes many seconds. In the middle of a move it would pass for lost sensors.
"""

import math
from contextlib import suppress

import numpy as np

from metric_executor.executor import MetricExecutor
from metric_executor.settings import ExecutorSettings
from tandem.budget import Deadline
from tandem.camera import DepthView, Intrinsics
from tandem.errors import OutOfTime
from tandem.geometry import Pose, rigid, rotation
from tandem.robot import Robot, Velocity
from tandem.sensing import Scan

_LENS = Intrinsics(116.0, 116.0, 79.5, 44.5, 160, 90)
_WALL_M = 3.0


class _Nowhere:
    """A drive that goes nowhere, and its clock."""

    def __init__(self) -> None:
        self._now_s = 0.0

    def command(self, velocity: Velocity) -> None:
        pass

    def now_s(self) -> float:
        return self._now_s

    def sleep(self, duration_s: float) -> None:
        self._now_s += duration_s


def rehearse() -> None:
    """Map an imagined room, and set off across it. The result is thrown away."""
    robot, nowhere = Robot(), _Nowhere()
    executor = MetricExecutor(robot, ExecutorSettings(), nowhere, nowhere)
    for yaw_rad in np.linspace(0, math.tau, 9).tolist():
        camera = rigid(rotation(0, 0, yaw_rad), (0, 0, 0)) @ robot.camera_mount
        unit = np.ones((_LENS.height, _LENS.width), np.float32)
        fall = robot.camera_height_m - DepthView(unit, _LENS, camera).points[..., 2]
        depth = robot.camera_height_m / np.maximum(fall, robot.camera_height_m / _WALL_M)
        view = DepthView(depth.astype(np.float32), _LENS, camera)
        executor.on_odometry(Pose(0.0, 0.0, yaw_rad))
        executor.on_depth(view)
        near = view.points[-20::2, ::4].reshape(-1, 3).astype(float)
        executor.on_scan(Scan(view.origin, np.vstack([near * k for k in (0.2, 0.35, 0.5, 0.7)])))
    goal = 1.5, 0.0
    executor.snapshot()
    executor.places(0.3)
    executor.patches(0.3)
    executor.first_turns(executor.pose(), [goal], [goal])
    with suppress(OutOfTime):
        executor.move(goal, 1.0, Deadline(nowhere, 0.5))

"""Walks the robot through the safety gate, outside ROS, and never far."""

import math
import threading
import time
from contextlib import suppress

import numpy as np

from go2_bridge.d435 import D435
from go2_bridge.frames import LIDAR_IN_BASE, camera_in_base
from go2_bridge.link import Go2
from go2_bridge.recent import Recent
from go2_bridge.shot import Shot
from go2_bridge.state import Posture
from metric_executor.occupancy import OccupancyMap
from tandem.camera import DepthView
from tandem.errors import TandemError, Unavailable
from tandem.geometry import Pose, planar, tilt
from tandem.robot import Velocity
from tandem.sensing import Scan
from tandem_run.settings import Settings
from tandem_safety.gate import Gate

FARTHEST_M = 1.0
_FARTHEST_RAD = math.radians(60)
_TICK_S = 0.05
_LAST_ZEROS = 5
_STATE_S = 2.0


class Escort:
    """A context that ends with zeros, however it ends. It borrows the camera meanwhile."""

    def __init__(self, go2: Go2, recent: Recent, camera: D435, settings: Settings) -> None:
        # The gate would lift a slow request out of the very dead band that is being measured.
        robot = settings.robot.model_copy(update={"dead_band_mps": 0.0, "dead_band_radps": 0.0})
        # Areas are given from where a search starts, which is not here.
        safety = settings.safety.model_copy(update={"areas": None})
        self._go2, self._recent, self._camera = go2, recent, camera
        self._mount, self._map = camera_in_base(robot), OccupancyMap(robot, settings.executor)
        self._gate = Gate(robot, safety, self._map)
        self._start = planar(recent.poses[-1].value)
        self._shot: Shot | None = None
        self._mapped: list[object] = [None, None]
        self._done = threading.Event()
        self._watcher = threading.Thread(target=self._watch, name="camera", daemon=True)

    def __enter__(self) -> "Escort":
        self._watcher.start()
        return self

    def __exit__(self, *_: object) -> None:
        for _zero in range(_LAST_ZEROS):  # A Move has no reply, so one could be lost unnoticed.
            self._go2.move(Velocity())
            with suppress(KeyboardInterrupt):
                time.sleep(_TICK_S)
        self._done.set()
        self._watcher.join()

    @property
    def pose(self) -> Pose:
        return self._gate.pose

    def tick(self, velocity: Velocity) -> tuple[Velocity, str | None]:
        """Ask for a velocity for one tick. Returns what was sent, and what held it back.

        Raises TandemError when the walk is over for good.
        """
        gate, start_s = self._gate, time.monotonic()
        self._sense()
        now_s = time.time()
        gate.heartbeat(now_s)
        if self._recent.remote_used:
            gate.on_remote(now_s)
        strayed = self._start.step_to(gate.pose)
        if strayed.distance_to((0, 0)) > FARTHEST_M or abs(strayed.yaw_rad) > _FARTHEST_RAD:
            gate.stop("The robot went further than it should")
        gate.request(velocity, now_s)
        sent, cause = gate.output(now_s)
        if sent is not None:
            self._go2.move(sent)
        if gate.stopped_by:
            raise TandemError(gate.stopped_by[0].lower() + gate.stopped_by[1:])
        time.sleep(max(0.0, start_s + _TICK_S - time.monotonic()))
        return sent or Velocity(), cause

    def _sense(self) -> None:
        gate, recent = self._gate, self._recent
        shot, cloud = self._shot, recent.clouds[-1]
        self._map.stand_at(planar(recent.poses[-1].value), recent.poses[-1].stamp_s)
        if shot and shot not in self._mapped:
            pose = recent.pose_at(shot.stamp_s) @ self._mount
            self._map.add_depth(DepthView(shot.depth_m, shot.intrinsics, pose))
            gate.on_depth(shot.stamp_s, blank=not shot.depth_mm.any())
        if cloud not in self._mapped and len(cloud.value):
            pose = recent.pose_at(cloud.stamp_s)
            placed = np.vstack([LIDAR_IN_BASE, cloud.value]) @ pose[:3, :3].T + pose[:3, 3]
            self._map.add_scan(Scan(placed[0], placed[1:]))
            gate.on_scan(cloud.stamp_s)
        # Read last, because mapping is slow while it compiles.
        self._mapped, base, state = [shot, cloud], recent.poses[-1], self._go2.state
        gate.on_odometry(planar(base.value), tilt(base.value), base.stamp_s)
        gate.on_battery(state.battery_percent or 0)
        ready = state.posture is Posture.READY and time.time() - state.posture_heard_s < _STATE_S
        gate.forbid("posture", None if ready else "the robot is no longer ready to walk")

    def _watch(self) -> None:
        while not self._done.is_set():
            with suppress(Unavailable):  # The gate notices that depth has gone stale.
                self._shot = self._camera.read()

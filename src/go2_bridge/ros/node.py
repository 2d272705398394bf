"""The bridge node: the real robot and its camera, behind the safety gate."""

import logging
import math
import time
from functools import partial

import numpy as np
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState
from std_msgs.msg import String

from go2_bridge.frames import LIDAR_IN_BASE, camera_in_base
from go2_bridge.legs import TICK_S, Legs
from go2_bridge.link import Go2
from go2_bridge.ros.camera import check_mount, publish_pictures
from go2_bridge.settings import Go2Settings
from metric_executor.occupancy import OccupancyMap
from metric_executor.settings import ExecutorSettings
from tandem.arrays import Array
from tandem.camera import OPTICAL_AXES
from tandem.geometry import rigid
from tandem.robot import Robot, Velocity
from tandem.sensing import Frame
from tandem_ros import interfaces
from tandem_ros.body import CAMERA_FRAME, LIDAR_FRAME, BodyTopics
from tandem_ros.frames import FrameServer
from tandem_ros.host import Host
from tandem_ros.process import run_node
from tandem_ros.sensors import Sensors
from tandem_ros.spatial import to_time
from tandem_safety.ros import GatedInput

log = logging.getLogger(__name__)

_UNMEASURED = {"dead_band_mps": 0.1, "dead_band_radps": 0.2}
"""Unitree gives no figure for the dead band. These stand until `tandem calibrate` has run."""
_ODOMETRY_EVERY_S = 0.03
"""The robot's 150 Hz would only load the nodes and the Wi-Fi."""
_DRIVER_FRAME = "camera_link"


class BridgeNode:
    """The SDK calls back from its own threads. The gate is asked only from the one that spins."""

    def __init__(self, host: Host) -> None:
        parameters, self._host = host.parameters, host
        robot = parameters.section("robot", Robot, _UNMEASURED)
        settings = parameters.section("go2", Go2Settings)
        mapping = parameters.section("executor", ExecutorSettings)
        source = parameters.option("camera", "d435", "Who reads the camera.", ("d435", "driver"))
        for matter in ("robot", "camera"):  # These explain the gate's complaints, so come first.
            host.inputs.complain(matter, None)
        self._input = GatedInput(host, time.time, robot, partial(OccupancyMap, robot, mapping))
        self._topics, gate = BodyTopics(host, camera=source == "d435"), self._input.gate
        self._mount(robot, source)
        self._odometry: tuple[Array, float] | None = None
        self._published_s = -math.inf
        self._robot = Go2(
            settings.interface,
            self._on_odometry,
            lambda stamp_s, points: self._topics.lidar(stamp_s, points - LIDAR_IN_BASE),
            lambda: gate.on_remote(time.time()),
        )
        self._legs = Legs(self._robot, gate)
        host.last_words.append(self._legs.close)

        # The gate reads the sensors as the executor does, so a running driver needs no other code.
        self._frames, sensors = FrameServer(host), Sensors(host)
        sensors.on_frame(lambda *_: True, self._on_frame)
        sensors.on_scan(self._input.on_scan)
        if source == "d435":
            publish_pictures(host, self._topics, settings)
        check_mount(host, gate, robot, settings, self._frame_if_standing)

        self._input.on_stop = self._tick
        host.every(TICK_S, self._tick)
        host.serve_slowly(interfaces.STAND, self._legs.stand)
        host.serve_slowly(interfaces.LIE_DOWN, self._legs.lie_down)
        self._battery, self._posture = map(host.publisher, (interfaces.BATTERY, interfaces.POSTURE))
        self._reported: object = None
        host.every(0.2, self._report)
        if parameters.option("tells_time", False, "Publish /clock, for nodes on another machine."):
            tell = host.publisher(interfaces.CLOCK)
            host.every(0.05, lambda: tell(Clock(clock=to_time(time.time()))))

    def _mount(self, robot: Robot, source: str) -> None:
        optical = camera_in_base(robot)
        level = optical @ rigid(OPTICAL_AXES.T, (0, 0, 0))
        camera = {CAMERA_FRAME: optical} if source == "d435" else {_DRIVER_FRAME: level}
        self._topics.mounts(camera | {LIDAR_FRAME: rigid(np.eye(3), LIDAR_IN_BASE)})

    def _on_odometry(self, stamp_s: float, base: Array, velocity: Velocity) -> None:
        self._odometry = base, stamp_s
        if abs(stamp_s - self._published_s) >= _ODOMETRY_EVERY_S:
            self._published_s = stamp_s
            self._topics.odometry(stamp_s, base, velocity)

    def _on_frame(self, frame: Frame) -> None:
        self._frames.latest = frame
        self._input.on_depth(frame.view, frame.stamp_s)

    def _frame_if_standing(self) -> Frame | None:
        return self._frames.latest if self._robot.state.posture.standing else None

    def _tick(self) -> None:
        self._host.inputs.complain("robot", self._legs.review(time.time()))
        if self._odometry:
            self._input.on_odometry(*self._odometry)
        self._legs.send(self._input.output())

    def _report(self) -> None:
        state = self._robot.state
        if state.battery_percent is None or self._reported == (
            state.posture,
            state.battery_percent,
        ):
            return
        self._reported = state.posture, state.battery_percent
        log.info(
            "The robot is %s, with its battery at %.0f%%.",
            state.posture.value,
            state.battery_percent,
        )
        self._posture(String(data=state.posture.value))
        unmeasured = dict.fromkeys(
            ("voltage", "temperature", "current", "charge", "capacity", "design_capacity"), math.nan
        )
        share, header = state.battery_percent / 100, self._host.header(frame=self._host.base_frame)
        self._battery(BatteryState(header=header, percentage=share, present=True, **unmeasured))


def main() -> None:
    """Run the node."""
    run_node("body", BridgeNode, name="go2")

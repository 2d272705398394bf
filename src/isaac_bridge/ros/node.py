"""The bridge node: Isaac Sim's topics as those of any body, behind the safety gate."""

import logging
import math
import shlex
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from std_msgs.msg import Float64

from isaac_bridge.process import SCRIPT, IsaacProcess
from isaac_bridge.ros import ports
from isaac_bridge.standalone import wiring
from isaac_bridge.standalone.options import LEGS, Options
from metric_executor.occupancy import OccupancyMap
from metric_executor.settings import ExecutorSettings
from tandem.arrays import Array
from tandem.camera import DEPTH_RANGE_M, Intrinsics
from tandem.errors import BadInput, Unavailable
from tandem.robot import TRUNK_HEIGHT_M, Robot, Velocity
from tandem_ros import images
from tandem_ros.body import CAMERA_FRAME, LIDAR_FRAME, BodyTopics
from tandem_ros.host import Host
from tandem_ros.interfaces import Port
from tandem_ros.process import run_node
from tandem_ros.sensors import Sensors
from tandem_ros.spatial import from_full_pose, from_time, from_transform, from_twist, to_twist
from tandem_safety.ros import GatedInput

log = logging.getLogger(__name__)

_PICTURE_EVERY_S = 0.15
_TICK_S = 0.07
_SILENT_S = 0.5
"""With no odometry for this long on the wall clock, the gate's own clock may have stopped too."""
_AHEAD_S, _BEHIND_S = 0.5, 2.0
"""A reading further from the clock than this is from the other side of a reset."""
_MOUNTS = {wiring.CAMERA_FRAME: CAMERA_FRAME, wiring.LIDAR_FRAME: LIDAR_FRAME}


class BridgeNode:
    """Isaac Sim holds the last velocity, so silence from the gate is sent as zeros."""

    def __init__(self, host: Host) -> None:
        self._host, robot = host, host.parameters.section("robot", Robot)
        mapping = host.parameters.section("executor", ExecutorSettings)
        host.inputs.complain("Isaac Sim", "nothing has come from Isaac Sim yet")
        self._input = GatedInput(host, host.now_s, robot, partial(OccupancyMap, robot, mapping))
        self._topics, sensors = BodyTopics(host), Sensors(host)
        sensors.on_depth(self._input.on_depth)
        sensors.on_scan(self._input.on_scan)
        self._drive, self._pulse = host.publisher(ports.VELOCITY), host.publisher(ports.PULSE)
        self._pulses, self._heard_s = count(1), -math.inf
        self._lens: Intrinsics | None = None
        self._mounts: dict[str, Array] = {}
        self._start_over()
        host.subscribe(ports.MOUNTS, self._on_mounts)
        host.subscribe(ports.CAMERA_INFO, self._on_camera_info, needed=True)
        self._current(ports.ODOMETRY, self._on_odometry)
        self._current(ports.COLOUR, partial(self._on_picture, 0))
        self._current(ports.DEPTH, partial(self._on_picture, 1))
        self._current(ports.LIDAR, lambda at_s, m: self._topics.lidar(at_s, images.from_cloud(m)))
        self._input.on_stop = self._tick
        host.on_time_jump += [self._input.start_over, self._start_over]
        host.last_words.append(lambda: self._send(Velocity()))
        host.every(_SILENT_S / 2, self._watch)
        self._start_isaac(robot)

    def _start_isaac(self, robot: Robot) -> None:
        host, option = self._host, self._host.parameters.option
        install = option("isaac", "", "Isaac Sim's folder. Without it, you start the script.")
        place = robot.camera_ahead_m, robot.camera_left_m, robot.camera_height_m
        options = Options(
            Path(option("stage", "", "A USD file.")).expanduser().absolute(),
            host.node.get_namespace().strip("/"),
            option("legs", "auto", "What carries the robot.", LEGS),
            option("headless", False, "Isaac Sim opens no window."),
            option("speed", 1.0, "At most so many simulated seconds in a second."),
            (robot.length_m, robot.width_m, robot.height_m),
            (*place, robot.camera_roll_deg, robot.camera_pitch_deg, robot.camera_yaw_deg),
            option("width_px", 640, "Of the pictures."),
        )
        if not options.stage.is_file():
            raise BadInput(f"there is no stage {options.stage}")
        if not 0.1 <= options.speed <= 5:
            raise BadInput(f"speed must be from 0.1 to 5, not {options.speed}")
        if not install:
            log.info(
                "In Isaac Sim's folder, run: ./python.sh %s",
                shlex.join([str(SCRIPT), *options.words()]),
            )
            return
        host.parameters.refuse_unknown()  # Now, or Isaac Sim would be left running.
        isaac = IsaacProcess(Path(install).expanduser(), options)
        host.last_words.append(isaac.close)

        def follow() -> None:
            if isaac.status is not None:
                host.fail(Unavailable(f"Isaac Sim has ended, with status {isaac.status}"))

        host.every(0.5, follow)

    def _start_over(self) -> None:
        self._pictures: dict[float, list[Any]] = {}
        self._pictured_s = self._ticked_s = -math.inf

    def _current(self, topic: Port, receive: Callable[[float, Any], None]) -> None:
        def sift(message: Any) -> None:
            stamp_s = from_time(message.header.stamp)
            if not -_BEHIND_S < stamp_s - self._host.now_s() < _AHEAD_S:
                raise BadInput("its stamps are not those of /clock")
            receive(stamp_s, message)

        self._host.subscribe(topic, sift, needed=True)

    def _on_mounts(self, message: Any) -> None:
        for link in message.transforms:
            if frame := _MOUNTS.get(link.child_frame_id):
                mount = from_transform(link.transform)
                if not np.array_equal(mount, self._mounts.get(frame, ())):
                    self._mounts[frame] = mount
                    self._topics.mounts(self._mounts)

    def _on_camera_info(self, info: Any) -> None:
        lens = images.lens_from(info)
        # Isaac Sim measures from the picture's corner, and ROS from the first pixel's centre.
        self._lens = replace(lens, cx=lens.cx - 0.5, cy=lens.cy - 0.5)

    def _on_odometry(self, stamp_s: float, odometry: Any) -> None:
        base = from_full_pose(odometry.pose.pose)
        base[2, 3] += TRUNK_HEIGHT_M  # Its origin is the trunk at the start; ours is the floor.
        self._heard_s = time.monotonic()
        self._host.inputs.complain("Isaac Sim", None)
        self._topics.odometry(stamp_s, base, from_twist(odometry.twist.twist))
        self._input.on_odometry(base, stamp_s)
        if not 0 <= stamp_s - self._ticked_s < _TICK_S:
            self._ticked_s = stamp_s
            self._tick()

    def _on_picture(self, kind: int, stamp_s: float, image: Any) -> None:
        """Colour and depth come separately, in either order."""
        if self._lens is None or 0 <= stamp_s - self._pictured_s < _PICTURE_EVERY_S:
            return
        self._pictures = {s: pair for s, pair in self._pictures.items() if abs(s - stamp_s) < 1}
        pair = self._pictures.setdefault(stamp_s, [None, None])
        pair[kind] = image
        if all(pair):
            self._pictures, self._pictured_s = {}, stamp_s
            depth_m, (near_m, far_m) = images.depth_from(pair[1]), DEPTH_RANGE_M
            millimetres = np.rint(depth_m * 1000 * ((near_m <= depth_m) & (depth_m <= far_m)))
            rgb = images.rgb_from(pair[0])
            self._topics.camera(stamp_s, rgb, millimetres.astype(np.uint16), self._lens)

    def _tick(self) -> None:
        self._send(self._input.output() or Velocity())

    def _watch(self) -> None:
        if time.monotonic() - self._heard_s > _SILENT_S:
            self._input.output()
            self._send(Velocity())

    def _send(self, velocity: Velocity) -> None:
        self._drive(to_twist(velocity))
        self._pulse(Float64(data=float(next(self._pulses))))


def main() -> None:
    """Run the node."""
    run_node("body", BridgeNode, name="isaac_bridge")

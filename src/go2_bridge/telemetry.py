"""Listens to the robot. It has no DDS writer, so it cannot command anything."""

import atexit
import logging
import math
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from unitree_sdk2py.core.channel import ChannelSubscriber
from unitree_sdk2py.idl.nav_msgs.msg.dds_ import Odometry_
from unitree_sdk2py.idl.sensor_msgs.msg.dds_ import PointCloud2_
from unitree_sdk2py.idl.unitree_go.msg.dds_ import LowState_, SportModeState_, WirelessController_

from go2_bridge import dds, remote
from go2_bridge.clock import DeviceClock
from go2_bridge.odometry import SteadyOdometry, euler
from go2_bridge.state import State, read_posture
from tandem.arrays import Array
from tandem.clouds import read_points
from tandem.errors import BadInput
from tandem.geometry import Pose
from tandem.robot import Velocity

log = logging.getLogger(__name__)

OnOdometry = Callable[[float, Array, Velocity], None]
OnCloud = Callable[[float, Array], None]


class Telemetry:
    """Calls back from DDS threads, which one slow callback holds up for every stream.

    Stamps are on the `time.time()` clock, and a late message has an old stamp.

    Args:
        interface: The network interface that is wired to the robot.
        on_odometry: Gets the stamp, the (4, 4) pose of `base_link` and its velocity, at 150 Hz
            once the trunk's height has been heard. The floor is z = 0, and the origin is where
            the robot was first heard.
        on_cloud: Gets the stamp and the lidar's (n, 3) points in `base_link`.
        on_remote: Is called again and again while a stick is off centre or a button is down.
    """

    def __init__(
        self,
        interface: str | None,
        on_odometry: OnOdometry,
        on_cloud: OnCloud,
        on_remote: Callable[[], None],
    ) -> None:
        dds.join(interface)
        self._on_odometry, self._on_cloud, self._on_remote = on_odometry, on_cloud, on_remote
        self.clock = DeviceClock()
        self.state_clock = DeviceClock()
        """The state's stamps, kept apart because Unitree does not say that they share a clock."""
        self.cloud_problem: str | None = None
        """Why the last cloud could not be read."""
        self._odometry = SteadyOdometry()
        self._state, self._state_lock = State(), threading.Lock()
        self._height_m: float | None = None
        self._pose: Array | None = None
        self._subscribers = []
        for topic, kind, handler in (
            ("rt/lf/sportmodestate", SportModeState_, self._hear_sport),
            ("rt/lf/lowstate", LowState_, self._hear_low),
            ("rt/wirelesscontroller", WirelessController_, self._hear_remote),
            ("rt/utlidar/robot_odom", Odometry_, self._hear_odometry),
            ("rt/utlidar/cloud_base", PointCloud2_, self._hear_cloud),
        ):
            subscriber = ChannelSubscriber(topic, kind)
            subscriber.Init(handler)  # The SDK's queue, when full, would drop the newest.
            self._subscribers.append(subscriber)
        # A DDS thread that calls into an interpreter that is shutting down crashes it.
        atexit.register(self.close)

    @property
    def state(self) -> State:
        return self._state

    @property
    def pose(self) -> Array | None:
        """The last pose given to `on_odometry`."""
        return self._pose

    def close(self) -> None:
        """Stop calling back."""
        atexit.unregister(self.close)
        while self._subscribers:
            dds.close(self._subscribers.pop())

    def _hear_sport(self, message: Any) -> None:
        self.state_clock.on_host("state", _seconds(message.stamp))
        posture, self._height_m = read_posture(
            message.error_code, message.mode, message.body_height
        )
        with self._state_lock:
            self._state = replace(self._state, posture=posture, posture_heard_s=time.time())

    def _hear_low(self, message: Any) -> None:
        percent = float(message.bms_state.soc)
        with self._state_lock:
            self._state = replace(self._state, battery_percent=percent, battery_heard_s=time.time())
        if remote.packet_in_use(bytes(message.wireless_remote)):
            self._on_remote()

    def _hear_remote(self, message: Any) -> None:
        if remote.in_use(message.keys, (message.lx, message.ly, message.rx, message.ry)):
            self._on_remote()

    def _hear_odometry(self, message: Any) -> None:
        stamp_s = self.clock.on_host("odometry", _seconds(message.header.stamp))
        place, turn = message.pose.pose.position, message.pose.pose.orientation
        twist = message.twist.twist
        quaternion = turn.w, turn.x, turn.y, turn.z
        speeds = twist.linear.x, twist.linear.y, twist.angular.z
        sound = abs(math.hypot(*quaternion) - 1) < 0.01 and math.isfinite(
            place.x + place.y + sum(speeds)
        )
        if self._height_m is None or not sound:
            return
        roll, pitch, yaw = euler(*quaternion)
        # The robot's own z drifts, which would sink or raise the floor.
        self._pose = pose = self._odometry.update(
            stamp_s, Pose(place.x, place.y, yaw), (roll, pitch), self._height_m
        )
        self._on_odometry(stamp_s, pose, Velocity(*speeds))

    def _hear_cloud(self, message: Any) -> None:
        stamp_s = self.clock.on_host("cloud", _seconds(message.header.stamp))
        try:
            points = read_points(message)
        except BadInput as error:
            if self.cloud_problem != str(error):
                log.warning("%s", error)
            self.cloud_problem = str(error)
            return
        self.cloud_problem = None
        self._on_cloud(stamp_s, points)


def _seconds(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)

"""Steps the simulated body, and publishes what any body publishes."""

from dataclasses import astuple
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo
from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster

from tandem.arrays import Array
from tandem.geometry import rigid
from tandem_ros import images, interfaces
from tandem_ros.host import Host
from tandem_ros.spatial import to_point, to_time, to_transform
from tandem_safety.ros import GatedInput
from tandem_sim.body import SimulatedBody
from tandem_sim.sensors import LIDAR_MOUNT

_BASE = rigid(np.eye(3), (0, 0, 0.33))
"""The middle of the trunk, above the floor."""
_CAMERA_FRAME, _LIDAR_FRAME = "camera_color_optical_frame", "lidar"
_TICKS_PER_READING = 2


class BodyPublisher:
    """Owns the clock, and the gate in front of the simulated legs."""

    def __init__(self, host: Host, body: SimulatedBody, width_px: int) -> None:
        self._host, self.body, self._width_px, self._ticks = host, body, width_px, 0
        self._input = GatedInput(
            host, lambda: self.body.time_s, body.world.robot, ("depth", "lidar")
        )
        topics = (
            interfaces.CLOCK,
            interfaces.ODOMETRY,
            interfaces.COLOUR,
            interfaces.DEPTH,
            interfaces.CAMERA_INFO,
            interfaces.LIDAR,
        )
        self._publish = {topic.name: host.publisher(topic) for topic in topics}
        self._moving, self._fixed = (
            TransformBroadcaster(host.node),
            StaticTransformBroadcaster(host.node),
        )
        mounts = {_CAMERA_FRAME: body.world.robot.camera_mount, _LIDAR_FRAME: LIDAR_MOUNT}
        self._fixed.sendTransform(
            [
                self._link(host.base_frame, frame, np.linalg.inv(_BASE) @ mount)
                for frame, mount in mounts.items()
            ]
        )

    def tick(self) -> None:
        self.body.command(self._input.output())
        self.body.tick()
        self._publish[interfaces.CLOCK.name](Clock(clock=to_time(self.body.time_s)))
        self._publish_odometry()
        if self._ticks % _TICKS_PER_READING == 0:
            self._publish_camera()
            scan, lidar = self.body.scan(), self.body.believed_base @ LIDAR_MOUNT
            self._send(
                interfaces.LIDAR,
                images.to_cloud((scan.points - scan.origin) @ lidar[:3, :3]),
                _LIDAR_FRAME,
            )
            for sensor in ("depth", "lidar"):
                self._input.gate.sensed(sensor, self.body.time_s)
        self._ticks += 1

    def _publish_odometry(self) -> None:
        host, base, velocity = self._host, self.body.believed_base @ _BASE, self.body.velocity
        link = self._link(host.odom_frame, host.base_frame, base)
        self._moving.sendTransform(link)
        odometry = Odometry(child_frame_id=host.base_frame)
        pose, twist = odometry.pose.pose, odometry.twist.twist
        pose.position, pose.orientation = to_point(tuple(base[:3, 3])), link.transform.rotation
        twist.linear.x, twist.linear.y, twist.angular.z = astuple(velocity)
        self._send(interfaces.ODOMETRY, odometry, host.odom_frame)

    def _publish_camera(self) -> None:
        frame = self.body.frame(self._width_px)
        lens = frame.view.intrinsics
        matrix = np.array([[lens.fx, 0, lens.cx, 0], [0, lens.fy, lens.cy, 0], [0, 0, 1, 0]])
        info = CameraInfo(
            width=lens.width, height=lens.height, distortion_model="plumb_bob", d=[0.0] * 5
        )
        info.k, info.r, info.p = matrix[:, :3].ravel(), np.eye(3).ravel(), matrix.ravel()
        millimetres = np.rint(frame.view.depth_m * 1000).astype(np.uint16)
        self._send(interfaces.CAMERA_INFO, info, _CAMERA_FRAME)
        self._send(interfaces.COLOUR, images.to_image(frame.rgb), _CAMERA_FRAME)
        self._send(interfaces.DEPTH, images.to_image(millimetres), _CAMERA_FRAME)

    def _send(self, topic: interfaces.Port, message: Any, frame: str) -> None:
        message.header = self._host.header(self.body.time_s, frame)
        self._publish[topic.name](message)

    def _link(self, parent: str, child: str, transform: Array) -> TransformStamped:
        header = self._host.header(self.body.time_s, parent)
        return TransformStamped(
            header=header, child_frame_id=child, transform=to_transform(transform)
        )

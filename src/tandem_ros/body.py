"""Publishes what every body publishes, so that the five nodes cannot tell bodies apart."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo
from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster

from tandem.arrays import Array
from tandem.camera import Intrinsics
from tandem.robot import Velocity
from tandem_ros import images, interfaces
from tandem_ros.host import Host
from tandem_ros.spatial import to_point, to_transform, to_twist

CAMERA_FRAME, LIDAR_FRAME = "camera_color_optical_frame", "lidar"


class BodyTopics:
    """Odometry, transforms, camera and lidar."""

    def __init__(self, host: Host, camera: bool = True) -> None:
        """Without `camera`, a driver publishes the pictures."""
        self._host = host
        topics = [interfaces.ODOMETRY, interfaces.LIDAR]
        topics += [interfaces.COLOUR, interfaces.DEPTH, interfaces.CAMERA_INFO] if camera else []
        self._publish = {topic.name: host.publisher(topic) for topic in topics}
        self._moving = TransformBroadcaster(host.node)
        self._fixed = StaticTransformBroadcaster(host.node)

    def mounts(self, frames: Mapping[str, Array]) -> None:
        """The (4, 4) pose of each frame on the trunk."""
        base = self._host.base_frame
        self._fixed.sendTransform([self._link(0, base, *mount) for mount in frames.items()])

    def odometry(self, stamp_s: float, base: Array, velocity: Velocity) -> None:
        host = self._host
        link = self._link(stamp_s, host.odom_frame, host.base_frame, base)
        self._moving.sendTransform(link)
        odometry = Odometry(child_frame_id=host.base_frame)
        pose, odometry.twist.twist = odometry.pose.pose, to_twist(velocity)
        pose.position, pose.orientation = to_point(tuple(base[:3, 3])), link.transform.rotation
        self._send(interfaces.ODOMETRY, odometry, stamp_s, host.odom_frame)

    def camera(self, stamp_s: float, rgb: Array, depth_mm: Array, lens: Intrinsics) -> None:
        matrix = np.array([[lens.fx, 0, lens.cx, 0], [0, lens.fy, lens.cy, 0], [0, 0, 1, 0]])
        info = CameraInfo(
            width=lens.width, height=lens.height, distortion_model="plumb_bob", d=[0.0] * 5
        )
        info.k, info.r, info.p = matrix[:, :3].ravel(), np.eye(3).ravel(), matrix.ravel()
        self._send(interfaces.CAMERA_INFO, info, stamp_s, CAMERA_FRAME)
        self._send(interfaces.COLOUR, images.to_image(rgb), stamp_s, CAMERA_FRAME)
        self._send(interfaces.DEPTH, images.to_image(depth_mm), stamp_s, CAMERA_FRAME)

    def lidar(self, stamp_s: float, points: Array) -> None:
        """(n, 3) points in the lidar's frame."""
        self._send(interfaces.LIDAR, images.to_cloud(points), stamp_s, LIDAR_FRAME)

    def _send(self, topic: interfaces.Port, message: Any, stamp_s: float, frame: str) -> None:
        message.header = self._host.header(stamp_s, frame)
        self._publish[topic.name](message)

    def _link(self, stamp_s: float, parent: str, child: str, transform: Array) -> TransformStamped:
        header = self._host.header(stamp_s, parent)
        return TransformStamped(
            header=header, child_frame_id=child, transform=to_transform(transform)
        )

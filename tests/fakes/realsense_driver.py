"""Publishes as realsense-ros does: its own topics and frames, and reliable delivery."""

import numpy as np
from geometry_msgs.msg import TransformStamped
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header
from tf2_ros import StaticTransformBroadcaster

from tandem.camera import OPTICAL_AXES
from tandem.geometry import rigid
from tandem_ros.images import to_image
from tandem_ros.spatial import to_time, to_transform

OPTICAL = "camera_color_optical_frame"
TOPICS = {
    "color/camera_info": CameraInfo,
    "color/image_raw": Image,
    "aligned_depth_to_color/image_raw": Image,
}


class FakeDriver:
    """Takes a `FakeCamera`'s place."""

    def __init__(self, node):
        self._node = node
        self._publishers = [
            node.create_publisher(kind, f"/camera/camera/{name}", 10)
            for name, kind in TOPICS.items()
        ]
        self._fixed = StaticTransformBroadcaster(node)
        self._fixed.sendTransform(
            TransformStamped(
                header=Header(frame_id="camera_link"),
                child_frame_id=OPTICAL,
                transform=to_transform(rigid(OPTICAL_AXES, (0, 0.015, 0))),
            )
        )

    def close(self):
        """Its transform is latched, and would give a later bridge's camera a second parent."""
        self._node.destroy_publisher(self._fixed.pub_tf)

    def show(self, stamp_s, rgb, depth_m, lens):
        info = CameraInfo(width=lens.width, height=lens.height)
        info.k = np.array([lens.fx, 0, lens.cx, 0, lens.fy, lens.cy, 0, 0, 1])
        messages = info, to_image(rgb), to_image(np.rint(depth_m * 1000).astype(np.uint16))
        for publisher, message in zip(self._publishers, messages, strict=True):
            message.header = Header(stamp=to_time(stamp_s), frame_id=OPTICAL)
            publisher.publish(message)

"""Receives a body's sensors, each reading paired with the transform at its own stamp."""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

from rclpy.time import Time
from tf2_ros import Buffer, TransformException, TransformListener

from tandem.arrays import Array
from tandem.camera import DepthView, Intrinsics
from tandem.errors import BadInput
from tandem.geometry import Pose, planar, tilt
from tandem.robot import FALLEN_RAD
from tandem.sensing import Frame, Scan
from tandem_ros import images, interfaces
from tandem_ros.host import Host
from tandem_ros.spatial import from_pose, from_time, from_transform

_WAITING = 4
"""How many readings of one kind may wait for their transform or their partner."""
_SAME_FRAME_S = 0.02
_RETRY_S = 0.03
_OVERTAKEN_S = 0.5
"""A pose that is further behind the last one means that the clock was set back."""


class Sensors:
    """Calls back with the newest reading that can be placed, and drops the older ones."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._queues: list[deque[Any]] = []
        self._lens: Intrinsics | None = None
        self._odometry_s = -math.inf
        self._listen()
        host.on_time_jump.append(self._start_over)
        host.subscribe(interfaces.CAMERA_INFO, self._on_info, needed=True)

    def on_odometry(self, receive: Callable[[Pose], None]) -> None:
        def deliver(odometry: Any) -> None:
            stamp_s = from_time(odometry.header.stamp)
            if 0 < self._odometry_s - stamp_s < _OVERTAKEN_S:
                raise BadInput("its stamps are out of order")
            receive(from_pose(odometry.pose.pose))
            self._odometry_s = stamp_s

        self._host.subscribe(interfaces.ODOMETRY, deliver, needed=True)

    def on_depth(self, receive: Callable[[DepthView, float], None]) -> None:
        """With each reading comes its stamp."""
        self._placed(
            interfaces.DEPTH,
            lambda depth: receive(self._view(depth), from_time(depth.header.stamp)),
        )

    def on_scan(self, receive: Callable[[Scan, float], None]) -> None:
        def deliver(cloud: Any) -> None:
            pose = self._upright(cloud.header)
            points = images.from_cloud(cloud) @ pose[:3, :3].T + pose[:3, 3]
            receive(Scan(pose[:3, 3], points), from_time(cloud.header.stamp))

        self._placed(interfaces.LIDAR, deliver)

    def on_frame(
        self, wants: Callable[[float, Pose], bool], receive: Callable[[Frame], None]
    ) -> None:
        """Only the frames that are wanted are decoded."""
        colours: deque[Any] = deque(maxlen=2 * _WAITING)
        self._queues.append(colours)

        def keep(colour: Any) -> None:
            images.check(colour, *images.COLOUR_ENCODINGS)
            if self._lens:
                _scale(colour, self._lens)
            colours.append(colour)

        def deliver(depth: Any) -> None:
            stamp_s = from_time(depth.header.stamp)
            partners = [
                c for c in colours if abs(from_time(c.header.stamp) - stamp_s) < _SAME_FRAME_S
            ]
            if not partners:
                raise BadInput("no colour image has the depth image's stamp")
            view, pose = (
                self._view(depth),
                planar(self._transform(self._host.base_frame, depth.header.stamp)),
            )
            if wants(stamp_s, pose):
                receive(Frame(stamp_s, pose, images.rgb_from(partners[-1]), view))

        self._host.subscribe(interfaces.COLOUR, keep, needed=True)
        self._placed(interfaces.DEPTH, deliver)

    def _placed(self, topic: interfaces.Port, deliver: Callable[[Any], None]) -> None:
        """Subscribe, and offer each message to `deliver` until it or a newer one is taken."""
        waiting: deque[Any] = deque(maxlen=_WAITING)
        name, inputs = self._host.node.resolve_topic_name(topic.name), self._host.inputs

        def offer() -> None:
            for age, message in enumerate(reversed(waiting)):
                try:
                    deliver(message)
                except BadInput as error:
                    inputs.unusable(name, str(error))
                    continue
                inputs.usable(name)
                for _ in range(len(waiting) - age):
                    waiting.popleft()
                return

        def receive(message: Any) -> None:
            waiting.append(message)
            offer()

        inputs.need(name)
        self._queues.append(waiting)
        self._host.node.create_subscription(topic.type, topic.name, receive, topic.qos)
        self._host.every(_RETRY_S, offer)

    def _view(self, depth: Any) -> DepthView:
        if (full := self._lens) is None:
            raise BadInput("there is no camera_info for it")
        pose, scale = self._upright(depth.header), _scale(depth, full)
        cx, cy = (centre * scale + (scale - 1) / 2 for centre in (full.cx, full.cy))
        lens = Intrinsics(full.fx * scale, full.fy * scale, cx, cy, depth.width, depth.height)
        return DepthView(images.depth_from(depth), lens, pose)

    def _on_info(self, info: Any) -> None:
        self._lens = images.lens_from(info)

    def _upright(self, header: Any) -> Array:
        """The sensor's pose. What it measures in a fall would leave walls all round on the map."""
        if tilt(self._transform(self._host.base_frame, header.stamp)) > FALLEN_RAD:
            raise BadInput("the robot has fallen")
        return self._transform(header.frame_id, header.stamp)

    def _transform(self, frame: str, stamp: Any) -> Array:
        fixed = self._host.odom_frame
        try:
            return from_transform(
                self._buffer.lookup_transform(fixed, frame, Time.from_msg(stamp)).transform
            )
        except TransformException as error:
            raise BadInput(
                f"there is no transform from '{frame}' to '{fixed}' at its stamp"
            ) from error

    def _listen(self) -> None:
        self._buffer = Buffer()
        self._listener = TransformListener(self._buffer, self._host.node)

    def _start_over(self) -> None:
        """A new listener gets the static transforms again, and none from the abandoned future."""
        self._listener.unregister()
        self._listen()
        for queue in self._queues:
            queue.clear()


def _scale(image: Any, lens: Intrinsics) -> float:
    """A driver may scale an image, but it must show what `camera_info` describes."""
    scale: float = image.width / lens.width
    if abs(lens.height * scale - image.height) > 1:
        raise BadInput(
            f"it is {image.width} x {image.height}, "
            f"but camera_info says {lens.width} x {lens.height}"
        )
    return scale

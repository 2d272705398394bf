"""A stand-in for the part of tf2_ros that Tandem uses, where the real one is not installed.

Like the real one, it interpolates between stamps, never extrapolates, and keeps ten seconds.
"""

import bisect

import numpy as np
from geometry_msgs.msg import TransformStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from scipy.spatial.transform import Rotation, Slerp
from tf2_msgs.msg import TFMessage

LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class TransformException(Exception):
    pass


def nanoseconds(link):
    return link.header.stamp.sec * 10**9 + link.header.stamp.nanosec


def parts(link):
    t, q = link.transform.translation, link.transform.rotation
    return np.array([t.x, t.y, t.z]), Rotation.from_quat([q.x, q.y, q.z, q.w])


class Buffer:
    def __init__(self):
        self.static, self.moving = {}, {}

    def set_transform(self, link, authority):
        history = self.moving.setdefault(link.child_frame_id, [])
        bisect.insort(history, link, key=nanoseconds)
        history[:] = [
            old for old in history if nanoseconds(old) > nanoseconds(history[-1]) - 10**10
        ]

    def set_transform_static(self, link, authority):
        self.static[link.child_frame_id] = link

    def lookup_transform(self, target_frame, source_frame, time):
        shift, turn, frame = np.zeros(3), Rotation.identity(), source_frame
        while frame != target_frame:
            frame, step, spin = self.link(frame, time.nanoseconds)
            shift, turn = step + spin.apply(shift), spin * turn
        found = TransformStamped()
        t, q = found.transform.translation, found.transform.rotation
        t.x, t.y, t.z = shift.tolist()
        q.x, q.y, q.z, q.w = turn.as_quat().tolist()
        return found

    def link(self, frame, at):
        if frame in self.static:
            return self.static[frame].header.frame_id, *parts(self.static[frame])
        if frame not in self.moving:
            raise TransformException(f'"{frame}" is not connected to the target frame')
        history = self.moving[frame]
        at = at or nanoseconds(history[-1])  # Zero asks for the latest.
        if not nanoseconds(history[0]) <= at <= nanoseconds(history[-1]):
            raise TransformException("Lookup would require extrapolation")
        index = bisect.bisect_left(history, at, key=nanoseconds)
        after, before = history[index], history[index - 1]
        if nanoseconds(after) == at:
            return after.header.frame_id, *parts(after)
        share = (at - nanoseconds(before)) / (nanoseconds(after) - nanoseconds(before))
        (start, first), (end, second) = parts(before), parts(after)
        turn = Slerp([0, 1], Rotation.concatenate([first, second]))(share)
        return after.header.frame_id, start + share * (end - start), turn


class TransformListener:
    def __init__(self, buffer, node):
        def into(store):
            return lambda message: [store(link, "default_authority") for link in message.transforms]

        self.node = node
        self.subscriptions = [
            node.create_subscription(TFMessage, "/tf", into(buffer.set_transform), 100),
            node.create_subscription(
                TFMessage, "/tf_static", into(buffer.set_transform_static), LATCHED
            ),
        ]

    def unregister(self):
        for subscription in self.subscriptions:
            self.node.destroy_subscription(subscription)


class TransformBroadcaster:
    topic, qos = "/tf", 100

    def __init__(self, node):
        self.pub_tf = node.create_publisher(TFMessage, self.topic, self.qos)

    def sendTransform(self, transform):  # noqa: N802
        links = transform if isinstance(transform, list) else [transform]
        self.pub_tf.publish(TFMessage(transforms=links))


class StaticTransformBroadcaster(TransformBroadcaster):
    topic, qos = "/tf_static", LATCHED

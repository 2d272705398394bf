"""Times, poses, transforms and velocities to and from their messages."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs import msg as geometry

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem.geometry import Point2, Point3, Pose, planar, rigid
from tandem.robot import Velocity

_FARTHEST_M = 1e7
"""A map frame in UTM is within this."""


def to_time(time_s: float) -> Time:
    """A stamp."""
    seconds, nanoseconds = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=seconds, nanosec=nanoseconds)


def from_time(time: Time) -> float:
    """Seconds."""
    return float(time.sec + time.nanosec / 1e9)


def to_point(point: Point2 | Point3) -> geometry.Point:
    """A point on the floor has z = 0."""
    x, y, z, *_ = *map(float, point), 0.0
    return geometry.Point(x=x, y=y, z=z)


def from_point(point: geometry.Point | geometry.Vector3) -> Point3:
    """Refuses what cannot be a place."""
    position = point.x, point.y, point.z
    _check_places(position)
    return position


def from_coordinates(metres: Sequence[float], each: int) -> list[Any]:
    """Tuples of so many numbers `each`. Refuses what cannot be places."""
    if len(metres) % each:
        raise BadInput(f"coordinates come {each} at a time, but there are {len(metres)}")
    _check_places(metres)
    return list(zip(*(metres[n::each] for n in range(each)), strict=True))


def to_pose(pose: Pose) -> geometry.Pose:
    """Level, on the floor."""
    turn = geometry.Quaternion(z=math.sin(pose.yaw_rad / 2), w=math.cos(pose.yaw_rad / 2))
    return geometry.Pose(position=to_point(pose.xy), orientation=turn)


def from_pose(pose: geometry.Pose) -> Pose:
    """Its position on the floor and its heading."""
    return planar(from_full_pose(pose))


def from_full_pose(pose: geometry.Pose) -> Array:
    """A (4, 4) matrix."""
    return _matrix(pose.position, pose.orientation)


def to_transform(transform: Array) -> geometry.Transform:
    """From a (4, 4) matrix."""
    shift = dict(zip("xyz", transform[:3, 3].tolist(), strict=True))
    turn = dict(zip("xyzw", _quaternion(transform[:3, :3]).tolist(), strict=True))
    return geometry.Transform(
        translation=geometry.Vector3(**shift), rotation=geometry.Quaternion(**turn)
    )


def from_transform(transform: geometry.Transform) -> Array:
    """A (4, 4) matrix."""
    return _matrix(transform.translation, transform.rotation)


def to_twist(velocity: Velocity) -> geometry.Twist:
    """In the body's frame."""
    twist = geometry.Twist()
    twist.linear.x, twist.linear.y, twist.angular.z = map(float, velocity.parts)
    return twist


def from_twist(twist: geometry.Twist) -> Velocity:
    """The parts that a robot on the floor can follow."""
    return Velocity(twist.linear.x, twist.linear.y, twist.angular.z)


def _check_places(coordinates: Iterable[float]) -> None:
    if not all(abs(metres) <= _FARTHEST_M for metres in coordinates):
        raise BadInput(f"a position holds NaN, or is beyond {_FARTHEST_M:,.0f} m")


def _matrix(shift: geometry.Point, turn: geometry.Quaternion) -> Array:
    quaternion = turn.x, turn.y, turn.z, turn.w
    finite = np.isfinite([shift.x, shift.y, shift.z]).all()
    if not (finite and 1e-6 < math.hypot(*quaternion) < 1e6):
        raise BadInput("a pose holds NaN, infinity or a zero quaternion")
    x, y, z, w = np.divide(quaternion, math.hypot(*quaternion))
    cross = np.array([(0, -z, y), (z, 0, -x), (-y, x, 0)])
    return rigid(np.eye(3) + 2 * w * cross + 2 * cross @ cross, from_point(shift))


def _quaternion(turn: Array) -> Array:
    """By Shepperd's method, from 4 q q^T. SciPy's would cost every node 11 MB of imports."""
    trace, axis = np.trace(turn), (turn - turn.T)[(2, 0, 1), (1, 2, 0)]
    outer = np.block([[turn + turn.T + (1 - trace) * np.eye(3), axis[:, None]], [axis, 1 + trace]])
    surest = outer[outer.diagonal().argmax()]
    return np.asarray(surest / np.linalg.norm(surest))

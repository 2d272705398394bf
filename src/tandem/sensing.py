"""What the body senses, and what the grounder makes of it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from tandem.arrays import Array
from tandem.camera import DepthView
from tandem.geometry import Extent, Point2, Pose, wrap

PixelBox = tuple[float, float, float, float]
"""Left, top, right and bottom, in pixels."""
LIFTING_WIDTH_PX = 160
"""Depth this wide is all that lifting boxes needs, and so all that a recording keeps."""


@dataclass(frozen=True)
class Glimpse:
    """Where a key frame shows something."""

    stamp_s: float
    box: PixelBox


@dataclass(frozen=True, eq=False)
class Frame:
    """A colour image, depth of the same view at any resolution, and the pose at their stamp."""

    stamp_s: float
    pose: Pose
    rgb: Array
    """(height, width, 3) uint8."""
    view: DepthView


@dataclass(frozen=True, eq=False)
class Scan:
    """One sweep of the lidar, in the odometry frame."""

    origin: Array
    """(3,) the sensor's position."""
    points: Array
    """(n, 3) returns, the floor included."""


@dataclass(frozen=True)
class Watch:
    """What the detector is to look for."""

    wanted: str | None
    """The goal's category, which deserves the most care."""
    categories: tuple[str, ...]
    """Everything to report, `wanted` included."""


@dataclass(frozen=True, eq=False)
class Detection:
    """A labelled box in one picture."""

    category: str
    score: float
    """From 0 to 1. At 0.5 the score speaks neither for nor against the label."""
    box: PixelBox
    colours: Mapping[str, float] = field(default_factory=dict)
    """A probability for each colour; empty if the detector did not look."""
    embedding: Array | None = None
    """A unit vector for the object's looks."""


@dataclass(frozen=True)
class Percept:
    """All that a detector says of one picture."""

    detections: tuple[Detection, ...]
    rooms: Mapping[str, float]
    """A probability for each type of room."""


@dataclass(frozen=True)
class Sighting:
    """A detection lifted to 3D."""

    detection: Detection
    extent: Extent
    """Around the surface that the camera saw."""
    range_m: float
    size_m: float
    """The side of a square with the box's area, at that range."""
    cut_off: bool = False
    """The object runs out of the picture, so it may be larger than `extent`."""


@dataclass(frozen=True, eq=False)
class Observation:
    """One frame that the detector really saw, also if it saw nothing there."""

    stamp_s: float
    pose: Pose
    view: DepthView
    """Coarse depth, to tell what the frame could have shown."""
    watch: Watch
    sightings: tuple[Sighting, ...]
    rooms: Mapping[str, float]

    @property
    def focus(self) -> Point2:
        """A point in the space that the frame mostly shows, which `rooms` is about."""
        depth = self.view.depth_m
        reach_m = float(np.median(depth[depth > 0])) if depth.any() else 0.0
        return self.pose.to_world((0.75 * reach_m, 0.0))


def nested(one: PixelBox, other: PixelBox) -> bool:
    """Whether most of the smaller box lies in the larger, so that both may be of one object."""
    shared = math.prod(
        max(min(one[i + 2], other[i + 2]) - max(one[i], other[i]), 0) for i in (0, 1)
    )
    return shared >= 0.55 * min((box[2] - box[0]) * (box[3] - box[1]) for box in (one, other))


def same_view(one: Pose, other: Pose) -> bool:
    """Whether pictures from two poses show the same. A robot at rest gets one key frame a view."""
    return one.distance_to(other.xy) < 0.25 and abs(wrap(one.yaw_rad - other.yaw_rad)) < 0.25


def detection_chance(size_m: float, range_m: Array) -> Array:
    """The chance that one frame detects an unhidden object whose side is about `size_m`.

    Open-vocabulary detectors need an object to span about a tenth of a radian, and fade with
    range whatever its size.
    """
    by_size = np.interp(size_m / np.maximum(range_m, 0.1), (0.04, 0.06, 0.12), (0.0, 0.2, 1.0))
    return np.asarray(by_size * np.interp(range_m, (2.2, 3.5, 6.0), (0.68, 0.5, 0.2)))

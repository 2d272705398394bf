"""The pinhole camera, and what its depth says about points in space."""

import math
from dataclasses import astuple, dataclass
from functools import cached_property, lru_cache
from itertools import product

import cv2
import numpy as np

from tandem.arrays import Array, compiled
from tandem.errors import BadInput
from tandem.geometry import Extent

OPTICAL_AXES = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
"""Turns an optical frame (x right, y down, z ahead) into a body frame (x ahead, y left, z up)."""
DEPTH_RANGE_M = (0.2, 6.0)
"""What a simulated D435 measures."""
_BOX_SAMPLES = np.array(list(product((0.25, 0.75), (0.25, 0.75), (0.2, 0.5, 0.8))))


def depth_noise_m(depth_m: Array) -> Array:
    """One sigma of a stereo depth camera such as the D435: 2% at 2 m, 5% at 5 m."""
    return np.square(depth_m) * 0.01


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole model, in pixels. The first pixel's centre is (0, 0)."""

    fx: float
    fy: float
    cx: float
    cy: float
    width: int
    height: int

    @classmethod
    def from_fov(cls, across_deg: float, down_deg: float, width: int, height: int) -> "Intrinsics":
        fx = width / 2 / math.tan(math.radians(across_deg) / 2)
        fy = height / 2 / math.tan(math.radians(down_deg) / 2)
        return cls(fx, fy, (width - 1) / 2, (height - 1) / 2, width, height)

    def checked(self) -> "Intrinsics":
        """Refuses numbers that cannot be of this picture, such as another resolution's."""
        fx, fy, cx, cy, width, height = astuple(self)
        if not all(width / 10 < focal < width * 10 for focal in (fx, fy)):
            raise BadInput(
                f"the focal lengths {fx:g}, {fy:g} do not fit an image {width} pixels wide"
            )
        if not (0.2 * width < cx < 0.8 * width and 0.2 * height < cy < 0.8 * height):
            raise BadInput(
                f"the principal point {cx:g}, {cy:g} does not fit a {width} x {height} image"
            )
        return self

    @property
    def half_fov_rad(self) -> tuple[float, float]:
        """Half of the field of view, across and down."""
        return math.atan(self.width / 2 / self.fx), math.atan(self.height / 2 / self.fy)

    @property
    def rays(self) -> Array:
        """(height, width, 3): each pixel's direction in the optical frame, scaled to z = 1."""
        return _rays(self)


@lru_cache(maxsize=8)
def _rays(lens: Intrinsics) -> Array:
    rays = np.ones((lens.height, lens.width, 3), np.float32)
    rays[..., 0] = (np.arange(lens.width) - lens.cx) / lens.fx
    rays[..., 1] = ((np.arange(lens.height) - lens.cy) / lens.fy)[:, None]
    rays.flags.writeable = False
    return rays


@dataclass(frozen=True, eq=False)
class DepthView:
    """A depth image and where it was taken from."""

    depth_m: Array
    """(height, width) float32 distances to the image plane. Zero is unknown, never free."""
    intrinsics: Intrinsics
    camera_pose: Array
    """(4, 4) from the optical frame to the odometry frame."""

    @property
    def origin(self) -> Array:
        return self.camera_pose[:3, 3]

    @cached_property
    def points(self) -> Array:
        """(height, width, 3) in the odometry frame. Unknown pixels fall on the camera."""
        optical = self.intrinsics.rays * cv2.merge([self.depth_m] * 3)
        return cv2.transform(optical, self.camera_pose[:3])

    def shrunk(self, width: int) -> "DepthView":
        """Every nth pixel, with the largest n that leaves at least `width` across."""
        lens = self.intrinsics
        step = max(1, min(lens.width // max(width, 1), lens.height))
        depth = np.ascontiguousarray(self.depth_m[step // 2 :: step, step // 2 :: step])
        cx, cy = (lens.cx - step // 2) / step, (lens.cy - step // 2) / step
        small = Intrinsics(lens.fx / step, lens.fy / step, cx, cy, depth.shape[1], depth.shape[0])
        return DepthView(depth, small, self.camera_pose)

    def smoothed(self) -> "DepthView":
        """With less noise. Only like depths are averaged, so edges and thin legs stay."""
        depth = _average_alike(self.depth_m, 0.01 + 3.5 * depth_noise_m(self.depth_m))
        return DepthView(depth, self.intrinsics, self.camera_pose)

    def project(self, points: Array) -> tuple[Array, Array]:
        """The (n, 2) pixel positions and (n,) depths of (n, 3) points."""
        lens = self.intrinsics
        points, pose = (np.ascontiguousarray(a, float) for a in (points, self.camera_pose))
        return _project(points, pose, *map(float, (lens.fx, lens.fy, lens.cx, lens.cy)))

    def clearance_behind(self, points: Array) -> Array:
        """How far past each of (n, 3) points the camera saw, in metres.

        Negative where something hides the point; NaN outside the picture or on unknown depth.
        """
        return _behind(*self.project(points), self.depth_m)

    def share_visible(self, extent: Extent, slack_m: float | None = None) -> float:
        """How much of a box is in the picture with nothing in front of it, from 0 to 1.

        By default the slack allows for the object's own front, and for noise.
        """
        points = extent.low + _BOX_SAMPLES * np.subtract(extent.high, extent.low)
        range_m = np.linalg.norm(points - self.origin, axis=1)
        usual_m = 0.12 + 0.6 * min(extent.width_m, 1.5) + depth_noise_m(range_m)
        behind_m = self.clearance_behind(points)
        return float((behind_m > -(usual_m if slack_m is None else slack_m)).mean())


@compiled
def _project(
    points: Array, pose: Array, fx: float, fy: float, cx: float, cy: float
) -> tuple[Array, Array]:
    pixels, depth = np.empty((len(points), 2)), np.empty(len(points))
    for n in range(len(points)):
        x, y, z = points[n, 0] - pose[0, 3], points[n, 1] - pose[1, 3], points[n, 2] - pose[2, 3]
        depth[n] = x * pose[0, 2] + y * pose[1, 2] + z * pose[2, 2]
        nearness = 1 / max(depth[n], 1e-3)
        pixels[n, 0] = (x * pose[0, 0] + y * pose[1, 0] + z * pose[2, 0]) * nearness * fx + cx
        pixels[n, 1] = (x * pose[0, 1] + y * pose[1, 1] + z * pose[2, 1]) * nearness * fy + cy
    return pixels, depth


@compiled
def _behind(pixels: Array, depth: Array, measured: Array) -> Array:
    behind = np.full(len(depth), np.nan)
    for n in range(len(depth)):
        column, row = np.rint(pixels[n, 0]), np.rint(pixels[n, 1])
        inside = 0 <= column < measured.shape[1] and 0 <= row < measured.shape[0]
        if depth[n] > 0.1 and inside and measured[int(row), int(column)] > 0:
            behind[n] = measured[int(row), int(column)] - depth[n]
    return behind


@compiled
def _average_alike(depth: Array, tolerance: Array) -> Array:
    """Average each pixel with the like ones among 3 rows by 5 columns around it."""
    height, width = depth.shape
    padded = np.full((height + 2, width + 4), np.inf, depth.dtype)
    for row in range(height):
        for column in range(width):
            padded[row + 1, column + 2] = depth[row, column]
    result = np.empty_like(depth)
    for row in range(height):
        for column in range(width):  # With no bounds to mind, this runs many columns at once.
            total, count = 0.0, 0.0
            for i in range(3):
                for j in range(5):
                    other = padded[row + i, column + j]
                    alike = abs(other - depth[row, column]) <= tolerance[row, column]
                    total += other if alike else 0.0
                    count += 1.0 if alike else 0.0
            result[row, column] = total / (count + (count == 0))
    return result

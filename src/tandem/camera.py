"""The pinhole camera, and what its depth says about points in space."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product

import cv2
import numpy as np

from tandem.arrays import Array, compiled
from tandem.geometry import Extent

OPTICAL_AXES = np.array([[0.0, 0, 1], [-1, 0, 0], [0, -1, 0]])
"""Turns an optical frame (x right, y down, z ahead) into a body frame (x ahead, y left, z up)."""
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
        optical = self.intrinsics.rays * self.depth_m[..., None]
        return cv2.transform(optical, self.camera_pose[:3])

    def shrunk(self, width: int) -> "DepthView":
        """Every nth pixel, with the largest n that leaves at least `width` across."""
        lens, step = self.intrinsics, max(1, self.intrinsics.width // width)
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
        optical = (points - self.origin) @ self.camera_pose[:3, :3]
        depth = optical[:, 2]
        pixels = optical[:, :2] / np.maximum(depth, 1e-3)[:, None]
        return pixels * (lens.fx, lens.fy) + (lens.cx, lens.cy), depth

    def clearance_behind(self, points: Array) -> Array:
        """How far past each of (n, 3) points the camera saw, in metres.

        Negative where something hides the point; NaN outside the picture or on unknown depth.
        """
        pixels, depth = self.project(points)
        column, row = np.rint(pixels).astype(int).T
        height, width = self.depth_m.shape
        inside = (depth > 0.1) & (column >= 0) & (column < width) & (row >= 0) & (row < height)
        measured = np.zeros(len(points))
        measured[inside] = self.depth_m[row[inside], column[inside]]
        return np.where(measured > 0, measured - depth, np.nan)

    def share_visible(self, extent: Extent) -> float:
        """How much of a box is in the picture with nothing in front of it, from 0 to 1."""
        points = extent.low + _BOX_SAMPLES * np.subtract(extent.high, extent.low)
        range_m = np.linalg.norm(points - self.origin, axis=1)
        slack_m = 0.12 + 0.6 * min(extent.width_m, 1.5) + depth_noise_m(range_m)
        return float((self.clearance_behind(points) > -slack_m).mean())


@compiled
def _average_alike(depth: Array, tolerance: Array) -> Array:
    """Average each pixel with the like ones among 3 rows by 5 columns around it."""
    height, width = depth.shape
    result = np.zeros_like(depth)
    for row in range(height):
        for column in range(width):
            own, total, count = depth[row, column], 0.0, 0
            for i in range(max(row - 1, 0), min(row + 2, height)):
                for j in range(max(column - 2, 0), min(column + 3, width)):
                    alike = abs(depth[i, j] - own) <= tolerance[row, column]
                    total += alike * depth[i, j]
                    count += alike
            result[row, column] = total / max(count, 1)
    return result

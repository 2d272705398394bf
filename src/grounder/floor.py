"""Finds the floor in a depth image, with no knowledge of how the camera is mounted."""

import math
from dataclasses import dataclass

import numpy as np

from tandem.arrays import Array
from tandem.camera import OPTICAL_AXES, DepthView, Intrinsics, depth_noise_m
from tandem.geometry import rigid, rotation

_TRIALS, _SAMPLES = 600, 4000
_MOST_TILT_RAD = math.radians(55)
_FITTING_RANGE_M = 4.0
_LEAST_SHARE = 0.04
_BENEATH_PENALTY = 3
"""A table top is level too, but there are things beneath it."""


@dataclass(frozen=True)
class CameraMount:
    """Where a camera is relative to the floor."""

    height_m: float
    pitch_rad: float
    """Positive looks down."""
    roll_rad: float

    @property
    def pose(self) -> Array:
        """(4, 4) from the optical frame to the point of floor under the camera, facing its way."""
        return rigid(
            rotation(self.roll_rad, self.pitch_rad, 0) @ OPTICAL_AXES, (0, 0, self.height_m)
        )


def fit_floor(depth_m: Array, lens: Intrinsics) -> CameraMount | None:
    """The mount that makes the lowest large, roughly level plane the floor; None without one."""
    points = DepthView(depth_m, lens, rigid(OPTICAL_AXES, (0, 0, 0))).points
    points = points[(depth_m > 0) & (depth_m < _FITTING_RANGE_M)].astype(float)
    if len(points) < 100:
        return None
    rng = np.random.default_rng(0)
    points = points[rng.integers(len(points), size=_SAMPLES)]
    tolerance_m = 0.01 + 0.3 * depth_noise_m(points[:, 0])

    # The floor is low in the picture, so trial planes are drawn through the lower points.
    low = points[np.argsort(points[:, 2] / points[:, 0])[: _SAMPLES // 2]]
    a, b, c = low[rng.integers(len(low), size=(3, _TRIALS))]
    normals = np.cross(b - a, c - a)
    normals *= (np.sign(normals[:, 2]) / (np.linalg.norm(normals, axis=1) + 1e-12))[:, None]
    heights = -(normals * a).sum(axis=1)
    above = (points @ normals.T + heights) / tolerance_m[:, None]
    scores = (np.abs(above) < 1).sum(axis=0) - _BENEATH_PENALTY * (above < -4).sum(axis=0)
    scores[(normals[:, 2] < math.cos(_MOST_TILT_RAD)) | (heights < 0.05)] = 0
    if scores.max() < _LEAST_SHARE * _SAMPLES:
        return None

    normal, height_m = normals[scores.argmax()], heights[scores.argmax()]
    for _ in range(4):
        on_plane = np.abs(points @ normal + height_m) < tolerance_m
        weights = 1 / tolerance_m[on_plane]
        middle = np.average(points[on_plane], axis=0, weights=weights**2)
        normal = np.linalg.svd((points[on_plane] - middle) * weights[:, None], full_matrices=False)[
            2
        ][2]
        normal *= np.sign(normal[2])
        height_m = -normal @ middle
    return CameraMount(float(height_m), -math.asin(normal[0]), math.atan2(normal[1], normal[2]))


def floor_mask(view: DepthView) -> Array:
    """Which pixels show floor. Missing depth is not floor."""
    return np.asarray(
        (view.depth_m > 0) & (np.abs(view.points[..., 2]) < 0.02 + 0.012 * view.depth_m)
    )

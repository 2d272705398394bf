"""The camera's and the lidar's geometry and noise."""

import math
from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from tandem.arrays import Array, chosen
from tandem.camera import DEPTH_RANGE_M, Intrinsics, depth_noise_m
from tandem.geometry import rigid, rotation

FULL_WIDTH_PX = 640
"""The width at which the benchmark counts pixels."""
CAMERA_WIDTH_PX = {"pixels": 640, "labels": 320}
"""What is rendered for each kind of perception."""
LIDAR_MOUNT = rigid(rotation(0, math.radians(-15), 0), (0.29, 0, 0.29))
"""Under the chin, tipped back: it sees the half of space below its own plane."""
_LIDAR_RAYS = 1000
_LIDAR_RANGE_M = 10.0
_LIDAR_NOISE_M = 0.015
_BEHIND_BODY_RAD = math.radians(25)
_NOISE_CELLS = (90, 160)
"""Stereo matching errs in patches, so noise is drawn at this size whatever the image's."""


@cache
def lens(width: int) -> Intrinsics:
    """The D435's colour camera at some resolution."""
    return Intrinsics.from_fov(69, 42, width, width * 9 // 16)


def pixel_counts(items: Array, count: int) -> Array:
    """How many pixels each of `count` items covers at `FULL_WIDTH_PX`, from (h, w) indices."""
    counts = np.bincount(items.ravel() + 1, minlength=count + 1)[1:]
    return np.asarray(counts * (FULL_WIDTH_PX / items.shape[1]) ** 2)


@cache
def _normal_stock() -> Array:
    """Taking a run of these from a random start is much sooner than drawing afresh."""
    return np.random.default_rng(0).standard_normal(1 << 21, np.float32)


def noisy_depth(depth_m: Array, rng: Generator) -> Array:
    """True depth as a stereo camera reports it, with holes at edges and in random patches."""
    size = depth_m.shape[::-1]
    depth_m = np.minimum(depth_m, 20)

    def spread(field: Array) -> Array:
        if field.shape == depth_m.shape:
            return field
        return cv2.resize(field, size, interpolation=cv2.INTER_NEAREST)

    cells, stock = math.prod(_NOISE_CELLS), _normal_stock()
    errors = stock[rng.integers(len(stock) - cells) :][:cells].reshape(_NOISE_CELLS)
    noisy = depth_m + depth_noise_m(depth_m) * spread(errors)
    holes = spread(rng.random((30, 54), np.float32)) < 0.015
    holes[:, :-1] |= depth_m[:, :-1] > 1.15 * depth_m[:, 1:]  # The second imager's shadow.
    holes |= (noisy < DEPTH_RANGE_M[0]) | (noisy > DEPTH_RANGE_M[1]) | (depth_m > 8)
    noisy[holes] = 0
    return np.asarray(noisy)


def lidar_rays(rng: Generator) -> Array:
    """(n, 3) unit directions in the lidar's frame. The pattern never repeats."""
    azimuth = rng.uniform(-1, 1, _LIDAR_RAYS) * (math.pi - _BEHIND_BODY_RAD)
    dip = rng.uniform(0, math.radians(70), _LIDAR_RAYS)
    level = np.cos(dip)
    return np.column_stack([level * np.cos(azimuth), level * np.sin(azimuth), -np.sin(dip)])


def lidar_returns(rays: Array, ranges_m: Array, rng: Generator) -> Array:
    """(m, 3) noisy points in the lidar's frame."""
    noisy = ranges_m + rng.normal(0, _LIDAR_NOISE_M, len(rays))
    return chosen(rays * noisy[:, None], ranges_m < _LIDAR_RANGE_M)

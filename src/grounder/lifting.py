"""Lifts a box in the picture to a box in space."""

import math

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tandem.camera import DepthView, depth_noise_m
from tandem.geometry import Extent
from tandem.sensing import Detection, Sighting
from tandem.vocabulary import category

_BIN = 0.03
"""Depths are compared in steps of 3%."""
_NEAREST_M, _BINS = 0.15, 150
_FOREGROUND_SHARE = 0.4
"""The nearest surface with this much of the strongest one's support is the object."""


def lift(detection: Detection, view: DepthView, scale: float) -> Sighting | None:
    """Where the object is, or None without usable depth. `scale` takes the box into `view`."""
    lens, kind = view.intrinsics, category(detection.category)
    left, top, right, bottom = (edge * scale for edge in detection.box)
    rows = slice(max(round(top), 0), max(round(bottom), round(top) + 1, 0))
    columns = slice(max(round(left), 0), max(round(right), round(left) + 1, 0))
    depth, points = view.depth_m[rows, columns], view.points[rows, columns]
    raised = (depth > _NEAREST_M) & (points[..., 2] > 0.025 + 0.008 * depth)
    if depth.size == 0 or (depth > 0).mean() < 0.3 or raised.sum() < 3:
        return None

    # Votes for a depth count more near the box's middle, and where the size would be right.
    central = np.outer(*(np.hanning(side + 2)[1:-1] + 0.15 for side in depth.shape))
    depth, points, central = depth[raised], points[raised], central[raised]
    bins = np.minimum(np.log(depth / _NEAREST_M) / _BIN, _BINS - 1).astype(int)
    depths = _NEAREST_M * np.exp((np.arange(_BINS) + 0.5) * _BIN)
    angle = math.sqrt(max((right - left) / lens.fx * (bottom - top) / lens.fy, 1e-6))
    support = gaussian_filter1d(np.bincount(bins, central, _BINS), 1.5)
    if kind.listed:
        support *= 0.1 + np.exp(-0.5 * (np.log(angle * depths / kind.size_m) / 0.6) ** 2)
    nearest = int(np.argmax(support >= _FOREGROUND_SHARE * support.max()))
    peak = nearest + int(np.argmax(np.diff(support[nearest:], append=0) <= 0))

    range_m = float(depths[peak])
    noise_m = 0.05 + float(depth_noise_m(depths[peak]))
    thickness_m = min(kind.width_m, 1.2 * angle * range_m)
    surface = points[
        (depth > range_m - noise_m - 0.3 * thickness_m)
        & (depth < range_m + noise_m + 0.5 * thickness_m)
    ]
    if len(surface) < 3:
        return None
    cut_off = min(left, top, lens.width - right, lens.height - bottom) < 0.01 * lens.width
    extent = Extent.between(*np.percentile(surface, (4, 96), axis=0))
    return Sighting(detection, extent, range_m, angle * range_m, cut_off)

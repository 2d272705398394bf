"""Other readings of the same object: a track counts against those that fill its space."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from graph_memory.track import Track
from tandem.arrays import Array, compiled
from tandem.sensing import Observation
from tandem.vocabulary import category

_PADDING_M = 0.16
_SAME_SPACE = 0.35
"""The intersection over union from which two boxes are of one object, whatever their labels."""
_PART, _ALIKE = 0.3, 1.2
"""A box with the first share inside another is a part of it, if their kinds could be confused.

Those are kinds whose log widths and log heights differ, together, by less than the second.
"""
_RIVAL_WEIGHT, _PER_SCORE = 2.0, 2.8


def probabilities(tracks: Sequence[Track]) -> list[float]:
    """For each track, the chance that it is right."""
    boxes = np.reshape([(t.extent.low, t.extent.high) for t in tracks], (-1, 2, 3)).astype(float)
    names, kinds = np.unique([track.category for track in tracks], return_inverse=True)
    sizes = np.log([(kind.width_m, kind.height_m) for kind in map(category, names)]).reshape(-1, 2)
    against = _against(boxes, kinds, sizes, np.array([track.support for track in tracks], float))
    log_odds = np.array([track.log_odds for track in tracks])
    return list(expit(log_odds - _RIVAL_WEIGHT * np.log1p(_PER_SCORE * against)).tolist())


def mistaken(track: Track, observation: Observation) -> bool:
    """Whether the frame took it for something else. That helps a rival, and is no miss as well."""
    own = np.array([track.extent.low, track.extent.high], float)
    return any(
        _overlaps(own, np.array([seen.extent.low, seen.extent.high], float))[0] > _SAME_SPACE
        for seen in observation.sightings
        if seen.detection.category != track.category and not seen.extent.gap_to(track.extent)
    )


@compiled
def _overlaps(one: Array, other: Array) -> tuple[float, float, float]:
    """The intersection of two (2, 3) boxes, padded against noise, over their union and each."""
    shared = first = second = 1.0
    for axis in range(3):
        low, high = max(one[0, axis], other[0, axis]), min(one[1, axis], other[1, axis])
        shared *= max(high - low + _PADDING_M, 0.0)
        first *= one[1, axis] - one[0, axis] + _PADDING_M
        second *= other[1, axis] - other[0, axis] + _PADDING_M
    return shared / (first + second - shared), shared / first, shared / second


@compiled
def _against(boxes: Array, kinds: Array, log_sizes: Array, support: Array) -> Array:
    """For each of (n, 2, 3) boxes, the summed support of its rivals."""
    against, order = np.zeros(len(support)), np.argsort(boxes[:, 0, 0])
    for rank in range(len(order)):
        n = order[rank]
        for m in order[rank + 1 :]:
            if boxes[m, 0, 0] > boxes[n, 1, 0] + _PADDING_M:
                break
            union, first, second = _overlaps(boxes[n], boxes[m])
            if union > 0 and kinds[n] != kinds[m]:
                alike = np.abs(log_sizes[kinds[n]] - log_sizes[kinds[m]]).sum() < _ALIKE
                against[n] += support[m] * (union > _SAME_SPACE or (alike and first > _PART))
                against[m] += support[n] * (union > _SAME_SPACE or (alike and second > _PART))
    return against

"""Keeps the latest key frames, for pictures to be drawn from."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from tandem.camera import DepthView
from tandem.geometry import Extent, Pose
from tandem.pictures import decoded, to_jpeg
from tandem.sensing import Frame, same_view

_KEPT = 300
"""About 35 MB."""
LEAST_VISIBLE = 0.2
_BEST_RANGE_M = 1.5


@dataclass(frozen=True, eq=False)
class _Page:
    stamp_s: float
    pose: Pose
    jpeg: bytes
    view: DepthView

    def frame(self) -> Frame:
        return Frame(self.stamp_s, self.pose, decoded(self.jpeg), replace(self.view))


class Album:
    """One thread may add while another reads."""

    def __init__(self) -> None:
        self._pages: deque[_Page] = deque(maxlen=_KEPT)

    def add(self, frame: Frame, view: DepthView) -> None:
        """`view` is the frame's depth, shrunk."""
        self._pages.append(_Page(frame.stamp_s, frame.pose, to_jpeg(frame.rgb), replace(view)))

    def clear(self) -> None:
        self._pages.clear()

    def at(self, pose: Pose) -> Frame | None:
        """The latest frame from this pose."""
        pages = (page for page in reversed(tuple(self._pages)) if same_view(page.pose, pose))
        return next((page.frame() for page in pages), None)

    def showing(self, extent: Extent) -> Frame | None:
        """The frame that has this box most whole, most central and nearest."""

        def merit(page: _Page) -> float:
            share = page.view.share_visible(extent)
            range_m = max(page.pose.distance_to(extent.centre), _BEST_RANGE_M)
            central = math.cos(page.pose.bearing_to(extent.centre)) ** 2
            return share * central / range_m if share >= LEAST_VISIBLE else 0.0

        pages = tuple(self._pages)[::-1]
        merits = [merit(page) for page in pages]
        return pages[int(np.argmax(merits))].frame() if any(merits) else None

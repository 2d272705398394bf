"""Things that appear on floor that was seen empty. Most are people, and move on.

While one is there the robot gives it room, since the lidar sees only its legs. What it leaves on
the map out of the camera's sight is forgotten, or it would shut a corridor for good. What is still
there at a later look has come to stay.
"""

import cv2
import numpy as np

from tandem.arrays import Array, chosen
from tandem.geometry import Point2
from tandem.grid import Grid, Window

_SEEN_EMPTY_WITHIN_M = 3.0
_APART = np.ones((11, 11), np.uint8)
"""Floor within five cells of anything is not called empty, which allows for noise and drift."""
_ROOM = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
_JUST_S, _PRESENT_S, _GONE_S, _SETTLED_S = 1.0, 2.0, 4.0, 8.0
_RECHECKABLE_M = 1.3
"""Only beyond this is one forgotten. From there the robot sees it again before it gets near."""


class Newcomers:
    """When each empty cell was first and last hit."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self.seen_empty = np.zeros(grid.shape, bool)
        self._hit_s = np.zeros((2, *grid.shape), np.float32)
        """Counted from the first reading, which is at 1. Zero is never."""
        self._zero_s: float | None = None
        self._now_s, self._pending = 1.0, np.zeros((0, 2))

    def grow(self, grid: Grid, old: Grid) -> None:
        self._grid = grid
        self.seen_empty, self._hit_s = (
            grid.carried_over(a, old) for a in (self.seen_empty, self._hit_s)
        )

    def tell_time(self, now_s: float) -> None:
        self._zero_s = now_s - 1 if self._zero_s is None else self._zero_s
        self._now_s = now_s - self._zero_s

    def any(self) -> bool:
        return len(self._pending) > 0

    def window(self, camera: Array) -> Window:
        return self._grid.around(camera, _SEEN_EMPTY_WITHIN_M + 0.5)[0]

    def saw_floor(self, camera: Array, points: Array, taken: Array) -> None:
        """`taken` marks the cells of `window(camera)` that hold any evidence."""
        window = self.window(camera)
        away_m = np.abs(points[:, 0] - camera[0]) + np.abs(points[:, 1] - camera[1])
        x, y = self._grid.at(chosen(points, away_m < _SEEN_EMPTY_WITHIN_M))
        seen = np.zeros(taken.shape, np.uint8)
        seen[x - window[0].start, y - window[1].start] = 1
        # Just outside the picture may stand a door's jamb, so the rim of what was seen is left out.
        inner = cv2.erode(cv2.dilate(seen, _APART[:3, :3]), _APART[:7, :7])
        self.seen_empty[window] |= inner > cv2.dilate(taken.view(np.uint8), _APART)

    def hit(self, points: Array) -> None:
        x, y = self._grid.at(points)
        new = self.seen_empty[x, y]
        if new.any():
            x, y, (first_s, last_s) = x[new], y[new], self._hit_s
            first_s[x, y], last_s[x, y] = (
                np.where(first_s[x, y], first_s[x, y], self._now_s),
                self._now_s,
            )
            spots = self._grid.centres(np.column_stack([x, y]))
            self._pending = np.unique(np.vstack([self._pending, spots.round(3)]), axis=0)

    def with_room(self, obstacles: Array, window: Window) -> Array:
        """The obstacles of a window, with those that have just come grown by 15 cm."""
        if not self.any():
            return obstacles
        first_s, last_s = self._hit_s[(slice(None), *window)]
        fresh = (last_s > max(self._now_s - _PRESENT_S, 0)) & (last_s - first_s < _SETTLED_S)
        return np.asarray(
            obstacles | cv2.dilate((obstacles & fresh).view(np.uint8), _ROOM).view(bool)
        )

    def near(self, point: Point2, within_m: float) -> bool:
        """Whether one that has not come to stay was just seen this close."""
        if not self.any():
            return False
        spots = self._pending[np.linalg.norm(self._pending - point, axis=1) < within_m]
        first_s, last_s = self._hit_s[(slice(None), *self._grid.at(spots))]
        return bool(((last_s > self._now_s - _JUST_S) & (last_s - first_s < _SETTLED_S)).any())

    def gone(self, robot_at: Array) -> tuple[Array, Array]:
        """The cells to clear now."""
        spots = self._pending
        first_s, last_s = self._hit_s[(slice(None), *self._grid.at(spots))]
        settled = last_s - first_s >= _SETTLED_S
        far = np.linalg.norm(spots - robot_at, axis=1) > _RECHECKABLE_M
        gone = ~settled & far & (self._now_s - last_s > _GONE_S)
        self._pending = spots[~settled & ~gone]
        return self._grid.at(spots[gone])

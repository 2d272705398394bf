"""A camera's picture at a chosen size, with pens that take points in space."""

from collections.abc import Iterable, Sequence
from itertools import product

import cv2
import numpy as np
from numpy.typing import ArrayLike

from grounder.album import LEAST_VISIBLE
from grounder.proposals import GridCell
from tandem.arrays import Array
from tandem.illustrations import Label, Mark
from tandem.sensing import Frame

WHITE, INK = (255, 255, 255), (20, 24, 30)
_YELLOW, _BLUE = (255, 208, 0), (20, 90, 230)
FONT = cv2.FONT_HERSHEY_SIMPLEX
_DISC_PX = 17
Colour = tuple[int, int, int]


def write(
    picture: Array, text: str, middle: ArrayLike, size: float, ink: Colour, ground: Colour | None
) -> None:
    """Centre a text on a pixel, or as near as keeps it inside, on a patch of `ground`."""
    weight = 2 if size >= 0.55 else 1
    (width, height), _ = cv2.getTextSize(text, FONT, size, weight)
    half = np.array((width / 2, height / 2)) + (1 + 2 * weight)
    x, y = np.clip(middle, half, picture.shape[1::-1] - half)
    if ground:
        low, high = (np.rint((x, y) + side * half).astype(int).tolist() for side in (-0.9, 0.9))
        cv2.rectangle(picture, low, high, ground, -1)
    corner = round(x - width / 2), round(y + height / 2.3)
    cv2.putText(picture, text, corner, FONT, size, ink, weight, cv2.LINE_AA)


class Canvas:
    """Lettering has one size whatever the camera's, so that a model can read it."""

    def __init__(self, frame: Frame, width_px: int) -> None:
        height, width = frame.rgb.shape[:2]
        self._size = np.array((width_px, round(height * width_px / width)))
        method = cv2.INTER_AREA if width > width_px else cv2.INTER_CUBIC
        self.rgb = cv2.resize(frame.rgb, self._size.tolist(), interpolation=method)
        self._view = frame.view
        # Shrunk depth may lack the last few rows, so one scale serves both ways.
        self._scale = width_px / frame.view.intrinsics.width

    def pixels(self, points: ArrayLike) -> Array:
        """(n, 2) where (n, 3) points are in the picture, or (n, 2) points on the floor."""
        given = np.asarray(points, float)
        solid = np.pad(given, ((0, 0), (0, 3 - given.shape[1])))
        pixels = (self._view.project(solid)[0] + 0.5) * self._scale - 0.5
        return np.asarray(np.rint(pixels.clip(-1e4, 1e4)), np.int32)

    def boxes(self, labels: Iterable[Label]) -> list[str]:
        """Frame and name those that are in view. Returns their names."""
        shown = [b for b in labels if self._view.share_visible(b.extent) >= LEAST_VISIBLE]
        for label in shown:
            corners = self.pixels(
                list(product(*zip(label.extent.low, label.extent.high, strict=True)))
            )
            low, high = corners.min(axis=0) - 4, corners.max(axis=0) + 4
            cv2.rectangle(self.rgb, low.tolist(), high.tolist(), _YELLOW, 2)
            middle = np.clip((low[0], high[0]), 0, self._size[0]).mean()
            write(self.rgb, label.name, (middle, low[1] - 10), 0.6, INK, _YELLOW)
        return [label.name for label in shown]

    def grid(self, cells: Sequence[GridCell]) -> None:
        for cell in cells:
            cv2.polylines(self.rgb, [self.pixels(cell.corners)], True, _BLUE, 1, cv2.LINE_AA)
        for cell in cells:
            write(self.rgb, cell.name, self.pixels([cell.centre])[0], 0.48, WHITE, _BLUE)

    def discs(self, marks: Sequence[Mark], arrows: bool = False) -> None:
        """A point too near for the camera is drawn where its bearing meets the picture's edge."""
        foot = self._view.origin[:2]
        spots = []
        for mark in marks:
            outward = self.pixels(foot + np.geomspace(1, 12, 120)[:, None] * (mark.point - foot))
            spot = outward[np.argmax(outward[:, 1] <= self._size[1] - _DISC_PX)]
            spots.append(np.clip(spot, _DISC_PX, self._size - _DISC_PX))
        tail = self._size * (0.5, 1.1)
        for spot in spots if arrows else ():
            length = np.linalg.norm(spot - tail)
            ends = np.rint([tail, spot + (tail - spot) * _DISC_PX / length]).astype(int).tolist()
            cv2.arrowedLine(self.rgb, *ends, _BLUE, 3, cv2.LINE_AA, 0, 16 / length)  # type: ignore[call-overload]
        for mark, spot in zip(marks, spots, strict=True):
            cv2.circle(self.rgb, spot.tolist(), _DISC_PX, WHITE, -1, cv2.LINE_AA)
            cv2.circle(self.rgb, spot.tolist(), _DISC_PX - 2, _BLUE, -1, cv2.LINE_AA)
            write(self.rgb, mark.name, spot, 0.7, WHITE, None)

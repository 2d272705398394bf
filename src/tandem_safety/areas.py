"""Keep-out areas and the search boundary, from a file or drawn point by point."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
from pydantic import Field

from tandem.barriers import Area, Barriers
from tandem.errors import BadInput
from tandem.geometry import Point2
from tandem.settings import Section, load_settings

_FARTHEST_M = 1000.0
_MOST_CORNERS = 200
_CLOSING_M = 0.3
"""A point this near to the first one closes the outline."""

_Metres = Annotated[float, Field(ge=-_FARTHEST_M, le=_FARTHEST_M)]
_Corners = Annotated[
    tuple[tuple[_Metres, _Metres], ...], Field(min_length=3, max_length=_MOST_CORNERS)
]


class _AreasFile(Section):
    keep_out: Annotated[tuple[_Corners, ...], Field(max_length=100)] | None = None
    boundary: _Corners | None = None


def read_areas(path: Path | None) -> Barriers:
    """The barriers in a file, if there is one."""
    if path is None:
        return Barriers()
    content = load_settings(_AreasFile, path.expanduser())
    if not content.model_fields_set:  # A failed save must not open the stairs.
        raise BadInput(f"{path} is empty; for no areas, write 'keep_out: []'")
    outlines = {f"keep_out.{n}": corners for n, corners in enumerate(content.keep_out or ())}
    for name, corners in (outlines | {"boundary": content.boundary}).items():
        if corners and _crosses_itself(corners):
            raise BadInput(f"{path}: two sides of {name} cross; list its corners in order")
    if content.boundary and cv2.contourArea(np.array(content.boundary, np.float32)) < 1:
        raise BadInput(f"{path}: the boundary encloses nothing; list its corners in order")
    boundary = Area(content.boundary) if content.boundary else None
    return Barriers(tuple(map(Area, content.keep_out or ())), boundary=boundary)


def _crosses_itself(corners: tuple[Point2, ...]) -> bool:
    """A rectangle with two corners swapped is a bow tie, which leaves half of it open."""
    starts = np.array(corners) @ (1, 1j)
    sides = np.roll(starts, -1) - starts
    left_of = (sides.conj()[:, None] * (starts - starts[:, None])).imag.round(6)
    straddled = left_of * np.roll(left_of, -1, axis=1) < 0
    return bool((straddled & straddled.T).any())


class Sketch:
    """An outline in the making. Around the robot it is the boundary; elsewhere, a keep-out area."""

    def __init__(self) -> None:
        self.points: list[Point2] = []

    def add(self, point: Point2, robot_at: Point2, barriers: Barriers) -> Barriers:
        """The barriers, with the outline if this point closes it."""
        if not all(abs(metres) <= _FARTHEST_M for metres in point):
            raise BadInput(f"a corner must be within {_FARTHEST_M:.0f} m")
        if len(self.points) < 3 or math.dist(point, self.points[0]) > _CLOSING_M:
            if len(self.points) == _MOST_CORNERS:
                raise BadInput(f"an area may have at most {_MOST_CORNERS} corners")
            self.points.append(point)
            return barriers
        area, self.points = Area(tuple(self.points)), []
        if area.contains(robot_at):
            return replace(barriers, boundary=area)
        return replace(barriers, keep_out=(*barriers.keep_out, area))

"""Draws the floor, its grid, viewpoints and sightings on a camera's picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from grounder.canvas import FONT, INK, WHITE
from grounder.proposals import GridCell
from tandem.arrays import Array
from tandem.camera import DepthView
from tandem.geometry import Point2
from tandem.sensing import Sighting
from tandem.vocabulary import likeliest

_FLOOR, _WANTED, _OTHER, _VIEWPOINT = (40, 200, 120), (255, 196, 0), (225, 232, 240), (30, 100, 235)


def annotate(
    rgb: Array,
    view: DepthView,
    floor: Array,
    cells: Sequence[GridCell],
    viewpoints: Sequence[Point2],
    sightings: Sequence[Sighting],
    wanted: str | None,
) -> Array:
    """A copy of the picture with everything drawn on it."""
    picture, scale = rgb.copy(), rgb.shape[1] / 640
    picture[floor] = 0.7 * picture[floor] + 0.3 * np.array(_FLOOR)

    def on_picture(points: Array) -> Array:
        pixels, _ = view.project(np.column_stack([points, np.zeros(len(points))]))
        return np.asarray(np.rint(pixels.clip(-1e4, 1e4)), np.int32)

    for cell in (cell for cell in cells if cell.walkable):
        corners = on_picture(cell.corners)
        cv2.polylines(picture, [corners], True, WHITE, 1, cv2.LINE_AA)
        if abs(corners[0, 1] - corners[3, 1]) > 11 * scale:
            _centred(picture, cell.name, corners.mean(axis=0), 0.33 * scale)
    picture = with_sightings(picture, sightings, wanted)
    for number, pixel in enumerate(on_picture(np.reshape(viewpoints, (-1, 2))), 1):
        spot = np.minimum(pixel, np.array(picture.shape[1::-1]) - round(12 * scale))
        cv2.circle(picture, spot.tolist(), round(11 * scale), _VIEWPOINT, -1, cv2.LINE_AA)
        _centred(picture, str(number), spot, 0.45 * scale)
    return picture


def with_sightings(rgb: Array, sightings: Sequence[Sighting], wanted: str | None) -> Array:
    """A copy of the picture with a labelled box for each sighting."""
    picture, scale = rgb.copy(), rgb.shape[1] / 640
    for sighting in sorted(sightings, key=lambda s: s.detection.category == wanted):
        _box(picture, sighting, _WANTED if sighting.detection.category == wanted else _OTHER, scale)
    return picture


def _box(picture: Array, sighting: Sighting, colour: tuple[int, int, int], scale: float) -> None:
    found = sighting.detection
    left, top, right, bottom = map(round, found.box)
    cv2.rectangle(picture, (left, top), (right, bottom), colour, max(1, round(2 * scale)))
    text = f"{likeliest(found.colours) or ''} {found.category} {sighting.range_m:.1f} m".strip()
    (width, height), _ = cv2.getTextSize(text, FONT, 0.42 * scale, 1)
    left, top = min(left, picture.shape[1] - width - 6), max(top, height + 6)
    cv2.rectangle(picture, (left, top - height - 6), (left + width + 6, top), colour, -1)
    cv2.putText(picture, text, (left + 3, top - 4), FONT, 0.42 * scale, INK, 1, cv2.LINE_AA)


def _centred(picture: Array, text: str, pixel: Array, size: float) -> None:
    (width, height), _ = cv2.getTextSize(text, FONT, size, 1)
    corner = round(pixel[0] - width / 2), round(pixel[1] + height / 2.5)
    cv2.putText(picture, text, corner, FONT, size, WHITE, 1, cv2.LINE_AA)

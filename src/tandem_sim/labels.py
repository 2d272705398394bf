"""The `labels` detector: ground truth spoilt by the errors that the real models make."""

from functools import cache

import numpy as np
import shapely
from numpy.random import Generator
from scipy import ndimage

from tandem.camera import DepthView
from tandem.errors import Unavailable
from tandem.geometry import Pose
from tandem.sensing import Detection, Frame, Percept, PixelBox, Watch
from tandem.vocabulary import CATEGORIES, COLOURS, EVERYDAY, ROOMS, category
from tandem_sim.body import Exposure, SimulatedBody
from tandem_sim.catalogue import PAINTS
from tandem_sim.chance import dice, viewpoint
from tandem_sim.sensors import lens, pixel_counts

_RIGHT_SCORE, _WRONG_SCORE = (5, 3), (3, 4)
_EXTRA_BOXES_PER_FRAME = 0.4
_COLOUR_RIGHT = 0.9
_ROOM_RIGHT = 0.56
_MISLEADING_ROOMS = 0.15
_MISLEADING_ROOM_RIGHT = 0.3
"""In such a room one wrong type gets half of the views."""


def detection_rate(pixels: float, range_m: float) -> float:
    """For an ordinary object, with its pixels counted at 640 x 360."""
    if pixels < 1500:
        return 0.0 if pixels < 400 else 0.25
    return 0.75 if range_m <= 2.5 else 0.55 if range_m <= 4 else 0.3


@cache
def look_alikes(name: str) -> tuple[str, ...]:
    """The three everyday categories nearest in size and shape."""

    def unlikeness(other: str) -> float:
        a, b = category(name), CATEGORIES[other]
        return float(np.linalg.norm(np.log([a.width_m / b.width_m, a.height_m / b.height_m])))

    return tuple(sorted((other for other in EVERYDAY if other != name), key=unlikeness)[:3])


class LabelDetector:
    """Reports on the body's latest frames. It gives labels, boxes and scores, never identities."""

    def __init__(self, body: SimulatedBody, seed: int) -> None:
        self._body, self._scene = body, body.world.scene
        self._seed = (self._scene.name, seed)

    def detect(self, frame: Frame, watch: Watch) -> Percept:
        return self.detect_at(frame.stamp_s, watch)

    def detect_at(self, stamp_s: float, watch: Watch) -> Percept:
        """`detect` for the frame with this stamp."""
        recent = [e for e in self._body.exposures if abs(e.stamp_s - stamp_s) < 1e-3]
        if not recent:
            raise Unavailable("the labels detector knows only its own body's latest frames")
        exposure = recent[-1]
        picture, here = exposure.picture, viewpoint(exposure.pose)
        pixels = pixel_counts(picture.items, len(self._scene.items))
        boxes = {
            index: (found[1].start, found[0].start, found[1].stop, found[0].stop)
            for index, found in enumerate(ndimage.find_objects(picture.items + 1))
            if pixels[index] >= 400
        }
        detections = [self._detect(i, box, pixels[i], exposure.pose) for i, box in boxes.items()]
        detections += [self._extra(i, box, len(boxes), here) for i, box in boxes.items()]
        wanted = tuple(d for d in detections if d and d.category in watch.categories)
        return Percept(wanted, self._room(exposure, here))

    def _detect(self, index: int, box: PixelBox, pixels: float, pose: Pose) -> Detection | None:
        item, fixed, now = (
            self._scene.items[index],
            dice(self._seed, index),
            dice(self._seed, index, viewpoint(pose)),
        )
        hard, confusing = fixed.random() < 0.1, fixed.random() < 0.12
        rate = detection_rate(pixels, pose.distance_to(item.centre))
        if now.random() >= rate / (3 if hard else 1):
            return None
        wrong = now.random() < (0.5 if confusing else 0.07)
        label = (
            _pick(look_alikes(item.category), fixed if confusing else now)
            if wrong
            else item.category
        )
        score = now.beta(*_WRONG_SCORE if wrong else _RIGHT_SCORE)
        return Detection(label, float(score), box, _reported_colour(item.colour, now))

    def _extra(self, index: int, box: PixelBox, among: int, here: object) -> Detection | None:
        """Now and then, a box on a part of the object."""
        item, now = self._scene.items[index], dice(self._seed, index, here, "part")
        if now.random() >= _EXTRA_BOXES_PER_FRAME / among:
            return None
        label = item.category if now.random() < 0.5 else _pick(look_alikes(item.category), now)
        corner, size = np.array(box[:2]), np.subtract(box[2:], box[:2])
        share = now.uniform(0.3, 0.7, 2)
        low = corner + size * now.uniform(0, 1 - share)
        part = tuple(np.concatenate([low, low + size * share]).tolist())
        return Detection(
            label, float(now.beta(*_WRONG_SCORE)), part, _reported_colour(item.colour, now)
        )

    def _room(self, exposure: Exposure, here: object) -> dict[str, float]:
        index = self._room_shown(exposure)
        kind, fixed = self._scene.rooms[index].kind, dice(self._seed, "room", index)
        others, now = (
            tuple(room for room in ROOMS if room != kind),
            dice(self._seed, "room", index, here),
        )
        draw = now.random()
        if fixed.random() < _MISLEADING_ROOMS:
            right, wrong = _MISLEADING_ROOM_RIGHT, _pick(others, fixed if draw < 0.8 else now)
        else:
            right = (_ROOM_RIGHT - _MISLEADING_ROOMS * _MISLEADING_ROOM_RIGHT) / (
                1 - _MISLEADING_ROOMS
            )
            wrong = _pick(others, now)
        return _mostly(kind if draw < right else wrong, ROOMS, _ROOM_RIGHT)

    def _room_shown(self, exposure: Exposure) -> int:
        """The room that most of the picture's pixels are in."""
        depth_m = exposure.picture.depth_m
        short = np.minimum(depth_m, 30) - np.float32(0.06)  # A wall belongs to the near side.
        view = DepthView(short, lens(depth_m.shape[1]), exposure.camera_pose).shrunk(20)
        x, y = view.points[..., 0], view.points[..., 1]
        return int(
            np.argmax([shapely.contains_xy(r.outline, x, y).sum() for r in self._scene.rooms])
        )


def _pick(options: tuple[str, ...], rng: Generator) -> str:
    return options[rng.integers(len(options))]


def _mostly(name: str, names: tuple[str, ...], share: float) -> dict[str, float]:
    return {other: share if other == name else (1 - share) / (len(names) - 1) for other in names}


def _reported_colour(colour: str, rng: Generator) -> dict[str, float]:
    if rng.random() >= _COLOUR_RIGHT:
        colour = _pick(tuple(other for other in PAINTS if other != colour), rng)
    return _mostly(colour, COLOURS, _COLOUR_RIGHT)

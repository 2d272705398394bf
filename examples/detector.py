"""A detector with no model: a patch of vivid colour, if it has the size of the wanted object.

Try it with this in a settings file:  grounder: {detector: "examples/detector.py:ColourPatches"}
"""

import math

import cv2
import numpy as np

from grounder.colours import colour_names
from grounder.settings import GrounderSettings
from tandem.sensing import Detection, Frame, Percept, Watch
from tandem.vocabulary import COLOURS, category

VIVID = ("red", "green", "blue", "yellow", "purple")
LEAST_PIXELS = 150


class ColourPatches:
    """One instance serves every goal, so this is where a model would be loaded."""

    def __init__(self, settings: GrounderSettings) -> None:
        self.least_score = settings.landmark_threshold

    def detect(self, frame: Frame, watch: Watch) -> Percept:
        if watch.wanted is None:
            return Percept((), rooms={})
        names, usual_m = colour_names(frame.rgb), category(watch.wanted).size_m
        depth_m = cv2.resize(frame.view.depth_m, names.shape[::-1], interpolation=cv2.INTER_NEAREST)
        focal_px = frame.view.intrinsics.fx * names.shape[1] / frame.view.intrinsics.width
        found = []
        for colour in VIVID:
            mask = (names == COLOURS.index(colour)) & (depth_m > 0)
            _, patches, boxes, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
            for number, (left, top, width, height, pixels) in enumerate(boxes.tolist()):
                if number == 0 or pixels < LEAST_PIXELS:  # Patch 0 is all the rest.
                    continue
                range_m = float(np.median(depth_m[patches == number]))
                size_m = math.sqrt(width * height) * range_m / focal_px
                score = 0.9 * math.exp(-2 * math.log(size_m / usual_m) ** 2)
                box = (left, top, left + width, top + height)
                if score >= self.least_score:
                    found.append(Detection(watch.wanted, score, box, {colour: 1.0}))
        return Percept(tuple(found), rooms={})

"""The Verify step: looks for a thing in panoramas of some rooms, without any list of objects."""

import math
from collections.abc import Sequence

from tandem.arrays import Array
from tandem.roles import Detector
from tandem.sensing import Watch
from tandem.vocabulary import EVERYDAY
from tandem_sim.body import SimulatedBody
from tandem_sim.labels import LabelDetector
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.survey import panorama, survey
from tandem_sim.venue import Venue

_APART_M = 1.0
"""Between panoramas. A detector that misses a thing from one spot gets several more tries."""


class Verifier:
    """Any box with the label is a hit: a false one costs a resample, and a miss a wrong episode."""

    def __init__(self, venue: Venue, rooms: Sequence[int], models: Detector | None) -> None:
        """Without `models` it uses the simulated detector."""
        self._venue, self._models = venue, models
        spots = [_spread(survey(venue.reach, room).viewpoints) for room in rooms]
        self.can_look = all(spots)
        """The robot can stand in each of the rooms."""
        self._views = [pose for own in spots for spot in own for pose in panorama(spot)]

    def sees(self, name: str) -> bool:
        venue, watch = self._venue, Watch(name, tuple(dict.fromkeys((*EVERYDAY, name))))
        width_px = CAMERA_WIDTH_PX["pixels" if self._models else "labels"]
        for pose in self._views:
            body = SimulatedBody(venue.world, pose, venue.seed)
            detector = self._models or LabelDetector(body, venue.seed)
            percept = detector.detect(body.frame(width_px, bool(self._models)), watch)
            if any(found.category == name for found in percept.detections):
                return True
        return False


def _spread(points: Array) -> list[Array]:
    kept: list[Array] = []
    for point in points:
        if all(math.dist(point, other) >= _APART_M - 1e-6 for other in kept):
            kept.append(point)
    return kept

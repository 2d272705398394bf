"""Chooses the frames that are worth the detector's time."""

import math

from grounder.settings import GrounderSettings
from tandem.geometry import Pose, wrap
from tandem.sensing import same_view

_AT_REST_MPS, _AT_REST_RADPS = 0.05, 0.1


class KeyFrames:
    """A frame is a key frame if it shows something new, or the robot has stopped to look."""

    def __init__(self, settings: GrounderSettings) -> None:
        self._settings = settings
        self._taken: list[Pose] = []
        self._previous: tuple[float, Pose] | None = None

    def wants(self, stamp_s: float, pose: Pose) -> bool:
        """Call this for every frame, in order."""
        previous, self._previous = self._previous, (stamp_s, pose)
        if previous and self._taken:
            step, span_s = previous[1].step_to(pose), stamp_s - previous[0]
            still = math.hypot(step.x, step.y) <= _AT_REST_MPS * span_s
            if still and abs(step.yaw_rad) <= _AT_REST_RADPS * span_s:
                return not same_view(self._taken[-1], pose)
        return not any(self._alike(pose, taken) for taken in reversed(self._taken))

    def take(self, pose: Pose) -> None:
        self._taken.append(pose)

    def _alike(self, one: Pose, other: Pose) -> bool:
        near = one.distance_to(other.xy) < self._settings.key_frame_m
        return near and abs(wrap(one.yaw_rad - other.yaw_rad)) < math.radians(
            self._settings.key_frame_deg
        )

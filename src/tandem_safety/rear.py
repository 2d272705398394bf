"""No sensor looks straight behind, so someone who was seen going there may be there still."""

import math

from tandem.geometry import Pose
from tandem_safety.ground import Ground

_BEHIND_M, _WITHIN_M = 1.0, 1.3
"""The middle and the radius of the floor from which a person can step into the blind wedge."""
_WEDGE_RAD = math.radians(50)
_LEFT_BEHIND_M = 1.0
_LINGERS_S = 30.0
"""A robot that has no room to turn must get out in the end."""


class Rear:
    """Remembers the last sighting of someone behind the body."""

    def __init__(self, ground: Ground) -> None:
        self._ground = ground
        self._sighted: tuple[Pose, float] | None = None

    def watch(self, pose: Pose, now_s: float) -> None:
        """Call this for every pose. Turning by the wedge's width shows the lidar what it hid."""
        if self._ground.someone_near(pose.to_world((-_BEHIND_M, 0)), _WITHIN_M):
            self._sighted = pose, now_s
        elif self._sighted:
            step, since_s = self._sighted[0].step_to(pose), now_s - self._sighted[1]
            if abs(step.yaw_rad) > _WEDGE_RAD or step.x > _LEFT_BEHIND_M or since_s > _LINGERS_S:
                self._sighted = None

    @property
    def occupied(self) -> bool:
        return self._sighted is not None

"""The body's size, speed and camera mount."""

import math
from dataclasses import astuple, dataclass

from pydantic import Field

from tandem.arrays import Array
from tandem.camera import OPTICAL_AXES
from tandem.geometry import rigid, rotation
from tandem.settings import Section


@dataclass(frozen=True)
class Velocity:
    """A velocity in the body's own frame."""

    ahead_mps: float = 0.0
    left_mps: float = 0.0
    turn_radps: float = 0.0


class Robot(Section):
    """A Unitree Go2 with a camera on a mast above its centre."""

    length_m: float = Field(default=0.70, ge=0.1, le=1.5)
    """Of the footprint."""
    width_m: float = Field(default=0.31, ge=0.1, le=0.7)
    """Of the footprint."""
    height_m: float = Field(default=0.95, ge=0.3, le=1.5)
    """With the mast. The robot passes under nothing lower."""
    max_speed_mps: float = Field(default=0.5, ge=0.1, le=0.5)
    """Walking speed."""
    max_turn_radps: float = Field(default=1.0, ge=0.1, le=1.0)
    """Turning speed."""
    camera_height_m: float = Field(default=0.85, ge=0.2, le=1.5)
    """Above the floor, standing."""
    camera_pitch_deg: float = Field(default=10.0, ge=-10, le=45)
    """Below the horizontal."""

    @property
    def turning_radius_m(self) -> float:
        """The circle that the corners sweep in a turn on the spot."""
        return math.hypot(self.length_m, self.width_m) / 2

    @property
    def camera_mount(self) -> Array:
        """(4, 4) from the camera's optical frame to the point of floor under the body."""
        tilt = rotation(0, math.radians(self.camera_pitch_deg), 0)
        return rigid(tilt @ OPTICAL_AXES, (0, 0, self.camera_height_m))

    def limited(self, velocity: Velocity) -> Velocity:
        """The same motion, slowed until it is within both speed limits."""
        walking = math.hypot(velocity.ahead_mps, velocity.left_mps) / self.max_speed_mps
        excess = max(1.0, walking, abs(velocity.turn_radps) / self.max_turn_radps)
        return Velocity(*(part / excess for part in astuple(velocity)))

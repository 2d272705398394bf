"""What the gate needs of a map. The body owns one, so the gate depends on no other node."""

from typing import Protocol

from tandem.arrays import Array
from tandem.camera import DepthView
from tandem.geometry import Point2, Pose
from tandem.grid import Grid, Window
from tandem.sensing import Scan


class Floor(Protocol):
    """Masks of the floor."""

    def measured(self, window: Window) -> Array: ...

    def drops(self, window: Window) -> Array: ...

    def trodden(self) -> Array: ...


class Ground(Protocol):
    """An occupancy map."""

    @property
    def grid(self) -> Grid: ...

    @property
    def floor(self) -> Floor: ...

    def obstacles(self, window: Window) -> Array: ...

    def someone_near(self, point: Point2, within_m: float) -> bool: ...

    def fixed_walls(self) -> Array: ...

    def stand_at(self, pose: Pose, now_s: float) -> None: ...

    def add_depth(self, view: DepthView) -> None: ...

    def add_scan(self, scan: Scan) -> None: ...

"""A building and what stands in it: the ground truth."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
import shapely
from shapely import LineString, Polygon

from tandem.arrays import Array
from tandem.geometry import Point2, Point3, Pose, rotation
from tandem_sim.mesh import Mesh

MAX_SPAN_M = 100.0
"""Of a building that a user brings."""
HALF_WALL_M = 0.05
"""Each room builds its own half of a wall, inside its outline."""


@dataclass(frozen=True)
class Room:
    """A room's type and its outline, which runs along the middle of its walls."""

    kind: str
    outline: Polygon

    @cached_property
    def floor(self) -> Polygon:
        """The part inside the walls."""
        return self.outline.buffer(-HALF_WALL_M, join_style="mitre")


@dataclass(frozen=True)
class Opening:
    """A gap in the wall between two rooms."""

    start: Point2
    end: Point2
    door: bool = True
    """A doorway has a frame and a lintel; otherwise the wall is absent, as in an open plan."""

    @property
    def line(self) -> LineString:
        return LineString([self.start, self.end])

    def zone(self, depth_m: float) -> Polygon:
        """The floor within `depth_m` of the gap, on both sides."""
        return _zone(self, depth_m)


@lru_cache(maxsize=1024)
def _zone(opening: Opening, depth_m: float) -> Polygon:
    return opening.line.buffer(depth_m, cap_style="flat")


@dataclass(frozen=True)
class Item:
    """One object."""

    category: str
    model: str
    pose: Pose
    """The middle of its footprint, and the way its front faces."""
    base_m: float
    """The height of its underside."""
    size_m: Point3
    """Depth, width and height."""
    colour: str
    painted: bool
    """Its colour was drawn at random, or is a stage's own. Only such an item is a target."""
    on_furniture: bool = False
    mesh: Mesh | None = field(default=None, compare=False, repr=False)
    """From a stage: its surface where it stands. `model` is then its prim's path."""

    @property
    def paintable(self) -> bool:
        return self.painted and self.mesh is None

    @cached_property
    def footprint(self) -> Polygon:
        x, y = self.size_m[0] / 2, self.size_m[1] / 2
        return shapely.polygons(
            [self.pose.to_world(p) for p in ((x, y), (-x, y), (-x, -y), (x, -y))]
        )

    @property
    def centre(self) -> Point3:
        return *self.pose.xy, self.base_m + self.size_m[2] / 2

    @property
    def placement(self) -> tuple[Array, Point3]:
        """The linear map and the shift that take its model's unit cube into the scene."""
        return rotation(0, 0, self.pose.yaw_rad) * np.array(self.size_m), (
            *self.pose.xy,
            self.base_m,
        )

    def distance_to(self, point: Point2) -> float:
        """From a point to its footprint."""
        return float(self.footprint.distance(shapely.Point(point)))


@dataclass
class Scene:
    """One floor of a building."""

    name: str
    kind: Literal["home", "office"]
    rooms: list[Room]
    openings: list[Opening]
    items: list[Item] = field(default_factory=list)
    imported: bool = False
    building: Mesh | None = None
    """From a stage: all that is no item. Otherwise it is built from the rooms and openings."""
    floor_m: float = 0.0
    """How far a stage was lowered to bring its floor to z = 0."""

    def room_at(self, point: Point2) -> int:
        """The index of the room that holds a point, or else of the nearest."""
        outlines = [room.outline for room in self.rooms]
        return int(np.argmin(shapely.distance(outlines, shapely.Point(point))))

    def room_of(self, index: int) -> int:
        """The index of the room that an item is in."""
        return self.room_at(self.items[index].pose.xy)

    def rooms_of(self, kind: str | None) -> tuple[int, ...]:
        """The indices of the rooms of a type."""
        return tuple(index for index, room in enumerate(self.rooms) if room.kind == kind)

    def items_in(self, rooms: Collection[int]) -> list[int]:
        """The indices of the items whose middles are in these rooms."""
        if not rooms:
            return []
        return [index for index in range(len(self.items)) if self.room_of(index) in rooms]

    def instances(self, category: str) -> list[int]:
        """The indices of the items of a category."""
        return [index for index, item in enumerate(self.items) if item.category == category]

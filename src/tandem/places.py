"""What the executor and the memory tell the planner."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, IntEnum

from tandem.arrays import Array
from tandem.geometry import Extent, Point2, Point3, Pose
from tandem.grid import Grid
from tandem.sensing import Glimpse

EARLIER_BOOT_S = -1.0
"""The stamp of whatever was seen before this boot's clock began."""

BLOCKED_FOR_S = 90.0
"""After this long a blocked way is worth another try: doors open, and the map improves."""


class Cell(IntEnum):
    """What the map holds at a spot."""

    UNKNOWN = 0
    FLOOR = 1
    FURNITURE = 2
    WALL = 3
    """Anything that rises above the robot."""


@dataclass(frozen=True, eq=False)
class MapSnapshot:
    """The map at one moment."""

    grid: Grid
    cells: Array
    """A `Cell` for each cell of `grid`."""
    room_grid: Grid
    rooms: Array
    """A room number for each cell of `room_grid`, or 0. Numbers hold within one snapshot."""


@dataclass(frozen=True)
class Place:
    """A spot from which the robot would see something new. No two places count the same floor."""

    position: Point2
    headings_rad: tuple[float, ...]
    """Where to look from there."""
    focus: Point2
    """The middle of what it would see."""
    unsearched_m2: float
    """The floor area whose furniture is mapped but has not been seen closely enough."""
    unexplored_m2: float
    """The area that may lie beyond the frontiers in view."""


@dataclass(frozen=True)
class Patch:
    """A piece of one mapped room, and how well it was searched for an object of some size.

    Its last three areas count furniture for more than bare floor, as a `Place` does.
    """

    centre: Point2
    room: int
    floor_m2: float
    searched_m2: float
    """Where such an object would have been detected."""
    missed_m2: float
    """In a key frame, but it could have been missed there."""
    hidden_m2: float
    """In no key frame."""
    entered: bool


class Progress(Enum):
    """How a move ended."""

    ARRIVED = "arrived"
    PARTWAY = "partway"
    BLOCKED = "blocked"


@dataclass(frozen=True)
class Motion:
    """The result of a move or a look."""

    progress: Progress
    stamp_s: float
    """Of the last Observation, which memory must have fused before it is read."""


@dataclass(frozen=True)
class BlockedDirection:
    """An entry of Spatial Memory: the robot could not get from a pose to a point."""

    start: Pose
    goal: Point2
    stamp_s: float


@dataclass(frozen=True)
class Surroundings:
    """What is known about the space around a point."""

    rooms: Mapping[str, float]
    """A probability for each type of room; and 1 or 0 for each named place on the map."""
    near: Mapping[str, float]
    """For each category seen close by, how surely a person would name it as a landmark."""


@dataclass(frozen=True)
class Instance:
    """An object, fused over every view of it."""

    id: int
    category: str
    probability: float
    """That it exists and is of this category."""
    extent: Extent
    colours: Mapping[str, float]
    """How likely the views are under each colour, summing to 1; empty if nobody looked."""
    seen_from: tuple[Point2, ...]
    last_seen_s: float
    best_view: Glimpse
    embedding: Array | None = field(default=None, compare=False)
    """A unit vector for its looks."""

    @property
    def remembered(self) -> bool:
        """Only an earlier boot saw it, so it may be gone, and no key frame shows it."""
        return self.last_seen_s == EARLIER_BOOT_S


@dataclass(frozen=True)
class Entry:
    """A node of the memory's graph."""

    id: str
    kind: str
    """`object`, `room`, `blocked direction`, or a model's `note`."""
    name: str
    position: Point3
    colour: str | None = None
    probability: float = 1.0
    attributes: str | None = None
    """What a model wrote in a note."""


@dataclass(frozen=True)
class Relation:
    """An edge of the memory's graph: its source is `in`, `on` or `near` its target.

    A model names its own edges.
    """

    source: str
    target: str
    name: str


@dataclass(frozen=True)
class Recollection:
    """The memory's graph as plain values."""

    entries: tuple[Entry, ...] = ()
    relations: tuple[Relation, ...] = ()

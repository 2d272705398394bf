"""The protocols between the roles. Only the planner makes requests."""

from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from tandem.arrays import Array
from tandem.barriers import Area
from tandem.budget import Deadline
from tandem.dialogue import Exchange, Goal, Question
from tandem.geometry import Extent, Point2, Pose
from tandem.illustrations import Illustration, Likeness, Order
from tandem.places import (
    BlockedDirection,
    Entry,
    Instance,
    Motion,
    Patch,
    Place,
    Recollection,
    Surroundings,
)
from tandem.robot import Velocity
from tandem.sensing import Frame, Percept, Watch


class Drive(Protocol):
    """A body's legs."""

    def command(self, velocity: Velocity) -> None: ...


class Detector(Protocol):
    """Finds labelled boxes in a picture."""

    def detect(self, frame: Frame, watch: Watch) -> Percept: ...


@runtime_checkable
class Recogniser(Protocol):
    """A detector that can also read a picture of one object."""

    def recognise(self, rgb: Array) -> Likeness: ...


class Channel(Protocol):
    """A way to reach the person."""

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str | None:
        """Their answer, or None for silence."""


class Oracle(Protocol):
    """The person, as the planner sees them."""

    def understand(self, request: str) -> list[Goal]:
        """One goal, or several in a row."""

    def ask(self, question: Question, deadline: Deadline) -> Exchange: ...


class Grounder(Protocol):
    """Turns pictures into Observations."""

    def watch_for(self, wanted: str, landmarks: Sequence[str], afresh: bool = False) -> None: ...

    def illustrate(self, order: Order) -> Illustration | None:
        """A picture for a language model; None if no key frame shows what is asked for."""

    def recognise(self, rgb: Array) -> Likeness:
        """What a picture of the wanted object shows, as far as the detector can tell."""


class Memory(Protocol):
    """What has been seen, and where the way was blocked."""

    def query(self, category: str, after_s: float) -> list[Instance]:
        """The instances of a category, once the Observation stamped `after_s` is fused."""

    def surroundings(self, extents: Sequence[Extent]) -> list[Surroundings]: ...

    def record(self, blocked: BlockedDirection) -> None: ...

    def blocked_directions(self) -> Sequence[BlockedDirection]: ...

    def recollection(self) -> Recollection: ...

    def areas(self, names: Sequence[str], margin_m: float) -> list[Area]:
        """The floor of each room of a named type, and within a margin of each named object."""

    def add_node(self, name: str, attributes: str, at: Point2) -> None:
        """Create or update a note. This and the next three are DyNaVLM's functions."""

    def add_edge(self, start: str, target: str, relation: str, at: Point2) -> None:
        """Join the nodes of these names that are nearest to `at`."""

    def spatial_query(self, text: str, at: Point2) -> Recollection:
        """The nodes that fit a filter, and their neighbours."""

    def path_inference(self, start: str, target: str, at: Point2) -> list[Entry]:
        """The nodes on the way between two names. The name "here" stands for `at`."""


class Executor(Protocol):
    """Everything that is measured in metres."""

    def pose(self) -> Pose: ...

    def travelled_m(self) -> float: ...

    def places(self, size_m: float) -> list[Place]:
        """Where to look next for an object of this size. Each has one heading."""

    def patches(self, size_m: float) -> list[Patch]:
        """How well each part of the map has been searched for it."""

    def vantage(
        self, target: Instance, within_m: float, shut: Sequence[Point2], tried: Sequence[Point2]
    ) -> Pose | None:
        """The handiest pose that has the target in view, at most `within_m` from its near side.

        It is not at a point that was `shut`, and by choice far from those already `tried`.
        """

    def in_view(self, extent: Extent) -> bool:
        """Whether the camera has a clear view of this box now."""

    def range_to(self, extent: Extent) -> float:
        """From the robot's centre to the near side of the object in this box."""

    def walking_distances(self, points: Sequence[Point2]) -> Array:
        """(n, n) metres between points; infinite where the map shows no way."""

    def first_turns(self, start: Pose, stands: Sequence[Point2], aims: Sequence[Point2]) -> Array:
        """(n,) the bearing at which each way sets off, by a point to stand on, towards its aim."""

    def cast(self, waypoint: Point2) -> Point2 | None:
        """How far the body can go along the ray to a waypoint; None if that way is blocked."""

    def keep_out(self, areas: Sequence[Area]) -> None:
        """Close these areas, in place of those of the last call."""

    def move(self, goal: Pose | Point2, max_path_m: float, deadline: Deadline) -> Motion:
        """Walk towards a point, or a pose with its heading, for at most `max_path_m`."""

    def look(self, headings_rad: Sequence[float], deadline: Deadline) -> Motion:
        """Turn to each heading, and wait there for an Observation."""

"""The protocols between the roles. Only the planner makes requests."""

from collections.abc import Sequence
from typing import Protocol

from tandem.arrays import Array
from tandem.budget import Deadline
from tandem.dialogue import Exchange, Question, Reading
from tandem.geometry import Extent, Point2, Pose
from tandem.places import BlockedDirection, Instance, Motion, Place, Recollection, Surroundings
from tandem.robot import Velocity
from tandem.sensing import Frame, Percept, Watch


class Drive(Protocol):
    """A body's legs."""

    def command(self, velocity: Velocity) -> None: ...


class Detector(Protocol):
    """Finds labelled boxes in a picture."""

    def detect(self, frame: Frame, watch: Watch) -> Percept: ...


class Channel(Protocol):
    """A way to reach the person."""

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str | None:
        """Their answer, or None for silence."""


class Oracle(Protocol):
    """The person, as the planner sees them."""

    def understand(self, goal: str) -> Reading: ...

    def ask(self, question: Question, deadline: Deadline) -> Exchange: ...


class Grounder(Protocol):
    """Turns pictures into Observations."""

    def watch_for(self, wanted: str, landmarks: Sequence[str], afresh: bool = False) -> None: ...


class Memory(Protocol):
    """What has been seen, and where the way was blocked."""

    def query(self, category: str, after_s: float) -> list[Instance]:
        """The instances of a category, once the Observation stamped `after_s` is fused."""

    def surroundings(self, extents: Sequence[Extent]) -> list[Surroundings]: ...

    def record(self, blocked: BlockedDirection) -> None: ...

    def blocked_directions(self) -> Sequence[BlockedDirection]: ...

    def recollection(self) -> Recollection: ...


class Executor(Protocol):
    """Everything that is measured in metres."""

    def pose(self) -> Pose: ...

    def travelled_m(self) -> float: ...

    def places(self, size_m: float) -> list[Place]:
        """Where to look next for an object of this size."""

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

    def move(self, goal: Pose | Point2, max_path_m: float, deadline: Deadline) -> Motion:
        """Walk towards a point, or a pose with its heading, for at most `max_path_m`."""

    def look(self, headings_rad: Sequence[float], deadline: Deadline) -> Motion:
        """Turn to each heading, and wait there for an Observation."""

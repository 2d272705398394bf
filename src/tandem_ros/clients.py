"""The roles as the planner sees them on ROS: each method is one call."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tandem.arrays import Array
from tandem.barriers import Area
from tandem.budget import Deadline
from tandem.dialogue import Exchange, Goal, Question
from tandem.errors import BadInput, Unavailable
from tandem.geometry import Extent, Point2, Pose
from tandem.illustrations import Illustration, Likeness, Order
from tandem.places import (
    BlockedDirection,
    Entry,
    Instance,
    Motion,
    Patch,
    Place,
    Progress,
    Recollection,
    Surroundings,
)
from tandem.sensing import Glimpse
from tandem_ros import columns
from tandem_ros import interfaces as ports
from tandem_ros.calls import Caller
from tandem_ros.convert import from_message
from tandem_ros.spatial import from_pose, from_time

PORTS = (
    *(ports.UNDERSTAND, ports.ASK, ports.WATCH_FOR, ports.DESCRIBE),
    *(ports.INSTANCES, ports.SURROUNDINGS, ports.SPATIAL_MEMORY, ports.RECOLLECT),
    *(ports.ILLUSTRATE, ports.AREAS, ports.GRAPH, ports.CAST, ports.KEEP_OUT),
    *(
        ports.MOVE,
        ports.ODOMETER,
        ports.PLACES,
        ports.PATCHES,
        ports.VANTAGE,
        ports.SIGHT,
        ports.WAYS,
        ports.FIRST_TURNS,
    ),
)
"""What a `Caller` needs in order to serve all of these."""
_FUSED_WITHIN_S = 3.0


def _checked(response: Any) -> Any:
    if response.error:
        raise BadInput(response.error)
    return response


class OracleClient:
    """An `Oracle`. `picture_of` gives the compressed picture that goes with a question."""

    def __init__(self, caller: Caller, picture_of: Callable[[Glimpse | None], Any]) -> None:
        self._caller, self._picture_of = caller, picture_of

    def understand(self, request: str) -> list[Goal]:
        response = _checked(self._caller.call(ports.UNDERSTAND, goal=request))
        return from_message(response.goals, list[Goal])

    def ask(self, question: Question, deadline: Deadline) -> Exchange:
        picture = self._picture_of(question.view)
        result = self._caller.perform(ports.ASK, deadline.check, question=question, picture=picture)
        if not result.exchange.wording:
            raise Unavailable("the oracle bridge dropped a question")
        return from_message(result.exchange, Exchange)


class GrounderClient:
    """A `Grounder`."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller

    def watch_for(self, wanted: str, landmarks: Sequence[str], afresh: bool = False) -> None:
        self._caller.call(ports.WATCH_FOR, wanted=wanted, landmarks=landmarks, afresh=afresh)

    def illustrate(self, order: Order) -> Illustration | None:
        drawn = self._caller.call(ports.ILLUSTRATE, order=order).illustration
        return from_message(drawn[0], Illustration) if drawn else None

    def recognise(self, rgb: Array) -> Likeness:
        response = _checked(self._caller.call(ports.DESCRIBE, picture=rgb))
        embedding = np.array(response.embedding) if len(response.embedding) else None
        return Likeness(response.goal or None, embedding)


class MemoryClient:
    """A `Memory`."""

    def __init__(self, caller: Caller) -> None:
        self._call = caller.call

    def query(self, category: str, after_s: float) -> list[Instance]:
        give_up_s = time.monotonic() + _FUSED_WITHIN_S
        while True:
            response = self._call(ports.INSTANCES, category=category)
            # An Observation from before the memory started will never be fused.
            if from_time(response.fused) >= after_s - 1e-4 or time.monotonic() > give_up_s:
                return from_message(response.instances, list[Instance])
            time.sleep(0.01)

    def surroundings(self, extents: Sequence[Extent]) -> list[Surroundings]:
        response = self._call(ports.SURROUNDINGS, **columns.to_extents(extents))
        return columns.from_surroundings(response)

    def record(self, blocked: BlockedDirection) -> None:
        self._call(ports.SPATIAL_MEMORY, added=[blocked])

    def blocked_directions(self) -> Sequence[BlockedDirection]:
        return from_message(self._call(ports.SPATIAL_MEMORY).blocked, list[BlockedDirection])

    def recollection(self) -> Recollection:
        return from_message(self._call(ports.RECOLLECT), Recollection)

    def areas(self, names: Sequence[str], margin_m: float) -> list[Area]:
        response = self._call(ports.AREAS, names=names, margin_m=margin_m)
        return from_message(response.areas, list[Area])

    def add_node(self, name: str, attributes: str, at: Point2) -> None:
        self._use("add_node", at, name, attributes)

    def add_edge(self, start: str, target: str, relation: str, at: Point2) -> None:
        self._use("add_edge", at, start, target, relation)

    def spatial_query(self, text: str, at: Point2) -> Recollection:
        return self._use("spatial_query", at, text)

    def path_inference(self, start: str, target: str, at: Point2) -> list[Entry]:
        return list(self._use("path_inference", at, start, target).entries)

    def _use(self, function: str, at: Point2, *arguments: str) -> Recollection:
        response = self._call(ports.GRAPH, function=function, arguments=arguments, at=at)
        return from_message(_checked(response), Recollection)


class ExecutorClient:
    """An `Executor`."""

    def __init__(self, caller: Caller) -> None:
        self._caller, self._call = caller, caller.call

    def pose(self) -> Pose:
        return from_pose(self._call(ports.ODOMETER).pose)

    def travelled_m(self) -> float:
        return float(self._call(ports.ODOMETER).travelled_m)

    def places(self, size_m: float) -> list[Place]:
        return columns.from_places(self._call(ports.PLACES, size_m=size_m))

    def patches(self, size_m: float) -> list[Patch]:
        return columns.from_patches(self._call(ports.PATCHES, size_m=size_m))

    def vantage(
        self, target: Instance, within_m: float, shut: Sequence[Point2], tried: Sequence[Point2]
    ) -> Pose | None:
        response = self._call(
            ports.VANTAGE, target=target, within_m=within_m, shut=shut, tried=tried
        )
        return from_pose(response.pose[0]) if response.pose else None

    def in_view(self, extent: Extent) -> bool:
        return bool(self._call(ports.SIGHT, extent=extent).in_view)

    def range_to(self, extent: Extent) -> float:
        return float(self._call(ports.SIGHT, extent=extent).range_m)

    def walking_distances(self, points: Sequence[Point2]) -> Array:
        return np.array(self._call(ports.WAYS, points=points).metres).reshape(len(points), -1)

    def first_turns(self, start: Pose, stands: Sequence[Point2], aims: Sequence[Point2]) -> Array:
        return np.array(
            self._call(ports.FIRST_TURNS, start=start, stands=stands, aims=aims).bearings_rad
        )

    def cast(self, waypoint: Point2) -> Point2 | None:
        reached = self._call(ports.CAST, waypoint=waypoint).point
        return (reached[0].x, reached[0].y) if reached else None

    def keep_out(self, areas: Sequence[Area]) -> None:
        _checked(self._call(ports.KEEP_OUT, areas=areas))

    def move(self, goal: Pose | Point2, max_path_m: float, deadline: Deadline) -> Motion:
        where = {"pose" if isinstance(goal, Pose) else "point": goal}
        return self._perform(deadline, max_path_m=max_path_m, **where)

    def look(self, headings_rad: Sequence[float], deadline: Deadline) -> Motion:
        return self._perform(deadline, headings_rad=headings_rad)

    def _perform(self, deadline: Deadline, **goal: Any) -> Motion:
        result = self._caller.perform(
            ports.MOVE, deadline.check, timeout_s=deadline.left_s + 1, **goal
        )
        if not result.progress:
            deadline.check()
            raise Unavailable("the executor dropped a move")
        return Motion(Progress(result.progress), from_time(result.stamp))

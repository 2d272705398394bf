"""What a navigator is given, and what it can decide."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from tandem.barriers import Area
from tandem.budget import Deadline
from tandem.dialogue import QuestionType
from tandem.geometry import Point2, Pose
from tandem.places import Instance, Place, Progress
from tandem.roles import Executor, Grounder, Memory
from tandem.vocabulary import category
from tandem_planner.belief import Belief
from tandem_planner.facts import FactBase
from tandem_planner.findings import Evidence
from tandem_planner.pricing import Appraisal

PANORAMA_VIEWS = 7
_BLOCKED_M = 0.4


@dataclass(frozen=True)
class Ask:
    """Put a question to the person."""

    type: QuestionType
    about: Instance | None = None
    text: str | None = None
    """The navigator's own words for it."""


@dataclass(frozen=True)
class Move:
    """Walk towards a goal and, on arriving, look each of these ways."""

    goal: Pose | Point2
    headings_rad: tuple[float, ...]
    stride_m: float = math.inf
    """The navigator is asked again after this far, or sooner if the settings say so."""


@dataclass(frozen=True)
class Look:
    """Turn to each heading in this order, and look. With none, the step only gives its reason."""

    headings_rad: tuple[float, ...]


@dataclass(frozen=True)
class Stop:
    """Report FOUND."""

    instance: Instance
    confidence: float


@dataclass(frozen=True)
class NotFound:
    """Report that nothing fits the goal. The mission gathers the evidence, or refuses."""

    evidence: Evidence | None = None


@dataclass(frozen=True)
class GiveUp:
    """End without an object."""

    spent: bool = False
    """A limit ended the search, so no evidence makes it NOT FOUND."""


@dataclass(frozen=True)
class Decision:
    """An action, why it was chosen, and the figures behind that."""

    action: Ask | Move | Look | Stop | NotFound | GiveUp
    reason: str
    belief: Belief | None = None
    appraisals: tuple[Appraisal, ...] = ()
    seen: tuple[Instance, ...] = ()
    """The candidates of a navigator that keeps no belief."""
    fallback: str | None = None
    """Why `belief` took this step in the model's place."""
    avoided: tuple[Area, ...] = ()
    aside: bool = False
    """It interrupts what the robot is doing, and changes nothing about that."""


@dataclass(frozen=True)
class Situation:
    """The state of the mission when a decision is due."""

    facts: FactBase
    executor: Executor
    memory: Memory
    grounder: Grounder
    deadline: Deadline
    pose: Pose
    observed_s: float
    """The stamp of the last Observation."""
    questions_left: int
    path_left_m: float
    shut: tuple[Point2, ...] = ()
    """The goals of the blocked directions in Spatial Memory that are still fresh."""
    progress: Progress | None = None
    """How the last move ended."""

    @cached_property
    def places(self) -> list[Place]:
        """The executor's places, less those to which Spatial Memory says that the way is shut."""
        return [
            place
            for place in self.executor.places(category(self.facts.category).size_m)
            if all(math.dist(place.position, goal) >= _BLOCKED_M for goal in self.shut)
        ]


class Navigator(Protocol):
    """Decides each step of one goal."""

    def decide(self, situation: Situation) -> Decision: ...

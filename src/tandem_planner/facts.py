"""The Fact Base: all that the person has said about this goal."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from tandem.arrays import Array
from tandem.dialogue import Exchange, QuestionType, Reading
from tandem.geometry import Extent, Point3, Pose
from tandem.sensing import same_view
from tandem.vocabulary import DOOR, ROOMS
from tandem_planner.hints import Hints

_SAME_OBJECT_M = 0.3
_SAME_SPOT_M = 3.0
_SILENCES = 2
_SHRUGS = 4
"""After this many silences, or answers that say nothing, in a row, the person is left in peace."""


@dataclass(frozen=True)
class Fact:
    """A reading, and the situation in which it was said."""

    reading: Reading
    pose: Pose
    point: Point3 | None = None
    """What the robot was pointing at."""

    def is_about(self, extent: Extent) -> bool:
        """Answers attach to a spot, not to an id, which fusion may change."""
        return self.point is not None and extent.gap_to(Extent.at(self.point[:2])) < _SAME_OBJECT_M


class FactBase:
    """The goal's own facts, and every exchange since."""

    def __init__(self, goal: Reading, pose: Pose, looks: Array | None = None) -> None:
        self.category, self.avoid = goal.category or "", goal.avoid
        self.hints = Hints(looks)
        self.exchanges: list[Exchange] = []
        self._facts = [Fact(goal, pose)]

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._facts)

    @property
    def goal(self) -> Reading:
        return self._facts[0].reading

    def as_asked(self) -> "FactBase":
        """The goal's own words, without any answer, or any opinion of a model's."""
        return FactBase(self.goal, self._facts[0].pose)

    def ease(self, goal: Reading) -> None:
        """The person has agreed that the rest of the goal was mistaken."""
        self._facts[0] = replace(self._facts[0], reading=goal)

    def add(self, exchange: Exchange, pose: Pose) -> None:
        self.exchanges.append(exchange)
        self._facts.append(Fact(exchange.reading, pose, exchange.question.point))

    def revise(self, index: int, reading: Reading) -> None:
        """Read an exchange, counted from 0, in another way."""
        self.exchanges[index] = replace(self.exchanges[index], reading=reading)
        self._facts[index + 1] = replace(self._facts[index + 1], reading=reading)

    @property
    def watched(self) -> list[str]:
        """What the detector must look for, besides the category and everyday things."""
        return [DOOR, *self.landmarks, *(name for name in self.avoid if name not in ROOMS)]

    @property
    def landmarks(self) -> list[str]:
        return [fact.reading.near for fact in self if fact.reading.near]

    @property
    def unresponsive(self) -> bool:
        silent = [exchange.answer is None for exchange in self.exchanges[-_SILENCES:]]
        empty = [exchange.reading == Reading() for exchange in self.exchanges[-_SHRUGS:]]
        return sum(silent) == _SILENCES or sum(empty) == _SHRUGS

    def would_repeat(self, kind: QuestionType, pose: Pose) -> bool:
        """Whether an appearance, region or route question has nothing new to tell."""
        asked = [
            fact
            for fact, e in zip(self._facts[1:], self.exchanges, strict=True)
            if e.question.type == kind
        ]
        if kind == "route":
            return any(pose.distance_to(fact.pose.xy) < _SAME_SPOT_M for fact in asked)
        if kind == "appearance":
            return bool(asked) or any(fact.reading.colour for fact in self)
        return bool(asked) or any(fact.reading.room and fact.reading.near for fact in self)

    def routes_from_elsewhere(self, pose: Pose) -> list[Exchange]:
        """The route answers whose "left" and "right" are no longer the robot's."""
        return [
            exchange
            for fact, exchange in zip(self._facts[1:], self.exchanges, strict=True)
            if exchange.question.type == "route" and not same_view(fact.pose, pose)
        ]

    def denies(self, extent: Extent) -> bool:
        """Whether the person said no to what is there, and never yes."""
        answers = [fact.reading.yes for fact in self.confirmations_of(extent)]
        return False in answers and True not in answers

    def confirmations_of(self, extent: Extent) -> list[Fact]:
        return [fact for fact in self if fact.is_about(extent)]

"""Questions, and what a sentence is understood to say."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

from tandem.geometry import Point3
from tandem.sensing import Glimpse

QuestionType = Literal["appearance", "region", "route", "confirmation"]
Topic = Literal["goal"] | QuestionType
Turn = Literal["ahead", "left", "back", "right"]

MOST_GOALS = 10
"""In one request."""
QUESTION_TYPES: tuple[QuestionType, ...] = get_args(QuestionType)
TURN_BEARINGS_RAD: dict[Turn, float] = {
    "ahead": 0.0,
    "left": math.pi / 2,
    "back": math.pi,
    "right": -math.pi / 2,
}


@dataclass(frozen=True)
class Question:
    """Something to ask the person about the object that they want."""

    number: int
    """Counts from 1 within a goal."""
    type: QuestionType
    category: str
    price: float
    point: Point3 | None = None
    """What a confirmation points at, in the odometry frame."""
    view: Glimpse | None = None
    """Where a key frame shows that."""
    text: str | None = None
    """A navigator's own words for it. Without them, it is worded by its type."""

    @property
    def proposal(self) -> bool:
        """A confirmation that points at nothing asks for consent, as to searching elsewhere."""
        return self.type == "confirmation" and self.point is None


@dataclass(frozen=True)
class Reading:
    """What a goal or an answer says about the wanted object. None is "not said"."""

    category: str | None = None
    colour: str | None = None
    room: str | None = None
    near: str | None = None
    turn: Turn | None = None
    yes: bool | None = None
    excluded: tuple[str, ...] = ()
    """Colours, rooms, landmarks and turns that the speaker ruled out."""
    avoid: tuple[str, ...] = ()
    """Rooms and things that the robot must keep away from."""


@dataclass(frozen=True)
class Goal:
    """One thing to find."""

    text: str
    reading: Reading
    plain: bool = True
    """The rules knew every word of it, so a language model has nothing to add."""


@dataclass(frozen=True)
class Exchange:
    """A question as it was put, and what came back."""

    question: Question
    wording: str
    answer: str | None
    """None for silence."""
    reading: Reading
    plain: bool = True
    """As for a `Goal`."""

"""One request, from its words and picture to the outcome of each of its goals."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from threading import Event
from typing import TYPE_CHECKING

from tandem.arrays import Array
from tandem.dialogue import Goal
from tandem.errors import BadInput, Cancelled
from tandem.illustrations import Likeness
from tandem.pictures import shrunk
from tandem.vocabulary import synonyms
from tandem_llm.settings import ModelSettings
from tandem_llm.usage import Call, Usage
from tandem_planner.brief import Brief
from tandem_planner.mission import Mission, Outcome, Roles, Witness
from tandem_planner.navigators import agent_named
from tandem_planner.settings import PlannerSettings

if TYPE_CHECKING:
    from tandem_planner.mllm.counsel import Counsel

_PICTURE_PX = 640
"""A goal's picture goes with every step's prompt, so it is kept small."""
_OF_THE_PICTURE = re.compile(
    r" ?\b(in|on|from) (this|the|my) (picture|photo|photograph|image)\b", re.I
)
"""Beside a picture, these words name no landmark."""


class Errand:
    """Call `read`, and then `pursue` for each goal in turn. Nothing moves before the first."""

    def __init__(self, navigator: str, model: ModelSettings, cancel: Event) -> None:
        """Raises if the navigator needs a model and has none, or the model cannot be reached."""
        self._agent, self._cancel = agent_named(navigator, model), cancel
        self._unheard: list[Call] = []
        self._listener: Callable[[Call], None] = self._unheard.append
        self._counsel: Counsel | None = None
        if model.url is not None:
            from tandem_planner.mllm import counsel  # The client takes half a second to import.

            self._counsel = counsel.Counsel(model, lambda call: self._listener(call), self._check)

    @property
    def model(self) -> str | None:
        """The name of the model in use."""
        return self._counsel.model if self._counsel else None

    def listen(self, listener: Callable[[Call], None]) -> None:
        """Show it every call to the model, those already made included."""
        self._listener = listener
        while self._unheard:
            listener(self._unheard.pop(0))

    def read(
        self,
        text: str,
        picture: Array | None,
        understand: Callable[[str], list[Goal]],
        recognise: Callable[[Array], Likeness],
    ) -> list[Brief]:
        """The goals in order. A picture is of the first, and stands in for words that lack it."""
        picture = None if picture is None else shrunk(picture, _PICTURE_PX)
        likeness = Likeness() if picture is None else recognise(picture)
        text = text if picture is None else _OF_THE_PICTURE.sub("", text)
        goals = understand(text) if text.strip() or picture is None else []
        if picture is not None and not (goals and goals[0].reading.category):
            words = self._counsel.read_picture(picture) if self._counsel else None
            goals = _pictured(words or likeness.words, likeness, goals, understand)
        elif self._counsel and not all(goal.plain for goal in goals):
            goals = self._counsel.read_goals(text, goals)
        for goal in goals:
            _require_feasible(goal)
        first, *rest = (Brief(goal.text, goal.reading) for goal in goals)
        return [replace(first, picture=picture, looks=likeness.embedding), *rest]

    def pursue(
        self, brief: Brief, roles: Roles, settings: PlannerSettings, witnesses: Sequence[Witness]
    ) -> Outcome:
        """Search for one goal, with limits and caps of its own."""
        settings = self._agent.settings(settings)
        mission = Mission(brief, roles, settings, self._cancel)
        if self._counsel is None:
            return mission.run(self._agent.rules(settings), witnesses)
        return self._counsel.guide(mission, self._agent, brief, settings, witnesses)

    def _check(self) -> None:
        if self._cancel.is_set():
            raise Cancelled("the search was cancelled")


def overall(briefs: Sequence[Brief], outcomes: Sequence[Outcome]) -> Outcome:
    """Goals in a row take the worst of their verdicts. The object is that of the last."""
    if len(briefs) <= 1:
        return outcomes[0]
    last, found = outcomes[-1], sum(outcome.verdict == "found" for outcome in outcomes)
    telling = next((n for n, o in enumerate(outcomes) if o.verdict != "found"), len(outcomes) - 1)
    settled = sum(outcome.verdict != "gave_up" for outcome in outcomes) == len(briefs)
    if not settled:
        telling = next((n for n, o in enumerate(outcomes) if o.verdict == "gave_up"), telling)
    return replace(
        last if found == len(briefs) else replace(last, instance=None, confidence=None),
        verdict="found" if found == len(briefs) else "not_found" if settled else "gave_up",
        evidence=outcomes[telling].evidence,
        reason=f"Found {found} of {len(briefs)}. Goal {telling + 1}: {outcomes[telling].reason}",
        exchanges=tuple(exchange for outcome in outcomes for exchange in outcome.exchanges),
        usage=sum((outcome.usage for outcome in outcomes), Usage()),
    )


def _pictured(
    words: str | None, likeness: Likeness, said: list[Goal], understand: Callable[[str], list[Goal]]
) -> list[Goal]:
    """The picture's own goal, with whatever else the words said of it: "find this, in the den"."""
    goal = understand(words)[0] if words else None
    if goal is None or goal.reading.category is None:
        raise BadInput(
            "a picture without words needs a language model, or the real detector "
            "(--perception pixels, perception:=pixels)"
            if likeness.embedding is None and not words
            else "the picture shows no one thing that the robot knows: name it in words"
        )
    if not said:
        return [goal]
    seen, told = goal.reading, said[0].reading
    reading = replace(told, category=seen.category, colour=told.colour or seen.colour)
    return [Goal(f"{said[0].text} ({goal.text})", reading), *said[1:]]


def _require_feasible(goal: Goal) -> None:
    if goal.reading.category is None:
        raise BadInput(
            f"{goal.text[:80]!r} names nothing to find: try, for example, 'Find a laptop'"
        )
    for name in set(goal.reading.avoid) & set(synonyms("other places")):
        raise BadInput(
            f"the robot cannot recognise a {name}, so it cannot promise to stay out: "
            "close it with a keep-out area"
        )

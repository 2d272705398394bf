"""What TANDEM and DyNaVLM share: a step is a generator that yields decisions to the mission."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import replace
from typing import Any, TypeVar

from tandem.errors import ModelFailure
from tandem.geometry import Extent, Point2, Pose
from tandem.illustrations import Label
from tandem.places import BlockedDirection, Instance, Progress
from tandem_llm.consultant import Consultant
from tandem_llm.prompting import Prompt
from tandem_planner import wording
from tandem_planner.approach import Approaches
from tandem_planner.brief import Brief
from tandem_planner.decisions import Decision, GiveUp, Look, Move, NotFound, Situation, Stop
from tandem_planner.evidence import chance_in
from tandem_planner.mllm.room_search import RoomSearch, room_search
from tandem_planner.mllm.words import CLOSE_M, label_of
from tandem_planner.rooms import vantage_on
from tandem_planner.settings import PlannerSettings

_Result = TypeVar("_Result")
Steps = Generator[Decision, None, _Result]

_LEAST_PROBABILITY = 0.1
_MOST_CANDIDATES = 8
_HISTORY = 10
_SAME_GOAL_M = 0.2
_MOST_STRIDES = 25
_IDLE_STEPS, _IDLE_M = 8, 0.5
"""So many steps on one spot with no question mean that the model is getting nowhere."""


class SteppedNavigator(ABC):
    """Runs one `_step` after another. After each yield, `situation` is the new one."""

    situation: Situation

    def __init__(self, brief: Brief, settings: PlannerSettings, model: Consultant) -> None:
        self.brief, self.settings, self.model = brief, settings, model
        self.history: deque[str] = deque(maxlen=_HISTORY)
        self.trail: list[Point2] = []
        """Where each step began."""
        self.search: RoomSearch | None = None
        """At the start of the step, if the goal names a room."""
        self._approaches = Approaches(settings)
        self._running: Steps[None] | None = None
        self._shown: tuple[Instance, ...] = ()
        self._idle: tuple[Point2, int, int] | None = None

    def decide(self, situation: Situation) -> Decision:
        self.situation = situation
        while True:
            running, self._running = self._running or self._begin(), None
            if (decision := next(running, None)) is not None:
                self._running = running
                return replace(decision, seen=self._shown)

    @abstractmethod
    def _step(self) -> Steps[None]:
        """Look, consult the model, and act on its reply. It yields at least once."""

    def _begin(self) -> Steps[None]:
        pose, asked = self.situation.pose, len(self.situation.facts.exchanges)
        at, asked_then, steps = self._idle or (pose.xy, asked, 0)
        stuck = pose.distance_to(at) < _IDLE_M and asked == asked_then
        self._idle = (at, asked, steps + 1) if stuck else (pose.xy, asked, 1)
        if stuck and steps >= _IDLE_STEPS:
            raise ModelFailure(f"it has got nowhere in {_IDLE_STEPS} steps")
        self.trail.append(pose.xy)
        return self._in_two_stages()

    def _in_two_stages(self) -> Steps[None]:
        """ROAM: the robot walks to a mapped room of the named type, and the model searches it."""
        search = self.search = room_search(self.situation, self.settings)
        if search and search.evidence.suffices(self.settings.miss_chance):
            yield Decision(NotFound(), "")
        elif search and search.entrance and not search.inside and not self._fitting():
            room, view = search.evidence.goal.room, search.entrance
            yield from self.go(Move(view.position, view.headings_rad), f"Going to the {room}.")
            self.history.append(f"The robot took you to what may be the {room}.")
        else:
            yield from self._step()

    def _fitting(self) -> bool:
        """Whether a candidate that may be in the named room is still to be judged."""
        facts = self.situation.facts
        open_to_doubt = [c for c in self.candidates() if not facts.denies(c.extent)]
        centres = [vantage_on(candidate) for candidate in open_to_doubt]
        return bool((chance_in(facts.goal.room, centres, self.situation) > 0.5).any())

    def declare_absent(self, why: str) -> Steps[None]:
        """Without the evidence for it, the robot gathers more."""
        assert self.search
        if self.search.evidence.suffices(self.settings.miss_chance):
            yield Decision(NotFound(), why)
            return
        refusal = f"That is too soon for NOT FOUND. {self.search.evidence.progress}"
        self.history.append(f"You said that it is not there. {refusal}")
        reason = f"The model says that it is not there. {why} {refusal}"
        if view := self.search.best_view or next(iter(self.situation.places), None):
            yield from self.go(Move(view.position, view.headings_rad), reason)
        else:
            yield Decision(GiveUp(), reason)

    def candidates(self) -> list[Instance]:
        """The likeliest instances of the goal's category."""
        now = self.situation
        found = now.memory.query(now.facts.category, now.observed_s)
        likely = [instance for instance in found if instance.probability > _LEAST_PROBABILITY]
        self._shown = tuple(sorted(likely, key=lambda i: -i.probability)[:_MOST_CANDIDATES])
        return list(self._shown)

    def labels(self, candidates: list[Instance]) -> tuple[Label, ...]:
        return tuple(map(label_of, candidates))

    def ask(self, asked: Prompt, form: Any, vet: Callable[[Any], None] = lambda _: None) -> Any:
        return self.model.ask(asked, form, self.situation.deadline.check, vet)

    def cast(self, waypoint: Point2) -> Point2 | None:
        """Where a ray to the waypoint ends, unless the robot has just failed to get there."""
        end = self.situation.executor.cast(waypoint)
        tried = end and any(math.dist(end, point) < _SAME_GOAL_M for point in self.situation.shut)
        return None if tried else end

    def walk(self, waypoint: Point2, reason: str) -> Steps[bool]:
        """Go as far towards a waypoint as a ray allows. False if the way is blocked."""
        now = self.situation
        if (goal := self.cast(waypoint)) is None:
            now.memory.record(BlockedDirection(now.pose, waypoint, now.deadline.clock.now_s()))
            yield Decision(Look(()), f"{reason} That way is blocked.")
            return False
        return (yield from self.go(Move(goal, ()), reason))

    def go(self, move: Move, reason: str) -> Steps[bool]:
        """Keep to a move, stride after stride. False if it is blocked."""
        for _ in range(_MOST_STRIDES):
            yield Decision(move, reason)
            if self.situation.progress is not Progress.PARTWAY:
                break
        return self.situation.progress is not Progress.BLOCKED

    def approach(self, candidate: Instance, to_ask: bool = False) -> Steps[Instance | None]:
        """Walk up to a candidate and face it. None if it is out of reach, or was not there."""
        for _ in range(_MOST_STRIDES):
            self._approaches.update(self.situation.pose)
            spot = Extent.at(candidate.extent.centre[:2])
            same = [
                c for c in self.candidates() if c.id == candidate.id or not c.extent.gap_to(spot)
            ]
            if not same:
                return None
            candidate = same[0]
            stand = self._approaches.stand(candidate, self.situation, to_ask)
            if stand is None or stand == self.situation.pose:
                break
            self._approaches.head_for(candidate, stand)
            reason = f"Going up to {wording.describe(candidate)}."
            yield Decision(Move(stand, (stand.yaw_rad,)), reason)
        close = self.situation.executor.range_to(candidate.extent) <= CLOSE_M
        return candidate if close and not candidate.remembered else None

    def stop_at(self, candidate: Instance, score: int, why: str) -> Steps[None]:
        """The model has no sense of metres, so the executor covers the last few."""
        if reached := (yield from self.approach(candidate)):
            reason = f"It is {wording.describe(reached)}, says the model. {why}"
            yield Decision(Stop(reached, score / 100), reason.strip())
        else:
            self.history.append(f"You chose #{candidate.id}, but it is not there or not in reach.")
            yield Decision(Look(()), f"It could not get to {wording.describe(candidate)}.")


def heading_from(start: Pose, point: Point2) -> float:
    """The heading that faces a point."""
    return start.yaw_rad + start.bearing_to(point)

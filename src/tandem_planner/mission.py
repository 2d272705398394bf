"""The mission loop. It carries out a navigator's decisions, and alone holds the limits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from threading import Event
from typing import Literal, Protocol

from tandem.budget import Clock, Deadline
from tandem.dialogue import Exchange, Question
from tandem.errors import Cancelled, OutOfTime
from tandem.geometry import Pose
from tandem.heap import exempt_libraries
from tandem.places import BLOCKED_FOR_S, BlockedDirection, Instance, Progress
from tandem.roles import Executor, Grounder, Memory, Oracle
from tandem.sensing import same_view
from tandem_llm.usage import Usage
from tandem_planner.avoidance import Avoidance
from tandem_planner.brief import Brief
from tandem_planner.decisions import (
    PANORAMA_VIEWS,
    Ask,
    Decision,
    GiveUp,
    Look,
    Move,
    Navigator,
    NotFound,
    Situation,
    Stop,
)
from tandem_planner.facts import FactBase
from tandem_planner.findings import Evidence
from tandem_planner.recovery import Recovery
from tandem_planner.settings import PlannerSettings

Verdict = Literal["found", "not_found", "gave_up"]
_COASTING_M = 0.3
_WARY_STRIDE_M = 0.7
"""With places to avoid, it checks for them this often."""
_ODOMETRY_SLACK = 0.01
"""The distance limit is kept with this much to spare, for stopping and for drift."""
_MOST_IDLE_DECISIONS = 200
"""So many decisions in a row that get it nowhere mean that the robot is shut in."""


@dataclass(frozen=True)
class Roles:
    """Everything that the planner makes requests of."""

    oracle: Oracle
    grounder: Grounder
    executor: Executor
    memory: Memory
    clock: Clock


class Witness(Protocol):
    """Is told what happens, to narrate or record it."""

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        """With the time and the distance that the goal has taken so far."""

    def answered(self, exchange: Exchange) -> None: ...


@dataclass(frozen=True)
class Outcome:
    """How a search ended."""

    verdict: Verdict
    reason: str
    exchanges: tuple[Exchange, ...]
    instance: Instance | None = None
    confidence: float | None = None
    cancelled: bool = False
    usage: Usage = field(default_factory=Usage)
    model_failed: bool = False
    """It gave up because the model failed, and was not allowed to fall back."""
    evidence: Evidence | None = None
    """For NOT FOUND; or for the goal's own words, if FOUND came of an offer."""


class Mission:
    """One goal, from its words to its verdict."""

    def __init__(
        self, goal: Brief | str, roles: Roles, settings: PlannerSettings, cancel: Event
    ) -> None:
        """Plain words are read by the rules alone, and only their first goal is pursued."""
        if isinstance(goal, str):
            goal = Brief(goal, roles.oracle.understand(goal)[0].reading)
        self._roles, self._settings = roles, settings
        self._facts = FactBase(goal.reading, roles.executor.pose(), goal.looks)
        self._avoidance = Avoidance(
            goal.reading.avoid, settings.keep_away_m, roles.memory, roles.executor
        )
        self._deadline = Deadline(roles.clock, roles.clock.now_s() + settings.limits.time_s, cancel)
        self._allowance_m = settings.limits.path_m * (1 - _ODOMETRY_SLACK) - _COASTING_M
        self._odometer_limit_m = roles.executor.travelled_m() + self._allowance_m
        self._recovery = Recovery(settings)
        self._observed_s = 0.0
        self._progress: Progress | None = None

    def run(
        self, navigator: Navigator, witnesses: Sequence[Witness] = (), look_round: bool = True
    ) -> Outcome:
        """Without `look_round`, the navigator takes its own first panorama."""
        try:
            self._roles.grounder.watch_for(self._facts.category, self._facts.watched, afresh=True)
            if look_round:
                self._look_round()
            return self._search(navigator, witnesses)
        except (Cancelled, OutOfTime) as ending:
            return self._gave_up(f"{str(ending).capitalize()}.", isinstance(ending, Cancelled))
        except KeyboardInterrupt:
            return self._gave_up("The search was interrupted.", cancelled=True)

    def _look_round(self) -> None:
        yaw_rad = self._roles.executor.pose().yaw_rad
        panorama = [yaw_rad + view * math.tau / PANORAMA_VIEWS for view in range(PANORAMA_VIEWS)]
        self._observed_s = self._roles.executor.look(panorama, self._deadline).stamp_s

    def _decide(self, navigator: Navigator, situation: Situation) -> Decision:
        """Leaving a place that is to be avoided comes before whatever the navigator wants."""
        avoidance = self._avoidance
        avoidance.update(situation.pose)
        if way_out := avoidance.way_out(situation.pose, situation.shut):
            reason = f"Moving away from what it is to avoid ({', '.join(avoidance.names)})."
            return Decision(Move(way_out, ()), reason, avoided=avoidance.areas)
        if avoidance.strayed:
            reason = "It is in a place that it was told to avoid, and knows no way out."
            return Decision(GiveUp(), reason, avoided=avoidance.areas)
        decision = self._recovery.follow_up(situation) or self._recovery.review(
            navigator.decide(situation), situation
        )
        return replace(decision, avoided=avoidance.areas)

    def _search(self, navigator: Navigator, witnesses: Sequence[Witness]) -> Outcome:
        roles, idle = self._roles, 0
        while idle < _MOST_IDLE_DECISIONS:
            self._deadline.check()
            situation = self._situation()
            decision = self._decide(navigator, situation)
            exempt_libraries()
            time_s = self._settings.limits.time_s - self._deadline.left_s
            for witness in witnesses:
                witness.decided(decision, time_s, self._allowance_m - situation.path_left_m)
            match decision.action:
                case Stop(instance, confidence):
                    found = self._ended("found", decision.reason, self._recovery.first_evidence)
                    return replace(found, instance=instance, confidence=confidence)
                case NotFound(evidence):
                    return self._ended("not_found", decision.reason, evidence)
                case Ask() if situation.questions_left == 0:
                    return self._gave_up("The question limit was reached.")
                case Ask() as ask:
                    self._ask(ask, witnesses)
                case Move() if situation.path_left_m <= 0:
                    return self._gave_up("The distance limit was reached.")
                case Move() as move:
                    self._move(move, situation.path_left_m)
                case Look(headings_rad):
                    self._look(headings_rad)
                case _:
                    return self._gave_up(decision.reason)
            unmoved = same_view(situation.pose, roles.executor.pose())
            idle = idle + 1 if unmoved and not isinstance(decision.action, Ask) else 0
        return self._gave_up("It can make no progress from here.")

    def _situation(self) -> Situation:
        facts, executor = self._facts, self._roles.executor
        questions = (
            0 if facts.unresponsive else self._settings.limits.questions - len(facts.exchanges)
        )
        path_left_m = self._odometer_limit_m - executor.travelled_m()
        memory, fresh_s = self._roles.memory, self._roles.clock.now_s() - BLOCKED_FOR_S
        shut = tuple(way.goal for way in memory.blocked_directions() if way.stamp_s > fresh_s)
        return Situation(
            facts,
            executor,
            memory,
            self._roles.grounder,
            self._deadline,
            executor.pose(),
            self._observed_s,
            questions,
            path_left_m,
            shut,
            self._progress,
        )

    def _ask(self, ask: Ask, witnesses: Sequence[Witness]) -> None:
        facts, price = self._facts, self._settings.prices.of(ask.type)
        point, view = (ask.about.extent.centre, ask.about.best_view) if ask.about else (None, None)
        question = Question(
            len(facts.exchanges) + 1, ask.type, facts.category, price, point, view, ask.text
        )
        exchange = self._roles.oracle.ask(question, self._deadline)
        facts.add(exchange, self._roles.executor.pose())
        self._roles.grounder.watch_for(facts.category, facts.watched)
        for witness in witnesses:
            witness.answered(exchange)

    def _move(self, move: Move, path_left_m: float) -> None:
        executor = self._roles.executor
        point = move.goal.xy if isinstance(move.goal, Pose) else move.goal
        # A stride that would end just short of the goal is lengthened.
        stride_m = min(self._settings.stride_m, move.stride_m)
        stride_m *= 1.6 if executor.pose().distance_to(point) < 1.4 * stride_m else 1
        stride_m = min(stride_m, _WARY_STRIDE_M) if self._facts.avoid else stride_m
        motion = executor.move(move.goal, min(stride_m, path_left_m), self._deadline)
        self._progress = motion.progress
        if motion.progress is Progress.BLOCKED:
            self._roles.memory.record(
                BlockedDirection(executor.pose(), point, self._roles.clock.now_s())
            )
        elif motion.progress is Progress.ARRIVED:
            motion = executor.look(move.headings_rad, self._deadline)
        elif self._facts.avoid:  # One more view, by which to know a room before it is entered.
            motion = executor.look([executor.pose().yaw_rad], self._deadline)
        self._observed_s = motion.stamp_s

    def _look(self, headings_rad: Sequence[float]) -> None:
        for heading_rad in headings_rad:
            self._observed_s = self._roles.executor.look([heading_rad], self._deadline).stamp_s

    def _gave_up(self, reason: str, cancelled: bool = False) -> Outcome:
        return replace(self._ended("gave_up", reason), cancelled=cancelled)

    def _ended(self, verdict: Verdict, reason: str, evidence: Evidence | None = None) -> Outcome:
        return Outcome(verdict, reason, tuple(self._facts.exchanges), evidence=evidence)

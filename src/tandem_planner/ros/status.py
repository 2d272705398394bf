"""Publishes how a goal is going: its status, feedback, markers and result."""

import time
from collections.abc import Callable, Sequence
from typing import Any
from uuid import uuid4

from geometry_msgs.msg import PoseStamped
from tandem_msgs.action import FindObject
from tandem_msgs.msg import Candidate, GoalOutcome, Status

from tandem.dialogue import Exchange
from tandem.places import Instance
from tandem_llm.usage import Usage
from tandem_planner.brief import Brief
from tandem_planner.decisions import Ask, Decision, Move
from tandem_planner.mission import Outcome
from tandem_planner.watchdog import Fault
from tandem_ros import displays, interfaces
from tandem_ros.convert import to_message
from tandem_ros.host import Host
from tandem_ros.spatial import to_point

_SHOWN_S = 1.0
"""The status holds only its last message, so a verdict stays for this long before the next goal."""


def summary(
    briefs: Sequence[Brief], outcomes: Sequence[Outcome], model: str | None
) -> dict[str, Any]:
    """The result's fields on each goal and on the model."""
    usage = sum((outcome.usage for outcome in outcomes), Usage())
    goals = [
        to_message(
            GoalOutcome,
            goal=brief.text,
            verdict=outcome.verdict,
            reason=outcome.reason,
            position=outcome.instance and outcome.instance.extent.centre,
        )
        for brief, outcome in zip(briefs, outcomes, strict=False)
    ]
    return {
        "goals": goals,
        "model": model,
        "model_calls": usage.calls,
        "model_failures": usage.failures,
        "model_tokens": usage.tokens,
        "fallback_steps": usage.fallback_steps,
    }


class StatusBoard:
    """A `Witness` for one goal after another."""

    def __init__(self, host: Host) -> None:
        self._host, self._publish = host, host.publisher(interfaces.STATUS)
        self._draw = host.publisher(interfaces.CANDIDATE_MARKERS)
        self._path_m = self._earlier_m = 0.0
        self._walking = False
        self._fields: dict[str, Any] = {}
        self._feedback: Callable[[Any], None] = lambda _: None
        self._candidates: list[tuple[Instance, float]] = []
        self._exchanges: list[Exchange] = []
        self.show(state=Status.IDLE, text="Ready for a goal.")

    def begin(self, goal: str, feedback: Callable[[Any], None]) -> None:
        self._fields, self._feedback = {"goal_id": uuid4().hex, "goal": goal}, feedback
        self._candidates, self._exchanges, self._path_m, self._earlier_m = [], [], 0.0, 0.0

    def carry_on(self, outcome: Outcome) -> None:
        """One goal of several has ended. The next gets an id of its own, and the totals go on."""
        self.ended(outcome)
        time.sleep(_SHOWN_S)
        self._fields, self._candidates = {"goal_id": uuid4().hex}, []
        self._earlier_m = self._path_m

    def show(self, **changes: Any) -> None:
        self._fields |= changes
        status = to_message(Status, **self._fields, **self._so_far())
        self._publish(status)
        self._feedback(FindObject.Feedback(status=status))
        self._draw(displays.candidates(self._candidates, self._host.header(0)))

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        self._path_m = self._earlier_m + path_m
        if belief := decision.belief:
            self._candidates = list(
                zip(belief.candidates, belief.probabilities.tolist(), strict=False)
            )
        state = Status.ASKING if isinstance(decision.action, Ask) else Status.SEARCHING
        # An aside leaves the last words standing, unless those were of a question.
        stands = decision.aside and self._walking
        self._walking = isinstance(decision.action, Move)
        self.show(state=state, **({} if stands else {"text": decision.reason}))

    def answered(self, exchange: Exchange) -> None:
        self._exchanges.append(exchange)
        self.show(state=Status.SEARCHING)

    def failed(self, fault: Fault, **result: Any) -> Any:
        """The action's result for an error."""
        self.show(state=Status.FAILED, text=fault.reason)
        code = getattr(FindObject.Result, fault.code)
        return to_message(
            FindObject.Result, error_code=code, reason=fault.reason, **result, **self._so_far()
        )

    def ended(self, outcome: Outcome, **result: Any) -> Any:
        """The action's result for a verdict."""
        position = outcome.instance and outcome.instance.extent.centre
        self.show(state=outcome.verdict, text=outcome.reason, position=position)
        if position:
            result |= {
                "pose": PoseStamped(header=self._host.header()),
                "confidence": outcome.confidence,
            }
            result["pose"].pose.position = to_point(position)
        return to_message(
            FindObject.Result,
            verdict=outcome.verdict,
            reason=outcome.reason,
            evidence=outcome.evidence,
            **result,
            **self._so_far(),
        )

    def _so_far(self) -> dict[str, Any]:
        return {
            "candidates": [
                to_message(Candidate, instance=i, chance=p) for i, p in self._candidates
            ],
            "exchanges": self._exchanges,
            "cost": sum(exchange.question.price for exchange in self._exchanges),
            "path_m": self._path_m,
        }

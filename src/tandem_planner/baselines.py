"""What `belief` is measured against. Each keeps all of it but the choice that it is named for."""

import math
from dataclasses import replace

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import QuestionType
from tandem.geometry import Point2
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.decisions import PANORAMA_VIEWS, Ask, Decision, Look, Situation
from tandem_planner.evidence import chance_in
from tandem_planner.options import Options
from tandem_planner.pricing import Appraisal
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Act

_LIKELY = 0.3
"""A match less likely than this to be the right kind of thing waits until no frontier is left."""
_FRONTIER_M2 = 2.0
"""An unknown patch smaller than this is a shadow behind furniture, and also waits."""
_SAME_GOAL_M, _HEAD_START_M = 1.0, 2.0
"""The goal that it is walking to counts as this much nearer, or it would dither between two."""
_OPENING: tuple[QuestionType, ...] = ("appearance", "region", "route")
_ROUTE_EVERY_M = 10.0
_KEPT_FOR_CONFIRMING = 2
_INSIDE_M, _SURE_OF_ROOM = 1.0, 0.7
_FITS, _MAY_FIT = 0.5, 0.1


class ConfirmOnly(BeliefNavigator):
    """`belief` with confirmations alone."""

    def open_questions(
        self, options: Options, best: int | None, situation: Situation
    ) -> tuple[Appraisal, ...]:
        return ()


class AskFreely(ConfirmOnly):
    """`belief`'s search, with questions by rote: all at the start, the route every 10 m."""

    def __init__(self, settings: PlannerSettings) -> None:
        super().__init__(settings)
        self._unasked, self._route_at_m = list(_OPENING), math.inf

    def decide(self, situation: Situation) -> Decision:
        walked_m, left = situation.executor.travelled_m(), situation.questions_left
        if self._unasked and left:
            kind, reason = self._unasked.pop(0), "as it does at every start"
        elif walked_m >= self._route_at_m and left > _KEPT_FOR_CONFIRMING:
            kind, reason = "route", f"as it does every {_ROUTE_EVERY_M:.0f} m"
        else:
            return super().decide(situation)
        self._route_at_m = walked_m + _ROUTE_EVERY_M
        return Decision(Ask(kind), f"Asking about its {kind}, {reason}.")

    def choose(self, options: Options, situation: Situation) -> tuple[int | None, Act]:
        best, act = super().choose(options, situation)
        if best is not None and act is Act.STOP and options.itinerary.confirm_factors[best]:
            return best, Act.CONFIRM
        return best, act


class FirstMatch(ConfirmOnly):
    """Walks to the nearest frontier, and stops at the first match.

    A match is a candidate that `belief`, with a confirmation to spend, would not walk past.
    """

    def __init__(self, settings: PlannerSettings) -> None:
        super().__init__(settings)
        self._heading_for: Point2 | None = None
        self._may_ask = False

    def decide(self, situation: Situation) -> Decision:
        self._may_ask = situation.questions_left > 0
        return super().decide(replace(situation, questions_left=max(situation.questions_left, 1)))

    def choose(self, options: Options, situation: Situation) -> tuple[int | None, Act]:
        belief, metres = options.belief, options.itinerary.metres[-1, :-1].copy()
        count, acts = len(belief.candidates), options.itinerary.worths(*[belief.weights] * 2)[1]
        reachable, is_place = metres < situation.path_left_m, np.arange(len(metres)) >= count
        match = ~is_place & (acts != Act.PASS)
        likely = [c.probability >= _LIKELY for c in belief.candidates]
        wide = [place.unexplored_m2 >= _FRONTIER_M2 for place in belief.places]
        pressing, confirmed = np.array(likely + wide, bool), self._confirmed(options, situation)
        if (last := self._heading_for) and situation.pose.distance_to(last) > _SAME_GOAL_M / 2:
            metres -= [
                _HEAD_START_M * (math.dist(at, last) < _SAME_GOAL_M) for at in options.stands
            ]
        for tier in (confirmed & match, match & pressing, is_place & pressing, match, is_place):
            if (tier & reachable).any():
                best = int(np.argmin(np.where(tier & reachable, metres, np.inf)))
                self._heading_for = options.stands[best]
                return best, self._at_match(options, best)
        return None, Act.PASS

    def _at_match(self, options: Options, best: int) -> Act:
        return Act.STOP

    @staticmethod
    def _confirmed(options: Options, situation: Situation) -> Array:
        asked = (situation.facts.confirmations_of(c.extent) for c in options.belief.candidates)
        yes = [any(fact.reading.yes for fact in facts) for facts in asked]
        return np.array(yes + [False] * len(options.belief.places), bool)


class ConfirmEach(FirstMatch):
    """Walks to the nearest frontier, and confirms each match until it hears yes."""

    def _at_match(self, options: Options, best: int) -> Act:
        askable = self._may_ask and options.itinerary.confirm_factors[best] > 0
        return Act.CONFIRM if askable else Act.STOP


class OneLook(BeliefNavigator):
    """Finds the named room as `belief` does, looks round once, and checks what that showed."""

    def __init__(self, settings: PlannerSettings) -> None:
        super().__init__(settings)
        self._looked = False

    def decide(self, situation: Situation) -> Decision:
        pose = situation.pose
        if not self._looked and self._well_inside(situation):
            self._looked = True
            turns = np.arange(1, PANORAMA_VIEWS + 1) * math.tau / PANORAMA_VIEWS
            return Decision(Look(tuple((pose.yaw_rad + turns).tolist())), "Looking round once.")
        return super().decide(situation)

    def shown_absent(self, options: Options, situation: Situation) -> bool:
        belief = options.belief
        open_matches = any(
            weight > _FITS or (weight > _MAY_FIT and not self._approaches.settled(match, situation))
            for match, weight, metres in zip(
                belief.candidates, belief.weights, options.itinerary.metres[-1], strict=False
            )
            if math.isfinite(metres)
        )
        return self._looked and not open_matches and super().shown_absent(options, situation)

    @staticmethod
    def _well_inside(situation: Situation) -> bool:
        """Past the doorway, from where half of a room is hidden."""
        around = [situation.pose.to_world((ahead_m, 0.0)) for ahead_m in (0.0, -_INSIDE_M)]
        return bool(chance_in(situation.facts.goal.room, around, situation).min() > _SURE_OF_ROOM)

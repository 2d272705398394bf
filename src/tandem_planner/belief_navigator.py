"""The `belief` navigator: does whatever has the highest expected score."""

import math
from dataclasses import replace

import numpy as np

from tandem.dialogue import QuestionType
from tandem.geometry import Point2
from tandem_planner import wording
from tandem_planner.any_fit import first_to_settle
from tandem_planner.approach import Approaches
from tandem_planner.decisions import Ask, Decision, GiveUp, Move, NotFound, Situation, Stop
from tandem_planner.evidence import examine
from tandem_planner.glances import Glances
from tandem_planner.options import Options, lay_out
from tandem_planner.pricing import Appraisal, appraise, appraise_confirmation
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Act

_OPEN_QUESTIONS: tuple[QuestionType, ...] = ("appearance", "region", "route")
_URGENT = 0.025
"""A question that loses under this share of its price by waiting can wait: it may be needless."""
_COMMITMENT = 0.006
"""The least bonus for keeping to the last goal, so that near ties do not make the robot dither."""
_SAME_GOAL_M = 0.6
_DECIDED = 0.85
"""With this much chance on a candidate worth stopping at, the robot takes no more detours."""
_UNFINISHED_M2, _PATIENCE = 15.0, 5.0
_HOPELESS = 2e-4
_CRUMB = 0.004
"""With nobody to ask, a place with less chance than this is not searched for a look-alike."""


class BeliefNavigator:
    """Expected value over an explicit belief. One instance serves one goal."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._approaches, self._glances = Approaches(settings), Glances()
        self._any_will_do = settings.limits.questions == 0
        self._last_goal: Point2 | None = None

    def decide(self, situation: Situation) -> Decision:
        self._approaches.update(situation.pose)
        options = lay_out(situation, self._approaches, self._settings)
        if self.shown_absent(options, situation):
            return Decision(NotFound(), "", options.belief)
        best, act = self.choose(options, situation)
        if best is None and options.out_of_reach:
            reason = "What is left to check lies beyond the distance limit."
            step = Decision(GiveUp(spent=True), reason)
        elif best is None:
            reason = wording.why_give_up(options.belief, options.itinerary, situation)
            step = Decision(GiveUp(), reason)
        else:
            glance = self._glances.instead_of(best, options, situation)
            step = glance or self._step(options, best, act, situation)

        appraisals = self.open_questions(options, best, situation)
        worthwhile = [appraisal for appraisal in appraisals if appraisal.gain > appraisal.price]
        # A step that asks or ends the search leaves no later moment for another question.
        can_wait = isinstance(step.action, Move)
        if any(a.urgency >= _URGENT * a.price or not can_wait for a in worthwhile):
            asked = max(worthwhile, key=lambda appraisal: appraisal.gain - appraisal.price)
            reason = wording.why_ask(f"Asking about its {asked.type}", asked)
            return Decision(Ask(asked.type), reason, options.belief, appraisals)
        self._last_goal = None if best is None else options.stands[best]
        return replace(step, belief=options.belief, appraisals=(*appraisals, *step.appraisals))

    def shown_absent(self, options: Options, situation: Situation) -> bool:
        """Whether the evidence is enough for NOT FOUND. Most often that is plainly not so."""
        belief, goal = options.belief, situation.facts.goal
        if any(fact.reading.yes for fact in situation.facts if fact.point):
            return False
        left_m2 = sum(place.unexplored_m2 + place.unsearched_m2 for place in belief.places)
        if not goal.room and left_m2 > _UNFINISHED_M2:
            return False
        # With no room named, nothing says that the person is wrong, and a question may still help.
        patience = _PATIENCE if situation.questions_left and not goal.room else 1
        evidence = examine(situation, self._settings, in_full=False)
        return evidence.suffices(self._settings.miss_chance / patience)

    def choose(self, options: Options, situation: Situation) -> tuple[int | None, Act]:
        """The hypothesis to settle first, if any is worth it, and what to do there."""
        belief, last = options.belief, self._last_goal
        bonus = np.ones(len(options.stands))
        if last and situation.pose.distance_to(last) > _SAME_GOAL_M / 2:
            extra = max(_COMMITMENT, options.itinerary.metre_cost)
            bonus += [extra * (math.dist(at, last) < _SAME_GOAL_M) for at in options.stands]
        if self._any_will_do:
            settled = [
                self._approaches.settled(candidate, situation, to_stop=False)
                or stand == situation.pose.xy
                for candidate, stand in zip(belief.candidates, options.stands, strict=False)
            ]
            return first_to_settle(options, settled, bonus), Act.STOP
        worths, acts = options.itinerary.worths(belief.weights, belief.weights)
        hopeful = worths > _HOPELESS * belief.weights.sum()
        is_place = np.arange(len(worths)) >= len(belief.candidates)
        if situation.facts.unresponsive:
            hopeful &= ~is_place | (belief.probabilities[:-1] > _CRUMB)
        if not hopeful.any():
            return None, Act.PASS
        worths *= bonus
        unsearched = hopeful & is_place
        if situation.facts.unresponsive and unsearched.any():
            # Nobody will catch a wrong stop, so any look-alike has to be found first.
            hopeful = unsearched
        decided = hopeful & (acts == Act.STOP) & (belief.probabilities[:-1] > _DECIDED)
        best = int(np.argmax(decided if decided.any() else worths * hopeful))
        return best, Act(acts[best])

    def open_questions(
        self, options: Options, best: int | None, situation: Situation
    ) -> tuple[Appraisal, ...]:
        """The worth of each question that could be asked now, other than a confirmation."""
        pose, facts = situation.pose, situation.facts
        bearings = situation.executor.first_turns(pose, options.stands, options.aims)
        return tuple(
            appraise(kind, options.belief, options.itinerary, bearings, best, self._settings)
            for kind in _OPEN_QUESTIONS
            if situation.questions_left and not facts.would_repeat(kind, pose)
        )

    def _step(self, options: Options, best: int, act: Act, situation: Situation) -> Decision:
        """The next thing to do about the chosen hypothesis."""
        belief, chance = options.belief, float(options.belief.probabilities[best])
        if best >= len(belief.candidates):
            place = belief.places[best - len(belief.candidates)]
            reason = f"Going to {wording.describe_place(place, belief.rooms[best])}"
            return Decision(
                Move(place.position, place.headings_rad, self._glances.stride_m(situation)),
                f"{reason}: {chance:.0%} that it is there.",
            )

        candidate, to_ask = belief.candidates[best], act is Act.CONFIRM
        name = wording.describe(candidate)
        stand = self._approaches.stand(candidate, situation, to_ask) or self._approaches.stand(
            candidate, situation
        )
        if (
            stand
            and not to_ask
            and (stand == situation.pose or self._approaches.settled(candidate, situation))
            and (detour := self._approaches.way_round(candidate, stand, belief.places, situation))
        ):
            reason = f"Looking for a way to get nearer to {name}: {chance:.0%} that it is the one."
            return Decision(Move(detour.position, detour.headings_rad), reason)
        if stand and stand != situation.pose:
            purpose = "to ask about it" if to_ask else "to stop there"
            purpose = (
                purpose if self._approaches.settled(candidate, situation) else "for a closer look"
            )
            reason = f"Going to {name} {purpose}: {chance:.0%} that it is the one."
            self._approaches.head_for(candidate, stand)
            return Decision(Move(stand, (stand.yaw_rad,)), reason)
        if not to_ask:
            chance = min(float(belief.weights[best]), 1.0) if self._any_will_do else chance
            return Decision(Stop(candidate, chance), f"It is {name}, with {chance:.0%} confidence.")
        appraisal = appraise_confirmation(belief, options.itinerary, best, self._settings)
        reason = wording.why_ask(f"Confirming {name}, now at {chance:.0%},", appraisal)
        return Decision(Ask("confirmation", candidate), reason, appraisals=(appraisal,))

"""The `belief` navigator: does whatever has the highest expected score."""

import math
from dataclasses import dataclass

import numpy as np

from tandem.arrays import Array
from tandem.dialogue import QuestionType
from tandem.geometry import Point2, Pose
from tandem.places import Instance
from tandem.vocabulary import category
from tandem_planner.approach import Approaches, facing, is_blocked
from tandem_planner.belief import Belief, believe
from tandem_planner.decisions import Ask, Decision, GiveUp, Move, Situation, Stop
from tandem_planner.pricing import (
    ROOMS_ENTERED,
    Appraisal,
    answer_likelihoods,
    appraise,
    appraise_confirmation,
)
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Act, Itinerary
from tandem_planner.wording import describe, describe_place, why_give_up

_OPEN_QUESTIONS: tuple[QuestionType, ...] = ("appearance", "region", "route")
_LEAST_PROBABILITY = 0.04
_MOST_CANDIDATES = 16
_SURE = 0.85
"""Below this probability of being the right kind of thing, a candidate gets a closer look first."""
_LOOKS_BEFORE_ASKING = 2
_URGENT = 0.004
"""A question that loses less than this by waiting can wait: it may turn out to be needless."""
_COMMITMENT = 0.006
"""The bonus for keeping to the last goal, so that near ties do not make the robot dither."""
_METRES_PER_UNEXPLORED_M2 = 0.22
_METRES_PER_LOOK = 0.25
_HOPELESS = 2e-4


@dataclass(frozen=True, eq=False)
class _Options:
    """A belief, and where the robot would stand to settle each of its hypotheses."""

    belief: Belief
    itinerary: Itinerary
    stands: list[Point2]
    aims: list[Point2]


class BeliefNavigator:
    """Expected value over an explicit belief. One instance serves one goal."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._approaches = Approaches()
        self._last_goal: Point2 | None = None

    def decide(self, situation: Situation) -> Decision:
        self._approaches.update(situation.executor.pose())
        options = self._options(situation)
        belief = options.belief
        worths, acts = options.itinerary.worths(belief.weights, belief.weights)
        if self._last_goal and situation.executor.pose().distance_to(self._last_goal) > 0.4:
            worths *= [
                1 + _COMMITMENT * (math.dist(at, self._last_goal) < 0.7) for at in options.stands
            ]
        best = (
            int(worths.argmax())
            if worths.max(initial=0) > _HOPELESS * belief.weights.sum()
            else None
        )

        appraisals = self._appraise(options, best, situation)
        decision = (
            self._step(options, best, Act(acts[best]), situation) if best is not None else None
        )
        # A step that asks or ends the search leaves no later moment for another question.
        can_wait = decision is not None and isinstance(decision.action, Move)
        worthwhile = [appraisal for appraisal in appraisals if appraisal.gain > appraisal.price]
        if any(appraisal.urgency > _URGENT or not can_wait for appraisal in worthwhile):
            asked = max(worthwhile, key=lambda appraisal: appraisal.gain - appraisal.price)
            reason = f"Asking about its {asked.type} gains {asked.gain:.2f}, for a price of {asked.price:.2f}."
            return Decision(Ask(asked.type), reason, belief, appraisals)
        if decision is None or best is None:
            return Decision(
                GiveUp(), why_give_up(belief, options.itinerary, situation), belief, appraisals
            )
        self._last_goal = options.stands[best]
        return Decision(
            decision.action, decision.reason, belief, (*appraisals, *decision.appraisals)
        )

    def _options(self, situation: Situation) -> _Options:
        settings, facts, executor = self._settings, situation.facts, situation.executor
        seen = situation.memory.query(facts.category, situation.observed_s)
        seen = sorted(
            (c for c in seen if c.probability > _LEAST_PROBABILITY), key=lambda c: -c.probability
        )
        places = [
            p
            for p in executor.places(category(facts.category).size_m)
            if not is_blocked(p.position, situation)
        ]
        belief = believe(seen, places, facts, situation.memory, executor, settings).likeliest(
            _MOST_CANDIDATES
        )

        pose = executor.pose()
        vantages = [self._stand_for(candidate, situation) for candidate in belief.candidates]
        stands = [
            *((vantage or pose).xy for vantage in vantages),
            *(place.position for place in places),
        ]
        metres = executor.walking_distances([*stands, pose.xy])
        metres[:, [n for n, vantage in enumerate(vantages) if vantage is None]] = np.inf
        per_m2 = _METRES_PER_UNEXPLORED_M2 * (
            ROOMS_ENTERED if any(fact.reading.room for fact in facts) else 1
        )
        dwell_m = [
            *(0.0 for _ in vantages),
            *(per_m2 * p.unexplored_m2 + _METRES_PER_LOOK * len(p.headings_rad) for p in places),
        ]
        unasked = [
            *(self._can_confirm(c, situation) for c in belief.candidates),
            *(True for _ in places),
        ]
        factors = (
            np.array(unasked)
            * math.exp(-settings.prices.confirmation)
            * (situation.questions_left > 0)
        )
        real = np.array(
            [1.0 if self._settled(c, situation) else c.probability for c in belief.candidates]
        )
        itinerary = Itinerary(
            real,
            metres,
            np.array(dwell_m),
            factors,
            situation.path_left_m,
            settings.metre_cost,
            settings.wrong_stop_cost,
        )
        aims = [
            *(c.extent.centre[:2] for c in belief.candidates),
            *(place.focus for place in places),
        ]
        return _Options(belief, itinerary, stands, aims)

    def _stand_for(self, candidate: Instance, situation: Situation) -> Pose | None:
        if facing(candidate, self._settings.stop_within_m, situation):
            return situation.executor.pose()
        return self._approaches.vantage(candidate, self._settings.stop_within_m, situation)

    def _settled(self, candidate: Instance, situation: Situation) -> bool:
        """Whether another look would tell no more about what kind of thing it is."""
        looked = len(self._approaches.visits[candidate.id]) >= _LOOKS_BEFORE_ASKING
        answered = any(
            f.reading.yes is not None for f in situation.facts.confirmations_of(candidate.extent)
        )
        return candidate.probability >= _SURE or looked or answered

    def _can_confirm(self, candidate: Instance, situation: Situation) -> bool:
        """Once; or twice, if the first answer was neither yes nor no."""
        asked = situation.facts.confirmations_of(candidate.extent)
        return len(asked) < 2 and all(fact.reading.yes is None for fact in asked)

    def _appraise(
        self, options: _Options, best: int | None, situation: Situation
    ) -> tuple[Appraisal, ...]:
        pose, settings = situation.executor.pose(), self._settings
        kinds = [
            k
            for k in _OPEN_QUESTIONS
            if situation.questions_left and not situation.facts.would_repeat(k, pose)
        ]
        bearings = situation.executor.first_turns(pose, options.stands, options.aims)
        return tuple(
            appraise(
                kind,
                settings.prices.of(kind),
                answer_likelihoods(kind, options.belief, bearings, settings.answer_error),
                options.belief,
                options.itinerary,
                best,
            )
            for kind in kinds
        )

    def _step(self, options: _Options, best: int, act: Act, situation: Situation) -> Decision:
        """The next thing to do about the chosen hypothesis."""
        belief, chance = options.belief, float(options.belief.probabilities[best])
        if best >= len(belief.candidates):
            place = belief.places[best - len(belief.candidates)]
            reason = f"Going to {describe_place(place, belief.rooms[best])}: {chance:.0%} that it is there."
            return Decision(Move(place.position, place.headings_rad), reason)

        candidate, settings = belief.candidates[best], self._settings
        name, asked = describe(candidate), situation.facts.confirmations_of(candidate.extent)
        looks = len(self._approaches.visits[candidate.id])
        sure = self._settled(candidate, situation)
        from_afar = (
            act is Act.CONFIRM and candidate.probability >= _SURE and not asked and not looks
        )
        within_m = settings.confirm_within_m if from_afar else settings.stop_within_m
        asked_here = any(
            fact.pose.distance_to(situation.executor.pose().xy) < 0.3 for fact in asked
        )
        ready = facing(candidate, within_m, situation) and not (act is Act.CONFIRM and asked_here)
        vantage = None
        if not (ready and sure):
            vantage = self._approaches.vantage(candidate, within_m, situation)
            vantage = vantage or self._approaches.vantage(
                candidate, settings.stop_within_m, situation
            )
        if vantage:
            self._approaches.head_for(candidate, vantage)
            purpose = (
                "for a closer look"
                if not sure
                else "to ask about it"
                if act is Act.CONFIRM
                else "to stop there"
            )
            return Decision(
                Move(vantage, (vantage.yaw_rad,)),
                f"Going to {name} {purpose}: {chance:.0%} that it is the one.",
            )
        if act is Act.STOP:
            return Decision(Stop(candidate, chance), f"It is {name}, with {chance:.0%} confidence.")
        appraisal = appraise_confirmation(
            settings.prices.confirmation, belief, options.itinerary, best
        )
        reason = f"Confirming {name} ({chance:.0%}) gains {appraisal.gain:.2f}, for a price of {appraisal.price:.2f}."
        return Decision(Ask("confirmation", candidate), reason, appraisals=(appraisal,))

"""`belief` with a model: a few narrow questions, whose answers become hints."""

import math
import string
from dataclasses import replace

import numpy as np

from tandem.geometry import Extent
from tandem.illustrations import Label, Order
from tandem.places import Instance, Place
from tandem.vocabulary import ROOMS
from tandem_llm.consultant import Consultant
from tandem_llm.replies import Name, one_of
from tandem_planner import wording
from tandem_planner.belief import Belief
from tandem_planner.brief import Brief
from tandem_planner.decisions import Ask, Decision, GiveUp, Move, Navigator, Situation, Stop
from tandem_planner.mllm import language
from tandem_planner.mllm.forms import form, prompt, scores
from tandem_planner.mllm.words import label_of, setting_of
from tandem_planner.settings import PlannerSettings

_KEPT_FOR_CHECKS = 3
"""Of the advice calls: the trial call, and two to verify candidates."""
_RANKINGS, _RANK_EVERY_M, _RANKED = 2, 10.0, 6
_BEST_PLACE = 3.0
"""The factor for a place scored 100, against one scored 50."""
_LEAST_ROOM_SCORE = 10
_WRONG_KIND, _WRONG_LOOKS = 0.02, 0.15
_VERDICT = one_of(("yes", "no", "unsure"))
_CHECK = form(shows=(Name, ""), right_kind=(_VERDICT, ...), fits=(_VERDICT, "unsure"))


class AdvisedNavigator:
    """The belief still decides. Only verifying goes on once the advice calls are used up."""

    def __init__(
        self, belief: Navigator, brief: Brief, settings: PlannerSettings, model: Consultant
    ) -> None:
        self._belief, self._brief, self._model = belief, brief, model
        self._optional_calls = settings.advice_calls - _KEPT_FOR_CHECKS
        self._answers_read = 0
        self._ranked_at_m: list[float] = []

    def decide(self, situation: Situation) -> Decision:
        facts, hints = situation.facts, situation.facts.hints
        for exchange in facts.exchanges[self._answers_read :]:
            if self._affordable and language.needs_reading(exchange):
                reading = language.read_answer(exchange, self._model, situation.deadline.check)
                facts.revise(self._answers_read, reading)
            self._answers_read += 1
        if hints.rooms is None and self._affordable and not any(f.reading.room for f in facts):
            self._rank_rooms(situation)

        decision = self._belief.decide(situation)
        if decision.belief and self._worth_ranking(decision, situation):
            self._rank_places(decision.belief, situation)
            decision = self._belief.decide(situation)
        while isinstance(decision.action, Stop) and self._doubts(
            decision.action.instance, situation
        ):
            decision = self._belief.decide(situation)
        return _unless_rejected(decision, situation)

    @property
    def _affordable(self) -> bool:
        return self._model.usage.calls < self._optional_calls

    def _rank_rooms(self, situation: Situation) -> None:
        asked = prompt("rank_rooms", brief=self._brief, facts=situation.facts, rooms=ROOMS)
        reply = self._model.ask(asked, form(scores=scores(ROOMS)), situation.deadline.check)
        given = np.array([getattr(reply.scores, room) for room in ROOMS], float)
        situation.facts.hints.rooms = np.maximum(given, _LEAST_ROOM_SCORE)

    def _worth_ranking(self, decision: Decision, situation: Situation) -> bool:
        """Whether it is setting off for one of several places, far from where it last asked."""
        places = decision.belief.places if decision.belief else ()
        return (
            self._affordable
            and isinstance(decision.action, Move)
            and len(places) > 1
            and any(decision.action.goal == place.position for place in places)
            and len(self._ranked_at_m) < _RANKINGS
            and all(m - situation.path_left_m > _RANK_EVERY_M for m in self._ranked_at_m)
        )

    def _rank_places(self, belief: Belief, situation: Situation) -> None:
        order = np.argsort(-belief.weights[len(belief.candidates) : -1], kind="stable")[:_RANKED]
        places = dict(zip(string.ascii_uppercase, (belief.places[n] for n in order), strict=False))
        labels = tuple(Label(name, _gateway(place)) for name, place in places.items())
        sheet = situation.grounder.illustrate(Order("sheet", situation.pose, labels))
        around = situation.memory.surroundings([Extent.at(p.focus) for p in places.values()])
        asked = prompt(
            "rank_places",
            sheet.rgb if sheet else None,
            brief=self._brief,
            facts=situation.facts,
            places=list(zip(places, places.values(), map(setting_of, around), strict=True)),
            pictured=sheet.labelled if sheet else (),
        )
        reply = self._model.ask(asked, form(scores=scores(places)), situation.deadline.check)
        given = np.array([getattr(reply.scores, name) for name in places])
        factors = _BEST_PLACE ** ((given - given.mean()) / 50)
        situation.facts.hints.places = [
            (place.focus, factor)
            for place, factor in zip(places.values(), factors.tolist(), strict=True)
        ]
        self._ranked_at_m.append(situation.path_left_m)

    def _doubts(self, candidate: Instance, situation: Situation) -> bool:
        """Verify a candidate once, unless the person has. True if that lowered its weight."""
        facts, label = situation.facts, label_of(candidate)
        confirmed = any(fact.reading.yes for fact in facts.confirmations_of(candidate.extent))
        if confirmed or facts.hints.check_of(candidate) is not None:
            return False
        view = situation.grounder.illustrate(Order("sheet", situation.pose, (label,)))
        if view is None:
            return False
        asked = prompt(
            "verify", view.rgb, self._brief.picture, brief=self._brief, facts=facts, name=label.name
        )
        reply = self._model.ask(asked, _CHECK, situation.deadline.check)
        factor = (
            _WRONG_KIND if reply.right_kind == "no" else _WRONG_LOOKS if reply.fits == "no" else 1
        )
        facts.hints.checks.append((candidate.extent.centre[:2], factor))
        return factor < 1


def _unless_rejected(decision: Decision, situation: Situation) -> Decision:
    """What the model took for another kind of thing is not reported without the person's yes."""
    if not isinstance(decision.action, Stop):
        return decision
    candidate, facts = decision.action.instance, situation.facts
    asked = facts.confirmations_of(candidate.extent)
    if facts.hints.check_of(candidate) != _WRONG_KIND or any(fact.reading.yes for fact in asked):
        return decision
    doubt = f"the model takes {wording.describe(candidate)} for something else"
    if situation.questions_left and not asked:
        return replace(
            decision, action=Ask("confirmation", candidate), reason=f"Asking, as {doubt}."
        )
    return replace(decision, action=GiveUp(), reason=f"Nothing else fits, and {doubt}.")


def _gateway(place: Place) -> Extent:
    """A box of air on the way from a place to what it looks at, which some frame may show."""
    share = min(1.0, 0.8 / max(math.dist(place.position, place.focus), 1e-6))
    x, y = np.add(place.position, share * np.subtract(place.focus, place.position)).tolist()
    return Extent((x - 0.25, y - 0.25, 0.1), (x + 0.25, y + 0.25, 1.1))

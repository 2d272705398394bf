"""Ends a search that found nothing: holds it to the evidence, and offers a way on."""

from collections.abc import Iterator
from dataclasses import replace

from tandem.dialogue import Reading
from tandem_planner.decisions import Ask, Decision, GiveUp, Look, NotFound, Situation
from tandem_planner.evidence import examine
from tandem_planner.findings import Evidence
from tandem_planner.settings import PlannerSettings

_MOST_SHOWN = 2


class Recovery:
    """Stands between a navigator and the mission. One instance serves one goal."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._pending: tuple[Evidence, Iterator[tuple[Ask, Reading]]] | None = None
        self._if_yes: Reading | None = None
        self.first_evidence: Evidence | None = None
        """That the goal is false as it was first put, once that has been shown."""

    def review(self, decision: Decision, situation: Situation) -> Decision:
        """A navigator that stops searching gets the verdict that the evidence supports."""
        if decision.action not in (NotFound(), GiveUp(spent=False)):
            return decision
        evidence = examine(situation, self._settings)
        if evidence.suffices(self._settings.miss_chance):
            self.first_evidence = self.first_evidence or evidence
            self._pending = evidence, _offers(evidence)
            return replace(self._next_offer(situation), belief=decision.belief)
        if isinstance(decision.action, GiveUp):
            return decision
        return Decision(Look(()), f"That is too soon for NOT FOUND. {evidence.progress}")

    def follow_up(self, situation: Situation) -> Decision | None:
        """After an offer: the next, or the verdict. None if the search goes on."""
        if self._if_yes is None:
            return None
        eased, self._if_yes = self._if_yes, None
        if situation.facts.exchanges[-1].reading.yes:
            situation.facts.ease(eased)
            return None
        return self._next_offer(situation)

    def _next_offer(self, situation: Situation) -> Decision:
        assert self._pending
        evidence, offers = self._pending
        if situation.questions_left and (offer := next(offers, None)):
            ask, self._if_yes = offer
            return Decision(ask, f"{evidence.absence}, so it offers a way on.")
        return Decision(NotFound(evidence), evidence.words())


def _offers(evidence: Evidence) -> Iterator[tuple[Ask, Reading]]:
    """Each question, with what is left of the goal after a yes."""
    goal, opening = evidence.goal, f"{evidence.absence}, but I saw"
    bare = Reading(goal.category, avoid=goal.avoid)
    for other in [other for other in evidence.look_alikes if not other.denied][:_MOST_SHOWN]:
        yield (
            Ask("confirmation", other.instance, f"{opening} {other.words(goal)}. Is that it?"),
            bare,
        )
        opening = "I also saw"
    lead = f"{evidence.absence}. " * (opening != "I also saw")
    if goal.room or goal.near:
        yield (
            Ask("confirmation", text=f"{lead}Shall I search elsewhere?"),
            replace(bare, colour=goal.colour),
        )

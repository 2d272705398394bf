"""What happens to a step at which the model fails."""

from dataclasses import replace

from tandem.errors import ModelFailure
from tandem_llm.consultant import Consultant
from tandem_llm.usage import Usage
from tandem_planner.decisions import Decision, GiveUp, Look, Navigator, Situation

MODEL_FAILED = "The model failed"
_MOST_FAILURES = 3
"""So many in a row end a search that may not fall back."""
_LONGEST_REST = 16
"""After each failure in a row the spare takes twice as many steps, up to this many."""


class Fallback:
    """A `Navigator` that gives a failed step to `spare`. Without one, the step is tried again."""

    def __init__(self, navigator: Navigator, spare: Navigator | None, model: Consultant) -> None:
        self._navigator, self._spare, self._model = navigator, spare, model
        self._in_a_row = self._resting = 0
        self._cause = ""
        self.gave_up = False

    def decide(self, situation: Situation) -> Decision:
        if not self._resting:
            calls = self._model.usage.calls
            try:
                decision = self._navigator.decide(situation)
            except ModelFailure as error:
                self._cause, self._resting = str(error), min(2**self._in_a_row, _LONGEST_REST)
                self._in_a_row += 1
            else:
                self._in_a_row *= self._model.usage.calls == calls
                return decision
        if self._spare is None:
            self._resting, self.gave_up = 0, self._in_a_row >= _MOST_FAILURES
            action = GiveUp(spent=True) if self.gave_up else Look(())
            return Decision(action, f"{MODEL_FAILED}: {self._cause}.")
        self._resting -= 1
        self._model.usage += Usage(fallback_steps=1)
        return replace(self._spare.decide(situation), fallback=self._cause)

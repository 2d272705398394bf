"""Puts one model at the service of a request: to read it, and to guide each of its missions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from tandem.arrays import Array
from tandem.dialogue import Goal
from tandem.errors import ModelFailure
from tandem_llm.client import check_model
from tandem_llm.consultant import Consultant
from tandem_llm.settings import ModelSettings
from tandem_llm.transport import Check
from tandem_llm.usage import Call, Usage
from tandem_planner.brief import Brief
from tandem_planner.mission import Mission, Outcome, Witness
from tandem_planner.mllm import language
from tandem_planner.mllm.advice import AdvisedNavigator
from tandem_planner.mllm.dynavlm_navigator import DynaVlmNavigator
from tandem_planner.mllm.fallback import Fallback
from tandem_planner.mllm.tandem_navigator import TandemNavigator
from tandem_planner.navigators import Agent
from tandem_planner.settings import PlannerSettings

_Value = TypeVar("_Value")


class Counsel:
    """Reading a request counts towards the caps of its first goal."""

    def __init__(self, settings: ModelSettings, tell: Callable[[Call], None], check: Check) -> None:
        self._client, self._tell, self._check = check_model(settings, check), tell, check
        self._consultant, self._may_fall_back = Consultant(self._client, tell), settings.fallback
        self.model = self._client.model

    def read_goals(self, text: str, by_rules: list[Goal]) -> list[Goal]:
        return self._or(
            by_rules, lambda: language.read_goals(text, by_rules, self._consultant, self._check)
        )

    def read_picture(self, picture: Array) -> str | None:
        return self._or(None, lambda: language.read_picture(picture, self._consultant, self._check))

    def guide(
        self,
        mission: Mission,
        agent: Agent,
        brief: Brief,
        settings: PlannerSettings,
        witnesses: Sequence[Witness],
    ) -> Outcome:
        consultant, self._consultant = self._consultant, Consultant(self._client, self._tell)
        belief, method = agent.rules(settings), agent.method

        def run(navigator: AdvisedNavigator | TandemNavigator | DynaVlmNavigator) -> Outcome:
            guarded = Fallback(navigator, belief if self._may_fall_back else None, consultant)
            outcome = mission.run(guarded, witnesses, look_round=method != "tandem")
            return replace(outcome, usage=consultant.usage, model_failed=guarded.gave_up)

        if method == "belief":
            return run(AdvisedNavigator(belief, brief, settings, consultant))
        kind = TandemNavigator if method == "tandem" else DynaVlmNavigator
        return run(kind(brief, settings, consultant))

    def _or(self, without_model: _Value, ask: Callable[[], _Value]) -> _Value:
        try:
            return ask()
        except ModelFailure as error:
            if not self._may_fall_back:
                raise ModelFailure(f"the model could not read the goal: {error}") from None
            self._consultant.usage += Usage(fallback_steps=1)
            return without_model

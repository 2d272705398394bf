"""The navigators, by the names that users choose them with. An ablation is a set of settings."""

from dataclasses import dataclass, field
from typing import Any, Literal

from tandem.errors import BadInput, choose
from tandem.settings import overlaid
from tandem_llm.settings import ModelSettings
from tandem_planner.baselines import AskFreely, ConfirmEach, ConfirmOnly, FirstMatch, OneLook
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.settings import PlannerSettings


@dataclass(frozen=True)
class Agent:
    """A method, and the settings that its name fixes."""

    method: Literal["belief", "tandem", "dynavlm"]
    fixed: dict[str, Any] = field(default_factory=dict)
    rules: type[BeliefNavigator] = BeliefNavigator
    """What decides where no model does."""

    def settings(self, given: PlannerSettings) -> PlannerSettings:
        return PlannerSettings(**overlaid(given.model_dump(), self.fixed))


_NO_QUESTIONS = {"limits": {"questions": 0}}
_NO_SPATIAL_MEMORY = {"tandem": {"spatial_memory": False}}
NAVIGATORS = {
    "belief": Agent("belief"),
    "first-match": Agent("belief", rules=FirstMatch),
    "confirm-each": Agent("belief", rules=ConfirmEach),
    "ask-freely": Agent("belief", rules=AskFreely),
    "confirm-only": Agent("belief", rules=ConfirmOnly),
    "no-questions": Agent("belief", _NO_QUESTIONS),
    "one-look": Agent("belief", {"miss_chance": 1}, OneLook),
    "no-free-space": Agent("belief", {"free_space": False}),
    "tandem": Agent("tandem"),
    "tandem-naive": Agent("tandem", {"tandem": {"cost_aware": False}}),
    "tandem-no-memory": Agent("tandem", _NO_SPATIAL_MEMORY),
    "tandem-no-questions": Agent("tandem", _NO_QUESTIONS),
    "tandem-bare": Agent("tandem", _NO_SPATIAL_MEMORY | _NO_QUESTIONS),
    "dynavlm": Agent("dynavlm"),
    "dynavlm-no-memory": Agent("dynavlm", {"dynavlm": {"memory": False}}),
    "vlmnav": Agent("dynavlm", {"dynavlm": {"memory": False, "filter": False, "arrows": True}}),
}


def agent_named(name: str, model: ModelSettings) -> Agent:
    """Refuses a name that is unknown, or that needs a model where none is set."""
    choose("navigator", name, NAVIGATORS)
    if model.url is None and (model.model or NAVIGATORS[name].method != "belief"):
        needy = f"the model '{model.model}'" if model.model else f"the navigator {name}"
        raise BadInput(
            f"{needy} needs a model server: give --mllm-url, mllm_url:= or the setting mllm.url"
        )
    return NAVIGATORS[name]

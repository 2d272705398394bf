"""The navigators, by the names that users choose them with. An ablation is a set of settings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from tandem.errors import BadInput
from tandem.extensions import FORMS, load_class, names_a_class
from tandem.settings import overlaid
from tandem_llm.settings import ModelSettings
from tandem_planner.baselines import AskFreely, ConfirmEach, ConfirmOnly, FirstMatch, OneLook
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.decisions import Navigator
from tandem_planner.settings import PlannerSettings


@dataclass(frozen=True)
class Agent:
    """A method, and the settings that its name fixes."""

    method: Literal["belief", "tandem", "dynavlm"]
    fixed: dict[str, Any] = field(default_factory=dict)
    rules: Callable[[PlannerSettings], Navigator] = BeliefNavigator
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


def check_name(name: str, *others: str) -> None:
    """Refuses what is not a navigator's name, one of `others`, or the name of a class."""
    if not names_a_class(name) and name not in (known := (*NAVIGATORS, *others)):
        raise BadInput(
            f"unknown navigator '{name}' (choose from {', '.join(known)}; or your own, as {FORMS})"
        )


def agent_named(name: str, model: ModelSettings) -> Agent:
    """Refuses a name that is unknown, or that needs a model where none is set."""
    check_name(name)
    agent = NAVIGATORS.get(name) or Agent(
        "belief", rules=load_class("navigator", name, Navigator, "settings")
    )
    if model.url is None and (model.model or agent.method != "belief"):
        needy = f"the model '{model.model}'" if model.model else f"the navigator {name}"
        raise BadInput(
            f"{needy} needs a model server: give --mllm-url, mllm_url:= or the setting mllm.url"
        )
    return agent

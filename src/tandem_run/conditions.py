"""What the benchmark's protocol tells the planner in each suite, and the agent that forgets."""

from typing import Any

from tandem.settings import overlaid
from tandem_planner.navigators import check_name
from tandem_planner.settings import OFFICE_LIMITS, PlannerSettings
from tandem_sim.episode import Episode

NO_MEMORY = "no-memory"
"""`belief`, given fresh roles round the same body for each goal."""
_NOT_FOUND = {"limits": {"questions": 0, "path_m": 120.0, "time_s": 1200.0}}
_FIRST_IN_A_ROW = {"limits": OFFICE_LIMITS | {"questions": 0}}
_LATER_IN_A_ROW = overlaid(_FIRST_IN_A_ROW, {"limits": {"path_m": 100.0, "time_s": 750.0}})


def navigator_of(agent: str) -> str:
    """The navigator that decides for an agent."""
    check_name(agent, NO_MEMORY)
    return "belief" if agent == NO_MEMORY else agent


def planner_for(episode: Episode, goal_index: int, given: PlannerSettings) -> PlannerSettings:
    """The suite's conditions, wherever the user has set none of their own."""
    conditions: dict[str, Any] = {}
    if episode.suite == "not-found":
        conditions = _NOT_FOUND
    elif episode.suite == "sequence":
        conditions = _LATER_IN_A_ROW if goal_index else _FIRST_IN_A_ROW
    elif episode.world.scene.kind == "office":
        conditions = {"limits": OFFICE_LIMITS}
    return PlannerSettings(**overlaid(conditions, given.model_dump(exclude_unset=True)))

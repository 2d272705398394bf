"""The navigators, by the names that users choose them with."""

from collections.abc import Callable

from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.decisions import Navigator
from tandem_planner.settings import PlannerSettings

NAVIGATORS: dict[str, Callable[[PlannerSettings], Navigator]] = {"belief": BeliefNavigator}

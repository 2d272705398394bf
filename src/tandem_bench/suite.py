"""What a suite of the benchmark is."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from tandem_bench.metrics import Measure
from tandem_run.scoring import Record


@dataclass(frozen=True)
class Rule:
    """Something that the protocol asks of a set of episodes, and how a run's set stands."""

    asks: str
    value: str
    met: bool


def far_enough(goals: Sequence[Record]) -> Rule:
    """Over the goals that have a shortest path."""
    mean_m = fmean([goal["shortest_m"] for goal in goals if goal["shortest_m"] is not None] or [0])
    return Rule("A shortest path of at least 8 m on average", f"{mean_m:.1f} m", mean_m >= 8)


@dataclass(frozen=True)
class Suite:
    """How its episodes are measured. `tandem_sim.suites` draws them; the rest is shared."""

    measures: Sequence[Measure]
    """The columns of the main table."""
    headline: Sequence[Measure]
    """The few that the terminal shows, and that agents are compared by."""
    rules: Callable[[Sequence[Record]], list[Rule]]
    """Checks one record of each goal against the protocol."""
    splits: dict[str, Callable[[Record], str]]
    """The ways in which the report groups the goals, by their titles."""
    split_measures: Sequence[Measure]
    details: dict[str, Sequence[Measure]] = field(default_factory=dict)
    """Further tables, by their titles."""
    goals: int = 1
    scenes: str = "home"
    """Where it runs unless it is told otherwise."""
    stratified: bool = False
    """The draw decides the sort of episode, so draws count on from one scene to the next."""

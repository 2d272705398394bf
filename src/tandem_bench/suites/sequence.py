"""The `sequence` suite: three categories in a row, where a memory should shorten the later ways."""

from collections.abc import Sequence

from tandem_bench import metrics
from tandem_bench.metrics import Measure
from tandem_bench.suite import Rule, Suite, far_enough
from tandem_run.scoring import Record
from tandem_sim.sequences import GOALS, MOST_COPIES

_DYNAVLM_M = 5.0
"""Its rule also wants the object in the last frame, which `named_target` holds."""


def _per_goal(measure: Measure) -> list[Measure]:
    def of_goal(index: int) -> Measure:
        name = f"{measure.name} goal {index + 1}"
        return measure.among(lambda r: r["goal_index"] == index, "for each goal in turn", name)

    return [of_goal(index) for index in range(GOALS)]


def _later(measure: Measure) -> Measure:
    return measure.among(lambda r: r["goal_index"] > 0, "goals 2 and 3", f"{measure.name} later")


ACD, ACD_5 = metrics.distance_of_successes(1.5), metrics.distance_of_successes(_DYNAVLM_M)
SR_5 = metrics.success_rate(_DYNAVLM_M)


def rules(goals: Sequence[Record]) -> list[Rule]:
    """The rules for a set of goals. The generator holds those for a single episode."""
    copies = sorted(goal["fitting"] for goal in goals)
    kinds = sorted({goal["building"] for goal in goals})
    return [
        Rule("In an office", ", ".join(kinds), kinds == ["office"]),
        Rule(
            "1 to 3 instances a category",
            f"{copies[0]} to {copies[-1]}",
            copies[0] >= 1 and copies[-1] <= MOST_COPIES,
        ),
        far_enough(goals),
    ]


SUITE = Suite(
    measures=(
        *_per_goal(metrics.SR),
        *_per_goal(ACD),
        _later(ACD),
        metrics.SPL,
        metrics.WRONG,
        metrics.TIME,
        metrics.COLLISIONS,
        metrics.CPU,
    ),
    headline=(*_per_goal(metrics.SR), *_per_goal(ACD), _later(ACD)),
    rules=rules,
    splits={"Copies": lambda r: str(r["fitting"]), "Category": lambda r: r["category"]},
    split_measures=(metrics.SR, ACD),
    details={
        "By DyNaVLM's rule: within 5 m, and in the last frame": (
            *_per_goal(SR_5),
            *_per_goal(ACD_5),
            _later(ACD_5),
        )
    },
    goals=GOALS,
    scenes="office",
)

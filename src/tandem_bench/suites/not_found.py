"""The `not-found` suite: "Find the kettle in the kitchen", which is false half of the time."""

from collections.abc import Sequence
from statistics import fmean

from tandem_bench import metrics
from tandem_bench.metrics import Measure
from tandem_bench.suite import Rule, Suite, far_enough
from tandem_run.scoring import Record

_SLACK = 0.03


def _wrong(record: Record) -> bool:
    return bool(record["verdict"] != "gave_up" and not record["right_verdict"])


def _premise(record: Record) -> str:
    if record["feasible"]:
        return "true"
    return "false, exists elsewhere" if record["distractors"] else "false, exists nowhere"


def _factor(name: str, key: str, meaning: str) -> Measure:
    return Measure(
        name,
        meaning,
        lambda r: None if r["feasible"] else r["rev_spl_factors"][key],
        "rate"
        if key in {"reached", "right_verdict"}
        else "amount"
        if key.endswith("_m")
        else "share",
    )


RIGHT = Measure(
    "Right",
    "FOUND at an object that fits, or NOT FOUND where none does",
    lambda r: r["right_verdict"],
    "rate",
)
WRONG = Measure("Wrong", "FOUND or NOT FOUND, and mistaken", _wrong, "rate")
GAVE_UP = Measure("Gave up", "Neither verdict", lambda r: r["verdict"] == "gave_up", "rate")
FALSE_NOT_FOUND = Measure(
    "False NOT FOUND",
    "NOT FOUND, in feasible episodes",
    lambda r: r["verdict"] == "not_found" if r["feasible"] else None,
    "rate",
)
FALSE_FOUND = Measure(
    "False FOUND",
    "FOUND, with a false premise",
    lambda r: None if r["feasible"] else r["verdict"] == "found",
    "rate",
)
SR, SPL = (
    measure.among(lambda r: r["feasible"], "in feasible episodes")
    for measure in (metrics.SR, metrics.SPL)
)
REV_SPL = Measure(
    "REV-SPL",
    "With a false premise: reached x right verdict x coverage x efficiency",
    lambda r: r["rev_spl"],
    "share",
)
FACTORS = (
    _factor("Reached", "reached", "Entered every room of the named type"),
    _factor("Verdict", "right_verdict", "Said NOT FOUND"),
    _factor("Coverage", "coverage", "The share of those rooms' objects that were seen"),
    _factor(
        "Efficiency",
        "efficiency",
        "The shorter of the next two over the longer, each being at least 1 m",
    ),
    _factor("Inside", "inside_m", "Metres walked in those rooms"),
    _factor("Reference", "reference_m", "Metres of the reference path"),
)


def rules(goals: Sequence[Record]) -> list[Rule]:
    """The rules for a set of episodes. The generator holds those for a single one."""

    def share(asks: str, marks: list[bool], due: float) -> Rule:
        value = fmean(marks) if marks else 0.0
        return Rule(f"{asks}, within 3 points", f"{value:.1%}", abs(value - due) <= _SLACK)

    elsewhere = [goal["distractors"] > 0 for goal in goals if not goal["feasible"]]
    return [
        share("Half are feasible", [goal["feasible"] for goal in goals], 1 / 2),
        share("Half of the substitutes exist elsewhere", elsewhere, 1 / 2),
        share("The type of room recurs in a third", [g["rooms_named"] > 1 for g in goals], 1 / 3),
        far_enough(goals),
    ]


SUITE = Suite(
    measures=(
        RIGHT,
        WRONG,
        GAVE_UP,
        FALSE_NOT_FOUND,
        FALSE_FOUND,
        REV_SPL,
        SR,
        SPL,
        metrics.TL,
        metrics.TIME,
        metrics.COLLISIONS,
        metrics.CPU,
    ),
    headline=(RIGHT, WRONG, FALSE_NOT_FOUND, REV_SPL, SR),
    rules=rules,
    splits={
        "Premise": _premise,
        "Rooms of the type": lambda r: "several" if r["rooms_named"] > 1 else "one",
        "Room": lambda r: r["room"],
    },
    split_measures=(RIGHT, REV_SPL),
    details={"The factors of REV-SPL, over the false premises": (REV_SPL, *FACTORS)},
    stratified=True,
)

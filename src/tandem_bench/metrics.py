"""The benchmark's metrics. Each is the mean of one small function of an episode's record."""

import math
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from tandem.dialogue import QuestionType
from tandem_bench import intervals
from tandem_bench.intervals import Estimate
from tandem_planner.settings import Prices
from tandem_run.runs import Record

Figures = dict[str, Any]
PRICES = Prices()
"""Scores use the paper's prices, whatever the agent was told."""


@dataclass(frozen=True)
class Measure:
    """A column of the results. An episode for which `of` gives None does not count in it."""

    name: str
    meaning: str
    of: Callable[[Record], float | None]
    kind: Literal["rate", "share", "fraction", "amount"] = "amount"
    """A rate is 0 or 1 in each episode, and a share between them; both are given out of 100.

    A fraction is a share that is given out of 1.
    """
    digits: int = 1

    def among(self, counts: Callable[[Record], bool], which: str, name: str = "") -> "Measure":
        """The same, over some of the records only."""
        return replace(
            self,
            name=name or self.name,
            meaning=f"{self.meaning}; {which}",
            of=lambda record: self.of(record) if counts(record) else None,
        )

    def over(self, records: Sequence[Record]) -> Estimate | None:
        """None if no episode counts."""
        counted = [(float(v), r["scene"]) for r in records if (v := self.of(r)) is not None]
        if not counted:
            return None
        values, scenes = zip(*counted, strict=True)
        if self.kind == "rate":
            return intervals.rate(values, scenes).times(100)
        estimate = intervals.mean(values, scenes, math.inf if self.kind == "amount" else 1.0)
        return estimate.times(100) if self.kind == "share" else estimate


def grouped(records: Sequence[Record], key: Callable[[Record], Any]) -> dict[Any, list[Record]]:
    """In the order in which the keys first occur."""
    groups: dict[Any, list[Record]] = {}
    for record in records:
        groups.setdefault(key(record), []).append(record)
    return groups


def measured(records: Sequence[Record], measures: Sequence[Measure]) -> Figures:
    """Each measure's mean and interval, by its name."""
    return {measure.name: plain(measure.over(records)) for measure in measures}


def plain(estimate: Estimate | None) -> Figures | None:
    """As JSON holds it."""
    return asdict(estimate) if estimate else None


def succeeded(record: Record, within_m: float = 1.5) -> bool:
    """FOUND, at the target, and near enough."""
    found = record["verdict"] == "found" and record["named_target"]
    return bool(found and record["distance_m"] <= within_m)


def question_cost(record: Record) -> float:
    """The sum of the prices of its questions."""
    return sum(PRICES.of(kind) for kind in record["questions"])


def success_rate(within_m: float) -> Measure:
    """SR at a distance."""
    meaning = f"FOUND at the target, within {within_m:g} m"
    return Measure(f"SR@{within_m:g}", meaning, lambda r: succeeded(r, within_m), "rate")


def weighted_success_rate(within_m: float) -> Measure:
    """WSR at a distance."""
    return Measure(
        f"WSR@{within_m:g}",
        f"Success within {within_m:g} m, times exp(-sum of prices)",
        lambda r: succeeded(r, within_m) * math.exp(-question_cost(r)),
        "share",
    )


def distance_of_successes(within_m: float) -> Measure:
    """ACD at a distance."""
    return Measure(
        f"ACD@{within_m:g}",
        f"Metres walked for a goal that succeeded within {within_m:g} m",
        lambda r: r["path_m"] if succeeded(r, within_m) else None,
    )


def questions_of(kind: QuestionType) -> Measure:
    """Questions of one type in an episode."""
    return Measure(
        kind, f"Questions of type {kind}", lambda r: r["questions"].count(kind), digits=2
    )


def _path_efficiency(record: Record) -> float:
    if not succeeded(record):
        return 0.0
    shortest_m = record["shortest_m"] or 0.0  # A later goal may begin where it succeeds.
    return float(shortest_m / record["path_m"]) if record["path_m"] > shortest_m else 1.0


SR, WSR = success_rate(1.5), weighted_success_rate(1.5)
OSR = Measure(
    "OSR@1.5", "Was ever within 1.5 m of the target", lambda r: r["closest_m"] <= 1.5, "rate"
)
NE = Measure("NE", "Metres from the target at the end", lambda r: r["distance_m"], digits=2)
TL = Measure("TL", "Metres walked", lambda r: r["path_m"])
SPL = Measure(
    "SPL", "Success, times the shortest path over the path", _path_efficiency, "fraction", 3
)
QUESTIONS = Measure("Questions", "Questions asked", lambda r: len(r["questions"]), digits=2)
COST = Measure("Cost", "The sum of the prices of the questions", question_cost, digits=3)
WRONG = Measure(
    "Wrong",
    "FOUND without naming the target",
    lambda r: r["verdict"] == "found" and not r["named_target"],
    "rate",
)
TIME = Measure("Time", "Seconds on the robot's clock", lambda r: r["sim_time_s"], digits=0)
COLLISIONS = Measure("Collisions", "Contacts in an episode", lambda r: r["collisions"], digits=3)
CPU = Measure("CPU", "CPU seconds, without loading the scene", lambda r: r["cpu_s"])

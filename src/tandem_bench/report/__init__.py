"""Makes a benchmark's `report.html`: one page with no script, which loads nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean, median

import jinja2
import numpy as np

from tandem.dialogue import QUESTION_TYPES
from tandem_bench import metrics
from tandem_bench.ledger import EPISODES, REPORT, SETTINGS, Ledger
from tandem_bench.metrics import Figures, Measure, grouped, measured
from tandem_bench.suites import SUITES
from tandem_bench.summary import summarise
from tandem_run.scoring import Record

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__name__, "."),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)
_STAGES = ("At the start", "First third", "Second third", "Last third", "At the end")
_RANKS = {name: rank for rank, name in enumerate(("easy", "medium", "hard", "1", "2", "3"))}
_STANDING_M = 0.5
"""A question this near to either end of the path was asked there."""


def write_report(ledger: Ledger, order: Sequence[str]) -> Figures:
    """Write the report of all the episodes in the folder, and return their summary."""
    folder, records = ledger.folder, ledger.records
    summary = summarise(ledger.plan, records, order, folder / SETTINGS)
    by_agent = {name: [r for r in records if r["agent"] == name] for name in summary["agents"]}
    suite = SUITES[ledger.plan.suite]
    page = _TEMPLATES.get_template("page.html").render(
        run=summary,
        suite=suite,
        by_agent=by_agent,
        grouped=grouped,
        split_by={
            title: _split(by_agent, key, suite.split_measures)
            for title, key in suite.splits.items()
        },
        curves={name: _success_by_cost(own) for name, own in by_agent.items()},
        most_cost=max(0.5, *map(metrics.question_cost, records)),
        stages=_STAGES,
        asking={name: _asking(own) for name, own in by_agent.items()},
    )
    (folder / REPORT).write_text(page, encoding="utf-8", errors="replace")
    return summary | {"records": str(folder / EPISODES), "report": str(folder / REPORT)}


def _split(
    by_agent: dict[str, list[Record]], key: Callable[[Record], str], measures: Sequence[Measure]
) -> Figures:
    """For each value that occurs, each agent's figures: in their own order, or commonest first."""
    groups = [grouped(own, key) for own in by_agent.values()]
    counts = {value: max(len(own.get(value, [])) for own in groups) for g in groups for value in g}
    return {
        value: {
            "episodes": counts[value],
            "agents": [measured(own.get(value, []), measures) for own in groups],
        }
        for value in sorted(counts, key=lambda value: (_RANKS.get(value, 0), -counts[value], value))
    }


def _success_by_cost(records: Sequence[Record]) -> list[tuple[float, float]]:
    """The steps of the share of episodes that succeeded at no more than each cost."""
    costs = [round(metrics.question_cost(r), 3) for r in records if metrics.succeeded(r)]
    steps, counts = np.unique(costs, return_counts=True)
    return list(zip(steps.tolist(), (100 * counts.cumsum() / len(records)).tolist(), strict=True))


def _asking(records: Sequence[Record]) -> Figures:
    """For each type of question, when and where it was asked."""
    asked = [q | {"stage": _stage(q["path_m"], r["path_m"])} for r in records for q in r["asked"]]
    by_type = grouped(asked, lambda question: question["type"])
    return {
        kind: {
            "stages": [fmean(q["stage"] == stage for q in own) for stage in _STAGES],
            "path_m": median(q["path_m"] for q in own),
            "distance_m": median(q["distance_m"] or 0 for q in own),
            "in_target_room": fmean(q["in_target_room"] for q in own),
            "rooms": [(n, c / len(own)) for n, c in Counter(q["room"] for q in own).most_common(2)],
        }
        for kind in QUESTION_TYPES
        if (own := by_type.get(kind))
    }


def _stage(walked_m: float, path_m: float) -> str:
    if walked_m < _STANDING_M:
        return _STAGES[0]
    return _STAGES[-1 if path_m - walked_m < _STANDING_M else 1 + int(3 * walked_m / path_m)]

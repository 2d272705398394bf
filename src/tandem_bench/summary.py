"""The figures of a benchmark, as plain values: what `--json` prints and the report shows."""

import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from pathlib import Path
from statistics import fmean

from tandem.dialogue import QUESTION_TYPES
from tandem.settings import flattened
from tandem_bench import intervals, metrics
from tandem_bench.metrics import Figures, Measure, grouped, measured, plain
from tandem_bench.plan import Plan
from tandem_bench.suites import SUITES
from tandem_run.scoring import Record
from tandem_run.settings import Settings

_CONFIDENCES = (0.0, 0.5, 0.7, 0.85, 0.95, 1.0)
_FIXED_BY_PROTOCOL = ("robot.", "planner.limits.")
_RIGHT = Measure("right", "The verdict was right", lambda r: r["right_verdict"], "rate")


def summarise(plan: Plan, records: Sequence[Record], order: Sequence[str], config: Path) -> Figures:
    """Agents come in the given order, then any others. The first is compared with the rest."""
    suite, by_agent = SUITES[plan.suite], grouped(records, lambda record: record["agent"])
    by_agent = {name: by_agent[name] for name in (*order, *by_agent) if name in by_agent}
    first, *others = by_agent
    goals = list({(r["episode"], r["goal_index"]): r for r in reversed(records)}.values())
    changed = _changed(plan)
    details = [measure for table in suite.details.values() for measure in table]
    measures = (*suite.measures, *details, metrics.COST, *map(metrics.questions_of, QUESTION_TYPES))
    return {
        **{key: value for key, value in vars(plan).items() if key != "settings"},
        "oracle_error": plan.settings.simulator.oracle_error,
        "model": records[0]["model"],
        "episodes": len({goal["episode"] for goal in goals}),
        "scene_count": len({goal["scene"] for goal in goals}),
        "settings": changed,
        "off_protocol": [name for name in changed if name.startswith(_FIXED_BY_PROTOCOL)],
        "rules": [asdict(rule) for rule in suite.rules(goals)],
        "agents": {
            name: {
                "episodes": len({record["episode"] for record in own}),
                "metrics": measured(own, measures),
                "calibration": calibration(own),
                "causes": dict(Counter(cause(r) for r in own if r["failure"]).most_common()),
            }
            for name, own in by_agent.items()
        },
        "ratios": {
            name: {
                m.name: _ratio(m, by_agent[first], by_agent[name])
                for m in (*suite.headline, *details)
            }
            for name in others
        },
        "failures": [
            {key: record[key] for key in ("agent", "episode", "scene", "goal", "reason")}
            | {"cause": cause(record), "replay": replay_command(plan, record, config)}
            for record in records
            if record["failure"]
        ],
    }


def calibration(records: Sequence[Record]) -> list[Figures]:
    """For each band of confidence at the stop, how often the verdict was right."""
    stops, bands = [record for record in records if record["confidence"] is not None], []
    for low, high in pairwise(_CONFIDENCES):
        if own := [
            r for r in stops if low <= r["confidence"] and (r["confidence"] < high or high == 1)
        ]:
            said = 100 * fmean(record["confidence"] for record in own)
            bands.append({"from": low, "to": high, "said": said} | measured(own, [_RIGHT]))
    return bands


def cause(record: Record) -> str:
    """Why an episode failed."""
    return ": ".join(filter(None, (record["failure"], record["diagnosis"])))


def replay_command(plan: Plan, record: Record, config: Path) -> str:
    """The command that runs one episode again, narrated and with a report of its own.

    An episode on the ROS graph does not run the same way twice, so its recording is shown instead.
    """
    if "run_folder" in record:
        return shlex.join(["tandem", "replay", record["run_folder"]])
    words = ["tandem", "demo", "--scene", plan.scenes, "--seed", record["seed"]]
    words += ["--draw", record["draw"], "--perception", plan.perception]
    words += ["--navigator", record["agent"]]
    words += ["--config", config.absolute()] if plan.settings.model_fields_set else []
    return shlex.join(map(str, words))


def _changed(plan: Plan) -> dict[str, str]:
    """Where a suite has limits of its own, even the planner's default is a change."""
    defaults = {name: value for name, value, _ in flattened(Settings())}
    limits = plan.settings.planner.limits.model_fields_set if plan.suite != "instance" else ()
    given = {f"planner.limits.{name}" for name in limits}
    return {
        name: str(value)
        for name, value, _ in flattened(plan.settings)
        if name in given or (value != defaults[name] and name != "simulator.suite")
    }


def _ratio(measure: Measure, first: Sequence[Record], other: Sequence[Record]) -> Figures | None:
    """Over the goals that count for both."""
    theirs = {(record["episode"], record["goal_index"]): measure.of(record) for record in other}
    pairs = [
        (above, below, record["scene"])
        for record in first
        if (above := measure.of(record)) is not None
        and (below := theirs.get((record["episode"], record["goal_index"]))) is not None
    ]
    return plain(intervals.ratio(*zip(*pairs, strict=True))) if pairs else None

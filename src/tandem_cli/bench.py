"""`tandem bench`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tandem_cli.common import (
    config_option,
    json_option,
    mllm_model_option,
    mllm_url_option,
    out_option,
    perception_note,
    perception_option,
    progress_bar,
    read_settings,
)
from tandem_cli.figures import aligned, figure

if TYPE_CHECKING:
    from tandem_bench.metrics import Measure

_ALSO_SHOWN = ("Questions", "Wrong", "Collisions", "CPU")
_MOST_ACROSS = 3
"""With more headline figures than this, each gets a line and each agent a column."""


@click.command()
@click.option(
    "--suite",
    default="instance",
    metavar="instance|not-found|sequence",
    help="Which kind of episode.",
)
@click.option(
    "--scenes",
    metavar="S",
    help="home, office, large-office, a ProcTHOR file or a USD stage.  "
    "[default: office for sequence, else home]",
)
@click.option(
    "--split",
    default="all",
    metavar="all|tuning|held-out",
    help="Which seeds, or which half of a file's houses.",
)
@click.option(
    "--episodes", default=100, type=click.IntRange(1), metavar="N", help="For each agent."
)
@click.option(
    "--per-scene",
    default=5,
    type=click.IntRange(1, 10_000),
    metavar="N",
    help="Episodes that share a scene.",
)
@click.option(
    "--seed",
    default=0,
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="Picks the episodes. No two seeds share one.",
)
@perception_option
@click.option(
    "--agents",
    default="belief",
    metavar="A,B",
    help="Navigators, baselines or your FILE.py:CLASS. The first is compared with the others.",
)
@click.option(
    "--oracle-error",
    type=click.FloatRange(0, 1),
    metavar="R",
    help="The share of answers that are bad.  [default: simulator.oracle_error]",
)
@mllm_url_option
@mllm_model_option
@click.option(
    "--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes.  [default: one a core]"
)
@click.option("--scheduler", metavar="ADDRESS", help="Use this Dask cluster's workers instead.")
@config_option
@out_option
@json_option
def bench(
    agents: str,
    mllm_url: str | None,
    mllm_model: str | None,
    config: Path | None,
    as_json: bool,
    **choices: Any,
) -> None:
    """Run agents through the same episodes, and write episodes.jsonl and report.html.

    Given the --out of an earlier run, it adds only the episodes and agents that are missing.
    """
    from tandem_bench.bench import bench as run

    if choices["jobs"] and choices["scheduler"]:
        raise click.UsageError("give --jobs or --scheduler, not both")
    settings = read_settings(config).with_model(mllm_url, mllm_model)
    with progress_bar("Episodes") as progress:
        names = agents.replace(",", " ").split()
        summary = run(agents=names, settings=settings, progress=progress, **choices)
    click.echo(json.dumps(summary) if as_json else _table(summary))


def _table(summary: dict[str, Any]) -> str:
    from tandem_bench.suites import SUITES

    suite = SUITES[summary["suite"]]
    plain = [
        measure
        for measure in suite.measures
        if measure.name in _ALSO_SHOWN and measure not in suite.headline
    ]
    rows = [["Agent", "Episodes", *(measure.name for measure in (*suite.headline, *plain))]]
    for name, agent in summary["agents"].items():
        figures = agent["metrics"]
        rows.append([name, str(agent["episodes"])])
        rows[-1] += [figure(figures[m.name], m.digits) for m in suite.headline]
        rows[-1] += [figure(figures[m.name], m.digits, interval=False) for m in plain]
    lines = aligned(rows)
    if len(suite.headline) > _MOST_ACROSS:
        columns = [*rows, *_multiples(summary, suite.headline, len(plain))]
        lines = aligned(list(zip(*columns, strict=True)))
    lines.append("\nIn brackets: 95% intervals. The report has them for every figure.")
    if summary["ratios"] and len(suite.headline) > _MOST_ACROSS:
        lines.append("A ratio is over the goals that count for both agents.")
    for name, agent in summary["agents"].items():
        if causes := "; ".join(f"{count} {cause}" for cause, count in agent["causes"].items()):
            lines.append(f"Failures of {name}: {causes}.")
    lines += perception_note(summary)
    if summary["off_protocol"]:
        lines.append(f"This run departs from the protocol in {', '.join(summary['off_protocol'])}.")
    return "\n".join([*lines, f"Report: {summary['report']}"])


def _multiples(
    summary: dict[str, Any], measures: Sequence["Measure"], blanks: int
) -> Iterator[list[str]]:
    first = next(iter(summary["agents"]))
    for name, ratios in summary["ratios"].items():
        shown = [figure(ratios[measure.name], 2) for measure in measures]
        yield [f"{first} / {name}", "", *shown, *[""] * blanks]

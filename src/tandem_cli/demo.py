"""`tandem demo`."""

import json
from pathlib import Path
from typing import Any

import click

from tandem_cli.common import config_option, json_option, out_option, read_settings, show_progress


@click.command()
@click.argument("goal", nargs=-1)
@click.option("--scene", default="home", metavar="S", help="home, office, or a ProcTHOR file.")
@click.option(
    "--seed",
    default=0,
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="Picks the scene, the start and the target.",
)
@click.option(
    "--perception",
    default="pixels",
    metavar="pixels|labels",
    help="Real models, or a fast simulated detector.",
)
@click.option("--navigator", default="belief", metavar="NAME", help="Who decides.")
@click.option(
    "--oracle",
    default="sim",
    metavar="sim|terminal|speech",
    help="Who answers: a simulated person, or you.",
)
@config_option
@out_option
@json_option
def demo(goal: tuple[str, ...], config: Path | None, as_json: bool, **choices: Any) -> int:
    """Run one search in the embedded simulator.

    GOAL is what to find, such as "the red vase". Without one, the seed picks it.
    """
    from tandem_run.demo import demo as search

    show_progress(as_json)
    record = search(" ".join(goal) if goal else None, settings=read_settings(config), **choices)
    click.echo(json.dumps(record) if as_json else _summary(record))
    return 0 if record["verdict"] == "found" else 1


def _summary(record: dict[str, Any]) -> str:
    found = record["verdict"] == "found"
    verdict = click.style(
        "FOUND" if found else "GAVE UP", fg="green" if found else "red", bold=True
    )
    lines = [f"\n{verdict}  {record['reason']}"]
    if found:
        check = (
            f"the right one, {record['distance_m']:.1f} m away"
            if record["success"]
            else record["failure"]
        )
        lines.append(f"The simulator's check: {check}.")
    questions = ", ".join(record["questions"]) or "none"
    lines.append(
        f"Walked {record['path_m']:.1f} m in {record['sim_time_s']:.0f} s. "
        f"Collisions: {record['collisions']}. Questions: {questions}."
    )
    if record["perception"] == "labels":
        lines.append("Perception was the simulated detector, not the real models.")
    return "\n".join([*lines, f"Report: {record['report']}"])

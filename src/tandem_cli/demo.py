"""`tandem demo`."""

import json
from pathlib import Path
from typing import Any

import click

from tandem_cli.common import (
    config_option,
    json_option,
    mllm_model_option,
    mllm_url_option,
    model_summary,
    out_option,
    perception_note,
    perception_option,
    read_settings,
    scene_option,
    show_progress,
)

_COLOURS = {"found": "green", "not_found": "blue", "gave_up": "red"}


@click.command()
@click.argument("goal", nargs=-1)
@click.option(
    "--picture",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A JPEG or PNG of the object, with or without GOAL.",
)
@scene_option
@click.option(
    "--seed",
    show_default="0; with nothing else chosen, 8",
    type=click.IntRange(0, 2**63 - 1),
    metavar="N",
    help="Picks the scene, the start and the target.",
)
@click.option(
    "--draw",
    default=0,
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    help="Picks another start and target in the same scene.",
)
@perception_option
@click.option(
    "--navigator",
    default="belief",
    metavar="NAME",
    help="Who decides: belief, a baseline or your FILE.py:CLASS; or, with a model, tandem, "
    "dynavlm or an ablation.",
)
@mllm_url_option
@mllm_model_option
@click.option(
    "--oracle",
    default="sim",
    metavar="sim|terminal|speech",
    help="Who answers: a simulated person, or you.",
)
@click.option(
    "--memory",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Remember in this file, and use what it holds of the scene.",
)
@config_option
@out_option
@json_option
def demo(goal: tuple[str, ...], config: Path | None, as_json: bool, **choices: Any) -> int:
    """Run one search in the embedded simulator.

    GOAL is what to find, such as "the red vase" or "the printer, then the bin, and stay out of the
    kitchen". Without one, the seed picks it.
    """
    from tandem_run.demo import demo as search

    show_progress(as_json)
    record = search(" ".join(goal) if goal else None, settings=read_settings(config), **choices)
    click.echo(json.dumps(record) if as_json else _summary(record))
    return 1 if record["verdict"] == "gave_up" else 0


def _verdict(record: dict[str, Any]) -> list[str]:
    name = record["verdict"]
    verdict = click.style(name.replace("_", " ").upper(), fg=_COLOURS[name], bold=True)
    lines = [f"{verdict}  {record['reason']}"]
    if name == "not_found" or (record.get("evidence") and not record["named_target"]):
        check = "nothing here fits the goal's words" if record["right_verdict"] else "it is there"
        lines.append(f"The simulator's check: {check}.")
    elif name == "found":
        check = (
            f"the right one, {record['distance_m']:.1f} m away"
            if record["success"]
            else record["failure"]
        )
        lines.append(f"The simulator's check: {check}.")
    return lines


def _summary(record: dict[str, Any]) -> str:
    lines = ["", *(line for goal in record.get("goals", [record]) for line in _verdict(goal))]
    questions = ", ".join(record["questions"]) or "none"
    lines.append(
        f"Walked {record['path_m']:.1f} m in {record['sim_time_s']:.0f} s. "
        f"Collisions: {record['collisions']}. Questions: {questions}."
    )
    lines += model_summary(record)
    lines += perception_note(record)
    return "\n".join([*lines, f"Report: {record['report']}"])

"""`tandem rewrite`."""

import json
from pathlib import Path
from typing import Any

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
    scene_option,
)
from tandem_cli.figures import figure

_MOST_LISTED = 10


@click.command()
@click.argument("goals", nargs=-1, metavar="[GOAL]...")
@scene_option
@click.option(
    "--seed",
    default=0,
    type=click.IntRange(0, 2**62),
    metavar="N",
    help="Picks the scene, as for `tandem demo`.",
)
@click.option(
    "--episodes",
    default=30,
    type=click.IntRange(1, 1_000_000),
    metavar="N",
    help="Without a GOAL, how many to draw: three a scene, from that seed on.",
)
@perception_option
@mllm_url_option
@mllm_model_option
@config_option
@out_option
@json_option
def rewrite(
    mllm_url: str | None, mllm_model: str | None, config: Path | None, as_json: bool, **choices: Any
) -> int:
    """Turn true goals into false premises, without a full list of a scene's objects.

    Each GOAL is in quotes, such as "Find the kettle in the kitchen". A model, or else the room
    priors, proposes another object until the detector sees none of it in that room.
    """
    from tandem_bench.rewriting import rewrite as run

    settings = read_settings(config).with_model(mllm_url, mllm_model)
    with progress_bar("Rewriting") as progress:
        result = run(settings=settings, progress=progress, **choices)
    click.echo(json.dumps(result) if as_json else _summary(result))
    return 0 if result["rewritten"] else 1


def _summary(result: dict[str, Any]) -> str:
    lines = [
        f"{goal['scene']}: {goal['original']} -> {goal['goal'] or 'none: ' + goal['problem']}"
        for goal in result["goals"][:_MOST_LISTED]
    ]
    lines += ["..."] * (result["episodes"] > _MOST_LISTED)
    lines += [
        f"\nRewritten: {result['rewritten']} of {result['episodes']}, by "
        f"{result['model'] or 'the room priors'}, with {figure(result['proposals'], 1, False)} "
        "proposals each.",
        f"By the scene's own labels, the substitute is in the room in {figure(result['error'])} "
        f"of 100; without Verify, in {figure(result['unverified_error'])}.",
        "In brackets: 95% intervals.",
    ]
    lines += perception_note(result)
    return "\n".join([*lines, f"Goals: {result['file']}"])

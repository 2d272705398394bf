"""`tandem replay`."""

import json
from pathlib import Path
from typing import Any

import click

from tandem_cli.common import config_option, json_option, show_progress


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--rerun",
    metavar="belief|perception",
    help="Fuse the recorded detections again (as --config alone does), or rerun the models too.",
)
@config_option
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where a rerun goes.  [default: DIR/replay-N]",
)
@json_option
def replay(as_json: bool, **choices: Any) -> None:
    """Make a recorded run's report, or rerun it with other settings."""
    from tandem_run.replay import replay as examine

    show_progress(as_json)
    result = examine(**choices)
    lines = [f"{result['goal']}: {result['reason'] or 'the recording stops before a verdict.'}"]
    lines += [f"  candidate no. {c['id']}: {c['chance']:.0%}" for c in result["candidates"]]
    click.echo(
        json.dumps(result) if as_json else "\n".join([*lines, f"Report: {result['report']}"])
    )

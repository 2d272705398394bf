"""`tandem doctor`."""

import json
import sys
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import click

from tandem_cli.common import (
    config_option,
    interface_option,
    json_option,
    mllm_model_option,
    mllm_url_option,
    read_settings,
)

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


@click.command()
@interface_option
@click.option(
    "--skip",
    multiple=True,
    type=click.Choice(["robot", "camera", "models", "endpoint", "ros"]),
    help="A part that this machine does not have. May be repeated.",
)
@mllm_url_option
@mllm_model_option
@config_option
@json_option
def doctor(
    interface: str | None,
    skip: tuple[str, ...],
    mllm_url: str | None,
    mllm_model: str | None,
    config: Path | None,
    as_json: bool,
) -> int:
    """Check the robot and this computer, and say how to fix what is wrong.

    It only listens to the robot, and never sends it a command.
    """
    from tandem_run.doctor.examine import examine

    options = {"go2.interface": interface, "mllm.url": mllm_url, "mllm.model": mllm_model}
    findings = []
    for finding in examine(read_settings(config).with_options(options), skip):
        findings.append(finding)
        status = click.style(f"{finding.status:8}", _COLOURS[finding.status])
        fix = f"\n{'':19} Fix: {finding.fix}." if finding.fix else ""
        if not as_json or sys.stderr.isatty():
            click.echo(f"{status} {finding.check:10} {finding.detail}{fix}", err=as_json)
    counts = Counter[str](finding.status for finding in findings)
    if as_json:
        click.echo(json.dumps({"ok": not counts["failed"], "checks": list(map(asdict, findings))}))
    else:
        click.echo(", ".join(f"{status}: {counts[status]}" for status in _COLOURS))
    return 1 if counts["failed"] else 0

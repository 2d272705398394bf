"""`tandem models`."""

import json
from pathlib import Path

import click

from tandem_cli.common import config_option, json_option, read_settings, show_progress


@click.group()
def models() -> None:
    """Manage the pretrained models."""


@models.command()
@config_option
@json_option
def download(config: Path | None, as_json: bool) -> None:
    """Fetch the models and check that they load, so that later runs need no network."""
    from grounder.models.detector import PixelDetector

    settings = read_settings(config).grounder
    show_progress(as_json)
    PixelDetector(settings)
    names = [settings.detector, settings.encoder]
    click.echo(json.dumps({"models": names}) if as_json else f"Ready: {', '.join(names)}")

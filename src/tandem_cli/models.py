"""`tandem models`."""

import json
from pathlib import Path

import click

from tandem_cli.common import config_option, json_option, read_settings, show_progress


@click.group()
def models() -> None:
    """Manage the pretrained models."""


@models.command()
@click.option("--speech", is_flag=True, help="The speech recogniser too.")
@config_option
@json_option
def download(speech: bool, config: Path | None, as_json: bool) -> None:
    """Fetch the models and check that they load, so that later runs need no network."""
    from grounder.loading import load_detector

    settings = read_settings(config)
    show_progress(as_json)
    load_detector(settings.grounder)
    names = settings.grounder.models
    if speech:
        from oracle_bridge.speech.recogniser import Recogniser

        Recogniser(settings.oracle.recogniser)
        names.append(settings.oracle.recogniser)
    click.echo(json.dumps({"models": names}) if as_json else f"Ready: {', '.join(names)}")

"""`tandem look`."""

import json
import re
from pathlib import Path
from typing import Any

import click

from tandem.errors import BadInput
from tandem_cli.common import config_option, json_option, out_option, read_settings, show_progress


@click.command()
@click.argument("colour", metavar="COLOR", type=click.Path(path_type=Path))
@click.argument("depth", type=click.Path(path_type=Path))
@click.option(
    "--intrinsics", required=True, metavar="FX,FY,CX,CY", help="Of the colour camera, in pixels."
)
@click.option("--find", metavar="TEXT", help="What to look for, besides everyday things.")
@click.option(
    "--depth-unit",
    "depth_unit_m",
    default=0.001,
    type=click.FloatRange(1e-6, 1),
    metavar="M",
    help="Metres per step of integer depth.",
)
@config_option
@out_option
@json_option
def look(intrinsics: str, config: Path | None, as_json: bool, **inputs: Any) -> None:
    """Draw what the robot makes of one RGB-D frame.

    DEPTH is aligned to COLOR: a 16-bit PNG, or a floating-point TIFF in metres.
    """
    from tandem_run.look import look as examine

    try:
        fx, fy, cx, cy = map(float, re.split(r"[,;\s]+", intrinsics.strip(" []()")))
    except ValueError as error:
        raise BadInput(
            f"--intrinsics needs four numbers, FX,FY,CX,CY, not '{intrinsics}'"
        ) from error
    show_progress(as_json)
    result = examine(intrinsics=(fx, fy, cx, cy), settings=read_settings(config), **inputs)
    click.echo(json.dumps(result) if as_json else _summary(result))


def _summary(result: dict[str, Any]) -> str:
    lines = ["No floor is in view."]
    if result["camera_height_m"] is not None:
        lines = [
            f"The camera is {result['camera_height_m']:.2f} m above the floor, "
            f"pitched {result['camera_pitch_deg']:.1f} degrees down."
        ]
    lines += [
        f"  {' '.join(filter(None, (s['colour'], s['category'])))}: "
        f"{s['range_m']:.1f} m away, score {s['score']:.2f}"
        for s in result["sightings"]
    ]
    if result["wanted"] and all(s["category"] != result["wanted"] for s in result["sightings"]):
        lines.append(f"No {result['wanted']} was seen.")
    return "\n".join([*lines, f"Picture: {result['picture']}"])

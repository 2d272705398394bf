"""`tandem find`."""

import json
from functools import partial
from typing import BinaryIO

import click

from tandem.errors import BadInput
from tandem_cli.common import json_option, model_summary, needing_ros


@click.command()
@click.argument("goal", nargs=-1)
@click.option(
    "--picture",
    type=click.File("rb"),
    metavar="FILE",
    help="A JPEG or PNG of the object, with or without GOAL.",
)
@click.option("--namespace", default="/", metavar="NAME", help="The graph's ROS namespace.")
@json_option
def find(goal: tuple[str, ...], picture: BinaryIO | None, namespace: str, as_json: bool) -> int:
    """Send a goal to the running ROS graph, and answer its questions here."""
    from tandem.pictures import MAX_PICTURE_BYTES, decoded

    content = picture.read(MAX_PICTURE_BYTES + 1) if picture else b""
    if not "".join(goal).strip() and not content:
        raise BadInput("give a goal, such as 'the red vase', or a --picture")
    if content:
        decoded(content)  # A wrong file is refused before the graph is looked for.
    with needing_ros():
        from oracle_bridge.ros.console import Console

    text = " ".join(goal).encode(errors="replace").decode()  # ROS carries only valid UTF-8.
    result = Console(namespace, partial(click.echo, err=as_json)).find(text, content)
    if result["error"] == "BAD_GOAL":
        raise BadInput(result["reason"])
    verdict = (result["verdict"] or "failed").replace("_", " ").upper()
    lines = [f"{verdict}  {result['reason']}", *model_summary(result)]
    lines.append(f"Run folder: {result['run_folder']}")
    click.echo(json.dumps(result) if as_json else "\n".join(lines))
    return 0 if result["verdict"] in {"found", "not_found"} else 1

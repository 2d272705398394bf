"""`tandem scene`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tandem_cli.common import config_option, json_option, read_settings, scene_option, show_progress

if TYPE_CHECKING:
    from tandem_sim.furniture import Furniture
    from tandem_sim.scene import Scene

seed_option = click.option(
    "--seed", default=0, type=click.IntRange(0, 2**63 - 1), metavar="N", help="Picks the scene."
)


@click.group()
def scene() -> None:
    """Write a scene as USD, or list what is in one."""


@scene.command()
@scene_option
@seed_option
@click.option(
    "--out",
    required=True,
    type=click.Path(path_type=Path, dir_okay=False),
    metavar="FILE",
    help="A .usda file, or a smaller .usdc one.",
)
@config_option
@json_option
def export(scene: str, seed: int, out: Path, config: Path | None, as_json: bool) -> None:
    """Write a stage for Isaac Sim, with materials, lights, colliders and semantic labels."""
    from tandem_sim.usd.writing import write_stage

    loaded, furniture = _load(scene, seed, config, as_json)
    write_stage(loaded, furniture, out)
    result = {"stage": str(out), "rooms": len(loaded.rooms), "objects": len(loaded.items)}
    line = "Wrote {stage}. Rooms: {rooms}. Objects: {objects}."
    click.echo(json.dumps(result) if as_json else line.format_map(result))


@scene.command()
@scene_option
@seed_option
@config_option
@json_option
def show(scene: str, seed: int, config: Path | None, as_json: bool) -> None:
    """List the rooms, their objects and what each is near: all that the simulated person knows."""
    from tandem_sim.scene_graph import graph_of

    graph = graph_of(_load(scene, seed, config, as_json)[0])
    lines = []
    for room in graph["rooms"]:
        lines.append(f"{room['type']}, {room['area_m2']:.1f} m2")
        for thing in room["objects"]:
            notes = ["on furniture"] * thing["on_furniture"]
            notes += [f"near {', '.join(thing['near'])}"] if thing["near"] else []
            lines.append("; ".join([f"  {thing['colour']} {thing['category']}", *notes]))
    click.echo(json.dumps(graph) if as_json else "\n".join(lines))


def _load(scene: str, seed: int, config: Path | None, as_json: bool) -> "tuple[Scene, Furniture]":
    from tandem_sim.furniture import Furniture
    from tandem_sim.scenes import check_source, load_scene

    show_progress(as_json)
    check_source(scene, seed)
    furniture = Furniture(read_settings(config).simulator.furniture)
    return load_scene(scene, seed, furniture), furniture

"""`tandem speed`."""

import json
from dataclasses import asdict
from pathlib import Path

import click

from tandem.errors import choose
from tandem_cli.common import (
    config_option,
    json_option,
    needing_ros,
    perception_option,
    progress_bar,
    read_settings,
)


@click.command()
@click.option(
    "--scene",
    "scenes",
    multiple=True,
    default=("home", "large-office"),
    metavar="S",
    help="As for `tandem demo`; may be repeated.",
)
@click.option("--seed", default=0, type=click.IntRange(0, 2**62), metavar="N")
@perception_option
@click.option("--ros", metavar="NAMESPACE", help="Time only the graph that is running there.")
@config_option
@json_option
def speed(
    scenes: tuple[str, ...],
    seed: int,
    perception: str,
    ros: str | None,
    config: Path | None,
    as_json: bool,
) -> int:
    """Time each stage of a search on this machine. The robot does not move."""
    from rich.console import Console
    from rich.table import Column, Table

    settings = read_settings(config)
    if ros is not None:
        with needing_ros():
            from tandem_bench.ros.speed import time_graph

        timings = time_graph(ros, settings.planner)
    else:
        from tandem_bench.speed.commands import time_commands
        from tandem_bench.speed.stages import time_stages
        from tandem_run.simulation import load_models
        from tandem_sim.scenes import check_source
        from tandem_sim.sensors import CAMERA_WIDTH_PX

        choose("perception", perception, CAMERA_WIDTH_PX)
        for scene in scenes:
            check_source(scene, seed)
        models, timings = load_models(settings, perception), []
        with progress_bar("Timing") as progress:
            for done, scene in enumerate(scenes):
                progress(done, len(scenes) + 1)
                timings += time_stages(scene, seed, models, settings)
            progress(len(scenes), len(scenes) + 1)
            timings += time_commands(scenes[0], seed, perception)
    if as_json:
        click.echo(json.dumps([asdict(timing) for timing in timings]))
        return 0
    figures = (Column(name, justify="right") for name in ("Calls", "Median, ms", "p99, ms"))
    table = Table("Through", "Scene", "Stage", *figures, box=None)
    for t in timings:
        row = t.interface, t.scene, t.stage, str(t.calls), f"{t.median_ms:,.1f}", f"{t.p99_ms:,.1f}"
        table.add_row(*row)
    Console(markup=False).print(table)
    return 0

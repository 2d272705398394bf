"""Options and output that the commands share."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tandem.errors import Unavailable

if TYPE_CHECKING:
    from tandem_run.settings import Settings

config_option = click.option(
    "--config",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="YAML that overrides settings.",
)
out_option = click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Where to write.  [default: a new folder in runs/]",
)
scene_option = click.option(
    "--scene",
    default="home",
    metavar="S",
    help="home, office, large-office, a ProcTHOR file or a USD stage.",
)
perception_option = click.option(
    "--perception",
    default="pixels",
    metavar="pixels|labels",
    help="Real models, or a fast simulated detector.",
)
interface_option = click.option(
    "--interface",
    metavar="NAME",
    help="The network interface that is wired to the robot.  [default: go2.interface]",
)
mllm_url_option = click.option(
    "--mllm-url",
    metavar="URL",
    help="An OpenAI-compatible server. Its key, if it needs one, goes in TANDEM_MLLM_KEY.",
)
mllm_model_option = click.option(
    "--mllm-model", metavar="NAME", help="The model there.  [default: its only one]"
)
json_option = click.option(
    "--json", "as_json", is_flag=True, help="Print only JSON on standard output."
)


def read_settings(config: Path | None) -> "Settings":
    """The defaults, with the user's overrides."""
    from tandem.settings import load_settings
    from tandem_run.settings import Settings

    return load_settings(Settings, config) if config else Settings()


def model_summary(result: dict[str, Any]) -> list[str]:
    """A line on what a search asked of the model, if it had one."""
    line = (
        "Model: {model}. Calls: {model_calls}. Tokens: {model_tokens:,}. "
        "Failures: {model_failures}. Steps that fell to belief: {fallback_steps}."
    )
    return [line.format_map(result)] if result["model"] else []


def perception_note(result: dict[str, Any]) -> list[str]:
    """A line that keeps the simulated detector's figures from passing for the models'."""
    note = "Perception was the simulated detector, not the real models."
    return [note] if result["perception"] == "labels" else []


@contextmanager
def needing_ros() -> Iterator[None]:
    """For imports that work only where ROS is sourced."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise Unavailable(
            f"{error.name} is not in reach: source ROS and Tandem's workspace"
        ) from error


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[int, int], None]]:
    """A function of the counts done and due, which draws a bar if there is a terminal."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, columns = Console(stderr=True), (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(doing, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def show_progress(as_json: bool) -> None:
    """Print the narration and, on a terminal, news of downloads."""
    streams = dict.fromkeys(
        ("tandem_run", "tandem_planner", "graph_memory"), sys.stderr if as_json else sys.stdout
    )
    if sys.stderr.isatty():
        streams |= {"tandem_sim": sys.stderr, "tandem_llm": sys.stderr}
    for package, stream in streams.items():
        logging.getLogger(package).handlers = [logging.StreamHandler(stream)]
        logging.getLogger(package).setLevel(logging.INFO)

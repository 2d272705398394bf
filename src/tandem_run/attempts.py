"""Each goal of a recorded run, as far as it can be told without ground truth."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from tandem.dialogue import QUESTION_TYPES
from tandem.errors import BadInput
from tandem_run.runs import Event, Run, blaming, read_run

_POSES_STOPPED_S = 3.0


@dataclass(frozen=True)
class Attempt:
    """One goal of a run."""

    folder: Path
    number: int
    """From 1."""
    goal: str
    agent: str
    verdict: str | None
    """None if the recording stops before it."""
    reason: str
    path_m: float | None
    """By odometry. None if the folder's cap cut the poses short."""
    questions: tuple[str, ...]
    checked: bool | None
    """Whether the simulator, if there was one, found no failure."""


def run_folders(paths: Sequence[Path]) -> list[Path]:
    """Each once. A folder that is no run stands for the runs directly inside it."""
    folders: dict[Path, Path] = {}
    for path in paths:
        if not path.is_dir():
            raise BadInput(f"there is no folder {path}")
        files = [*path.glob("run.json")] or sorted(path.glob("*/run.json"))
        if not files:
            raise BadInput(f"{path} is not a run folder and holds none: it has no run.json")
        folders |= {file.parent.resolve(): file.parent for file in files}
    return list(folders.values())


def attempts_in(folder: Path) -> list[Attempt]:
    """The goals that were begun, in order."""
    run = read_run(folder)
    with blaming(folder):
        return [_attempt(run, n, events) for n, events in enumerate(_by_goal(run.events), 1)]


def _by_goal(events: list[Event]) -> Iterator[list[Event]]:
    """The earliest recordings have no `goal` event, and nor has a goal that could not start."""
    later = [n for n, event in enumerate(events) if event["event"] == "goal"][1:]
    return (events[first:last] for first, last in pairwise([0, *later, len(events)]))


def _attempt(run: Run, number: int, events: list[Event]) -> Attempt:
    own = Run(run.folder, run.about, events)
    end, truth = (next(iter(own.of(kind)), None) for kind in ("end", "truth"))
    poses = own.of("pose")
    silent_s = end["time_s"] - poses[-1]["time_s"] if end and poses else math.inf
    path_m = sum(math.dist(a["pose"][:2], b["pose"][:2]) for a, b in pairwise(poses))
    questions = tuple(question["type"] for question in own.of("question"))
    if unknown := set(questions) - set(QUESTION_TYPES):
        raise ValueError(f"a question has the type {unknown.pop()!r}")
    return Attempt(
        run.folder,
        number,
        str(next(iter(own.of("goal")), run.about)["goal"]),
        str(run.about["agent"]),
        end["verdict"] if end else None,
        str(end["reason"]) if end else "The recording stops before a verdict.",
        None if run.of("full") and silent_s > _POSES_STOPPED_S else path_m,
        questions,
        truth["record"]["failure"] is None if truth else None,
    )

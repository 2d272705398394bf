"""Reads a run folder."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem.errors import BadInput, first_line
from tandem_planner.recording import FORMAT

Event = dict[str, Any]
Record = dict[str, Any]
"""How one goal was scored."""


@dataclass(frozen=True)
class Run:
    """A recording, as far as it got."""

    folder: Path
    about: dict[str, Any]
    events: list[Event]

    def of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event["event"] == kind]

    def file(self, name: str) -> Path:
        """A file that an event names. A folder from elsewhere cannot point outside itself."""
        path = (self.folder / name).resolve()
        if not path.is_relative_to(self.folder.resolve()) or not path.is_file():
            raise BadInput(f"{self.folder} lacks its file {name}")
        return path


def read_run(folder: Path) -> Run:
    """Open a run folder of this or any earlier format."""
    if not (folder / "run.json").is_file():
        raise BadInput(f"{folder} is not a run folder: it has no run.json")
    try:
        about, log = json.loads((folder / "run.json").read_bytes()), folder / "events.jsonl"
        if about["format"] > FORMAT:
            raise BadInput(f"{folder} was recorded by a later Tandem (format {about['format']})")
        # What follows the last line end is nothing, or an event that was being written.
        lines = log.read_bytes().split(b"\n")[:-1] if log.exists() else []
        return Run(folder, about, [json.loads(line) for line in lines if line.strip()])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{folder} is damaged: {first_line(error)}") from error

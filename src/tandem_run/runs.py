"""Reads a run folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jinja2 import UndefinedError

from tandem.errors import BadInput, first_line
from tandem.files import MAX_JSON_BYTES, read_bytes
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
    with blaming(folder):
        about, log = json.loads(_read(folder / "run.json")), folder / "events.jsonl"
        if about["format"] > FORMAT:
            raise BadInput(f"{folder} was recorded by a later Tandem (format {about['format']})")
        *lines, last = (_read(log) if log.exists() else b"").split(b"\n")
        events = [_event(line, number) for number, line in enumerate(lines, 1) if line.strip()]
        with suppress(ValueError):  # What follows the last line end may have been cut off.
            events.append(_event(last, len(lines) + 1))
        return Run(folder, about, events)


@contextmanager
def blaming(folder: Path) -> Iterator[None]:
    """For code that takes a recording's fields on trust: what it trips over is damage."""
    try:
        yield
    except KeyError as error:
        raise BadInput(f"{folder} is damaged: a field {error} is missing") from error
    except (LookupError, TypeError, ValueError, UndefinedError, RecursionError) as error:
        raise BadInput(f"{folder} is damaged: {first_line(error)}") from error


def _read(path: Path) -> bytes:
    return read_bytes(path, MAX_JSON_BYTES, "a recording's file")


def _event(line: bytes, number: int) -> Event:
    with suppress(ValueError, RecursionError):
        if isinstance(event := json.loads(line), dict) and "event" in event:
            return event
    raise ValueError(f"line {number} of events.jsonl is not an event")

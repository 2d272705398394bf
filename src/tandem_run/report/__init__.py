"""Makes `report.html`, one self-contained page, from a run folder and nothing else."""

import base64
import json
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from tandem.errors import BadInput, first_line
from tandem_run.recording import FORMAT

_TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader(__name__, "."), autoescape=True)


def write_report(folder: Path) -> Path:
    """Write the report into the run's folder. A run that was cut short shows as far as it got."""
    try:
        run = json.loads((folder / "run.json").read_bytes())
        if run["format"] > FORMAT:
            raise BadInput(f"{folder} was recorded by a later Tandem (format {run['format']})")
        events = _events(folder)
        memory = (
            json.loads((folder / "memory.json").read_bytes())
            if events["end"]
            else {"nodes": [], "edges": []}
        )
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise BadInput(f"{folder} is not a readable run folder: {first_line(error)}") from error
    poses = np.array([event["pose"] for event in events["pose"]] or [(0, 0, 0)], float)
    page = _TEMPLATES.get_template("page.html").render(
        run=run,
        end=events["end"][0] if events["end"] else None,
        record=events["truth"][0]["record"] if events["truth"] else None,
        questions=events["question"],
        path_m=np.linalg.norm(np.diff(poses[:, :2], axis=0), axis=1).sum(),
        time_s=max((event["time_s"] for kind in events.values() for event in kind), default=0),
        remembered=_by_room(memory),
        data=events
        | {
            "category": run["category"],
            "robot": run["settings"]["robot"],
            "rooms": [n for n in memory["nodes"] if n["kind"] == "room"],
        },
    )
    report = folder / "report.html"
    report.write_text(page, encoding="utf-8", errors="replace")
    return report


def _events(folder: Path) -> dict[str, list[dict[str, Any]]]:
    """The events by kind, with their pictures inside them, and each question with its gain."""
    events: dict[str, list[dict[str, Any]]] = {
        k: [] for k in ("pose", "frame", "map", "decision", "question", "end", "truth")
    }
    path = folder / "events.jsonl"
    # What follows the last line end is nothing, or an event that was being written.
    for line in path.read_bytes().split(b"\n")[:-1] if path.exists() else ():
        event = json.loads(line)
        if "file" in event:
            picture = folder / f"{event['event']}s" / Path(event.pop("file")).name
            kind = "jpeg" if picture.suffix == ".jpg" else "png"
            event["picture"] = (
                f"data:image/{kind};base64,{base64.b64encode(picture.read_bytes()).decode()}"
            )
        if event["event"] == "question":
            appraisals = events["decision"][-1]["appraisals"]
            event["gain"] = next(
                (a["gain"] for a in appraisals if a["type"] == event["type"]), None
            )
            event["decision"] = len(events["decision"]) - 1
        events.setdefault(event["event"], []).append(event)
    return events


def _by_room(memory: dict[str, Any]) -> list[tuple[str, list[str]]]:
    """Each room's type, and the names of the objects that the robot remembers in it."""
    nodes = {node["id"]: node for node in memory["nodes"]}
    rooms: dict[str, list[str]] = {}
    for edge in memory["edges"]:
        if edge["key"] == "in" and nodes[edge["source"]]["kind"] == "object":
            rooms.setdefault(edge["target"], []).append(nodes[edge["source"]]["name"])
    return [
        (nodes[room]["name"], sorted(names))
        for room, names in sorted(rooms.items(), key=lambda room: -len(room[1]))
    ]

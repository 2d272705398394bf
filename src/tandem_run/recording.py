"""Writes a run folder as a search goes. docs/runs.md describes the format."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from PIL import Image

from tandem.budget import Clock
from tandem.dialogue import Exchange
from tandem.geometry import Pose
from tandem.places import MapSnapshot
from tandem.sensing import Frame, Observation
from tandem.vocabulary import ROOMS, likeliest
from tandem_planner.belief import Belief
from tandem_planner.decisions import Decision
from tandem_planner.mission import Outcome

FORMAT = 1
CONTENTS = (
    "run.json",
    "events.jsonl",
    "frames",
    "maps",
    "memory.json",
    "report.html",
    "briefing.png",
)
_FRAME_WIDTH_PX = 640


class Recorder:
    """A `Tap` and a `Witness`. Each event is on disk before the next one happens."""

    def __init__(self, folder: Path, about: Mapping[str, Any], clock: Clock) -> None:
        self._folder, self._clock, self._files = folder, clock, 0
        for name in ("frames", "maps"):
            (folder / name).mkdir()
        (folder / "run.json").write_text(
            json.dumps({"format": FORMAT, **about}, indent=1), encoding="utf-8"
        )

    def moved(self, pose: Pose) -> None:
        self.event("pose", pose=(pose.x, pose.y, pose.yaw_rad))

    def observed(self, frame: Frame, observation: Observation) -> None:
        picture, name = Image.fromarray(frame.rgb), self._name("frames", "jpg")
        size = picture.size
        picture.thumbnail((_FRAME_WIDTH_PX, _FRAME_WIDTH_PX))
        picture.save(self._folder / name, quality=78)
        sightings = [
            {
                "category": s.detection.category,
                "score": s.detection.score,
                "colour": likeliest(s.detection.colours),
                "box": s.detection.box,
                "position": s.extent.centre,
            }
            for s in observation.sightings
        ]
        self.event(
            "frame",
            stamp_s=frame.stamp_s,
            file=name,
            size=size,
            room=likeliest(observation.rooms),
            sightings=sightings,
        )

    def mapped(self, snapshot: MapSnapshot) -> None:
        y, x, height, width = cv2.boundingRect(snapshot.cells)
        if width:
            name, grid = self._name("maps", "png"), snapshot.grid
            picture = Image.fromarray(
                np.ascontiguousarray(snapshot.cells[x : x + width, y : y + height].T)
            )
            picture.putpalette([0, 0, 0, 255, 255, 255, 186, 194, 204, 52, 62, 76])
            picture.save(self._folder / name, transparency=0)
            corner = grid.x_m + x * grid.cell_m, grid.y_m + y * grid.cell_m
            self.event(
                "map", file=name, corner=corner, size_m=(width * grid.cell_m, height * grid.cell_m)
            )

    def decided(self, decision: Decision) -> None:
        self.event(
            "decision",
            action=type(decision.action).__name__,
            reason=decision.reason,
            appraisals=[asdict(appraisal) for appraisal in decision.appraisals],
            **_hypotheses(decision.belief),
        )

    def answered(self, exchange: Exchange) -> None:
        reading = {
            key: value for key, value in asdict(exchange.reading).items() if value not in (None, ())
        }
        self.event(
            "question",
            **asdict(exchange.question),
            wording=exchange.wording,
            answer=exchange.answer,
            reading=reading,
        )

    def ended(self, outcome: Outcome, graph: Mapping[str, Any]) -> None:
        found = outcome.instance
        (self._folder / "memory.json").write_text(json.dumps(_rounded(graph)), encoding="utf-8")
        self.event(
            "end",
            verdict=outcome.verdict,
            reason=outcome.reason,
            confidence=outcome.confidence,
            instance=found and found.id,
            position=found and found.extent.centre,
        )

    def event(self, kind: str, /, **content: Any) -> None:
        line = json.dumps(_rounded({"event": kind, "time_s": self._clock.now_s(), **content}))
        with (self._folder / "events.jsonl").open("a", encoding="utf-8") as file:
            file.write(line + "\n")

    def _name(self, folder: str, ending: str) -> str:
        self._files += 1
        return f"{folder}/{self._files:05}.{ending}"


def _hypotheses(belief: Belief | None) -> dict[str, Any]:
    if belief is None:
        return {"candidates": [], "places": []}
    chances, count = belief.probabilities.tolist(), len(belief.candidates)
    candidates = [
        {
            "id": candidate.id,
            "chance": chances[n],
            "real": candidate.probability,
            "colour": likeliest(candidate.colours),
            "room": ROOMS[int(belief.rooms[n].argmax())],
            "position": candidate.extent.centre,
            "best_view": candidate.best_view,
        }
        for n, candidate in enumerate(belief.candidates)
    ]
    places = [
        {"chance": chances[count + n], "position": place.focus}
        for n, place in enumerate(belief.places)
    ]
    return {"candidates": candidates, "places": places}


def _rounded(value: Any) -> Any:
    """The same, with millimetres and thousandths only."""
    if isinstance(value, Mapping):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 3) if isinstance(value, float) else value

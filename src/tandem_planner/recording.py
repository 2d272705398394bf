"""Writes a run folder as a search goes. docs/runs.md describes the format."""

import hashlib
import io
import json
import logging
from collections.abc import Mapping
from dataclasses import asdict, astuple
from pathlib import Path
from threading import RLock
from typing import Any

import cv2
import numpy as np
from PIL import Image

from tandem.budget import Clock
from tandem.dialogue import Exchange
from tandem.geometry import Pose
from tandem.pictures import to_jpeg
from tandem.places import MapSnapshot, Recollection
from tandem.sensing import LIFTING_WIDTH_PX, Frame, Observation
from tandem.vocabulary import ROOMS
from tandem_llm.usage import Call
from tandem_planner.belief import Belief
from tandem_planner.brief import Brief
from tandem_planner.decisions import Decision
from tandem_planner.mission import Outcome

FORMAT = 1
CONTENTS = (
    "run.json",
    "events.jsonl",
    "frames",
    "depth",
    "maps",
    "rooms",
    "prompts",
    "report.html",
    "briefing.png",
)
_MAP_PALETTE = [0, 0, 0, 255, 255, 255, 186, 194, 204, 52, 62, 76]
_SHARE_FOR_PICTURES, _SHARE_FOR_POSES = 0.8, 0.9
"""As the folder nears its cap these stop first, which leaves room for the story's end."""

log = logging.getLogger(__name__)


class Recorder:
    """A `Witness` that is also shown the sensors. Each event is on disk before the next."""

    def __init__(self, folder: Path, about: Mapping[str, Any], clock: Clock, cap_mb: float) -> None:
        self.folder, self._clock, self._cap_bytes = folder, clock, cap_mb * 1e6
        self._began_s, self._files, self._bytes = clock.now_s(), 0, 0
        self._lock, self._full, self._broken = RLock(), False, False
        self._write("run.json", json.dumps({"format": FORMAT, **about}, indent=1).encode())

    def began(self, brief: Brief) -> None:
        """The search for a goal starts. A request may have several in a row."""
        picture = brief.picture
        file = None if picture is None else self.keep(to_jpeg(picture))
        self.event("goal", goal=brief.text, reading=asdict(brief.reading), file=file)

    def consulted(self, call: Call) -> None:
        if self._has_room(_SHARE_FOR_POSES):
            jpegs = call.jpegs if self._has_room(_SHARE_FOR_PICTURES) else ()
            content = {name: value for name, value in vars(call).items() if name != "jpegs"}
            self.event("model", **content, files=[self.keep(jpeg) for jpeg in jpegs])

    def moved(self, pose: Pose) -> None:
        if self._has_room(_SHARE_FOR_POSES):
            self.event("pose", pose=astuple(pose))

    def observed(self, frame: Frame, observation: Observation) -> None:
        if not self._has_room(_SHARE_FOR_PICTURES):
            return
        view = frame.view.shrunk(LIFTING_WIDTH_PX)
        millimetres = np.rint(view.depth_m * 1000).clip(0, 65535).astype(np.uint16)
        self.event(
            "frame",
            stamp_s=frame.stamp_s,
            pose=astuple(frame.pose),
            file=self._save("frames", Image.fromarray(frame.rgb), "jpeg", quality=88),
            size=frame.rgb.shape[1::-1],
            depth=self._save("depth", Image.fromarray(millimetres), "png", compress_level=1),
            intrinsics=asdict(view.intrinsics),
            camera_pose=view.camera_pose.tolist(),
            rooms=observation.rooms,
            sightings=[
                {
                    "category": s.detection.category,
                    "score": s.detection.score,
                    "colours": s.detection.colours,
                    "box": s.detection.box,
                    "position": s.extent.centre,
                }
                for s in observation.sightings
            ],
        )

    def mapped(self, snapshot: MapSnapshot) -> None:
        y, x, height, width = cv2.boundingRect(snapshot.cells)
        if width == 0 or not self._has_room(_SHARE_FOR_PICTURES):
            return
        grid, known = snapshot.grid, snapshot.cells[x : x + width, y : y + height]
        picture = Image.fromarray(np.ascontiguousarray(known.T))
        picture.putpalette(_MAP_PALETTE)
        self.event(
            "map",
            file=self._save("maps", picture, "png", transparency=0),
            corner=(grid.x_m + x * grid.cell_m, grid.y_m + y * grid.cell_m),
            size_m=(width * grid.cell_m, height * grid.cell_m),
            rooms=self._save("rooms", Image.fromarray(snapshot.rooms.T.astype(np.uint16)), "png"),
            room_grid=asdict(snapshot.room_grid),
        )

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        if self._has_room(_SHARE_FOR_POSES):
            self.event(
                "decision",
                action=type(decision.action).__name__,
                reason=decision.reason,
                appraisals=[asdict(appraisal) for appraisal in decision.appraisals],
                **hypotheses(decision.belief),
                seen=[{"id": seen.id, "position": seen.extent.centre} for seen in decision.seen],
                fallback=decision.fallback,
                avoided=[area.corners for area in decision.avoided],
            )

    def answered(self, exchange: Exchange) -> None:
        said = {k: v for k, v in asdict(exchange.reading).items() if v not in (None, ())}
        question = asdict(exchange.question)
        self.event(
            "question", **question, wording=exchange.wording, answer=exchange.answer, reading=said
        )

    def held(self, cause: str) -> None:
        """The safety gate has stopped the robot."""
        if self._has_room(_SHARE_FOR_POSES):
            self.event("gate", cause=cause)

    def ended(self, outcome: Outcome, memory: Recollection) -> None:
        found = outcome.instance
        self.event(
            "end",
            verdict=outcome.verdict,
            reason=outcome.reason,
            confidence=outcome.confidence,
            instance=found and found.id,
            position=found and found.extent.centre,
            evidence=outcome.evidence and outcome.evidence.plain(),
            memory=asdict(memory),
            usage=asdict(outcome.usage),
        )

    def event(self, kind: str, /, **content: Any) -> None:
        """Append an event. It is timed from the start of the recording unless it has a `time_s`."""
        with self._lock:
            event = {"event": kind, "time_s": self._clock.now_s() - self._began_s, **content}
            self._write("events.jsonl", json.dumps(_rounded(event)).encode() + b"\n")

    def _has_room(self, share: float) -> bool:
        room = self._bytes < share * self._cap_bytes
        if not room and not self._full:
            self._full = True
            self.event("full")
        return room

    def _save(self, kind: str, picture: Image.Image, encoding: str, **options: Any) -> str:
        encoded = io.BytesIO()
        picture.save(encoded, encoding, **options)
        with self._lock:
            self._files += 1
            name = f"{kind}/{self._files:05}.{encoding}"
            self._write(name, encoded.getvalue())
        return name

    def keep(self, jpeg: bytes) -> str:
        """A picture for a model. One that is sent again, as a goal's is, is kept once."""
        name = f"prompts/{hashlib.sha256(jpeg).hexdigest()[:16]}.jpeg"
        with self._lock:
            if not (self.folder / name).exists():
                self._write(name, jpeg)
        return name

    def _write(self, name: str, content: bytes) -> None:
        """A full disk ends the recording, never the search."""
        if self._broken:
            return
        try:
            (self.folder / name).parent.mkdir(exist_ok=True)
            with (self.folder / name).open("ab") as file:
                self._bytes += file.write(content)
        except OSError as error:
            self._broken = True
            log.warning("The recording in %s stops here: %s.", self.folder, error.strerror)


def hypotheses(belief: Belief | None) -> dict[str, Any]:
    """A belief as the fields of a `decision` event."""
    if belief is None:
        return {"candidates": [], "places": []}
    chances, count = belief.probabilities.tolist(), len(belief.candidates)
    candidates = [
        {
            "id": candidate.id,
            "chance": chances[n],
            "real": candidate.probability,
            "colours": candidate.colours,
            "room": ROOMS[int(belief.rooms[n].argmax())],
            "position": candidate.extent.centre,
            "best_view": asdict(candidate.best_view),
        }
        for n, candidate in enumerate(belief.candidates)
    ]
    places = [
        asdict(place) | {"chance": chances[count + n]} for n, place in enumerate(belief.places)
    ]
    return {"candidates": candidates, "places": places}


def _rounded(value: Any) -> Any:
    """The same, to four decimals."""
    if isinstance(value, Mapping):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 4) if isinstance(value, float) else value

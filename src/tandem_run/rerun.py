"""Runs the roles again along a recording's path and answers."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from graph_memory.memory import GraphMemory
from grounder.grounder import FrameGrounder
from grounder.loading import load_detector
from metric_executor.executor import MetricExecutor
from oracle_bridge.understanding import understand, understand_goal
from tandem.camera import DepthView, Intrinsics
from tandem.dialogue import Exchange, Question, Reading
from tandem.geometry import Pose
from tandem.grid import Grid
from tandem.places import MapSnapshot, Place
from tandem.robot import Velocity
from tandem.roles import Detector
from tandem.sensing import Detection, Frame, Percept, Watch
from tandem_planner.belief import believe
from tandem_planner.facts import FactBase
from tandem_planner.options import LEAST_PROBABILITY
from tandem_planner.recording import Recorder, hypotheses
from tandem_run.runs import Event, Run
from tandem_run.settings import Settings


@dataclass
class _Playback:
    """Stands where the body was: its clock, its legs, and the detector that it recorded."""

    event: Event

    def now_s(self) -> float:
        return float(self.event["time_s"])

    def sleep(self, duration_s: float) -> None:
        """Only the recording moves time on."""

    def command(self, velocity: Velocity) -> None:
        """Only the recording moves the robot."""

    def detect(self, frame: Frame, watch: Watch) -> Percept:
        found = (
            Detection(s["category"], s["score"], tuple(s["box"]), s["colours"])
            for s in self.event["sightings"]
        )
        return Percept(tuple(found), self.event["rooms"])


class Rerun:
    """Feeds a recording to fresh roles, and records what they make of it."""

    def __init__(self, run: Run, settings: Settings, models: bool) -> None:
        self._run, self._settings = run, settings
        self._playback = _Playback({"time_s": 0.0})
        detector: Detector = load_detector(settings.grounder) if models else self._playback
        # A rerun draws no floor, and weights that a stranger's folder names are a pickle.
        grounding = settings.grounder.model_copy(update={"fastsam_weights": None})
        self._about = run.about | {"settings": settings.model_dump(mode="json"), "rerun": True}
        self._about |= {"perception": "pixels"} if models else {}
        self._grounder, self._memory = (
            FrameGrounder(detector, grounding),
            GraphMemory(settings.memory),
        )
        self._executor = MetricExecutor(
            settings.robot, settings.executor, self._playback, self._playback
        )
        start = next(iter(run.of("pose")), {"pose": (0, 0)})
        reading = Reading() if run.of("goal") else understand_goal(run.about["goal"])
        self._facts = FactBase(reading, Pose(*start["pose"]))

    def into(self, folder: Path) -> Path:
        recorder = Recorder(
            folder, self._about, self._playback, self._settings.planner.run_folder_mb
        )
        for event in self._run.events:
            self._playback.event = event
            content = {key: value for key, value in event.items() if key != "event"}
            match event["event"]:
                case "frame":
                    self._observe(event, recorder)
                case "goal":
                    reading = Reading(**event["reading"])
                    self._facts = FactBase(reading, self._executor.pose())
                    self._copy(event, recorder)
                case "model":
                    self._copy(event, recorder)
                case "map":
                    self._share_map(event, recorder)
                case "question":
                    self._hear(event, recorder)
                case "decision":
                    recorder.event("decision", **content | self._believe(event))
                case "pose":
                    self._executor.on_odometry(Pose(*event["pose"]))
                    recorder.event("pose", **content)
                case "end":
                    recorder.event(
                        "end", **content | {"memory": asdict(self._memory.recollection())}
                    )
                case kind:
                    recorder.event(kind, **content)
        return folder

    def _copy(self, event: Event, recorder: Recorder) -> None:
        """An event that has a model's pictures."""
        content = {key: value for key, value in event.items() if key != "event"}
        files = event.get("files") or filter(None, [event.get("file")])
        kept = [recorder.keep(self._run.file(name).read_bytes()) for name in files]
        own = {"files": kept} if "files" in event else {"file": next(iter(kept), None)}
        recorder.event(event["event"], **content | own)

    def _image(self, name: str) -> Any:
        try:
            with Image.open(self._run.file(name)) as image:
                return np.array(image)
        except (OSError, SyntaxError, Image.DecompressionBombError) as error:
            raise ValueError(f"{name} is not a readable picture") from error

    def _observe(self, event: Event, recorder: Recorder) -> None:
        depth_m = self._image(event["depth"]).astype(np.float32) / 1000
        view = DepthView(depth_m, Intrinsics(**event["intrinsics"]), np.array(event["camera_pose"]))
        frame = Frame(event["stamp_s"], Pose(*event["pose"]), self._image(event["file"]), view)
        self._grounder.watch_for(self._facts.category, self._facts.watched)
        observation = self._grounder.observe(frame)
        self._executor.on_depth(view)
        self._memory.on_observation(observation)
        recorder.observed(frame, observation)

    def _share_map(self, event: Event, recorder: Recorder) -> None:
        cells = np.ascontiguousarray(self._image(event["file"]).T)
        (x_m, y_m), room_grid = event["corner"], Grid(**event["room_grid"])
        grid = Grid(x_m, y_m, event["size_m"][0] / len(cells), cells.shape)
        snapshot = MapSnapshot(
            grid, cells, room_grid, self._image(event["rooms"]).T.astype(np.int32)
        )
        self._memory.on_map(snapshot)
        recorder.mapped(snapshot)

    def _hear(self, event: Event, recorder: Recorder) -> None:
        question = Question(event["number"], event["type"], event["category"], event["price"])
        question = replace(question, point=event["point"] and tuple(event["point"]))
        exchange = Exchange(
            question,
            event["wording"],
            event["answer"],
            understand(event["answer"] or "", question.type),
        )
        self._facts.add(exchange, self._executor.pose())
        recorder.answered(exchange)

    def _believe(self, event: Event) -> dict[str, Any]:
        """The belief at a recorded decision, over the places that the robot had then."""
        places = [
            Place(**{key: value for key, value in place.items() if key != "chance"})
            for place in event["places"]
        ]
        seen = [
            c for c in self._memory.query(self._facts.category) if c.probability > LEAST_PROBABILITY
        ]
        return hypotheses(
            believe(seen, places, self._facts, self._memory, self._executor, self._settings.planner)
        )

"""The grounder node."""

import time
from collections.abc import Callable
from dataclasses import replace
from queue import Queue
from threading import Event, Lock
from typing import Any

from tandem_msgs.msg import KeyFrame, Observation

from grounder.drawing import with_sightings
from grounder.grounder import FrameGrounder
from grounder.loading import load_detector
from grounder.settings import GrounderSettings
from tandem.errors import Unavailable
from tandem.geometry import Pose
from tandem.illustrations import Order
from tandem.robot import Robot
from tandem.sensing import LIFTING_WIDTH_PX, Frame, Percept, Watch
from tandem_ros import images, interfaces
from tandem_ros.calls import Caller
from tandem_ros.convert import from_message, to_message
from tandem_ros.frames import FrameClient
from tandem_ros.host import Host
from tandem_ros.process import run_node
from tandem_ros.sensors import Sensors

_HUNG_AFTER_S = 45.0


class _SimulatorsDetector:
    """The `labels` detector, which lives in the simulator's process with the ground truth."""

    def __init__(self, host: Host) -> None:
        self._caller = Caller(host, interfaces.DETECT)

    def detect(self, frame: Frame, watch: Watch) -> Percept:
        response = self._caller.call(interfaces.DETECT, stamp_s=frame.stamp_s, watch=watch)
        if response.error:
            raise Unavailable(response.error)
        return from_message(response, Percept)


class GrounderNode:
    """Converts, calls `FrameGrounder`, and publishes.

    The detector has a thread of its own. Frames that come while it works are dropped.
    """

    def __init__(self, host: Host) -> None:
        settings = host.parameters.section("grounder", GrounderSettings)
        perception = host.parameters.option(
            "perception",
            "pixels",
            "Real models, or the simulator's detector.",
            ("pixels", "labels"),
        )
        self._detector = (
            load_detector(settings) if perception == "pixels" else _SimulatorsDetector(host)
        )
        height_m = host.parameters.section("robot", Robot).height_m
        self._host, self._grounder = host, FrameGrounder(self._detector, settings, height_m)
        self._frames: Queue[Callable[[], Frame]] = Queue()
        self._models, self._outdated = Lock(), Event()
        host.on_time_jump += [self._outdated.set, self._grounder.start_over]
        host.start_over_with_the_body()
        self._observed, self._record = (
            host.publisher(interfaces.OBSERVATIONS),
            host.publisher(interfaces.KEY_FRAMES),
        )
        self._draw = host.publisher(interfaces.ANNOTATED)
        if host.parameters.option("fetch", False, "Ask the body for key frames, compressed."):
            self._camera = FrameClient(host, self._fetch_if_wanted)
        else:
            Sensors(host).on_frame(self._wants, lambda frame: self._frames.put(lambda: frame))
        host.serve(
            interfaces.WATCH_FOR,
            lambda r: self._grounder.watch_for(r.wanted, r.landmarks, r.afresh),
        )
        host.serve(interfaces.DESCRIBE, self._describe)
        host.serve(interfaces.ILLUSTRATE, self._illustrate)
        host.thread(self._work)
        self._progress_s = time.monotonic()
        host.inputs.need("the detector")
        host.every(0.25, self._check_detector)

    def _wants(self, stamp_s: float, pose: Pose) -> bool:
        return self._grounder.wants(stamp_s, pose) and self._frames.unfinished_tasks == 0

    def _fetch_if_wanted(self, stamp_s: float, pose: Pose) -> None:
        if self._wants(stamp_s, pose):
            self._frames.put(self._camera.fetch)

    def _check_detector(self) -> None:
        if self._frames.unfinished_tasks == 0:
            self._progress_s = time.monotonic()
        if time.monotonic() - self._progress_s < _HUNG_AFTER_S:
            self._host.inputs.usable("the detector")

    def _describe(self, request: Any) -> dict[str, Any]:
        with self._models:
            likeness = self._grounder.recognise(images.from_compressed(request.picture))
        return {"goal": likeness.words, "embedding": likeness.embedding}

    def _illustrate(self, request: Any) -> dict[str, Any]:
        return {"illustration": self._grounder.illustrate(from_message(request.order, Order))}

    def _work(self) -> None:
        while True:
            frame = self._frames.get()
            self._outdated.clear()
            try:
                self._observe(frame())
            except Unavailable as error:
                self._host.node.get_logger().warning(f"a frame was dropped: {error}")
            self._progress_s = time.monotonic()
            self._frames.task_done()

    def _observe(self, frame: Frame) -> None:
        with self._models:
            observation = self._grounder.observe(frame)
        if self._outdated.is_set() or frame.stamp_s > self._host.now_s() + 1:
            self._grounder.start_over()
            return  # The body started over meanwhile, so this is from a world that is gone.
        message = to_message(Observation, observation)
        small = replace(frame, view=frame.view.shrunk(LIFTING_WIDTH_PX))
        self._record(to_message(KeyFrame, frame=small, observation=message))
        self._observed(message)
        picture = images.to_image(
            with_sightings(frame.rgb, observation.sightings, observation.watch.wanted)
        )
        picture.header = self._host.header(frame.stamp_s, self._host.base_frame)
        self._draw(picture)


def main() -> None:
    """Run the node."""
    run_node("grounder", GrounderNode)

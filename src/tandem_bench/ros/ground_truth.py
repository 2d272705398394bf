"""Where Isaac Sim's robot really is: puts it at an episode's start, follows it, and scores it."""

import time
from collections.abc import Callable, Iterator
from typing import Any

from geometry_msgs.msg import PoseStamped
from tandem_msgs.msg import Status

from isaac_bridge.ros import ports
from tandem.dialogue import Exchange
from tandem.errors import Unavailable
from tandem.geometry import Point3, planar
from tandem.places import Instance
from tandem.robot import TRUNK_HEIGHT_M
from tandem_llm.usage import Usage
from tandem_planner.mission import Outcome
from tandem_planner.mllm.fallback import MODEL_FAILED
from tandem_ros.convert import from_message
from tandem_ros.host import Host
from tandem_ros.spatial import from_full_pose, from_time, to_pose, to_time
from tandem_run.scoring import Record, episode_record
from tandem_run.trail import Trail
from tandem_sim.episode import Episode
from tandem_sim.ros.referee import Referee
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.shadow import ShadowBody

_RUN_BEFORE_RESET_S = 1.5
"""The nodes take a smaller step back in time for jitter, and would not start over."""
_AT_THE_START_M = 0.3
_RESET_WITHIN_S = 120.0


def until(condition: Callable[[], object]) -> Iterator[None]:
    """A wait, for a generator that a timer resumes."""
    while not condition():
        yield


class _Referee(Referee):
    """Isaac Sim gives no identities, so the `labels` detector's view is rendered here."""

    body: ShadowBody

    def detect(self, stamp_s: float, watch: Any) -> dict[str, Any]:
        self.body.expose(stamp_s, CAMERA_WIDTH_PX["labels"])
        return super().detect(stamp_s, watch)


class GroundTruth:
    """One episode after another."""

    def __init__(self, host: Host, episode: Episode, oracle_error: float | None) -> None:
        """With an `oracle_error` of None, the questions are left to a real person."""
        self._episode, self._body = episode, ShadowBody(episode.world, episode.start)
        self._referee = _Referee(host, episode, self._body, oracle_error)
        self._trail = Trail(self._episode, self._body)
        self._stamp_s, self._placed = 0.0, False
        self._before_reset_s: float | None = None
        self._contacts = 0
        self._reset = host.publisher(ports.RESET)
        host.subscribe(ports.TRUE_POSE, self._on_pose)
        host.subscribe(ports.CONTACTS, lambda count: setattr(self, "_contacts", count.data))

    @property
    def began(self) -> bool:
        """Whether the episode's search got under way."""
        return self._body.began

    def place(self, episode: Episode) -> Iterator[None]:
        """Put the robot at the start, and give the nodes time to start over."""
        self._episode, self._body = episode, ShadowBody(episode.world, episode.start)
        self._trail, self._placed, self._stamp_s = Trail(episode, self._body), False, 0.0
        self._referee.begin(episode, self._body)
        yield from until(lambda: self._stamp_s > _RUN_BEFORE_RESET_S)
        request = PoseStamped(pose=to_pose(episode.start))
        request.header.stamp, request.header.frame_id = to_time(time.time()), "world"
        request.pose.position.z = episode.world.scene.floor_m
        self._before_reset_s, give_up_s = self._stamp_s, time.monotonic() + _RESET_WITHIN_S
        while not self._placed:
            if time.monotonic() > give_up_s:
                raise Unavailable("Isaac Sim did not put the robot at the episode's start")
            self._reset(request)
            yield
        yield from until(lambda: self._stamp_s > _RUN_BEFORE_RESET_S)

    def on_status(self, status: Any) -> None:
        if status.state == Status.SEARCHING:
            self._body.start_the_clock()
        self._trail.considered([from_message(c.instance, Instance) for c in status.candidates])
        for exchange in status.exchanges[len(self._trail.exchanges) :]:
            self._trail.answered(from_message(exchange, Exchange))

    def record(self, result: Any) -> Record:
        """The episode's record, from the result of FindObject."""
        self.on_status(Status(exchanges=result.exchanges, candidates=result.candidates))
        found, episode = result.verdict == "found", self._episode
        position: Point3 | None = from_message(result.pose.pose.position, Point3) if found else None
        outcome = Outcome(
            result.verdict or "gave_up",
            result.reason,
            tuple(self._trail.exchanges),
            confidence=result.confidence if found else None,
            usage=Usage(
                calls=result.model_calls,
                failures=result.model_failures,
                prompt_tokens=result.model_tokens,
                fallback_steps=result.fallback_steps,
            ),
            model_failed=result.reason.startswith(MODEL_FAILED),
        )
        record = episode_record(episode, self._body, outcome, position)
        record |= {"failure": "crashed"} if result.error_code else {}
        own = {"cpu_s": None, "goal": episode.goal, "run_folder": result.run_folder}
        return record | self._trail.fields(position, record["failure"]) | own

    def _on_pose(self, odometry: Any) -> None:
        base, self._stamp_s = from_full_pose(odometry.pose.pose), from_time(odometry.header.stamp)
        base[:3, 3] -= TRUNK_HEIGHT_M * base[:3, 2]
        base[2, 3] -= self._episode.world.scene.floor_m
        if (
            self._before_reset_s is not None
            and self._stamp_s < self._before_reset_s
            and planar(base).distance_to(self._episode.start.xy) < _AT_THE_START_M
        ):
            self._placed, self._before_reset_s = True, None
        if self._placed:
            self._body.follow(self._stamp_s, base)
            self._body.collisions = self._contacts
            self._trail.moved()

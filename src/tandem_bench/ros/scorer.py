"""The scorer node: sets Isaac Sim's robot its episodes, and alone hears where it really is."""

import logging
import time
from collections.abc import Callable, Generator, Iterator
from pathlib import Path
from typing import Any

from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient
from tandem_msgs.msg import Status

from isaac_bridge.ros import ports
from tandem.dialogue import Exchange
from tandem.errors import BadInput, Cancelled, TandemError, Unavailable
from tandem.geometry import Point3, planar
from tandem.places import Instance
from tandem.robot import TRUNK_HEIGHT_M
from tandem.settings import load_settings
from tandem_bench.ledger import Ledger, open_ledger
from tandem_bench.plan import PER_SCENE, Plan, for_benchmark
from tandem_bench.playing import Job, draw_episode
from tandem_bench.report import write_report
from tandem_llm.usage import Usage
from tandem_planner.mission import Outcome
from tandem_planner.mllm.fallback import MODEL_FAILED
from tandem_ros import interfaces
from tandem_ros.convert import from_message
from tandem_ros.host import Host, run_node
from tandem_ros.parameters import Parameters
from tandem_ros.spatial import from_full_pose, from_time, to_pose, to_time
from tandem_run.scoring import Record, episode_record
from tandem_run.settings import Settings
from tandem_run.trail import Trail
from tandem_safety.gate import STOP_PRESSED
from tandem_sim.episode import Episode
from tandem_sim.ros.referee import Referee
from tandem_sim.scenes import check_source, is_stage, located, scene_files
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.shadow import ShadowBody
from tandem_sim.usd.opening import has_byte_order_mark

log = logging.getLogger(__name__)

_Result = interfaces.FIND_OBJECT.type.Result
_RUN_BEFORE_RESET_S = 1.5
"""The nodes take a smaller step back in time for jitter, and would not start over."""
_AT_THE_START_M = 0.3
_RESET_WITHIN_S = 120.0
_TRIES = 3
_BY_A_PERSON = (_Result.CANCELLED, _Result.REPLACED)


class _Referee(Referee):
    """Isaac Sim gives no identities, so the `labels` detector's view is rendered here."""

    body: ShadowBody

    def detect(self, stamp_s: float, watch: Any) -> dict[str, Any]:
        self.body.expose(stamp_s, CAMERA_WIDTH_PX["labels"])
        return super().detect(stamp_s, watch)


class ScorerNode:
    """The suite is a generator, which a timer resumes: it yields wherever it has to wait."""

    def __init__(self, host: Host) -> None:
        self._host, option = host, host.parameters.option
        self._agent = option("navigator", "belief", "Whose name goes in the records.")
        self._episodes = option("episodes", 1, "How many to score. With 0, you give the goals.")
        out = option("out", "", "The benchmark's folder.")
        answers = option("answers", True, "The simulated person answers the questions.")
        self._plan = plan_from(host.parameters, answers)
        self._out = Path(out).expanduser() if out else None
        if self._episodes < 0:
            raise BadInput(f"episodes cannot be negative, and is {self._episodes}")
        (self._episode,) = draw_episode(self._plan, 0)
        kind = self._episode.world.scene.kind
        if option("building", "home", "Whose limits the navigator has.") != kind:
            raise BadInput(
                f"the stage's kind is {kind}, which sets the limits: add building:={kind}"
            )
        self._body = ShadowBody(self._episode.world, self._episode.start)
        error = self._plan.settings.simulator.oracle_error if answers else None
        self._referee = _Referee(host, self._episode, self._body, error)
        self._trail = Trail(self._episode, self._body)
        self._stamp_s, self._placed = 0.0, False
        self._before_reset_s: float | None = None
        self._contacts = 0
        self._reset = host.publisher(ports.RESET)
        self._well: dict[str, bool] = dict.fromkeys(interfaces.HEALTH, False)
        for topic in interfaces.HEALTH.values():
            host.subscribe(topic, lambda m: self._well.update({m.role: not m.problems}))
        host.subscribe(ports.TRUE_POSE, self._on_pose)
        host.subscribe(ports.CONTACTS, lambda count: setattr(self, "_contacts", count.data))
        self._goals = ActionClient(
            host.node, interfaces.FIND_OBJECT.type, interfaces.FIND_OBJECT.name
        )
        self._release = host.node.create_client(interfaces.RESET.type, interfaces.RESET.name)
        self._steps = self._suite() if self._episodes else self._free_play()
        next(self._steps)  # A folder that cannot be used is refused at once.
        host.every(0.05, self._go_on)
        host.on_exit.append(self._steps.close)

    def _go_on(self) -> None:
        try:
            next(self._steps)
        except TandemError as error:
            self._host.fail(error)
        except StopIteration:
            self._host.stopping.set()

    def _free_play(self) -> Generator[None, None, None]:
        yield
        yield from self._place(self._episode)
        log.info('Try the goal "%s". %s', self._episode.goal, self._episode.secret)
        yield from _until(lambda: False)

    def _suite(self) -> Generator[None, None, None]:
        with open_ledger(self._out, self._plan) as ledger:
            try:
                yield
                yield from self._await_nodes()
                for number in range(self._episodes):
                    if Job(number, self._agent) not in ledger.done:
                        yield from self._play(number, ledger)
            finally:
                ledger.tidy()
                if ledger.done:
                    log.info("Report: %s", write_report(ledger, [self._agent])["report"])

    def _await_nodes(self) -> Iterator[None]:
        """One that starts during a reset misses the jump in time, and maps both sides of it."""
        give_up_s = time.monotonic() + _RESET_WITHIN_S
        yield from _until(lambda: all(self._well.values()) or time.monotonic() > give_up_s)

    def _play(self, number: int, ledger: Ledger) -> Iterator[None]:
        """A goal that fails before its search begins has measured nothing, and is tried again."""
        (episode,) = draw_episode(self._plan, number)
        for _ in range(_TRIES):
            yield from self._place(episode)
            log.info("Episode %d of %d: %s.", number + 1, self._episodes, episode.goal)
            result = yield from self._search(episode.goal)
            if result.error_code in _BY_A_PERSON or result.reason.startswith(STOP_PRESSED):
                break
            if result.error_code == _Result.STOPPED:  # It fell, say.
                self._release.call_async(interfaces.RESET.type.Request())
            if self._body.began:
                ledger.add([self._record(result) | {"episode": number}])
                return
        raise Cancelled(f"{result.reason} To go on, launch it again with out:={ledger.folder}")

    def _search(self, text: str) -> Generator[None, None, Any]:
        """Gives the action's result."""
        goals = self._goals
        yield from _until(goals.server_is_ready)
        goal = interfaces.FIND_OBJECT.type.Goal(text=text)
        reply = goals.send_goal_async(goal, lambda m: self._on_status(m.feedback.status))
        yield from _until(lambda: reply.done() or not goals.server_is_ready())
        if reply.done():
            ended = reply.result().get_result_async()
            yield from _until(lambda: ended.done() or not goals.server_is_ready())
            if ended.done():
                return ended.result().result
        return _Result(error_code=_Result.NODE_FAILED, reason="The navigator node stopped.")

    def _place(self, episode: Episode) -> Iterator[None]:
        """Put the robot at the start, and give the nodes time to start over."""
        self._episode, self._body = episode, ShadowBody(episode.world, episode.start)
        self._trail, self._placed, self._stamp_s = Trail(episode, self._body), False, 0.0
        self._referee.begin(episode, self._body)
        yield from _until(lambda: self._stamp_s > _RUN_BEFORE_RESET_S)
        request = PoseStamped(pose=to_pose(episode.start))
        request.header.stamp, request.header.frame_id = to_time(time.time()), "world"
        request.pose.position.z = episode.world.scene.floor_m
        self._before_reset_s, give_up_s = self._stamp_s, time.monotonic() + _RESET_WITHIN_S
        while not self._placed:
            if time.monotonic() > give_up_s:
                raise Unavailable("Isaac Sim did not put the robot at the episode's start")
            self._reset(request)
            yield
        yield from _until(lambda: self._stamp_s > _RUN_BEFORE_RESET_S)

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

    def _on_status(self, status: Any) -> None:
        if status.state == Status.SEARCHING:
            self._body.start_the_clock()
        self._trail.considered([from_message(c.instance, Instance) for c in status.candidates])
        for exchange in status.exchanges[len(self._trail.exchanges) :]:
            self._trail.answered(from_message(exchange, Exchange))

    def _record(self, result: Any) -> Record:
        self._on_status(Status(exchanges=result.exchanges, candidates=result.candidates))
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
        about = {"agent": self._agent, "model": result.model or None}
        about |= {"perception": self._plan.perception}
        own = {"cpu_s": None, "goal": episode.goal, "run_folder": result.run_folder}
        return about | record | self._trail.fields(position, record["failure"]) | own


def plan_from(parameters: Parameters, answers: bool) -> Plan:
    """What the launch measures. With `answers`, the simulated person gives them."""
    option, config = parameters.option, parameters.config
    stage = str(Path(option("scene", "", "The USD stage.")).expanduser())
    if not is_stage(stage):
        raise BadInput(f"'{stage}' is not a USD stage: `tandem scene export` makes one")
    check_source(stage, 0)
    for file in filter(has_byte_order_mark, scene_files(stage)):
        if is_stage(file.name):
            raise BadInput(
                f"Isaac Sim cannot read {file}: save it as UTF-8, with no byte-order mark"
            )
    settings = load_settings(Settings, config) if config else Settings()
    url, model = (option(f"mllm_{name}", "", "The navigator's.") for name in ("url", "model"))
    settings = for_benchmark(settings.with_model(url or None, model or None), "instance", None)
    conditions = ["Isaac Sim", f"{option('legs', 'auto', 'The bridge has these.')} legs"]
    conditions += [f"walked by {option('motion', 'follower', 'The executor has this.')}"]
    return Plan(
        "instance",
        located(stage),
        "all",
        option("seed", 0, "Picks the episodes, as for `tandem bench`."),
        PER_SCENE,
        option("perception", "pixels", "The grounder's.", tuple(CAMERA_WIDTH_PX)),
        settings,
        ", ".join(conditions if answers else [*conditions, "a person answering"]),
    )


def _until(condition: Callable[[], object]) -> Iterator[None]:
    while not condition():
        yield


def main() -> None:
    """Run the node."""
    run_node("scorer", ScorerNode)

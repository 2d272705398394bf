"""The scorer node: sets Isaac Sim's robot its episodes, and alone hears where it really is."""

import logging
import time
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

from rclpy.action import ActionClient

from tandem.errors import BadInput, Cancelled, TandemError
from tandem.settings import load_settings
from tandem_bench.ledger import Ledger, open_ledger
from tandem_bench.plan import PER_SCENE, Plan, for_benchmark
from tandem_bench.playing import Job, draw_episode
from tandem_bench.report import write_report
from tandem_bench.ros.ground_truth import GroundTruth, until
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_ros.parameters import Parameters
from tandem_ros.process import run_node
from tandem_run.settings import Settings
from tandem_safety.gate import STOP_PRESSED
from tandem_sim.episode import Episode
from tandem_sim.scenes import check_source, is_stage, located, scene_files
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.usd.opening import has_byte_order_mark

log = logging.getLogger(__name__)

_Result = interfaces.FIND_OBJECT.type.Result
_READY_WITHIN_S = 120.0
_TRIES = 3
_BY_A_PERSON = (_Result.CANCELLED, _Result.REPLACED)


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
        (episode,) = draw_episode(self._plan, 0)
        kind = episode.world.scene.kind
        if option("building", "home", "Whose limits the navigator has.") != kind:
            raise BadInput(
                f"the stage's kind is {kind}, which sets the limits: add building:={kind}"
            )
        error = self._plan.settings.simulator.oracle_error if answers else None
        self._truth = GroundTruth(host, episode, error)
        self._well: dict[str, bool] = dict.fromkeys(interfaces.HEALTH, False)
        for topic in interfaces.HEALTH.values():
            host.subscribe(topic, lambda m: self._well.update({m.role: not m.problems}))
        self._goals = ActionClient(
            host.node, interfaces.FIND_OBJECT.type, interfaces.FIND_OBJECT.name
        )
        self._release = host.node.create_client(interfaces.RESET.type, interfaces.RESET.name)
        self._steps = self._suite() if self._episodes else self._free_play(episode)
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

    def _free_play(self, episode: Episode) -> Generator[None, None, None]:
        yield
        yield from self._truth.place(episode)
        log.info('Try the goal "%s". %s', episode.goal, episode.secret)
        yield from until(lambda: False)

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
        give_up_s = time.monotonic() + _READY_WITHIN_S
        yield from until(lambda: all(self._well.values()) or time.monotonic() > give_up_s)

    def _play(self, number: int, ledger: Ledger) -> Iterator[None]:
        """A goal that fails before its search begins has measured nothing, and is tried again."""
        (episode,) = draw_episode(self._plan, number)
        for _ in range(_TRIES):
            yield from self._truth.place(episode)
            log.info("Episode %d of %d: %s.", number + 1, self._episodes, episode.goal)
            result = yield from self._search(episode.goal)
            if result.error_code in _BY_A_PERSON or result.reason.startswith(STOP_PRESSED):
                break
            if result.error_code == _Result.STOPPED:  # It fell, say.
                self._release.call_async(interfaces.RESET.type.Request())
            if self._truth.began:
                about = {"agent": self._agent, "model": result.model or None}
                about |= {"perception": self._plan.perception}
                ledger.add([about | self._truth.record(result) | {"episode": number}])
                return
        raise Cancelled(f"{result.reason} To go on, launch it again with out:={ledger.folder}")

    def _search(self, text: str) -> Generator[None, None, Any]:
        """Gives the action's result."""
        goals = self._goals
        yield from until(goals.server_is_ready)
        goal = interfaces.FIND_OBJECT.type.Goal(text=text)
        reply = goals.send_goal_async(goal, lambda m: self._truth.on_status(m.feedback.status))
        yield from until(lambda: reply.done() or not goals.server_is_ready())
        if reply.done():
            ended = reply.result().get_result_async()
            yield from until(lambda: ended.done() or not goals.server_is_ready())
            if ended.done():
                return ended.result().result
        return _Result(error_code=_Result.NODE_FAILED, reason="The navigator node stopped.")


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


def main() -> None:
    """Run the node."""
    run_node("scorer", ScorerNode)

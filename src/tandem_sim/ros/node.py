"""The simulator node: a body, the `labels` detector, the simulated person and the scorer."""

import logging
import math
from typing import Any

from rclpy.action import ActionClient
from tandem_msgs.msg import Score, Status

from oracle_bridge.understanding import understand_goal
from tandem.budget import Deadline
from tandem.dialogue import Question, Reading
from tandem.errors import BadInput
from tandem.geometry import Point3
from tandem.robot import Robot
from tandem.sensing import Watch
from tandem_ros import displays, interfaces
from tandem_ros.convert import from_message, to_message
from tandem_ros.host import Host, run_node
from tandem_ros.spatial import from_time
from tandem_sim import judge
from tandem_sim.body import TICK_S, SimulatedBody
from tandem_sim.episode import for_goal, stage
from tandem_sim.furniture import CREDIT, Furniture
from tandem_sim.labels import LabelDetector
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.ros.body import BodyPublisher
from tandem_sim.scenes import check_source
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.settings import SimulatorSettings

log = logging.getLogger(__name__)


class SimulatorNode:
    """Everything that knows the ground truth, in one process."""

    def __init__(self, host: Host) -> None:
        option = host.parameters.option
        source, seed = (
            option("scene", "home", "home, office, or a ProcTHOR file."),
            option("seed", 0, "Picks the episode."),
        )
        perception = option(
            "perception", "pixels", "Sets the camera's resolution.", tuple(CAMERA_WIDTH_PX)
        )
        goal = option("goal", "", "A goal to stock the scene for, and to send at the start.")
        answers = option("answers", True, "The simulated person answers the questions.")
        starts = option("start", True, "Without a goal, send the seed's own at the start.")
        speed = option(
            "speed", 1.0, "Simulated seconds in a second, as far as the machine keeps up."
        )
        option("credit", CREDIT, "For the report.")
        if not 0.1 <= speed <= 5:
            raise BadInput(f"speed must be from 0.1 to 5, not {speed}")
        self._settings = host.parameters.section("simulator", SimulatorSettings)
        check_source(source, seed)
        reading = understand_goal(goal) if goal else None
        robot = host.parameters.section("robot", Robot)
        self._episode = stage(source, seed, Furniture(self._settings.furniture), robot, reading)
        self._host, self._seed, self._goal_id = host, seed, ""
        self._publisher = BodyPublisher(host, self._new_body(), CAMERA_WIDTH_PX[perception])
        self._score, self._draw = (
            host.publisher(interfaces.SCORE),
            host.publisher(interfaces.TARGET_MARKER),
        )
        self._answers = host.node.create_client(interfaces.ANSWER.type, interfaces.ANSWER.name)
        self._goals = ActionClient(
            host.node, interfaces.FIND_OBJECT.type, interfaces.FIND_OBJECT.name
        )
        self._unsent = goal or (self._episode.goal if starts else "")
        self._unanswered: Any = None

        host.serve(interfaces.DETECT, self._detect)
        host.serve(interfaces.RESTART, self._restart)
        host.subscribe(interfaces.STATUS, self._on_status)
        if answers:
            host.subscribe(interfaces.PROMPT, self._on_prompt)
        host.every(TICK_S / speed, self._publisher.tick)
        host.every(0.1, self._speak)
        log.info('Try the goal "%s". %s', goal or self._episode.goal, self._episode.secret)

    def _new_body(self) -> SimulatedBody:
        return SimulatedBody(self._episode.world, self._episode.start, self._seed)

    def _restart(self, _: Any) -> dict[str, bool]:
        self._publisher.body = self._new_body()
        return {"success": True}

    def _detect(self, request: Any) -> dict[str, Any]:
        detector = LabelDetector(self._publisher.body, self._seed)
        return vars(
            detector.detect_at(from_time(request.stamp), from_message(request.watch, Watch))
        )

    def _on_prompt(self, prompt: Any) -> None:
        self._unanswered = prompt if prompt.id else None

    def _speak(self) -> None:
        """Send the first goal and the answers, as the RViz panel would."""
        if self._unsent and self._goals.server_is_ready():
            self._goals.send_goal_async(interfaces.FIND_OBJECT.type.Goal(text=self._unsent))
            self._unsent = ""
        if (prompt := self._unanswered) and self._answers.service_is_ready():
            person = SimulatedOracle(
                self._episode, self._publisher.body, self._settings.oracle_error
            )
            text = person.ask(
                from_message(prompt.question, Question),
                prompt.wording,
                Deadline(self._host, math.inf),
            )
            self._answers.call_async(interfaces.ANSWER.type.Request(id=prompt.id, text=text))
            self._unanswered = None

    def _on_status(self, status: Any) -> None:
        body = self._publisher.body
        if status.reading.category and status.goal_id != self._goal_id:
            self._goal_id = status.goal_id
            self._episode = for_goal(self._episode, from_message(status.reading, Reading))
            log.info(self._episode.secret)
            self._draw(
                displays.target(judge.true_position(self._episode, body), self._host.header(0))
            )
        if status.state in {Status.FOUND, Status.GAVE_UP}:
            position: Point3 | None = from_message(status.position, Point3 | None)
            named = position is not None and judge.names_target(self._episode, body, position)
            distance_m = judge.distance_m(self._episode, body)
            self._score(
                to_message(
                    Score,
                    goal_id=status.goal_id,
                    named_target=named,
                    distance_m=distance_m,
                    collisions=body.collisions,
                )
            )
            if position:
                log.info(
                    "The simulator's check: %s.",
                    f"the right one, {distance_m:.1f} m away" if named else "wrong object",
                )


def main() -> None:
    """Run the node."""
    run_node("body", SimulatorNode, name="sim")

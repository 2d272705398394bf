"""The simulator node: a body, the `labels` detector, the simulated person and the scorer."""

import logging
from pathlib import Path
from typing import Any

from rclpy.action import ActionClient

from oracle_bridge.goals import understand_goals
from tandem.errors import BadInput
from tandem.robot import Robot
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_ros.process import run_node
from tandem_sim.body import TICK_S, SimulatedBody
from tandem_sim.furniture import CREDIT, Furniture
from tandem_sim.ros.body import BodyPublisher
from tandem_sim.ros.referee import Referee
from tandem_sim.scenes import check_source
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.settings import SimulatorSettings
from tandem_sim.staging import stage

log = logging.getLogger(__name__)


class SimulatorNode:
    """Everything that knows the ground truth, in one process."""

    def __init__(self, host: Host) -> None:
        option = host.parameters.option
        source, seed = (
            option("scene", "home", "home, office, large-office, a ProcTHOR file or a USD stage."),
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
        source = str(Path(source).expanduser())  # No shell expands the ~ in `scene:=~/flat.usda`.
        check_source(source, seed)
        readings = [g.reading for g in understand_goals(goal) if g.reading.category] if goal else []
        robot = host.parameters.section("robot", Robot)
        self._episode = stage(source, seed, Furniture(self._settings.furniture), robot, *readings)
        body = self._new_body()
        self._publisher = BodyPublisher(host, body, CAMERA_WIDTH_PX[perception])
        error = self._settings.oracle_error if answers else None
        self._referee = Referee(host, self._episode, body, error)
        self._goals = ActionClient(
            host.node, interfaces.FIND_OBJECT.type, interfaces.FIND_OBJECT.name
        )
        self._unsent = goal or (self._episode.goal if starts else "")
        host.serve(interfaces.RESTART, self._restart)
        host.every(TICK_S / speed, self._publisher.tick)
        host.every(0.1, self._send_first_goal)
        log.info('Try the goal "%s". %s', goal or self._episode.goal, self._episode.secret)

    def _new_body(self) -> SimulatedBody:
        return SimulatedBody(self._episode.world, self._episode.start, self._episode.seed)

    def _restart(self, _: Any) -> dict[str, bool]:
        self._referee.body = self._new_body()
        self._publisher.start_over(self._referee.body)
        return {"success": True}

    def _send_first_goal(self) -> None:
        if self._unsent and self._goals.server_is_ready():
            self._goals.send_goal_async(interfaces.FIND_OBJECT.type.Goal(text=self._unsent))
            self._unsent = ""


def main() -> None:
    """Run the node."""
    run_node("body", SimulatorNode, name="sim")

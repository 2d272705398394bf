"""The oracle bridge node."""

import math
import time
from contextlib import suppress
from typing import Any

from rclpy.action import ActionClient
from sensor_msgs.msg import CompressedImage
from tandem_msgs import msg
from tandem_msgs.action import Ask

from oracle_bridge.bridge import OracleBridge
from oracle_bridge.desk import Desk, Prompt
from oracle_bridge.settings import OracleSettings
from tandem.budget import Deadline
from tandem.dialogue import QUESTION_TYPES, Question
from tandem.errors import Cancelled
from tandem_ros import interfaces
from tandem_ros.convert import from_message, to_message
from tandem_ros.host import Host
from tandem_ros.jobs import Job, JobServer
from tandem_ros.process import run_node

_ORPHANED_AFTER_S = 3.0
"""A question is withdrawn when the goal that it was for has had no heartbeat for this long."""
_ENDINGS = {
    msg.Status.FOUND: "Found it.",
    msg.Status.NOT_FOUND: "Not found.",
    msg.Status.GAVE_UP: "I give up.",
    msg.Status.FAILED: "",
}


class OracleNode:
    """Converts, calls `OracleBridge`, and publishes."""

    def __init__(self, host: Host) -> None:
        settings = host.parameters.section("oracle", OracleSettings)
        self._host, self._publish = host, host.publisher(interfaces.PROMPT)
        self._picture, self._alive_s = CompressedImage(), 0.0
        self._desk = Desk(settings.answer_timeout_s, self._post)
        self._places: dict[str, bool] = {}
        self._bridge = OracleBridge(self._desk, lambda: self._places)
        host.subscribe(interfaces.PLACE_NAMES, self._on_place_names)
        self._post(None)
        host.serve(interfaces.UNDERSTAND, self._understand)
        host.serve(interfaces.ANSWER, lambda r: {"accepted": self._desk.answer(r.id, r.text)})
        self._questions = JobServer(host, interfaces.ASK, self._ask)
        host.subscribe(interfaces.HEARTBEAT, lambda _: self._note_life())
        host.every(0.5, self._withdraw_orphan)
        if host.parameters.option(
            "speech", False, "Also ask aloud, and listen for answers and goals."
        ):
            self._attend(settings)

    def _on_place_names(self, message: Any) -> None:
        self._places = {share.name: share.probability > 0 for share in message.names}

    def _understand(self, request: Any) -> dict[str, Any]:
        goals = self._bridge.understand(request.goal)
        return {"reading": goals[0].reading, "goals": goals}

    def _post(self, prompt: Prompt | None) -> None:
        self._publish(
            to_message(msg.Prompt, prompt, picture=self._picture) if prompt else msg.Prompt()
        )

    def _ask(self, job: Job) -> tuple[bool, Any]:
        question: Question = from_message(job.request.question, Question)
        self._picture = job.request.picture
        self._note_life()
        with suppress(Cancelled):
            if question.type in QUESTION_TYPES:
                exchange = self._bridge.ask(question, Deadline(self._host, math.inf, job.cancel))
                return True, to_message(Ask.Result, exchange=exchange)
        return False, Ask.Result()

    def _note_life(self) -> None:
        self._alive_s = time.monotonic()

    def _withdraw_orphan(self) -> None:
        if self._desk.waiting and time.monotonic() - self._alive_s > _ORPHANED_AFTER_S:
            self._questions.interrupt()

    def _attend(self, settings: OracleSettings) -> None:
        from oracle_bridge.speech.attendant import Attendant
        from oracle_bridge.speech.voice import Voice

        host, find, stop = self._host, interfaces.FIND_OBJECT, interfaces.STOP
        goals, stopper = (
            ActionClient(host.node, find.type, find.name),
            host.node.create_client(stop.type, stop.name),
        )
        attendant = Attendant(
            Voice.on_sound_card(settings),
            self._desk,
            find=lambda text: goals.send_goal_async(find.type.Goal(text=text)),
            stop=lambda: stopper.call_async(stop.type.Request()),
        )

        def tell(status: Any) -> None:
            if status.state in _ENDINGS:
                attendant.announce(f"{_ENDINGS[status.state]} {status.text}")

        def attend() -> None:
            while True:
                attendant.take_turn()

        host.subscribe(interfaces.STATUS, tell)
        host.thread(attend)


def main() -> None:
    """Run the node."""
    run_node("oracle", OracleNode)

"""What only the ground truth can do on the graph: the `labels` detector, the person, the score."""

import logging
import math
from typing import Any

from tandem_msgs.msg import Score, Status

from tandem.budget import Deadline
from tandem.dialogue import Question, Reading
from tandem.geometry import Point3
from tandem.sensing import Watch
from tandem_ros import displays, interfaces
from tandem_ros.convert import from_message, to_message
from tandem_ros.host import Host
from tandem_ros.spatial import from_time
from tandem_sim import judge
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.labels import LabelDetector
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.staging import for_goal

log = logging.getLogger(__name__)


class Referee:
    """Watches one body in one episode."""

    def __init__(
        self, host: Host, episode: Episode, body: SimulatedBody, oracle_error: float | None
    ) -> None:
        """With an `oracle_error` of None, the questions are left to a real person."""
        self._host, self._episode, self.body, self._goal_id = host, episode, body, ""
        self._score = host.publisher(interfaces.SCORE)
        self._draw = host.publisher(interfaces.TARGET_MARKER)
        self._answers = host.node.create_client(interfaces.ANSWER.type, interfaces.ANSWER.name)
        self._unanswered: Any = None
        host.serve(interfaces.DETECT, lambda r: self.detect(from_time(r.stamp), r.watch))
        host.subscribe(interfaces.STATUS, self._on_status)
        if oracle_error is not None:
            host.subscribe(interfaces.PROMPT, self._on_prompt)
            host.every(0.1, lambda: self._answer(oracle_error))

    def begin(self, episode: Episode, body: SimulatedBody) -> None:
        """Watch another episode from now on."""
        self._episode, self.body, self._unanswered = episode, body, None

    def detect(self, stamp_s: float, watch: Any) -> dict[str, Any]:
        detector = LabelDetector(self.body, self._episode.noise_seed)
        return vars(detector.detect_at(stamp_s, from_message(watch, Watch)))

    def _on_prompt(self, prompt: Any) -> None:
        self._unanswered = prompt if prompt.id else None

    def _answer(self, error: float) -> None:
        """As the RViz panel would."""
        if (prompt := self._unanswered) and self._answers.service_is_ready():
            text = SimulatedOracle(self._episode, self.body, error).ask(
                from_message(prompt.question, Question),
                prompt.wording,
                Deadline(self._host, math.inf),
            )
            self._answers.call_async(interfaces.ANSWER.type.Request(id=prompt.id, text=text))
            self._unanswered = None

    def _on_status(self, status: Any) -> None:
        body = self.body
        if status.reading.category and status.goal_id != self._goal_id:
            self._goal_id = status.goal_id
            self._episode = for_goal(self._episode, from_message(status.reading, Reading))
            log.info(self._episode.secret)
            self._draw(
                displays.target(judge.true_position(self._episode, body), self._host.header(0))
            )
        if status.state in {Status.FOUND, Status.NOT_FOUND, Status.GAVE_UP}:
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

"""A decision, and its main calls, through the services of a running graph. Nothing moves."""

import math
import os

from tandem.budget import Deadline
from tandem.dialogue import Reading
from tandem_bench.speed.stopwatch import Stopwatch, Timing
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.decisions import Situation
from tandem_planner.facts import FactBase
from tandem_planner.settings import PlannerSettings
from tandem_ros import clients
from tandem_ros.calls import Caller
from tandem_ros.host import Host

_DECISIONS = 30
_APPEAR_WITHIN_S = 15.0


def time_graph(namespace: str, settings: PlannerSettings) -> list[Timing]:
    """On whatever the graph has mapped so far."""
    host, watch = Host("console", f"stopwatch_{os.getpid()}", namespace), Stopwatch()
    caller = Caller(host, *clients.PORTS, within_s=_APPEAR_WITHIN_S)
    executor, memory = clients.ExecutorClient(caller), clients.MemoryClient(caller)
    spinner = host.thread(host.spin)

    def decide() -> None:
        pose, limits = executor.pose(), settings.limits
        roles = executor, memory, clients.GrounderClient(caller), Deadline(host, math.inf)
        facts = FactBase(Reading("vase"), pose)
        situation = Situation(facts, *roles, pose, 0.0, limits.questions, limits.path_m)
        BeliefNavigator(settings).decide(situation)

    try:
        decide()  # This finds the services, and has the numeric code compiled or loaded.
        for stage, owner, method in (
            ("an empty call", executor, "pose"),
            ("candidates", memory, "query"),
            ("places and frontiers", executor, "places"),
            ("rooms and landmarks", memory, "surroundings"),
            ("what was searched", executor, "patches"),
            ("where to stand", executor, "vantage"),
            ("walking distances", executor, "walking_distances"),
            ("first turns", executor, "first_turns"),
        ):
            watch.attach(stage, owner, method)
        for _ in range(_DECISIONS):
            with watch.timing("decision"):
                decide()
    finally:
        host.stopping.set()
        spinner.join()
    return watch.timings("ROS", "")

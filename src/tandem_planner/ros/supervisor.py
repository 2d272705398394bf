"""Keeps the running goal's heartbeat going for as long as the other nodes and the gate are well."""

import time
from typing import Any

from std_msgs.msg import Empty
from tandem_msgs.msg import Status

from tandem.errors import Cancelled
from tandem_planner.ros.status import StatusBoard
from tandem_planner.ros.taps import Taps
from tandem_planner.watchdog import Fault, Watchdog
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_ros.jobs import Job
from tandem_ros.parameters import values_of

_HEARTBEAT_S = 0.1


class Supervisor:
    """Feeds a `Watchdog` from the graph, and cancels the goal when that finds a fault."""

    def __init__(self, host: Host, taps: Taps, board: StatusBoard) -> None:
        self._ready_within_s = host.parameters.option(
            "ready_within_s", 120.0, "How long a goal waits for the other nodes."
        )
        self._taps, self._board, self._watchdog = taps, board, Watchdog()
        self._job: Job | None = None
        self.fault: Fault | None = None
        """Why the latest goal was ended from here."""
        self._parameters: dict[str, list[Any]] = {}
        self._publish = host.publisher(interfaces.HEARTBEAT)
        for topic in interfaces.HEALTH.values():
            host.subscribe(topic, self._on_health)
        host.subscribe(interfaces.GATE, self._on_gate)
        host.every(_HEARTBEAT_S, self._supervise)
        host.on_time_jump.append(self._on_time_jump)
        host.on_exit.append(
            lambda: self.abort(Fault("NODE_FAILED", "The navigator node was shut down."))
        )

    def begin(self, job: Job) -> None:
        self.fault, self._job = None, job

    def end(self) -> None:
        self._job = None
        self._watchdog.end()

    def beat(self) -> None:
        self._publish(Empty())

    def parameters(self) -> dict[str, Any]:
        """Those of all the nodes, as their signs of life last gave them."""
        return values_of([p for listed in tuple(self._parameters.values()) for p in listed])

    def abort(self, fault: Fault) -> None:
        """End the running goal. Only the first fault counts."""
        if (job := self._job) and not job.cancel.is_set():
            self.fault = fault
            job.cancel.set()

    def await_nodes(self, job: Job) -> None:
        """Block until all are ready. From then on, losing one ends the goal."""
        give_up_s, shown = time.monotonic() + self._ready_within_s, None
        while missing := self._watchdog.not_ready(time.monotonic()):
            if time.monotonic() > give_up_s:
                self.abort(Fault("NOT_READY", f"The goal could not start: {missing}."))
            elif missing != shown:
                shown = missing
                self._board.show(state=Status.WAITING, text=f"Waiting: {missing}.")
            if job.cancel.wait(_HEARTBEAT_S):
                raise Cancelled("the search was cancelled")
        self._watchdog.begin()
        if fault := self._watchdog.fault(time.monotonic()):
            self.abort(fault)

    def _on_health(self, health: Any) -> None:
        self._watchdog.heard(health.role, health.life, health.problems, time.monotonic())
        self._parameters[health.role] = health.settings

    def _on_gate(self, gate: Any) -> None:
        self._watchdog.stopped_by = gate.cause if gate.latched else None
        if gate.cause and (recorder := self._taps.recorder):
            recorder.held(gate.cause)
        self._supervise()  # At once, or a quick Reset would let the goal walk on.

    def _on_time_jump(self) -> None:
        self._watchdog.time_jumped(time.monotonic())
        self.abort(Fault("NODE_FAILED", "Time jumped back."))

    def _supervise(self) -> None:
        if (job := self._job) is None or job.cancel.is_set():
            return
        if fault := self._watchdog.fault(time.monotonic()):
            self.abort(fault)
        elif self._taps.recorder:  # The goal has been accepted, and the robot may walk.
            self.beat()

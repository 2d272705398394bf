"""Connects a body's gate to the graph."""

from collections.abc import Callable, Sequence
from typing import Any

from tandem_msgs.msg import GateState

from tandem.robot import Robot, Velocity
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_safety.gate import Gate, SafetySettings


class GatedInput:
    """The only way in for a velocity. The body takes `output` to its motors at every tick."""

    def __init__(
        self, host: Host, clock: Callable[[], float], robot: Robot, sensors: Sequence[str]
    ) -> None:
        self.gate = Gate(robot, host.parameters.section("safety", SafetySettings), sensors)
        self._clock, self._publish = clock, host.publisher(interfaces.GATE)
        self._state: GateState | None = None
        host.subscribe(interfaces.VELOCITY, self._request)
        host.subscribe(interfaces.HEARTBEAT, lambda _: self.gate.heartbeat(clock()))
        host.serve(interfaces.STOP, lambda _: self._switch(latch=True))
        host.serve(interfaces.RESET, lambda _: self._switch(latch=False))

    def output(self) -> Velocity:
        velocity, cause = self.gate.output(self._clock())
        state = GateState(latched=self.gate.latched, cause=cause or "")
        if state != self._state:
            self._state = state
            self._publish(state)
        return velocity

    def _request(self, twist: Any) -> None:
        self.gate.request(Velocity(twist.linear.x, twist.linear.y, twist.angular.z), self._clock())

    def _switch(self, latch: bool) -> dict[str, bool]:
        (self.gate.stop if latch else self.gate.reset)()
        self._state = None  # Whoever asked gets to see the state, changed or not.
        self.output()
        return {"success": True}

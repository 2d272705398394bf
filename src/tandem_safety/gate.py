"""Passes a velocity only while a goal is alive, the sensors are fresh and nobody has said stop."""

import math
from collections.abc import Sequence
from dataclasses import astuple

from pydantic import Field

from tandem.robot import Robot, Velocity
from tandem.settings import Section

STOP_PRESSED = "Stop was pressed"


class SafetySettings(Section):
    """How old each of the gate's inputs may be, on the body's clock."""

    command_s: float = Field(default=0.4, gt=0, le=1)
    """The last velocity requested."""
    heartbeat_s: float = Field(default=1.0, gt=0, le=3)
    """The navigator's sign that a goal is running."""
    sensor_s: float = Field(default=1.0, gt=0, le=3)
    """Each sensor's last reading."""


class Gate:
    """Is told of each input with the time, and asked for the velocity that may go out."""

    def __init__(self, robot: Robot, settings: SafetySettings, sensors: Sequence[str]) -> None:
        self._robot, self._settings = robot, settings
        self._sensed_s = dict.fromkeys(sensors, -math.inf)
        self._heartbeat_s = self._requested_s = -math.inf
        self._request = Velocity()
        self.latched = False

    def sensed(self, sensor: str, now_s: float) -> None:
        self._sensed_s[sensor] = now_s

    def heartbeat(self, now_s: float) -> None:
        self._heartbeat_s = now_s

    def request(self, velocity: Velocity, now_s: float) -> None:
        self._request, self._requested_s = velocity, now_s

    def stop(self) -> None:
        """Hold the robot still until `reset`."""
        self.latched = True

    def reset(self) -> None:
        """Release the stop. What was asked for before it does not resume."""
        if self.latched:
            self.latched, self._request, self._heartbeat_s = False, Velocity(), -math.inf

    def output(self, now_s: float) -> tuple[Velocity, str | None]:
        """The velocity for the motors and, if the gate is holding the robot back, the cause."""
        if self.latched:
            return Velocity(), STOP_PRESSED
        if self._request == Velocity():
            return Velocity(), None
        if cause := self._objection(now_s):
            return Velocity(), cause
        return self._robot.limited(self._request), None

    def _objection(self, now_s: float) -> str | None:
        def stale(stamp_s: float, limit_s: float) -> bool:
            return not 0 <= now_s - stamp_s <= limit_s  # After time jumps back, nothing is fresh.

        if not all(map(math.isfinite, astuple(self._request))):
            return "the requested velocity is not a number"
        if stale(self._heartbeat_s, self._settings.heartbeat_s):
            return "no goal is running"
        if stale(self._requested_s, self._settings.command_s):
            return "the velocity commands stopped"
        late = [
            name for name, at_s in self._sensed_s.items() if stale(at_s, self._settings.sensor_s)
        ]
        return f"there is no fresh {late[0]}" if late else None

"""The body node for a robot whose drivers publish its sensors, and whose legs are a user's class.

That class is made from the `Host`, and is told only what the gate lets through.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from metric_executor.occupancy import OccupancyMap
from metric_executor.settings import ExecutorSettings
from tandem.extensions import FORMS, load_class
from tandem.robot import Robot, Velocity
from tandem.roles import Drive
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_ros.process import run_node
from tandem_ros.sensors import Sensors
from tandem_ros.spatial import from_full_pose, from_time
from tandem_safety.ros import GatedInput

_TICK_S = 0.05
_REQUESTS = replace(interfaces.VELOCITY, name="cmd_vel_requested")
"""Most bases obey `cmd_vel` themselves, so what has yet to pass the gate must stay off it."""


class BodyNode:
    """Feeds the gate from the drivers' topics, and the user's `Drive` from the gate."""

    def __init__(self, host: Host) -> None:
        parameters = host.parameters
        name = parameters.option("body", "", f"The class that moves the robot: {FORMS}.")
        robot = parameters.section("robot", Robot)
        new_map = partial(OccupancyMap, robot, parameters.section("executor", ExecutorSettings))
        self._input = GatedInput(host, host.now_s, robot, new_map, _REQUESTS)
        self._drive: Drive = load_class("body", name, Drive, "host")(host)
        self._leaving = False
        host.last_words.insert(0, self._halt)

        sensors = Sensors(host)
        sensors.on_depth(self._input.on_depth)
        sensors.on_scan(self._input.on_scan)
        host.subscribe(interfaces.ODOMETRY, self._on_odometry, needed=True)
        self._input.on_stop = self._tick
        host.every(_TICK_S, self._tick)

    def _on_odometry(self, odometry: Any) -> None:
        base = from_full_pose(odometry.pose.pose)
        self._input.on_odometry(base, from_time(odometry.header.stamp))

    def _tick(self) -> None:
        if (velocity := self._input.output()) is not None and not self._leaving:
            self._drive.command(velocity)

    def _halt(self) -> None:
        """A thread that crashed may call this while the gate still ticks."""
        self._leaving = True
        self._drive.command(Velocity())


def main() -> None:
    """Run the node."""
    run_node("body", BodyNode)

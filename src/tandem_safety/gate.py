"""The last step before the motors. Every velocity passes it, whoever asked."""

import math
from dataclasses import replace

from tandem.geometry import Pose
from tandem.robot import FALLEN_RAD, Robot, Velocity
from tandem_safety.areas import read_areas
from tandem_safety.braking import Vicinity
from tandem_safety.bumps import BumpDetector
from tandem_safety.ground import Ground
from tandem_safety.panes import Pane, panes
from tandem_safety.rear import Rear
from tandem_safety.settings import SafetySettings
from tandem_safety.shaping import Shaper

STOP_PRESSED = "Stop was pressed"
REMOTE = "The remote control took over"
FALLEN = "the robot has fallen"
UNHEEDED = "The robot does not move when told: run tandem calibrate"
SENSORS = ("odometry", "depth", "lidar")
ZEROS_FOR_S = 0.3
"""After that the gate says nothing, so that it never fights the remote control."""
_CLOCK_ERROR_S = 0.1
"""A stamp may lie this far ahead. Beyond it, as after time jumps back, nothing is fresh."""
_LONGEST_TICK_S = 0.1


class Gate:
    """Is told of each input with its time, and asked at every tick for what may go out.

    Whoever owns it feeds `ground` with the same readings.
    """

    def __init__(self, robot: Robot, settings: SafetySettings, ground: Ground) -> None:
        self._robot, self._settings, self._ground = robot, settings, ground
        self.barriers = read_areas(settings.areas)
        self.pose = Pose(0, 0)
        self.stopped_by: str | None = None
        """Why the stop is latched."""
        self.waits_for: str | None = None
        """A passing trouble of the body, which holds it still and latches nothing."""
        self._unfit: dict[str, str | None] = {}
        self._shaper, self._bumps = Shaper(robot, settings), BumpDetector(robot)
        self._rear = Rear(ground)
        self._notched: list[Pane] = []
        self._sensed_s = dict.fromkeys(SENSORS, -math.inf)
        self._heartbeat_s = self._requested_s = self._halted_s = self._ticked_s = -math.inf
        self._request, self._blind, self._moving = Velocity(), False, False

    def on_odometry(self, pose: Pose, tilt_rad: float, stamp_s: float) -> None:
        self.pose, self._sensed_s["odometry"] = pose, stamp_s
        self._unfit["tilt"] = FALLEN if tilt_rad > FALLEN_RAD else None
        self._rear.watch(pose, stamp_s)
        self._seal_panes()

    def on_depth(self, stamp_s: float, blank: bool = False) -> None:
        """With a `blank` image the robot may still turn or retreat from what covers the lens."""
        self._sensed_s["depth"], self._blind = stamp_s, blank

    def on_scan(self, stamp_s: float) -> None:
        self._sensed_s["lidar"] = stamp_s

    def on_battery(self, percent: float) -> None:
        low = percent < self._settings.least_battery_percent
        self.forbid("battery", f"the battery is down to {percent:.0f}%" if low else None)

    def on_remote(self, now_s: float) -> None:
        """The operator is using the remote control. A running goal is over."""
        if self.goal_alive(now_s):
            self.stop(REMOTE)

    def heartbeat(self, now_s: float) -> None:
        self._heartbeat_s = now_s

    def request(self, velocity: Velocity, now_s: float) -> None:
        self._request, self._requested_s = velocity, now_s

    def forbid(self, matter: str, cause: str | None) -> None:
        """Say that the body is unfit to walk in some respect, or with None that it no longer is."""
        self._unfit[matter] = cause

    def stop(self, cause: str = STOP_PRESSED) -> None:
        """Hold the robot still until `reset`."""
        self.stopped_by = self.stopped_by or cause

    def reset(self) -> None:
        """Release the stop. What was asked for before it does not resume."""
        if self.stopped_by:
            self.stopped_by, self._request, self._heartbeat_s = None, Velocity(), -math.inf

    def goal_alive(self, now_s: float) -> bool:
        return _fresh(self._heartbeat_s, now_s, self._settings.heartbeat_s)

    def unfit(self) -> str | None:
        """Why no goal could walk now, whatever it asked for."""
        boundary = self.barriers.boundary
        if boundary and not boundary.contains(self.pose.xy):
            return "the robot is outside the search boundary"
        if any(area.contains(self.pose.xy) for area in self.barriers.keep_out):
            return "the robot is inside a keep-out area"
        return next(filter(None, tuple(self._unfit.values())), None)

    def stale(self, now_s: float, patience_s: float = 0.0) -> str | None:
        """Names a sensor that is silent, or whose readings come late."""
        for sensor, stamp_s in self._sensed_s.items():
            if not _fresh(stamp_s, now_s, self._settings.sensor_s + patience_s):
                return f"there is no fresh {sensor}"
        return None

    def output(self, now_s: float) -> tuple[Velocity | None, str | None]:
        """The velocity for the motors, or None to send nothing; and what holds the robot back."""
        tick_s = min(max(now_s - self._ticked_s, 1e-3), _LONGEST_TICK_S)
        self._ticked_s = now_s
        if self.goal_alive(now_s) and (unfit := self.unfit()):
            self.stop(unfit[0].upper() + unfit[1:])
        velocity, cause = Velocity(), self.stopped_by
        wanted = self._request != Velocity() or self._shaper.backing_off(now_s)
        if wanted and not (cause := cause or self._objection(now_s)):
            velocity, cause = self._shaper.shape(self._request, self._vicinity(), now_s, tick_s)
        else:
            self._shaper.halt()
        if pushing := self._bumps.pushed(now_s, self.pose, velocity):
            velocity, cause = Velocity(), self._bumped(pushing, now_s)
        was_moving, self._moving = self._moving, velocity != Velocity()
        if was_moving:
            self._halted_s = now_s
        speaks = self._moving or _fresh(self._halted_s, now_s, ZEROS_FOR_S)
        return velocity if speaks else None, cause

    def _objection(self, now_s: float) -> str | None:
        settings = self._settings
        if not all(map(math.isfinite, self._request.parts)):
            return "the requested velocity is not a number"
        if not self.goal_alive(now_s):
            return "no goal is running"
        if not _fresh(self._requested_s, now_s, settings.command_s):
            return "the velocity commands stopped"
        if trouble := self.waits_for or self.stale(now_s):
            return trouble
        if self._blind and self._request.ahead_mps > 0:
            return "the depth image is blank"
        return None

    def _vicinity(self) -> Vicinity:
        vicinity = Vicinity(self._ground, self.barriers, self.pose, self._robot, self._settings)
        vicinity.someone_behind = self._rear.occupied
        return vicinity

    def _seal_panes(self) -> None:
        """Close the notch that a pane left for the body, once the body is out of it."""
        for pane in [pane for pane in self._notched if pane.clear_of(self.pose)]:
            self._notched.remove(pane)
            bumps = (pane.whole if area == pane.notched else area for area in self.barriers.bumps)
            self.barriers = replace(self.barriers, bumps=tuple(bumps))

    def _bumped(self, pushing: Velocity, now_s: float) -> str:
        self._shaper.halt()
        if not self._bumps.has_obeyed:
            self.stop(UNHEEDED)
            return UNHEEDED
        found = panes(self._ground, self.pose, pushing, self._robot)
        self._notched += found
        bumps = (*self.barriers.bumps, *(pane.notched for pane in found))
        self.barriers = replace(self.barriers, bumps=bumps)
        self._shaper.back_off(now_s)
        return "it bumped into something"


def _fresh(stamp_s: float, now_s: float, limit_s: float) -> bool:
    return -_CLOCK_ERROR_S <= now_s - stamp_s <= limit_s

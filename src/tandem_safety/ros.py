"""Connects a body's gate to the graph."""

from collections.abc import Callable
from typing import Any

from tandem_msgs import msg

from tandem.arrays import Array
from tandem.camera import DepthView
from tandem.errors import BadInput
from tandem.geometry import planar, tilt
from tandem.robot import Robot, Velocity
from tandem.sensing import Scan
from tandem_ros import displays, interfaces
from tandem_ros.convert import to_message
from tandem_ros.host import Host
from tandem_ros.spatial import from_twist
from tandem_safety.areas import Sketch
from tandem_safety.gate import Gate
from tandem_safety.ground import Ground
from tandem_safety.settings import SafetySettings

_PATIENCE_S = 1.0
"""A sensor that is stale for longer than this is reported to the graph."""


class GatedInput:
    """The only way in for a velocity. The body feeds it its sensors, and obeys `output`."""

    def __init__(
        self,
        host: Host,
        clock: Callable[[], float],
        robot: Robot,
        new_map: Callable[[], Ground],
        requests: interfaces.Port = interfaces.VELOCITY,
    ) -> None:
        self._host, self._clock, self._robot, self._new_map = host, clock, robot, new_map
        self._settings = host.parameters.section("safety", SafetySettings)
        self._ground = new_map()
        self.gate = Gate(robot, self._settings, self._ground)
        self._from_file, self._sketch = self.gate.barriers, Sketch()
        self._publish, self._share, self._draw = (
            host.publisher(topic)
            for topic in (interfaces.GATE, interfaces.BARRIERS, interfaces.BARRIER_MARKERS)
        )
        self._state: msg.GateState | None = None
        self.on_stop: Callable[[], object] = self.output
        """Called as soon as a stop has latched, so that the body need not wait for its tick."""
        self._show_barriers()
        host.subscribe(requests, self._request)
        host.subscribe(interfaces.HEARTBEAT, lambda _: self.gate.heartbeat(clock()))
        host.subscribe(interfaces.CLICKS, self._on_click)
        host.serve(interfaces.STOP, self._stop)
        host.serve(interfaces.RESET, self._reset)
        host.serve(interfaces.CLEAR_BARRIERS, self._clear)

    def start_over(self) -> None:
        """For a body whose odometry begins anew. A latched stop stays."""
        stopped_by, self._ground = self.gate.stopped_by, self._new_map()
        self.gate = Gate(self._robot, self._settings, self._ground)
        self.gate.stopped_by = stopped_by

    def on_odometry(self, base: Array, stamp_s: float) -> None:
        """With the (4, 4) pose of the trunk."""
        pose = planar(base)
        try:
            self._ground.stand_at(pose, stamp_s)
        except BadInput as error:
            self.gate.forbid("map", str(error))
        else:
            self.gate.forbid("map", None)
            self.gate.on_odometry(pose, tilt(base), stamp_s)

    def on_depth(self, view: DepthView, stamp_s: float) -> None:
        self._ground.add_depth(view)
        self.gate.on_depth(stamp_s, blank=not view.depth_m.any())

    def on_scan(self, scan: Scan, stamp_s: float) -> None:
        if len(scan.points):
            self._ground.add_scan(scan)
            self.gate.on_scan(stamp_s)

    def output(self) -> Velocity | None:
        """The velocity for the motors, or None to send nothing."""
        velocity, cause = self.gate.output(self._clock())
        state = msg.GateState(latched=bool(self.gate.stopped_by), cause=cause or "")
        if state != self._state:
            self._state = state
            self._publish(state)
        if self.gate.barriers is not self._shown:
            self._show_barriers()
        self._host.inputs.complain(
            "the gate", self.gate.unfit() or self.gate.stale(self._clock(), _PATIENCE_S)
        )
        return velocity

    def _request(self, twist: Any) -> None:
        self.gate.request(from_twist(twist), self._clock())

    def _stop(self, _: Any) -> dict[str, bool]:
        self.gate.stop()
        self._state = None  # Whoever asked gets to see the state, changed or not.
        self.on_stop()
        return {"success": True}

    def _reset(self, _: Any) -> dict[str, bool]:
        self.gate.reset()
        self._state = None
        return {"success": True}

    def _on_click(self, click: Any) -> None:
        gate, frame = self.gate, self._host.odom_frame
        if click.header.frame_id != frame:
            raise BadInput(f"the point is in '{click.header.frame_id}', not in '{frame}'")
        point = click.point.x, click.point.y
        gate.barriers = self._sketch.add(point, gate.pose.xy, gate.barriers)
        self._show_barriers()

    def _clear(self, _: Any) -> dict[str, bool]:
        self.gate.barriers, self._sketch = self._from_file, Sketch()
        self._show_barriers()
        return {"success": True}

    def _show_barriers(self) -> None:
        self._shown = self.gate.barriers
        self._share(to_message(msg.Barriers, self._shown))
        self._draw(displays.barriers(self._shown, self._sketch.points, self._host.header(0)))

"""Wires the roles to the simulated body in one process."""

from collections.abc import Callable
from typing import Protocol

from graph_memory.memory import GraphMemory
from graph_memory.store import MemoryFile
from grounder.grounder import FrameGrounder
from metric_executor.executor import MetricExecutor
from oracle_bridge.bridge import OracleBridge
from tandem.barriers import Barriers
from tandem.geometry import Pose, tilt
from tandem.places import MapSnapshot
from tandem.robot import Velocity
from tandem.roles import Channel, Detector
from tandem.sensing import Frame, Observation
from tandem_planner.mission import Roles
from tandem_run.settings import Settings
from tandem_safety.gate import Gate
from tandem_sim.body import TICK_S, SimulatedBody

_TICKS_PER_READING = 3
_READINGS_PER_SNAPSHOT = 8


class Tap(Protocol):
    """Is shown the data that flows between the roles."""

    def moved(self, pose: Pose) -> None: ...

    def observed(self, frame: Frame, observation: Observation) -> None: ...

    def mapped(self, snapshot: MapSnapshot) -> None: ...


class Rig:
    """The roles, with their `Drive` and `Clock`: sleeping steps the body and feeds them."""

    def __init__(
        self,
        body: SimulatedBody,
        camera: Callable[[], Frame],
        detector: Detector,
        settings: Settings,
        memory: MemoryFile | None = None,
    ) -> None:
        self.body, self._camera = body, camera
        self.grounder = FrameGrounder(detector, settings.grounder, settings.robot.height_m)
        self.executor = MetricExecutor(settings.robot, settings.executor, self, self)
        self.memory = GraphMemory(settings.memory, memory)
        self.gate = Gate(settings.robot, settings.safety, self.executor.map)
        """In one process the gate's map would be the executor's twin, so they share one."""
        self._barriers = Barriers()
        self.taps: list[Tap] = []
        self._ticks = 0
        self._feel()

    def roles(self, channel: Channel) -> Roles:
        oracle = OracleBridge(channel, self.memory.place_names)
        return Roles(oracle, self.grounder, self.executor, self.memory, self)

    def command(self, velocity: Velocity) -> None:
        """In one process only a goal's own thread can command, which is its heartbeat."""
        self.gate.heartbeat(self.now_s())
        self.gate.request(velocity, self.now_s())

    def now_s(self) -> float:
        return self.body.time_s

    def sleep(self, duration_s: float) -> None:
        for _ in range(max(1, round(duration_s / TICK_S))):
            self.body.command(self.gate.output(self.now_s())[0] or Velocity())
            self.body.tick()
            self._feel()
            if self._ticks % _TICKS_PER_READING == 0:
                self.sense()
            self._ticks += 1

    def _feel(self) -> None:
        body = self.body
        self.executor.on_odometry(body.odometry)
        self.gate.on_odometry(body.odometry, tilt(body.believed_base), body.time_s)
        if self.gate.barriers is not self._barriers:
            self._barriers = self.gate.barriers
            self.executor.on_barriers(self._barriers)

    def sense(self) -> None:
        """Take one reading of each sensor, and hand it to the roles."""
        body, executor = self.body, self.executor
        executor.on_depth(body.depth())
        executor.on_scan(body.scan())
        self.gate.on_depth(body.time_s)
        self.gate.on_scan(body.time_s)
        for tap in self.taps:
            tap.moved(body.odometry)
        if self.grounder.wants(body.time_s, body.odometry):
            frame = self._camera()
            observation = self.grounder.observe(frame)
            executor.on_observation(observation)
            self.memory.on_frame(frame)
            self.memory.on_observation(observation)
            for tap in self.taps:
                tap.observed(frame, observation)
        if self._ticks % (_TICKS_PER_READING * _READINGS_PER_SNAPSHOT) == 0:
            self.share_map()

    def share_map(self) -> None:
        snapshot = self.executor.snapshot()
        self.memory.on_map(snapshot)
        self.executor.on_stored_map(self.memory.stored_map)
        for tap in self.taps:
            tap.mapped(snapshot)

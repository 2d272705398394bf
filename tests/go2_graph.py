"""Starts the graph of go2_real.launch.py against the fake Go2, which walks a simulated body."""

import os
import time
from collections import deque
from contextlib import ExitStack, contextmanager
from threading import Thread
from unittest import mock

import rclpy

import tandem_graph
from fakes.camera import FakeCamera
from fakes.go2 import FakeGo2
from ros_graph import NAMESPACE, Processes, User
from stages import write_flat
from tandem.dialogue import Reading
from tandem.robot import Robot, Velocity
from tandem_ros import interfaces
from tandem_ros.host import Host
from tandem_sim.body import SimulatedBody
from tandem_sim.ros.referee import Referee
from tandem_sim.staging import stage
from waiting import until


def small_search(folder, furniture):
    return stage(write_flat(folder), 1, furniture, Robot(), Reading("bed"))


def described(folder, settings="", perception="labels", **arguments):
    """The launch file's processes. Only the detector is changed, unless it is `pixels`."""
    (folder / "settings.yaml").write_text(settings)
    defaults = {name: default for name, (default, _) in tandem_graph.GO2_ARGUMENTS.items()}
    paths = {"config": str(folder / "settings.yaml"), "runs": str(folder / "runs")}
    processes = tandem_graph.real(defaults | paths | {"interface": "lo"} | arguments)
    for process in processes:
        if "perception" in process.parameters:
            process.parameters["perception"] = perception
    return processes


class FakesReferee(Referee):
    """The fake's pictures carry the host's stamps, and its body is stepped in another thread."""

    def __init__(self, host, episode, fake):
        super().__init__(host, episode, fake.body, 0.0)
        self.fake = fake

    def detect(self, stamp_s, watch):
        with self.fake.lock:
            return super().detect(self.fake.exposure_stamp_s(stamp_s), watch)


@contextmanager
def refereed(episode, fake):
    host = Host("referee", namespace=NAMESPACE)
    FakesReferee(host, episode, fake)
    spinner = Thread(target=host.spin)
    spinner.start()
    try:
        yield
    finally:
        host.stopping.set()
        spinner.join()
        host.node.destroy_node()
        rclpy.shutdown()


class Go2Graph:
    """The fake, the processes and a user."""

    def __init__(self, fake, processes, user):
        self.fake, self.processes, self.user = fake, processes, user

    def ready(self):
        """Wait until the body has no complaint."""
        heard = self.user.hear(interfaces.HEALTH["body"])
        heard.clear()
        until(lambda: len(heard) > 1 and not heard[-1].problems)

    def stand(self):
        until(lambda: self.user.hear(interfaces.POSTURE))
        assert self.user.call(interfaces.STAND).success
        self.ready()

    def walking(self):
        """Wait for a fresh command that is not zero."""
        now_s = time.time()
        until(
            lambda: (
                (m := self.fake.moves[-1:]) and m[0].at_s > now_s and m[0].velocity != Velocity()
            )
        )

    def halted_at_s(self, within_s=15.0):
        """When the zeros began, after which the robot was told nothing for half a second."""
        until(lambda: time.time() - self.fake.moves[-1].at_s > 0.5, within_s)
        moves = self.fake.moves
        last = max(n for n, move in enumerate(moves) if move.velocity != Velocity())
        assert moves[last + 1 :], "the last command was not zero"
        assert not {"Damp", "StopMove"} & {request.name for request in self.fake.requests}
        return moves[last + 1].at_s


@contextmanager
def go2_graph(folder, processes, body=None, episode=None, **fake_options):
    """Give an episode for a search, or only a body."""
    body = body or SimulatedBody(episode.world, episode.start, episode.seed)
    body.exposures = deque(maxlen=60)
    camera = FakeCamera(folder / "camera")
    with ExitStack() as stack:
        fake = stack.enter_context(FakeGo2(body, camera, **{"camera_hz": 8} | fake_options))
        stack.enter_context(mock.patch.dict(os.environ, camera.environment))
        if episode:
            stack.enter_context(refereed(episode, fake))
        running, user = Processes(processes, folder), User()
        stack.callback(user.close)
        stack.callback(running.close)
        for name in running.described:
            running.start(name)
        yield Go2Graph(fake, running, user)


class RecklessPilot:
    """Streams a velocity and the heartbeat, heeding no map, as a Nav2 recovery would."""

    def __init__(self, user):
        self.velocity, self.beats = None, True
        twists, beats = (
            user.node.create_publisher(port.type, port.name, port.qos)
            for port in (interfaces.VELOCITY, interfaces.HEARTBEAT)
        )

        def stream():
            if self.beats:
                beats.publish(interfaces.HEARTBEAT.type())
            if velocity := self.velocity:
                twist = interfaces.VELOCITY.type()
                twist.linear.x, twist.angular.z = (
                    float(velocity.ahead_mps),
                    float(velocity.turn_radps),
                )
                twists.publish(twist)

        user.node.create_timer(0.05, stream)

"""What every node shares: a single-threaded executor, parameters, health, and the body's clock."""

import logging
import os
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from itertools import count
from threading import Event, Thread
from typing import Any

import rclpy
from rclpy.callback_groups import MutuallyExclusiveCallbackGroup
from rclpy.clock import Clock, ClockType, JumpThreshold
from rclpy.duration import Duration
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions
from rclpy.task import Future
from std_msgs.msg import Header

from tandem.errors import BadInput, TandemError
from tandem_ros import health, interfaces
from tandem_ros.convert import to_message
from tandem_ros.interfaces import Port
from tandem_ros.parameters import Parameters
from tandem_ros.spatial import to_time
from tandem_ros.transport import small_segment, stay_on_this_host

_STALLED_CLOCK_S = 0.5


class Host:
    """A ROS node, as the roles' wiring uses it. It is also their `Clock`."""

    def __init__(self, role: str, name: str | None = None, namespace: str | None = None) -> None:
        stay_on_this_host()
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        try:
            with nullcontext() if role == "body" else small_segment():
                self.node = rclpy.create_node(
                    name or role,
                    namespace=namespace,
                    automatically_declare_parameters_from_overrides=True,
                )
        except InvalidNamespaceException as error:
            raise BadInput(f"'{namespace}' is not a valid ROS namespace") from error
        self.executor = SingleThreadedExecutor()
        self.executor.add_node(self.node)
        self.parameters, self.inputs = Parameters(self.node), health.Inputs(role)
        self.odom_frame = self.parameters.option(
            "odom_frame", "odom", "The fixed frame, with the floor at z = 0."
        )
        self.base_frame = self.parameters.option(
            "base_frame", "base_link", "The middle of the body."
        )
        self.stopping, self.exit_status = Event(), 0
        self.on_time_jump: list[Callable[[], None]] = [self.inputs.forget]
        """Called when time jumps back, as it does when a simulator restarts."""
        self.on_exit: list[Callable[[], None]] = []
        self.last_words: list[Callable[[], None]] = []
        """Called first, on any way out that Python gets to see: a signal or a crash."""
        self._jumped = Event()
        back = JumpThreshold(
            min_forward=None, min_backward=Duration(seconds=-0.5), on_clock_change=False
        )
        self._jump_handle = self.node.get_clock().create_jump_callback(
            back, post_callback=lambda _: self._jumped.set()
        )

    def now_s(self) -> float:
        return float(self.node.get_clock().now().nanoseconds / 1e9)

    def sleep(self, duration_s: float) -> None:
        """Returns early if the clock stalls or jumps back, so that the caller can be cancelled."""
        began_s, give_up_s = self.now_s(), time.monotonic() + duration_s + _STALLED_CLOCK_S
        while 0 <= self.now_s() - began_s < duration_s - 1e-3 and time.monotonic() < give_up_s:
            time.sleep(0.004)

    def header(self, stamp_s: float | None = None, frame: str | None = None) -> Header:
        return Header(
            stamp=to_time(self.now_s() if stamp_s is None else stamp_s),
            frame_id=frame or self.odom_frame,
        )

    def publisher(self, topic: Port) -> Callable[[Any], None]:
        publish: Callable[[Any], None] = self.node.create_publisher(
            topic.type, topic.name, topic.qos
        ).publish
        return publish

    def subscribe(self, topic: Port, receive: Callable[[Any], None], needed: bool = False) -> None:
        """A message that `receive` calls bad input is dropped, and named in the diagnostics.

        The node is well without a topic that is not `needed`, so that one's fault is logged.
        """
        name = self.node.resolve_topic_name(topic.name)
        if needed:
            self.inputs.need(name)

        def guarded(message: Any) -> None:
            try:
                receive(message)
                self.inputs.usable(name)
            except BadInput as error:
                if needed:
                    self.inputs.unusable(name, str(error))
                else:
                    self.node.get_logger().warning(f"{name}: {error}", throttle_duration_sec=2)

        self.node.create_subscription(topic.type, topic.name, guarded, topic.qos)

    def serve(self, service: Port, answer: Callable[[Any], Mapping[str, Any] | None]) -> None:
        """`answer` gives the response's fields. Its failure goes into the `error` field, if any."""
        response = service.type.Response

        def respond(request: Any, _: Any) -> Any:
            try:
                return to_message(response, **(answer(request) or {}))
            except TandemError as error:
                self.node.get_logger().warning(f"{service.name}: {error}")
                return response(error=str(error)) if hasattr(response, "error") else response()

        self.node.create_service(service.type, service.name, respond)

    def serve_slowly(self, service: Port, work: Callable[[], None]) -> None:
        """A Trigger whose `work` takes seconds, in a thread, while the node goes on."""

        async def respond(_: Any, response: Any) -> Any:
            done = Future(executor=self.executor)

            def attempt() -> None:
                try:
                    work()
                    response.success = True
                except TandemError as error:
                    response.message = str(error)
                done.set_result(None)
                self.executor.wake()

            self.thread(attempt)
            await done
            return response

        group = MutuallyExclusiveCallbackGroup()  # The node's own would hold up every callback.
        self.node.create_service(service.type, service.name, respond, callback_group=group)

    def start_over_with_the_body(self) -> None:
        """A body that was launched again has a new odometry frame, as after a jump in time."""
        lives: list[str] = []

        def heard(body: Any) -> None:
            if lives and lives[0] != body.life:
                self._jumped.set()
            lives[:] = [body.life]

        self.subscribe(interfaces.HEALTH["body"], heard)

    def every(self, period_s: float, call: Callable[[], None]) -> None:
        """On the wall clock, which keeps running when a simulator does not."""
        self.node.create_timer(period_s, call, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def thread(self, work: Callable[[], None]) -> Thread:
        """Start a thread whose crash ends the node, as one in a callback would."""

        def guarded() -> None:
            try:
                work()
            except Exception:
                logging.getLogger(__name__).exception("a thread failed")
                self.fall_silent()
                os._exit(1)

        thread = Thread(target=guarded, daemon=True)
        thread.start()
        return thread

    def spin(self) -> None:
        """Handle callbacks until `stopping` is set."""
        while not self.stopping.is_set():
            self.executor.spin_once(timeout_sec=0.1)
            if self._jumped.is_set():
                self._jumped.clear()
                for react in self.on_time_jump:
                    react()

    def fail(self, error: TandemError) -> None:
        """End the node in good order, with this as its reason."""
        print(f"tandem: {error}", file=sys.stderr)
        self.exit_status = 1
        self.stopping.set()

    def fall_silent(self) -> None:
        for say in self.last_words:
            say()

    def report_health(self) -> None:
        """From a thread of its own: a node that is busy for seconds is still alive."""
        alive, diagnose = (
            self.publisher(interfaces.HEALTH[self.inputs.role]),
            self.publisher(interfaces.DIAGNOSTICS),
        )

        def report() -> None:
            for beat in count():
                alive(self.inputs.health(self.parameters.declared))
                if beat % 4 == 0:
                    diagnostics = self.inputs.diagnostics(self.node.get_fully_qualified_name())
                    diagnostics.header = self.header()
                    diagnose(diagnostics)
                time.sleep(health.PERIOD_S)

        self.every(health.PERIOD_S, self.inputs.review)
        self.thread(report)

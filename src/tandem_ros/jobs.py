"""Serves an action with blocking code, one goal at a time."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from threading import Event, Thread
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from tandem_ros.host import Host
from tandem_ros.interfaces import Port

_FAREWELL_S = 1.5


@dataclass
class Job:
    """One goal. Its code watches `cancel`."""

    request: Any
    send_feedback: Callable[[Any], None]
    cancel: Event = field(default_factory=Event)
    replaced: bool = False
    thread: Thread | None = None


class JobServer:
    """Runs `work` in a thread. A new goal cancels the running one, and starts when that has ended.

    `work` returns whether it succeeded, and the result.
    """

    def __init__(self, host: Host, action: Port, work: Callable[[Job], tuple[bool, Any]]) -> None:
        self._host, self._work = host, work
        self._latest: Job | None = None
        self._jobs: dict[bytes, Job] = {}
        self._wake = host.node.create_guard_condition(lambda: None)
        self._server = ActionServer(
            host.node,
            action.type,
            action.name,
            self._execute,
            handle_accepted_callback=self._accept,
            cancel_callback=self._cancel,
            callback_group=ReentrantCallbackGroup(),
            result_timeout=30,
        )
        host.on_time_jump.append(self.interrupt)
        host.on_exit.append(self._finish)

    def interrupt(self) -> None:
        """Cancel the running goal, if there is one."""
        if self._latest:
            self._latest.cancel.set()

    def _accept(self, handle: Any) -> None:
        self._jobs[bytes(handle.goal_id.uuid)] = Job(handle.request, handle.publish_feedback)
        handle.execute()

    def _cancel(self, handle: Any) -> Any:
        if job := self._jobs.get(bytes(handle.goal_id.uuid)):
            job.cancel.set()
        return CancelResponse.ACCEPT

    async def _execute(self, handle: Any) -> Any:
        job, done = self._jobs[bytes(handle.goal_id.uuid)], Future(executor=self._host.executor)
        if previous := self._latest:
            previous.replaced = not previous.cancel.is_set()
            previous.cancel.set()
        waiting_for = [previous.thread] if previous and previous.thread else []

        def work() -> None:
            while waiting_for:
                waiting_for.pop().join()
            done.set_result(self._work(job))
            self._wake.trigger()

        self._latest, job.thread = job, self._host.thread(work)
        succeeded, result = await done
        del self._jobs[bytes(handle.goal_id.uuid)]
        if handle.is_cancel_requested:
            handle.canceled()
        elif succeeded:
            handle.succeed()
        else:
            handle.abort()
        return result

    def _finish(self) -> None:
        """Give the running goal a moment to end, and its result to go out."""
        self.interrupt()
        give_up_s = time.monotonic() + (_FAREWELL_S if self._jobs else 0)
        while time.monotonic() < give_up_s:
            self._host.executor.spin_once(timeout_sec=0.05)

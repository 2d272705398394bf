"""A node as a process: its log, its signals and its exit status."""

import logging
import os
import signal
import sys
from collections.abc import Callable

from tandem.errors import TandemError
from tandem.heap import exempt_libraries, release_free_pages
from tandem_ros.host import Host
from tandem_ros.transport import remove_own_segment

BAD_SETTINGS = 2
"""The exit status of a node that could not start. Restarting it would not help."""
_RELEASE_EVERY_S = 5.0
_NARRATORS = (
    "go2_bridge", "graph_memory", "isaac_bridge", "oracle_bridge", "tandem_bench",
    "tandem_planner", "tandem_sim",
)  # fmt: skip


def run_node(role: str, wire: Callable[[Host], object], name: str | None = None) -> None:
    """A node's `main`: wire it, and spin until SIGINT, SIGTERM or SIGHUP."""
    logging.basicConfig(format="%(message)s", stream=sys.stdout)
    for package in _NARRATORS:
        logging.getLogger(package).setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        host = Host(role, name)
        wire(host)
        host.parameters.refuse_unknown()
    except KeyboardInterrupt:
        sys.exit(0)
    except TandemError as error:
        print(f"tandem: {error}", file=sys.stderr)
        sys.exit(BAD_SETTINGS)
    hangs_up = signal.getsignal(signal.SIGHUP) != signal.SIG_IGN  # Not under nohup.
    for number in (signal.SIGINT, signal.SIGTERM, *[signal.SIGHUP] * hangs_up):
        signal.signal(number, lambda *_: host.stopping.set())
    exempt_libraries()
    host.every(_RELEASE_EVERY_S, release_free_pages)
    host.report_health()
    try:
        host.spin()
    finally:
        host.fall_silent()
    for finish in host.on_exit:
        finish()
    # Worker threads may be inside a model or the middleware, and cannot be torn down in order.
    sys.stdout.flush()
    remove_own_segment()
    os._exit(host.exit_status)

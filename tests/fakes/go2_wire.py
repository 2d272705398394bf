"""The robot's side of the SDK's protocol, on loopback."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from unitree_sdk2py.core.channel import ChannelPublisher, ChannelSubscriber
from unitree_sdk2py.go2.sport import sport_api
from unitree_sdk2py.idl.nav_msgs.msg.dds_ import Odometry_
from unitree_sdk2py.idl.sensor_msgs.msg.dds_ import PointCloud2_
from unitree_sdk2py.idl.unitree_api.msg.dds_ import Request_
from unitree_sdk2py.idl.unitree_go.msg.dds_ import LowState_, SportModeState_, WirelessController_
from unitree_sdk2py.rpc.server import Server

from go2_bridge import dds
from tandem.robot import Velocity

TOPICS = {
    "odometry": ("rt/utlidar/robot_odom", Odometry_),
    "cloud": ("rt/utlidar/cloud_base", PointCloud2_),
    "state": ("rt/lf/sportmodestate", SportModeState_),
    "low": ("rt/lf/lowstate", LowState_),
    "remote": ("rt/wirelesscontroller", WirelessController_),
}
_CALLS = {
    getattr(sport_api, f"SPORT_API_ID_{name.upper()}"): name
    for name in ("Damp", "BalanceStand", "StopMove", "StandUp", "StandDown", "Move")
}


@dataclass(frozen=True)
class Request:
    at_s: float
    """The `time.time()` of arrival."""
    name: str
    velocity: Velocity | None
    """Of a Move."""


def _velocity(name, parameter):
    return Velocity(*map(json.loads(parameter).get, "xyz")) if name == "Move" else None


class Wire:
    """Publishes the streams, and answers each request with `obey(name, velocity) -> code`."""

    def __init__(self, obey):
        dds.join("lo")
        self.requests = []
        self._obey = obey
        # A reader of its own sees every request, known or not, ahead of the server's queues.
        self._tap = ChannelSubscriber("rt/api/sport/request", Request_)
        self._tap.Init(self._log)
        self._server = Server(sport_api.SPORT_SERVICE_NAME)
        for number, name in _CALLS.items():
            self._server._RegistHandler(number, partial(self._answer, name), False)
        self._publishers = {name: ChannelPublisher(*topic) for name, topic in TOPICS.items()}
        starts = [self._server.Start, *(each.Init for each in self._publishers.values())]
        with ThreadPoolExecutor(len(starts)) as pool:  # Each of them sleeps.
            list(pool.map(lambda start: start(), starts))

    def publish(self, stream, message):
        self._publishers[stream].Write(message)

    def close(self):
        stub = self._server._ServerBase__serverStub  # The SDK's server has no way to stop.
        stub._ServerStub__recvChannel.CloseReader()
        stub._ServerStub__sendChannel.CloseWriter()
        dds.close(self._tap)
        for publisher in self._publishers.values():
            publisher.Close()

    def _log(self, request):
        number = request.header.identity.api_id
        name = _CALLS.get(number, str(number))
        self.requests.append(Request(time.time(), name, _velocity(name, request.parameter)))

    def _answer(self, name, parameter):
        return self._obey(name, _velocity(name, parameter)), ""

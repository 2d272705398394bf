"""Starts the SDK's DDS participant, of which a process has one."""

import sys
from typing import Any

from unitree_sdk2py.core import channel

from go2_bridge.clash import DOMAIN, refuse_clash
from go2_bridge.network import address_of
from tandem.errors import BadInput, Unavailable

# The SDK's own configuration also traces to a fixed file in /tmp. A second user cannot open that
# file, and writing the trace aborts a Cyclone DDS 0.10 built with _FORTIFY_SOURCE=3.
_CONFIGURATION = """<CycloneDDS><Domain Id="any"><General><Interfaces>
<NetworkInterface name="$__IF_NAME__$"/>
</Interfaces></General></Domain></CycloneDDS>"""

_joined: list[str | None] = []


def join(interface: str | None) -> None:
    """Join the robot's domain through one interface. Given none, the SDK would pick for itself."""
    address_of(interface)
    if "rclpy" in sys.modules:
        refuse_clash()
    if _joined and _joined[0] != interface:
        raise BadInput(f"this process already reaches the robot through {_joined[0]}")
    channel.ChannelConfigHasInterface = _CONFIGURATION
    try:
        channel.ChannelFactoryInitialize(DOMAIN, interface)
    except Exception as error:  # The SDK raises nothing narrower.
        raise Unavailable(f"the Unitree SDK could not start DDS on {interface}") from error
    _joined[:] = [interface]


def close(subscriber: Any) -> None:
    """Close one of the SDK's subscribers, once any call of its handler has returned.

    Its own `Close` only drops a reference. If a call then holds the last one, the reader is deleted
    inside that call, waits for it to return, and hangs every later call into DDS.
    """
    reader = subscriber._ChannelSubscriber__channel._Channel__reader._Reader__reader
    listener = reader._listener  # It must outlive the call.
    reader.set_listener(None)
    del listener
    subscriber.Close()

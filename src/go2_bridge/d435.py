"""The RealSense D435, through pyrealsense2."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyrealsense2 as rs

from go2_bridge.clock import DeviceClock
from go2_bridge.settings import Go2Settings
from go2_bridge.shot import Shot
from tandem.camera import Intrinsics
from tandem.errors import Unavailable, first_line

log = logging.getLogger(__name__)

RATE_HZ = 15
_HEIGHTS = {424: 240, 640: 360, 848: 480, 1280: 720}
_BEST_DEPTH = (848, 480)
_FALLBACKS = (((424, 240), (480, 270)), ((640, 480), (640, 480)))
"""Colour and depth sizes that USB 2 carries. The last is 4:3, which sees 55 degrees, not 69."""
_TIMEOUT_S, _WARM_UP_S = 1.0, 5.0
_RETRY_S = 0.8
"""Opening a camera holds the interpreter's lock, so the gate must have stopped the robot first."""
_DEAD_STARTS = 2
"""After this many starts with no picture, the camera is reset."""
_PAIRED_MS = 1500 / RATE_HZ
_CREDIBLE_AGE_S = (-0.02, 3.0)


@dataclass(frozen=True)
class Connection:
    """Which camera is open, and how."""

    name: str
    serial: str
    firmware: str
    usb: str
    """The link's version, such as `3.2`; empty if the camera does not say."""

    @property
    def slow(self) -> bool:
        return self.usb.startswith("2")


class D435:
    """Opens the camera on the first read, and again after any failure. For one thread."""

    def __init__(self, settings: Go2Settings) -> None:
        self._settings = settings
        self.connection: Connection | None = None
        self._pipeline: Any = None
        self._align = rs.align(rs.stream.color)
        self._clock = DeviceClock()
        self._patient_until_s = self._reopen_s = 0.0
        self._dead_starts = 0

    def read(self) -> Shot:
        """The next picture. Raises Unavailable if there is none for a second."""
        try:
            if self._pipeline is None:
                time.sleep(max(0.0, self._reopen_s - time.monotonic()))
                self._open()
            if shot := self._next():
                self._patient_until_s, self._dead_starts = 0.0, 0
                return shot
            self._find(rs.context())  # Names the cause, if the camera has gone.
        except Unavailable:
            self.close()
            raise
        except RuntimeError as error:
            self.close()
            raise Unavailable(f"the camera failed: {first_line(error)}") from error
        slow = self.connection and self.connection.slow
        if time.monotonic() > self._patient_until_s:
            self.close()
        raise Unavailable(f"the camera sends no pictures{' over its USB 2 link' if slow else ''}")

    def close(self) -> None:
        pipeline, self._pipeline, self.connection = self._pipeline, None, None
        self._reopen_s = time.monotonic() + _RETRY_S
        if pipeline is not None:
            with suppress(RuntimeError):  # An unplugged camera cannot be told to stop.
                pipeline.stop()

    def _find(self, context: Any) -> Any:
        found = {
            _info(device, rs.camera_info.serial_number): device
            for device in context.query_devices()
            if _info(device, rs.camera_info.product_line) == "D400"
        }
        wanted, serials = self._settings.camera_serial, ", ".join(sorted(found))
        if not found:
            raise Unavailable("no RealSense camera is plugged in")
        if wanted is None and len(found) > 1:
            raise Unavailable(f"set go2.camera_serial to one of the cameras: {serials}")
        if wanted is not None and wanted not in found:
            raise Unavailable(f"the camera {wanted} is not plugged in (found {serials})")
        return found[wanted] if wanted else next(iter(found.values()))

    def _open(self) -> None:
        # A new context finds a camera that was reset, and asking it first spares the long wait
        # that starting a pipeline makes for an absent one.
        context = rs.context()
        device = self._find(context)
        if self._dead_starts >= _DEAD_STARTS:
            self._dead_starts = 0
            device.hardware_reset()
            raise Unavailable("the camera sent no pictures, and is being reset")
        info = rs.camera_info
        fields = info.name, info.serial_number, info.firmware_version, info.usb_type_descriptor
        name, serial, firmware, usb = (_info(device, field) for field in fields)
        width = self._settings.camera_width_px
        best = () if usb.startswith("2") else (((width, _HEIGHTS[width]), _BEST_DEPTH),)
        pipeline = rs.pipeline(context)
        for colour, depth in (*best, *_FALLBACKS):
            config = rs.config()
            config.enable_device(serial)
            config.enable_stream(rs.stream.color, *colour, rs.format.rgb8, RATE_HZ)
            config.enable_stream(rs.stream.depth, *depth, rs.format.z16, RATE_HZ)
            if config.can_resolve(pipeline):
                break
        else:
            raise Unavailable(f"the {name} offers no colour and depth at {RATE_HZ} Hz on USB {usb}")
        profile = pipeline.start(config)
        self._pipeline, self.connection = pipeline, Connection(name, serial, firmware, usb)
        self._patient_until_s = time.monotonic() + _WARM_UP_S
        self._dead_starts += 1
        self._clock = DeviceClock()
        _configure(profile.get_device())
        level = logging.WARNING if self.connection.slow else logging.INFO
        log.log(level, "The %s is on USB %s, at %d x %d", name, usb, *colour)

    def _next(self) -> Shot | None:
        deadline_s = time.monotonic() + _TIMEOUT_S
        while (left_s := deadline_s - time.monotonic()) > 0:
            arrived, frames = self._pipeline.try_wait_for_frames(int(left_s * 1000) + 1)
            if arrived and _paired(frames):
                stamp_s = self._exposed_s(frames.get_color_frame())
                return _shot(stamp_s, self._align.process(frames))
        return None

    def _exposed_s(self, frame: Any) -> float:
        stamp_s, now_s = frame.get_timestamp() / 1000, time.time()
        # librealsense maps its stamps to the host's clock, unless the kernel withholds what it
        # needs, and lags behind when that clock steps.
        on_host = frame.get_frame_timestamp_domain() != rs.timestamp_domain.hardware_clock
        if not (on_host and _CREDIBLE_AGE_S[0] < now_s - stamp_s < _CREDIBLE_AGE_S[1]):
            stamp_s = self._clock.on_host("colour", stamp_s)
        return float(min(stamp_s - _readout_delay_s(frame), now_s))


def _info(device: Any, field: Any) -> str:
    return str(device.get_info(field)) if device.supports(field) else ""


def _configure(device: Any) -> None:
    """Ask for stamps on the host's clock, and for the full frame rate in dim light."""
    options = {rs.option.global_time_enabled: 1, rs.option.auto_exposure_priority: 0}
    for sensor in device.query_sensors():
        for option, value in options.items():
            if sensor.supports(option):
                with suppress(RuntimeError):  # Pictures still come without them.
                    sensor.set_option(option, value)


def _paired(frames: Any) -> bool:
    """When one stream stalls, the pipeline repeats its last frame beside the other's new ones."""
    colour, depth = frames.get_color_frame(), frames.get_depth_frame()
    if not colour or not depth:
        return False
    if colour.get_frame_timestamp_domain() != depth.get_frame_timestamp_domain():
        return True
    return bool(abs(colour.get_timestamp() - depth.get_timestamp()) < _PAIRED_MS)


def _readout_delay_s(frame: Any) -> float:
    """From the middle of the exposure to the frame's stamp; zero if the camera does not say."""
    keys = rs.frame_metadata_value.frame_timestamp, rs.frame_metadata_value.sensor_timestamp
    if not all(map(frame.supports_frame_metadata, keys)):
        return 0.0
    sent_us, exposed_us = map(frame.get_frame_metadata, keys)
    delay_s = float(sent_us - exposed_us) * 1e-6
    return delay_s if 0 <= delay_s <= 1 / RATE_HZ else 0.0


def _shot(stamp_s: float, frames: Any) -> Shot:
    colour, depth = frames.get_color_frame(), frames.get_depth_frame()
    lens = colour.profile.as_video_stream_profile().get_intrinsics()
    millimetres = np.rint(np.asarray(depth.get_data()) * np.float32(depth.get_units() * 1000))
    millimetres[millimetres >= np.iinfo(np.uint16).max] = 0
    return Shot(
        stamp_s,
        np.array(colour.get_data()),  # A copy: the camera has few buffers, and wants them back.
        millimetres.astype(np.uint16),
        Intrinsics(lens.fx, lens.fy, lens.ppx, lens.ppy, lens.width, lens.height),
    )

import math
import struct
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from go2_bridge.odometry import SteadyOdometry, euler
from go2_bridge.remote import packet_in_use
from go2_bridge.state import Posture, read_posture
from tandem.clouds import read_points
from tandem.errors import BadInput
from tandem.geometry import Pose, rotation


@pytest.mark.parametrize(
    ("code", "mode", "height_m", "posture", "believed_m"),
    [
        (100, 0, 0.31, Posture.READY, 0.31),
        (1002, 0, 0.32, Posture.LOCKED, 0.32),
        (1002, 0, 0.07, Posture.LYING, 0.07),
        (1001, 0, 0.07, Posture.DAMPED, 0.07),
        (2006, 0, 0.0, Posture.LYING, 0.08),
        (1013, 0, math.nan, Posture.READY, 0.33),
        (1007, 1, 0.2, Posture.UNKNOWN, 0.2),
        (0, 3, 0.3, Posture.READY, 0.3),
        (0, 5, 0.07, Posture.LYING, 0.07),
        (0, 6, 0.3, Posture.LOCKED, 0.3),
        (0, 7, 0.07, Posture.DAMPED, 0.07),
        (0, 0, 0.0, Posture.UNKNOWN, 0.33),
    ],
)
def test_the_posture_is_read_from_either_firmware(code, mode, height_m, posture, believed_m):
    assert read_posture(code, mode, height_m) == (posture, believed_m)


@pytest.mark.parametrize(
    ("offset", "used"), [(4, True), (8, True), (12, True), (16, False), (20, True)]
)
def test_each_stick_is_found_in_the_remotes_packet(offset, used):
    packet = bytearray(b"UQ" + bytes(38))
    assert not packet_in_use(packet)
    struct.pack_into("<f", packet, offset, -0.4)
    assert packet_in_use(packet) == used


def cloud_of(rows, names="zxy", **changes):
    fields = [SimpleNamespace(name=n, offset=8 * i, datatype=8) for i, n in enumerate(names)]
    header = {"height": 1, "width": len(rows), "point_step": 24, "row_step": 24 * len(rows)}
    data = list(np.array(rows, ">f8").tobytes())
    return SimpleNamespace(fields=fields, is_bigendian=True, data=data, **header | changes)


def test_a_cloud_is_read_by_its_fields_without_its_padding():
    rows = [(3, 1, 2), (0, 0, 0), (np.nan, 1, 1), (1, np.inf, 1), (0, 4, 0)]
    assert read_points(cloud_of(rows)).tolist() == [[1, 2, 3], [4, 0, 0]]
    assert read_points(cloud_of([])).shape == (0, 3)


def test_a_broken_cloud_is_named():
    with pytest.raises(BadInput, match="shorter"):
        read_points(cloud_of([(1, 2, 3)], width=2))
    with pytest.raises(BadInput, match="x, y and z"):
        read_points(cloud_of([(1, 2, 3)], "xyw"))


def test_euler_angles_undo_the_rotation():
    x, y, z, w = Rotation.from_matrix(rotation(0.3, -0.2, 2.5)).as_quat()
    assert euler(w, x, y, z) == pytest.approx((0.3, -0.2, 2.5))


@pytest.mark.parametrize(
    ("silence_s", "reappears", "ahead_m"),
    [
        (0.01, Pose(9, 9, 1), 1.0),
        (0.01, Pose(5, 3, -2), 1.0),
        (60, Pose(0, 0, 0), 1.0),
        (3, Pose(5, 4.5, math.pi / 2), 2.5),
    ],
    ids=["jump", "turn", "reboot", "walked through an outage"],
)
def test_odometry_keeps_only_the_steps_that_were_walked(silence_s, reappears, ahead_m):
    odometry = SteadyOdometry()
    odometry.update(0, Pose(5, 2, math.pi / 2), (0, 0), 0.3)
    odometry.update(2, Pose(5, 3, math.pi / 2), (0, 0), 0.3)
    odometry.update(2 + silence_s, reappears, (0, 0), 0.3)
    pose = odometry.update(3 + silence_s, reappears.then(Pose(0.4, 0)), (0.1, 0), 0.3)
    assert pose[:3, 3] == pytest.approx([ahead_m + 0.4, 0, 0.3])
    assert pose[:3, :3] == pytest.approx(rotation(0.1, 0, 0))

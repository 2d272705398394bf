"""Messages handed straight to the code that reads them, with no graph."""

import math
from unittest.mock import Mock

import numpy as np
import pytest
from geometry_msgs import msg as geometry
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image

from metric_executor.occupancy import OccupancyMap
from metric_executor.settings import ExecutorSettings
from tandem.errors import BadInput
from tandem.geometry import Point2, rigid
from tandem.robot import Robot
from tandem_ros import columns, images, interfaces, spatial
from tandem_ros.convert import from_message
from tandem_ros.sensors import Sensors
from tandem_safety.ros import GatedInput

pytestmark = pytest.mark.ros


@pytest.fixture
def host():
    """`host.receive` has the callback of each topic, by its name."""
    host = Mock(receive={}, on_time_jump=[], odom_frame="odom")
    host.subscribe = lambda topic, call, **_: host.receive.update({topic.name: call})
    host.parameters.section = lambda _, kind: kind()
    host.header = lambda _: Odometry().header
    return host


def info(width, height, focal=600.0):
    """With the centre of a 1280 x 720 picture."""
    k = [focal, 0.0, 640.0, 0.0, focal, 360.0, 0.0, 0.0, 1.0]
    return CameraInfo(width=width, height=height, k=k)


@pytest.mark.parametrize("x", [math.nan, math.inf, 1e300])
def test_a_point_or_a_pose_that_is_nowhere_is_refused(x):
    with pytest.raises(BadInput, match="NaN"):
        from_message(geometry.Point(x=x), Point2)
    with pytest.raises(BadInput, match="NaN"):
        spatial.from_pose(geometry.Pose(position=geometry.Point(x=x)))
    with pytest.raises(BadInput, match="NaN"):
        columns.from_extents(Mock(corners=[0.0] * 5 + [x]))


def test_half_a_box_is_refused():
    with pytest.raises(BadInput, match="6 at a time, but there are 9"):
        columns.from_extents(Mock(corners=[0.0] * 9))


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        (CameraInfo(), "not calibrated"),
        (info(640, 360), "principal point 640, 360 does not fit a 640 x 360"),
        (info(1280, 720, focal=0.0019), "focal lengths"),
        (info(1280, 720, focal=math.nan), "focal lengths"),
        (info(12800, 7200), "at most 25,000,000 pixels"),
    ],
)
def test_a_camera_info_that_fits_no_picture_is_refused(host, message, cause):
    Sensors(host)
    with pytest.raises(BadInput, match=cause):
        host.receive[interfaces.CAMERA_INFO.name](message)


def test_an_image_or_a_raster_with_too_many_pixels_is_refused_by_its_header():
    huge = Image(width=6000, height=5000, step=12000, encoding="16UC1")
    packed = images.to_raster(np.zeros((5000, 6000), np.uint8))
    for read, message in ((images.depth_from, huge), (images.from_raster, packed)):
        with pytest.raises(BadInput, match=r"6000 x 5000 is too large.*25,000,000 pixels"):
            read(message)


def test_colour_may_be_scaled_but_not_reshaped(host):
    Sensors(host).on_frame(Mock(), Mock())
    host.receive[interfaces.CAMERA_INFO.name](info(1280, 720))
    receive = host.receive[interfaces.COLOUR.name]
    receive(images.to_image(np.zeros((36, 64, 3), np.uint8)))
    with pytest.raises(BadInput, match="64 x 48, but camera_info says 1280 x 720"):
        receive(images.to_image(np.zeros((48, 64, 3), np.uint8)))


def test_an_overtaken_pose_is_dropped_but_a_clock_that_was_set_back_is_followed(host):
    def send(stamp_s):
        odometry = Odometry()
        odometry.header.stamp, odometry.pose.pose.position.x = spatial.to_time(stamp_s), stamp_s
        host.receive[interfaces.ODOMETRY.name](odometry)

    poses = []
    Sensors(host).on_odometry(poses.append)
    send(9.0)
    with pytest.raises(BadInput, match="out of order"):
        send(8.9)
    send(1.0)
    assert [pose.x for pose in poses] == [9, 1]


def test_the_gate_names_a_far_jump_for_as_long_as_it_lasts(host):
    gated = GatedInput(host, lambda: 0, Robot(), lambda: OccupancyMap(Robot(), ExecutorSettings()))
    causes = []
    for metres in (0, 5000, 0):
        gated.on_odometry(rigid(np.eye(3), (metres, metres, 0.3)), 0)
        causes.append(gated.gate.unfit())
    assert causes[::2] == [None, None]
    assert "(5000, 5000) would make the map" in causes[1]

"""A robot that is no Go2: drivers on a vendor's own topics, and wheels that obey any Twist."""

import time

from geometry_msgs.msg import TransformStamped, Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header
from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster

from fakes.realsense_driver import FakeDriver
from tandem.camera import OPTICAL_AXES
from tandem.geometry import rigid
from tandem.robot import Velocity
from tandem_ros.images import to_cloud
from tandem_ros.spatial import to_pose, to_time, to_transform
from tandem_sim.body import TICK_S
from tandem_sim.sensors import LIDAR_MOUNT

ARGUMENTS = {"odom": "/wheels/odom", "lidar": "/cloud", "base_frame": "base_footprint"}
"""What robot.launch.py must be told of it."""


class FakeBase:
    """Moves a simulated body in real time, as long as `node` spins."""

    def __init__(self, node, body, width_px=160, colour=False):
        self.body, self.told = body, []
        self._picture, body.rocking_rad = (width_px, colour), 0
        self._camera, self._moving = FakeDriver(node), TransformBroadcaster(node)
        self._odometry = node.create_publisher(Odometry, ARGUMENTS["odom"], 10)
        self._cloud = node.create_publisher(PointCloud2, ARGUMENTS["lidar"], 10)
        camera = body.world.robot.camera_mount @ rigid(OPTICAL_AXES.T, (0, 0, 0))
        self._fixed = StaticTransformBroadcaster(node)
        self._fixed.sendTransform(
            [
                _link(Header(frame_id=ARGUMENTS["base_frame"]), *mount)
                for mount in (("camera_link", camera), ("laser", LIDAR_MOUNT))
            ]
        )
        node.create_subscription(Twist, "cmd_vel", self._obey, 10)
        node.create_timer(TICK_S, self._tick)

    def _obey(self, twist):
        self.told.append(Velocity(twist.linear.x, twist.linear.y, twist.angular.z))
        self.body.command(self.told[-1])

    def _tick(self):
        body, now_s = self.body, time.time()
        body.tick()
        header = Header(stamp=to_time(now_s), frame_id="odom")
        self._moving.sendTransform(_link(header, ARGUMENTS["base_frame"], body.believed_base))
        odometry = Odometry(header=header)
        odometry.pose.pose = to_pose(body.odometry)
        self._odometry.publish(odometry)
        if round(body.time_s / TICK_S) % 2:
            return
        frame, scan = body.frame(*self._picture), body.scan()
        self._camera.show(now_s, frame.rgb, frame.view.depth_m, frame.view.intrinsics)
        cloud = to_cloud((scan.points - scan.origin) @ (body.believed_base @ LIDAR_MOUNT)[:3, :3])
        cloud.header = Header(stamp=header.stamp, frame_id="laser")
        self._cloud.publish(cloud)


def _link(header, child, matrix):
    return TransformStamped(header=header, child_frame_id=child, transform=to_transform(matrix))

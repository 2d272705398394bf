"""A base that obeys a Twist on `cmd_vel`, and may report its battery on `battery_state`.

Start its drivers, and then: ros2 launch tandem robot.launch.py body:=examples/robot.py:TwistBase
"""

from geometry_msgs.msg import Twist
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import BatteryState

from tandem.robot import Velocity
from tandem_ros.host import Host

LEAST_CHARGE = 0.15


class TwistBase:
    """`host.node` is an ordinary rclpy node."""

    def __init__(self, host: Host) -> None:
        self.host = host
        self.twists = host.node.create_publisher(Twist, "cmd_vel", 1)
        host.node.create_subscription(
            BatteryState, "battery_state", self.on_battery, qos_profile_sensor_data
        )

    def command(self, velocity: Velocity) -> None:
        """The velocity has passed the safety gate. This must not wait for the robot."""
        twist = Twist()
        twist.linear.x, twist.linear.y, twist.angular.z = map(float, velocity.parts)
        self.twists.publish(twist)

    def on_battery(self, battery: BatteryState) -> None:
        """A complaint ends the running goal, and holds back the next."""
        low = battery.percentage < LEAST_CHARGE
        self.host.inputs.complain("battery", "the battery is low" if low else None)

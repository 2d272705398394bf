"""The robot's side is launched again, while the grounder runs on. As on a robot, time goes on."""

import pytest
from tandem_msgs import msg

from ros_graph import graph
from tandem.illustrations import Order
from tandem_ros import interfaces
from tandem_ros.convert import to_message
from tandem_ros.spatial import from_pose
from waiting import until

pytestmark = pytest.mark.ros


def test_the_grounder_forgets_the_key_frames_of_the_old_odometry_frame(tmp_path):
    with graph(tmp_path, only=["grounder", "sim"], sim_time=False) as (processes, user):
        user.hear(interfaces.ANNOTATED)
        user.call(interfaces.WATCH_FOR, wanted="vase")
        user.latest(interfaces.ANNOTATED)
        pose = from_pose(user.latest(interfaces.ODOMETRY).pose.pose)
        order = to_message(msg.Order, Order("marks", pose))

        def drawn():
            return user.call(interfaces.ILLUSTRATE, order=order).illustration

        processes.running["sim"].terminate()
        processes.running["sim"].wait(20)
        assert drawn()

        health = interfaces.HEALTH["body"]
        relaunched = user.node.create_publisher(health.type, health.name, health.qos)

        def forgotten():
            relaunched.publish(msg.Health(role="body", life="another"))
            return not drawn()

        until(forgotten, 10)

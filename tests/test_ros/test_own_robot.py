"""examples/robot.py, started as robot.launch.py starts it, on a base that is no Go2."""

import time
from contextlib import closing
from pathlib import Path

import pytest
from rclpy.action import ActionClient
from sensor_msgs.msg import BatteryState
from std_msgs.msg import Empty

import tandem_graph
from fakes import base as vendor
from ros_graph import Processes, User
from stages import body_in, one_room
from tandem.geometry import Pose
from tandem.robot import Velocity
from tandem_ros import interfaces
from tandem_safety.gate import ZEROS_FOR_S
from waiting import until

pytestmark = pytest.mark.ros
BODY = f"{Path(__file__).parents[2]}/examples/robot.py:TwistBase"


def described(**arguments):
    defaults = {name: default for name, (default, _) in tandem_graph.ROBOT_ARGUMENTS.items()}
    return tandem_graph.own_robot(defaults | vendor.ARGUMENTS | arguments)


def test_the_launch_asks_for_a_body():
    with pytest.raises(ValueError, match="give body:="):
        described()


def test_the_base_hears_only_what_passed_the_gate(furniture, tmp_path):
    (config := tmp_path / "slow.yaml").write_text("safety: {sensor_s: 3, heartbeat_s: 3}")
    graph = described(body=BODY, config=str(config))
    with closing(User()) as user, closing(Processes(graph, tmp_path)) as processes:
        for name in ("body", "executor"):
            processes.start(name)
        body, node = body_in(one_room(), furniture, Pose(2, 2)), user.node
        base = user.from_spin(vendor.FakeBase, node, body)
        for role in ("body", "executor"):
            until(lambda role=role: not user.latest(interfaces.HEALTH[role]).problems)

        moves = user.from_spin(ActionClient, node, interfaces.MOVE.type, interfaces.MOVE.name)
        until(moves.server_is_ready)
        turn = interfaces.MOVE.type.Goal(headings_rad=[3.0], timeout_s=90.0)
        # The executor soon gives up a turn that gets nowhere, so it is asked again and again.
        asking = node.create_timer(1, lambda: moves.send_goal_async(turn))
        until(lambda: user.latest(interfaces.GATE).cause == "no goal is running")
        assert not base.told

        beats = node.create_publisher(Empty, "heartbeat", interfaces.HEARTBEAT.qos)
        node.create_timer(0.1, lambda: beats.publish(Empty()))
        until(lambda: abs(body.true_pose.yaw_rad) > 0.2)
        asking.cancel()
        assert user.call(interfaces.STOP).success
        until(lambda: base.told[-1] == Velocity())

        battery = node.create_publisher(BatteryState, "battery_state", 1)
        until(
            lambda: (
                battery.publish(BatteryState(percentage=0.1))
                or "the battery is low" in user.complaints("body")
            )
        )

        time.sleep(2 * ZEROS_FOR_S)
        base.told.clear()
        processes.running["body"].terminate()
        until(lambda: base.told)
        assert set(base.told) == {Velocity()}
        user.from_spin(moves.destroy)

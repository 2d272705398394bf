"""The bridge alone, under a pilot that heeds nothing. The fake's log is the evidence."""

import math
import signal
import time

import pytest
from geometry_msgs.msg import Point, PointStamped
from std_msgs.msg import Header

import tandem_graph
from fakes.realsense_driver import FakeDriver
from go2_graph import RecklessPilot, described, go2_graph
from hazards import HazardousWorld, Prop, block, stairwell
from stages import body_in, one_room
from tandem.geometry import Pose
from tandem.robot import Velocity
from tandem_ros import interfaces
from tandem_ros.spatial import from_time
from waiting import until

pytestmark = pytest.mark.go2
TURN, WALK = Velocity(0, 0, 0.5), Velocity(0.5)


@pytest.fixture(scope="module")
def running(folder, furniture):
    body = body_in(one_room(24, 24), furniture, Pose(12, 12))
    body.world = HazardousWorld(body.world)
    with go2_graph(folder, described(folder)[:1], body, camera_width_px=160) as graph:
        graph.pilot = RecklessPilot(graph.user)
        graph.pilot.beats = False
        yield graph


@pytest.fixture
def graph(running):
    running.user.call(interfaces.RESET)
    running.ready()
    running.user.call(interfaces.RESET)
    running.pilot.beats = True
    yield running
    running.pilot.velocity, running.pilot.beats = None, False
    running.fake.body.world.props.clear()
    running.fake.silent.clear()
    running.fake.delay_s.update(dict.fromkeys(running.fake.delay_s, 0))


def moving(graph, velocity=TURN):
    graph.pilot.velocity = velocity
    until(lambda: graph.fake.body.velocity.corner_mps(graph.fake.body.world.robot) > 0.15, 20)
    graph.walking()


def cause(graph):
    return graph.user.latest(interfaces.GATE).cause


def complaint(graph):
    return "; ".join(graph.user.latest(interfaces.HEALTH["body"]).problems)


def test_at_launch_it_sends_nothing_and_says_what_it_needs(running):
    until(lambda: "lying down: press Stand" in complaint(running))
    assert running.user.latest(interfaces.POSTURE).data == "lying"
    assert running.user.latest(interfaces.BATTERY).percentage == pytest.approx(0.8)
    assert running.fake.requests == []
    running.stand()
    assert [request.name for request in running.fake.requests] == ["StandUp", "BalanceStand"]


def test_odometry_is_on_the_hosts_clock_and_starts_at_the_origin(graph):
    odometry = graph.user.latest(interfaces.ODOMETRY)
    assert abs(from_time(odometry.header.stamp) - time.time()) < 5
    place = odometry.pose.pose.position
    assert (place.x, place.y, place.z) == pytest.approx((0, 0, 0.33), abs=0.01)


def test_it_unlocks_the_joints_for_a_goal_and_lifts_a_slow_request_over_the_dead_band(graph):
    graph.fake.posture = "locked"
    moving(graph, Velocity(0, 0, 0.5))
    graph.pilot.velocity = Velocity(0, 0, -0.02)
    until(lambda: graph.fake.body.velocity.turn_radps < -0.15)


@pytest.mark.parametrize("stream", ["odometry", "cloud", "camera", "state", "low"])
def test_a_silent_stream_stops_it(graph, stream):
    moving(graph)
    graph.fake.silent.add(stream)
    graph.halted_at_s()
    until(lambda: "no fresh" in cause(graph) or "not arriving" in cause(graph), 10)


@pytest.mark.parametrize("stream", ["odometry", "cloud", "camera"])
def test_a_stream_that_flows_but_is_late_stops_it(graph, stream):
    moving(graph)
    graph.fake.delay_s[stream], began_s = 0.7, time.time()
    time.sleep(2)
    assert graph.halted_at_s() < began_s + 1.4


def test_an_unplugged_camera_stops_it_until_it_is_back(graph):
    moving(graph)
    graph.fake.camera.unplug()
    graph.halted_at_s()
    until(lambda: "no RealSense camera is plugged in" in complaint(graph))
    graph.fake.camera.plug(usb="2.1")
    graph.walking()


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [("velocity", None, "commands stopped"), ("beats", False, "no goal")],
)
def test_a_silent_pilot_or_navigator_stops_it(graph, attribute, value, expected):
    moving(graph)
    setattr(graph.pilot, attribute, value)
    graph.halted_at_s()
    assert expected in cause(graph)


def test_a_command_that_waited_is_not_obeyed(graph):
    bridge = graph.processes.running["go2"]
    time.sleep(0.6)
    bridge.send_signal(signal.SIGSTOP)
    graph.pilot.velocity = Velocity(0, 0, -0.777)
    time.sleep(0.2)
    graph.pilot.velocity = None
    time.sleep(0.6)
    before = len(graph.fake.moves)
    bridge.send_signal(signal.SIGCONT)
    time.sleep(1)
    assert all(move.velocity == Velocity() for move in graph.fake.moves[before:])


@pytest.mark.parametrize(
    ("attribute", "value", "expected"),
    [
        ("sticks", (0.0, 0.6, 0.0, 0.0), "The remote control took over"),
        ("battery_percent", 9, "The battery is down to 9%"),
        ("fallen", True, "The robot"),
    ],
)
def test_these_latch_the_stop(graph, attribute, value, expected):
    moving(graph)
    before = getattr(graph.fake, attribute)
    setattr(graph.fake, attribute, value)
    halted_s = graph.halted_at_s()
    setattr(graph.fake, attribute, before)
    time.sleep(0.5)
    assert cause(graph).startswith(expected)
    assert graph.fake.moves[-1].at_s < halted_s + 0.5


def test_stop_leaves_it_standing_and_lie_down_halts_it_first(graph):
    moving(graph)
    graph.user.call(interfaces.STOP)
    graph.halted_at_s()
    assert graph.fake.posture == "ready"
    graph.user.call(interfaces.RESET)
    moving(graph)
    assert graph.user.call(interfaces.LIE_DOWN).success
    down = next(request for request in graph.fake.requests if request.name == "StandDown")
    assert graph.halted_at_s() < down.at_s - 0.3
    assert "press Reset first" in graph.user.call(interfaces.STAND).message
    graph.pilot.beats = False
    time.sleep(0.1)
    graph.user.call(interfaces.RESET)
    graph.stand()


def ahead(graph, metres):
    """The robot turns to floor that no other test has used."""
    start = graph.fake.body.true_pose
    graph.pilot.velocity = Velocity(0, 0, 1)
    until(lambda: abs(start.step_to(graph.fake.body.true_pose).yaw_rad) > 1.2)
    graph.pilot.velocity = Velocity()
    until(lambda: graph.fake.body.velocity == Velocity())
    return graph.fake.body.true_pose.then(Pose(metres, 0))


@pytest.mark.parametrize("name", ["box", "stairwell"])
def test_it_stops_short_of_what_lies_ahead(graph, name):
    place = ahead(graph, 1.8)
    prop = Prop(name, place, block(0.3, 0.3, 0.15)) if name == "box" else stairwell(place, 1.2)
    graph.fake.body.world.props.append(prop)
    moving(graph, WALK)
    until(lambda: cause(graph) in ("something is in the way", "the floor drops away"))
    graph.halted_at_s()
    assert 0 < prop.nearest_m < 0.4
    graph.pilot.velocity = Velocity(-0.25)
    until(
        lambda: (
            prop.footprint.distance(graph.fake.body.world.body_at(graph.fake.body.true_pose)) > 0.4
        )
    )


def test_an_area_drawn_in_rviz_stops_it_until_it_is_cleared(graph):
    ahead(graph, 0)
    clicks = graph.user.node.create_publisher(PointStamped, interfaces.CLICKS.name, 10)
    until(clicks.get_subscription_count)
    for corner in [(1, -1), (2, -1), (2, 1), (1, 1), (1, -1)]:
        x, y = graph.fake.body.odometry.to_world(corner)
        clicks.publish(PointStamped(header=Header(frame_id="odom"), point=Point(x=x, y=y)))
    until(lambda: graph.user.latest(interfaces.BARRIERS).keep_out)
    start = graph.fake.body.true_pose
    moving(graph, WALK)
    until(lambda: "keep-out" in cause(graph))
    graph.halted_at_s()
    assert start.distance_to(graph.fake.body.true_pose.xy) + 0.35 < 1.05
    graph.user.call(interfaces.CLEAR_BARRIERS)
    graph.walking()


def test_glass_becomes_a_barrier_and_it_backs_off(graph):
    glass = Prop("glass", ahead(graph, 1.3).then(Pose(0, 0, math.pi / 2)), block(3, 0.02, 2))
    graph.fake.body.world.props.append(glass)
    moving(graph, WALK)
    until(lambda: graph.user.latest(interfaces.BARRIERS).bumps)
    graph.halted_at_s()
    assert any(move.velocity.ahead_mps < 0 for move in graph.fake.moves[-400:])
    assert len(glass.touches) == 1
    graph.user.call(interfaces.CLEAR_BARRIERS)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_it_with_zeros(running, number):
    if running.processes.running["go2"].poll() is not None:
        running.processes.start("go2")
    running.pilot.beats = False
    running.ready()
    running.user.call(interfaces.RESET)
    running.pilot.beats = True
    moving(running)
    running.processes.running["go2"].send_signal(number)
    running.halted_at_s()
    assert running.processes.running["go2"].wait(10) == 0
    assert running.fake.posture == "ready"


def test_a_running_driver_can_be_the_camera(running, folder, monkeypatch, request):
    monkeypatch.setattr(running.fake, "camera", FakeDriver(running.user.node))
    request.addfinalizer(running.fake.camera.close)
    monkeypatch.setitem(running.processes.described, "go2", described(folder, camera="driver")[0])
    running.pilot.beats = False
    running.processes.start("go2")
    running.ready()
    running.pilot.beats = True
    moving(running)
    assert not running.user.call(interfaces.FRAME).error
    running.fake.silent.add("camera")
    running.halted_at_s()
    running.processes.running["go2"].terminate()
    running.processes.running["go2"].wait(10)
    running.fake.silent.clear()


def test_a_wrong_mount_keeps_it_from_walking(running, folder):
    running.pilot.velocity = None
    running.fake.camera.plug()
    (folder / "settings.yaml").write_text("robot: {camera_pitch_deg: 16}")
    running.processes.start("go2")
    until(lambda: "degrees down, not 16.0: run tandem calibrate" in complaint(running))
    before, running.pilot.velocity = len(running.fake.moves), TURN
    until(lambda: running.user.latest(interfaces.GATE).latched)
    assert len(running.fake.moves) == before


def test_without_an_interface_it_does_not_start(running):
    running.processes.running["go2"].kill()
    del running.processes.described["go2"].parameters["go2.interface"]
    running.processes.start("go2")
    assert running.processes.running["go2"].wait(60) == tandem_graph.BAD_SETTINGS

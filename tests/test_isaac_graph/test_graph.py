import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psutil
import pytest
from geometry_msgs.msg import Twist
from std_msgs.msg import Empty

import tandem_graph
from isaac_bridge.ros import ports
from ros_graph import Processes, User
from tandem_bench.plan import PER_SCENE, Plan
from tandem_bench.playing import Job, play_all
from tandem_ros import images, interfaces
from tandem_ros.spatial import from_time
from tandem_run.settings import Settings
from usd_stages import write_stage
from waiting import until

pytestmark = [pytest.mark.ros, pytest.mark.isaac]


@contextmanager
def launched(folder, version, only=None, **arguments):
    defaults = {name: default for name, (default, _) in tandem_graph.ISAAC_ARGUMENTS.items()}
    fixed = {"stage": write_stage(folder), "isaac": Path(__file__).parents[1] / "fakes/isaac"}
    fixed |= {"runs": folder / "runs", "out": folder / "out", "perception": "labels", "speed": 2}
    given = {name: str(value) for name, value in (fixed | arguments).items()}
    processes, user = Processes(tandem_graph.in_isaac(defaults | given), folder), User()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STAND_IN_VERSION", str(version))
        patch.setenv("STAND_IN_PYTHON", sys.executable)
        patch.setenv("STAND_IN_PYTHONPATH", os.environ.get("PYTHONPATH", ""))
        try:
            for name in only or processes.described:
                processes.start(name)
            yield processes, user
        finally:
            processes.close()
            user.close()


def read(folder):
    return [json.loads(line) for line in (folder / "episodes.jsonl").read_text().splitlines()]


def test_two_episodes_in_a_row_are_scored_as_tandem_bench_scores_them(tmp_path, furniture):
    with launched(tmp_path, 6, episodes=2) as (processes, user):
        until(lambda: (tmp_path / "out/plan.json").exists() and user.hear(interfaces.DEPTH), 300)
        depth_mm = images.from_image(user.latest(interfaces.DEPTH), "16UC1")
        until(lambda: user.hear(interfaces.CANDIDATE_MARKERS) and user.hear(interfaces.MAP), 300)
        for topic in (ports.TRUE_POSE, ports.CONTACTS):
            hearers = user.node.get_subscriptions_info_by_topic(f"/kennel/{topic.name}")
            assert [hearer.node_name for hearer in hearers] == ["scorer"]
        isaac = psutil.Process(processes.running["isaac_bridge"].pid).children(recursive=True)
        scorer, bridge = (processes.running[name] for name in ("scorer", "isaac_bridge"))
        until(lambda: scorer.poll() is not None or bridge.poll() is not None, 400)
        assert (scorer.returncode, bridge.returncode) == (0, None)
    assert not psutil.wait_procs(isaac, 10)[1]
    assert depth_mm.max() <= 4000

    records = read(tmp_path / "out")
    assert [(r["success"], r["collisions"]) for r in records] == [(True, 0)] * 2
    assert all(1 < r["path_m"] < r["sim_time_s"] / 2 for r in records)
    assert "Isaac Sim" in (tmp_path / "out/report.html").read_text()
    plan = Plan(
        "instance", str(tmp_path / "my flat.usda"), "all", 0, PER_SCENE, "labels", Settings()
    )
    unplayed = play_all(plan, plan.identity(), [Job(n, "belief") for n in range(2)], forfeit=True)
    for ours, (embedded,) in zip(records, unplayed, strict=True):
        assert set(ours) == {*embedded, "run_folder"}
        same = ("episode", "scene", "goal", "difficulty", "shortest_m")
        assert [ours[key] for key in same] == [embedded[key] for key in same]


def test_a_held_velocity_ends_when_the_commands_do_or_the_bridge_freezes(tmp_path, furniture):
    with launched(tmp_path, 5, ("isaac_bridge", "scorer"), episodes=0) as (processes, user):
        truth = user.hear(ports.TRUE_POSE)
        until(lambda: truth and truth[-1].pose.pose.position.z == pytest.approx(0.53))
        assert user.latest(interfaces.ODOMETRY).pose.pose.position.z == pytest.approx(0.33)
        drive, beat = (
            user.node.create_publisher(topic.type, topic.name, topic.qos)
            for topic in (interfaces.VELOCITY, interfaces.HEARTBEAT)
        )
        turn = Twist()
        turn.angular.z = 0.5

        def turning():
            return abs(truth[-1].twist.twist.angular.z) > 0.01

        def turning_as_told():
            drive.publish(turn)
            beat.publish(Empty())
            return np.isclose(truth[-1].twist.twist.angular.z, 0.5)

        until(turning_as_told)
        until(lambda: not turning())
        until(turning_as_told)
        bridge = psutil.Process(processes.running["isaac_bridge"].pid)
        bridge.suspend()
        try:
            frozen_s = from_time(truth[-1].header.stamp)
            until(lambda: not turning())
            last = next(m for m in reversed(list(truth)) if abs(m.twist.twist.angular.z) > 0.01)
            assert from_time(last.header.stamp) - frozen_s < 1.5
        finally:
            bridge.resume()

import json
import subprocess
from pathlib import Path

import psutil
import pytest
from action_msgs.msg import GoalStatus
from tandem_msgs.msg import Status

from ros_graph import NAMESPACE, graph, result_of
from stages import write_flat
from tandem_ros import images, interfaces
from tandem_run.replay import replay
from waiting import until

pytestmark = pytest.mark.ros


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """The six processes after the search that the simulator starts by itself."""
    folder = tmp_path_factory.mktemp("graph")
    with graph(folder, scene=write_flat(folder), goal="a suitcase") as (processes, user):
        user.hear(interfaces.STATUS)
        until(lambda: user.hear(interfaces.SCORE), 400)
        yield processes, user


def test_the_graph_finds_the_object_that_was_meant(searched):
    _, user = searched
    score, status = user.latest(interfaces.SCORE), user.latest(interfaces.STATUS)
    assert (status.state, score.named_target, score.collisions) == (Status.FOUND, True, 0)
    assert score.distance_m[0] <= 1.5
    assert status.cost == pytest.approx(sum(e.question.price for e in status.exchanges))
    assert all(exchange.answer for exchange in status.exchanges)


def test_a_late_listener_gets_every_display(searched):
    _, user = searched
    assert {0, 100} <= set(user.latest(interfaces.MAP).data)
    assert user.latest(interfaces.PATH).poses
    assert any("%" in marker.text for marker in user.latest(interfaces.CANDIDATE_MARKERS).markers)
    assert len(user.latest(interfaces.MEMORY_MARKERS).markers) > 5
    assert images.rgb_from(user.latest(interfaces.ANNOTATED)).std() > 5


def test_every_socket_is_bound_to_loopback(searched):
    processes, _ = searched
    sockets = [
        s for p in processes.running.values() for s in psutil.Process(p.pid).net_connections()
    ]
    assert {s.laddr.ip for s in sockets} == {"127.0.0.1"}


def test_a_second_goal_uses_the_memory_and_returns_its_evidence(searched):
    _, user = searched
    feedback = []
    _, future = user.find(user.latest(interfaces.STATUS).goal, feedback.append)
    outcome = result_of(future, 300)
    result = outcome.result
    assert (outcome.status, result.verdict, result.error_code) == (
        GoalStatus.STATUS_SUCCEEDED,
        "found",
        0,
    )
    assert result.pose.header.frame_id == "odom"
    assert result.confidence == max(candidate.chance for candidate in result.candidates)
    assert images.from_compressed(result.picture).size > 300
    assert any(message.feedback.status.candidates for message in feedback)

    recorded, again = (
        replay(Path(result.run_folder)),
        replay(Path(result.run_folder), rerun="belief"),
    )
    assert recorded["verdict"] == "found"
    assert "data:image/jpeg" in Path(again["report"]).read_text()


def test_tandem_find_sends_a_goal_from_the_terminal(searched):
    _, user = searched
    command = [
        "tandem",
        "find",
        user.latest(interfaces.STATUS).goal,
        "--namespace",
        NAMESPACE,
        "--json",
    ]
    done = subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=300
    )
    assert (done.returncode, json.loads(done.stdout)["verdict"]) == (0, "found"), done.stderr


def test_tandem_speed_times_decisions_and_moves_nothing(searched):
    _, user = searched
    before = user.call(interfaces.ODOMETER).travelled_m
    command = ["tandem", "speed", "--ros", NAMESPACE, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    calls = {timing["stage"]: timing["calls"] for timing in json.loads(done.stdout)}
    assert calls["rooms and landmarks"] >= calls["places and frontiers"] >= calls["decision"] == 30
    assert user.call(interfaces.ODOMETER).travelled_m == pytest.approx(before, abs=0.1)


def test_a_false_premise_succeeds_as_not_found_with_its_evidence(searched):
    _, user = searched
    outcome = result_of(user.find("the piano in the bedroom")[1], 300)
    assert (outcome.status, outcome.result.verdict) == (GoalStatus.STATUS_SUCCEEDED, "not_found")
    (evidence,) = outcome.result.evidence
    assert evidence.rooms_searched >= 1
    assert evidence.coverage > 0.5
    assert user.latest(interfaces.STATUS).state == Status.NOT_FOUND
    assert replay(Path(outcome.result.run_folder))["verdict"] == "not_found"

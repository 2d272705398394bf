import time

import psutil
import pytest
from tandem_msgs.action import FindObject

from go2_graph import described, go2_graph, small_search
from ros_graph import result_of
from tandem_ros import interfaces
from waiting import until

pytestmark = pytest.mark.go2


@pytest.fixture(scope="module")
def graph(folder, furniture):
    with go2_graph(folder, described(folder), episode=small_search(folder, furniture)) as running:
        yield running


def test_a_goal_waits_for_stand_and_then_finds_the_object_that_was_meant(graph):
    user = graph.user
    _, future = user.find("the bed in the bedroom")
    until(lambda: "lying down: press Stand" in user.latest(interfaces.STATUS).text)
    assert graph.fake.requests == []
    graph.stand()
    result = result_of(future, 400).result
    assert result.verdict == "found", result.reason
    score = user.latest(interfaces.SCORE)
    assert (score.named_target, score.collisions) == (True, 0)
    assert score.distance_m[0] <= 1.5
    assert not user.latest(interfaces.BARRIERS).bumps
    graph.halted_at_s()


def test_nothing_listens_beyond_loopback(graph):
    sockets = [
        socket
        for name, process in graph.processes.running.items()
        for socket in psutil.Process(process.pid).net_connections()
        if name != "go2"
    ]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}


@pytest.mark.parametrize("node", ["executor", "grounder", "memory", "oracle", "navigator"])
def test_the_death_of_any_node_stops_the_robot(graph, node):
    _, future = graph.user.find("a vase")
    graph.walking()
    graph.processes.running[node].kill()
    killed_s = time.time()
    if node != "navigator":
        assert result_of(future, 20).result.error_code == FindObject.Result.NODE_FAILED
    else:
        time.sleep(1.5)
    assert graph.halted_at_s() < killed_s + 5

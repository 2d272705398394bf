import math
from threading import Event
from types import SimpleNamespace

import pytest

from stages import episode_of, put, rig_in, two_rooms
from tandem.geometry import Pose
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.decisions import Ask, Decision, Move
from tandem_planner.mission import Mission
from tandem_planner.settings import PlannerSettings
from tandem_run.scoring import episode_record
from tandem_sim.oracle import SimulatedOracle


@pytest.fixture
def flat(furniture):
    scene = two_rooms()
    put(scene, furniture, "stove", 0.5, 3.3)
    put(scene, furniture, "bed", 6.9, 3.2, math.pi, size=(2.0, 1.4, 0.8))
    put(scene, furniture, "backpack", 3.5, 0.4, math.pi, colour="blue")
    target = put(scene, furniture, "backpack", 7.5, 0.5, math.pi, colour="green")
    rig = rig_in(scene, furniture, Pose(1.5, 1.8), seed=1)
    return rig, episode_of(rig.body, target)


def search(flat, goal="Find a backpack", answer=None, navigator=None, cancel=None, **limits):
    """`answer` gets each question and the truthful answer, and returns what is really said."""
    rig, episode = flat
    person, settings = SimulatedOracle(episode, rig.body), PlannerSettings(limits=limits)

    def ask(question, wording, deadline):
        truth = person.ask(question, wording, deadline)
        return answer(question, truth) if answer else truth

    mission = Mission(goal, rig.roles(SimpleNamespace(ask=ask)), settings, cancel or Event())
    return episode_record(episode, rig.body, mission.run(navigator or BeliefNavigator(settings)))


def test_it_passes_the_look_alike_and_stops_at_the_one_meant(flat):
    record = search(flat)
    assert record["success"]
    assert 1 <= len(record["questions"]) <= 3


def test_what_the_goal_says_is_not_asked_again(flat):
    record = search(flat, "Find the green backpack in the bedroom by the bed")
    assert record["success"]
    assert set(record["questions"]) <= {"confirmation"}


@pytest.mark.parametrize("first", ["I don't know", "blah blah", None])
def test_it_survives_a_useless_first_answer(flat, first):
    assert search(flat, answer=lambda q, truth: first if q.number == 1 else truth)["success"]


@pytest.mark.parametrize("goal", ["Find the backpack in the bathroom", "Find a backpack"])
def test_it_survives_a_wrong_room_or_a_wrong_no(flat, goal):
    def answer(question, truth):
        return "No" if question.type == "confirmation" and "bathroom" not in goal else truth

    assert search(flat, goal, answer)["success"]


def test_in_silence_it_stops_asking_and_does_not_guess(flat, monkeypatch):
    # With this seed one backpack mostly passes for a teddy bear, and so would raise no doubt.
    monkeypatch.setattr("tandem_sim.labels.look_alikes", lambda name: (name,))
    record = search(flat, answer=lambda question, truth: None)
    assert (record["verdict"], len(record["questions"])) == ("gave_up", 2)
    assert "no answers" in record["reason"]


def test_what_is_nowhere_is_not_found(flat):
    record = search(flat, "Find a guitar", answer=lambda question, truth: "No idea")
    assert record["verdict"] == "not_found"
    assert "no guitar here. It searched 2 rooms" in record["reason"]


@pytest.mark.parametrize(
    ("limit", "field", "word"),
    [({"path_m": 2}, "path_m", "distance"), ({"time_s": 9}, "sim_time_s", "time")],
)
def test_limits_hold(flat, limit, field, word):
    record = search(flat, **limit)
    assert record["verdict"] == "gave_up"
    assert record[field] <= next(iter(limit.values()))
    assert word in record["reason"]


@pytest.mark.parametrize(
    ("action", "reason"), [(Ask("route"), "question limit"), (Move((50, 50), ()), "no progress")]
)
def test_a_stubborn_navigator_cannot_outlast_the_mission(flat, action, reason):
    record = search(
        flat, navigator=SimpleNamespace(decide=lambda _: Decision(action, "")), questions=3
    )
    assert reason in record["reason"]
    assert len(record["questions"]) <= 3


def test_a_cancelled_search_ends_where_it_is(flat):
    cancel, times = Event(), []

    def answer(question, truth):
        cancel.set()
        times.append(flat[0].now_s())
        return truth

    record = search(flat, answer=answer, cancel=cancel)
    assert (record["failure"], [record["sim_time_s"]]) == ("cancelled", times)

import math
from dataclasses import replace

import pytest

from oracle_bridge.understanding import understand
from stages import body_in, episode_of, put, two_rooms
from tandem.dialogue import Question, Reading
from tandem.geometry import Pose
from tandem.vocabulary import package_data
from tandem_sim.oracle import SimulatedOracle


@pytest.fixture
def flat(furniture):
    scene = two_rooms()
    put(scene, furniture, "bed", 6.8, 3.0, math.pi, size=(2.0, 1.4, 0.8))
    put(scene, furniture, "backpack", 3.4, 0.6, colour="blue")
    target = put(scene, furniture, "backpack", 7.5, 0.6, colour="green")
    body = body_in(scene, furniture, Pose(1.2, 2, math.pi / 2))
    return episode_of(body, target), body


def ask(episode, body, kind, point=None, number=1, error=0.0):
    spot = point and (*body.in_odometry(point), 0.2)
    answer = SimulatedOracle(episode, body, error).ask(
        Question(number, kind, "backpack", 0, spot), "", None
    )
    assert not any(letter.isdigit() for letter in answer)
    return replace(understand(answer, kind), category=None)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("appearance", Reading(colour="green")),
        ("region", Reading(room="bedroom", near="bed")),
        ("route", Reading(turn="right")),
    ],
)
def test_every_wording_of_an_answer_has_the_same_content(flat, kind, content):
    assert {ask(*flat, kind, number=number) for number in range(40)} == {content}


@pytest.mark.parametrize(
    ("pose", "point", "yes"),
    [
        (Pose(5.5, 0.8), (7.5, 0.6), True),
        (Pose(1.4, 0.8), (3.4, 0.6), False),
        (Pose(5.5, 0.8, math.pi), (7.5, 0.6), None),
        (Pose(3.0, 2.3, -0.35), (7.5, 0.6), None),
    ],
    ids=["target", "look-alike", "out of view", "beyond 3 m"],
)
def test_confirmation_needs_the_object_near_and_in_view(flat, pose, point, yes):
    episode, body = flat
    body.true_pose = pose
    assert {ask(episode, body, "confirmation", point, number).yes for number in range(20)} == {yes}


def test_bad_answers_are_half_wrong_and_half_unknown(flat):
    episode, body = flat
    colours = [
        ask(replace(episode, seed=seed), body, "appearance", error=0.4).colour
        for seed in range(600)
    ]
    assert colours.count(None) / 600 == pytest.approx(0.2, abs=0.05)
    assert colours.count("green") / 600 == pytest.approx(0.6, abs=0.06)


@pytest.mark.parametrize("kind", ["route", "doorway"])
def test_all_directions_are_understood(kind):
    for turn, wordings in package_data("tandem_sim", "answers.yaml")[kind].items():
        assert {understand(wording, "route") for wording in wordings} == {Reading(turn=turn)}

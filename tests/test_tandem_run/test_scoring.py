"""Searches of which the test plays the agent, scored against cases worked out on paper."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pytest import approx  # noqa: PT013

from stages import put, two_rooms
from tandem.geometry import Extent, Pose
from tandem.robot import Robot
from tandem_planner.brief import Brief
from tandem_planner.mission import Outcome
from tandem_planner.settings import PlannerSettings
from tandem_run.conditions import planner_for
from tandem_run.room_search import Factors
from tandem_run.settings import Settings
from tandem_run.simulation import Simulation
from tandem_sim.episode import Episode
from tandem_sim.venue import Venue

SUITCASES = [(7.4, 0.6), (7.4, 3.4), (0.6, 0.6)]
"""Two in the bedroom, and one in the kitchen."""


@pytest.fixture(scope="module")
def true(furniture):
    scene = two_rooms()
    for spot in SUITCASES:
        put(scene, furniture, "suitcase", *spot)
    put(scene, furniture, "box", 4.5, 3.5)
    put(scene, furniture, "basket", 0.6, 3.4)
    venue = Venue(scene, 0, furniture, Robot())
    episode = Episode(venue.world, venue.reach, 0, "suitcase", Pose(2, 2), venue.any_of([0, 1]))
    return replace(episode, suite="not-found", also=(0, 1), room="bedroom", rooms=(1,))


@pytest.fixture(scope="module")
def false(true):
    return replace(true, category="basket", target=None, also=())


def play(simulation, episode, way, verdict, named=None):
    """Jump along the way, and show the detector one frame at its end."""
    body = simulation.body

    def pursue(*_):
        for pose in way:
            body.path_m += body.true_pose.distance_to(pose.xy)
            body.true_pose, body.time_s = pose, body.time_s + 1
            for tap in simulation.rig.taps:
                tap.moved(pose)
        frame = body.frame(320, False)
        for tap in simulation.rig.taps:
            tap.observed(frame, None)
        instance = named and SimpleNamespace(extent=Extent.at(body.in_odometry(named)))
        return Outcome(verdict, "", (), instance)

    return simulation.pursue(SimpleNamespace(pursue=pursue), Brief("", None), episode, None)[1]


def robot_in(episode, **choices):
    return Simulation(episode, "labels", None, Settings(), **choices)


def facing(spot, away_m):
    return Pose(spot[0] - away_m, spot[1])


@pytest.mark.parametrize(
    ("stands", "verdict", "named", "right", "failure"),
    [
        (facing(SUITCASES[0], 1.5), "found", SUITCASES[0], True, None),
        (facing(SUITCASES[1], 1.5), "found", SUITCASES[1], True, None),
        (Pose(6.3, 1.2, 1.1), "found", SUITCASES[1], True, "stopped too far away"),
        (Pose(2, 0.6, math.pi), "found", SUITCASES[2], False, "wrong object"),
        (Pose(6, 2), "not_found", None, False, "false NOT FOUND"),
        (Pose(6, 2), "gave_up", None, False, "gave up"),
    ],
)
def test_any_copy_in_the_named_room_fits(true, stands, verdict, named, right, failure):
    record = play(robot_in(true), true, [stands], verdict, named)
    assert (record["right_verdict"], record["failure"]) == (right, failure)
    assert (record["feasible"], record["rev_spl"], record["success"]) == (True, None, not failure)


def test_rev_spl_of_a_walk_into_the_room(false):
    """2.5 m inside against the least reference of 1 m, with the box behind it unseen."""
    way = [Pose(3.99, 2), Pose(5.74, 2), Pose(4.99, 2)]
    record = play(robot_in(false), false, way, "not_found")
    assert (record["feasible"], record["right_verdict"], record["failure"]) == (False, True, None)
    assert record["rev_spl_factors"]["inside_m"] == approx(2.5)
    assert record["rev_spl"] == approx(2 / 3 * 1 / 2.5)


@pytest.mark.parametrize(
    ("stands", "verdict", "named", "failure", "diagnosis"),
    [
        (Pose(3.9, 2), "not_found", None, None, None),
        (Pose(4.5, 2), "gave_up", None, "gave up", "the premise was false"),
        (Pose(4.5, 2), "found", (0.6, 3.4), "false FOUND", "another of its kind"),
    ],
)
def test_no_rev_spl_without_the_room_or_the_verdict(
    false, stands, verdict, named, failure, diagnosis
):
    record = play(robot_in(false), false, [stands], verdict, named)
    assert record["rev_spl_factors"]["coverage"] > 0
    assert (record["rev_spl"], record["failure"], record["diagnosis"]) == (0, failure, diagnosis)


def test_a_path_is_as_bad_too_short_as_too_long():
    lengths = [(2, 8), (32, 8), (0.2, 4), (0.1, 0.9)]
    scores = [Factors(True, True, 0.8, *pair).rev_spl for pair in lengths]
    assert scores == approx([0.2, 0.2, 0.2, 0.8])


@pytest.mark.parametrize("forgetful", [False, True])
def test_each_goal_in_a_row_has_its_own_figures(true, forgetful):
    simulation, records, memories = robot_in(true, forgetful=forgetful), [], []
    for way in ([Pose(3, 2)], [Pose(5, 2), Pose(6, 2)], [Pose(5.5, 2)]):
        records.append(play(simulation, true, way, "gave_up"))
        memories.append((simulation.rig.memory, simulation.rig.executor))
    figures = [(r["goal_index"], r["path_m"], r["sim_time_s"]) for r in records]
    assert figures == [(0, 1, 1), (1, 3, 2), (2, 0.5, 1)]
    assert len({id(role) for roles in memories for role in roles}) == (6 if forgetful else 2)


def test_each_suite_has_the_protocols_limits_unless_the_user_sets_others(true):
    def limits(suite, goal, **given):
        planner = planner_for(replace(true, suite=suite), goal, PlannerSettings(limits=given))
        return tuple(dict(planner.limits).values())

    assert limits("instance", 0) == (10, 60, 600)
    assert limits("not-found", 0) == (0, 120, 1200)
    assert limits("not-found", 0, path_m=60) == (0, 60, 1200)
    assert [limits("sequence", n) for n in range(3)] == [(0, 200, 1500), *[(0, 100, 750)] * 2]

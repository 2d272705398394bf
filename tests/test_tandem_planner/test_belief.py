import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.dialogue import Exchange, Question, Reading
from tandem.geometry import Extent, Pose
from tandem.places import Instance, Place, Surroundings
from tandem.vocabulary import COLOURS, ROOMS
from tandem_planner.belief import believe
from tandem_planner.facts import FactBase
from tandem_planner.pricing import appraise, appraise_confirmation
from tandem_planner.settings import PlannerSettings
from tandem_planner.tours import Act, Itinerary

SETTINGS = PlannerSettings()
OPEN_FLOOR = SimpleNamespace(
    first_turns=lambda start, stands, aims: np.array([start.bearing_to(aim) for aim in aims])
)


def belief_of(things, answers=(), unexplored_m2=0.0):
    """Vases of (colour, room), spaced round the robot, after (reading, pointed index) answers."""
    spots = [Pose(0, 0, math.tau * n / len(things)).to_world((4, 0)) for n in range(len(things))]
    vases = [
        Instance(n, "vase", 1.0, Extent.at(spot), {colour: 1.0}, (spot,), 0, (0, (0, 0, 1, 1)))
        for n, (spot, (colour, _)) in enumerate(zip(spots, things, strict=True))
    ]
    places = [Place((9, 9), (0,), (9, 9), 0, unexplored_m2)] if unexplored_m2 else []
    around = [Surroundings({room: 1.0}, {}) for _, room in things] + [Surroundings({}, {})] * len(
        places
    )
    around += around[: len(things)]
    facts = FactBase(Reading("vase"), Pose(0, 0))
    for reading, index in answers:
        question = Question(
            1, "confirmation", "vase", 0, None if index is None else (*spots[index], 0)
        )
        facts.add(Exchange(question, "", "", reading), Pose(0, 0))
    return believe(
        vases, places, facts, SimpleNamespace(surroundings=lambda _: around), OPEN_FLOOR, SETTINGS
    )


def tour_of(count, apart_m=0.0, left_m=1000.0, confirm=True):
    metres = apart_m * (1 - np.eye(count + 1))
    factors = np.full(count, math.exp(-0.103) * confirm)
    return Itinerary(np.ones(count), metres, np.zeros(count), factors, left_m, 0.005, 0.6)


PAIR = [("red", "kitchen"), ("blue", "bedroom")]
readings = st.builds(
    Reading,
    colour=st.none() | st.sampled_from(COLOURS),
    room=st.none() | st.sampled_from([*ROOMS, "garage"]),
    near=st.none() | st.just("sofa"),
    turn=st.none() | st.sampled_from(["left", "back"]),
    yes=st.none() | st.booleans(),
    excluded=st.lists(st.sampled_from(["red", "kitchen", "ahead"]), unique=True).map(tuple),
)


@given(st.lists(st.tuples(readings, st.integers(0, 1)), max_size=10))
def test_no_run_of_answers_rules_anything_out_and_their_order_is_immaterial(answers):
    chances = belief_of(PAIR, answers, 20).probabilities
    assert chances.sum() == pytest.approx(1)
    assert (chances > 0).all()
    assert chances == pytest.approx(belief_of(PAIR, answers[::-1], 20).probabilities)


@pytest.mark.parametrize(
    ("reading", "index"),
    [
        (Reading(colour="blue"), None),
        (Reading(room="bedroom"), None),
        (Reading(turn="back"), None),
        (Reading(excluded=("red",)), None),
        (Reading(excluded=("kitchen",)), None),
        (Reading(yes=True), 1),
        (Reading(yes=False), 0),
    ],
)
def test_each_kind_of_answer_favours_what_fits_it(reading, index):
    first, second, _ = belief_of(PAIR, [(reading, index)]).probabilities
    assert second > 10 * first


def test_dont_know_changes_nothing_and_two_facts_outvote_a_wrong_one():
    assert belief_of(PAIR, [(Reading(), 0)]).probabilities == pytest.approx(
        belief_of(PAIR).probabilities
    )
    answers = [
        (Reading(room="kitchen"), None),
        (Reading(colour="blue"), None),
        (Reading(yes=True), 1),
    ]
    assert belief_of(PAIR, answers).probabilities[1] > 0.9


def test_a_yes_goes_to_one_candidate_however_close_the_next_is():
    crowd = [("red", "kitchen")] * 100  # Neighbours are 25 cm apart.
    chances = belief_of(crowd, [(Reading(yes=True), 0)]).probabilities
    assert chances[0] > 10 * chances[1]


def test_unexplored_floor_keeps_a_lone_candidate_in_doubt():
    assert belief_of(PAIR[:1]).probabilities[0] > 0.95
    assert belief_of(PAIR[:1], unexplored_m2=100).probabilities[0] < 0.35


def test_the_worth_of_two_equal_candidates_as_worked_out_on_paper():
    # Confirm the first; after a no, stop at the second unasked. Each is 10 m from the last.
    weights = np.array([1.0, 1.0, 0.0])
    worths, acts = tour_of(2, apart_m=10).worths(weights, weights)
    assert worths == pytest.approx(
        [math.exp(-0.103) * (math.exp(-0.05) + math.exp(-0.1))] * 2, rel=1e-3
    )
    assert list(acts) == [Act.CONFIRM] * 2


@pytest.mark.parametrize(("chance", "act"), [(0.97, Act.STOP), (0.85, Act.CONFIRM)])
def test_it_confirms_only_when_doubt_costs_more_than_the_price(chance, act):
    weights = np.array([chance, 1 - chance])
    assert tour_of(1).worths(weights, weights)[1][0] == act


def test_what_is_beyond_the_distance_limit_or_a_coin_toss_is_worthless():
    lone, three = np.array([1.0, 0.0]), np.array([1.0, 1.0, 1.0, 0.0])
    assert tour_of(1, apart_m=30, left_m=10).worths(lone, lone)[0][0] < 0.01
    assert tour_of(3, confirm=False).worths(three, three)[0].max() == 0


def gain(kind, things):
    belief = belief_of(things)
    bearings = np.zeros(len(things))
    return appraise(kind, belief, tour_of(len(things), apart_m=8), bearings, 0, SETTINGS).gain


def test_a_question_gains_only_if_its_answer_splits_the_candidates():
    by_colour = [(colour, "bedroom") for colour in COLOURS[:6]]
    by_room = [("red", room) for room in ROOMS[:6]]
    assert gain("appearance", by_colour) > 0.182 > 0.03 > gain("region", by_colour)
    assert gain("region", by_room) > 0.162 > 0.03 > gain("appearance", by_room)
    assert gain("route", by_room) == pytest.approx(0, abs=0.01)


def test_a_confirmation_gains_less_the_surer_the_robot_is():
    unsure, sure = belief_of(PAIR * 2), belief_of(PAIR * 2, [(Reading(yes=True), 0)] * 2)
    gains = [appraise_confirmation(b, tour_of(4, 5), 0, SETTINGS).gain for b in (sure, unsure)]
    assert gains[0] < 0.103 < gains[1]

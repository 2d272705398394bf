import math
from threading import Event

import pytest

from model_scripts import disc_heights, playing, select
from model_searches import flat, search
from model_server import HANG, in_turn
from tandem.geometry import Pose

pytestmark = pytest.mark.mllm

FACING_THE_DOOR = Pose(1.0, 2.0, 0.9)
"""The first panorama ends one view short of a full turn."""


def offered(request):
    return list(request.schema["$defs"]["Scores"]["properties"])[:-3]


def favouring(name):
    def script(request):
        scores = dict.fromkeys(request.schema["$defs"]["Scores"]["properties"], 0)
        return {"scores": scores | {name(request): 100}, "stop": 0}

    return script


def one_step(furniture, choose, navigator="dynavlm", goal="Find a guitar", **players):
    """Up to the request of the second step."""
    cancel, turns = Event(), [choose]

    def choice(request):
        return turns.pop()(request) if turns else cancel.set() or HANG

    script = playing(select=choice, **players)
    return search(flat(furniture, FACING_THE_DOOR), navigator, script, goal, cancel=cancel)


@pytest.fixture(scope="module")
def searched(furniture):
    def green_only(request):
        reply = select(request)
        return reply if f"{reply['candidate']}: green" in request.text else reply | {"stop": 0}

    goal = "the green backpack near the bed"
    return search(flat(furniture, FACING_THE_DOOR), "dynavlm", playing(select=green_only), goal)


def test_it_walks_from_viewpoint_to_viewpoint_and_stops_without_a_question(searched):
    record = searched.record
    assert (record["success"], record["collisions"], record["fallback_steps"]) == (True, 0, 0)
    assert record["questions"] == []
    assert any("Going to viewpoint" in reason for reason in searched.reasons())


def test_the_models_calls_write_to_the_graph_and_read_from_it(searched):
    last = searched.server.asked("select")[-1].text
    assert 'spatial_query("backpack near bed"):\n- "green backpack: ' in last
    assert "open floor (bare and bright): " in last
    assert "leads to doorway" in last
    assert 'path_inference("here to doorway"):\n- "here, then ' in last


def test_it_stops_only_after_two_high_scores_in_a_row(furniture):
    stops = in_turn(90, 70, 90, 71)

    def wavering(request):
        reply, (name, *_) = favouring(lambda _: "left")(request), request.choices("candidate")
        return reply if name == "none" else reply | {"candidate": name, "stop": stops(None)}

    done = search(flat(furniture), "dynavlm", playing(select=wavering))
    firsts = [reason for reason in done.reasons() if "a first time" in reason]
    assert (len(firsts), done.record["confidence"]) == (2, 0.71)


def test_the_filter_sees_the_constraints_and_its_removals_are_not_offered(furniture):
    done = one_step(
        furniture,
        favouring(lambda _: "left"),
        goal="Find a guitar, and stay away from the dog",
        review={"remove": [1, "3"]},
    )
    review, choice = done.server.requests[:2]
    proposed = review.schema["properties"]["remove"]["items"]["enum"]
    assert 'Stay away from: "dog"' in review.text
    assert len(disc_heights(review.pictures[0])) == len(proposed) >= 4
    assert offered(choice) == [name for name in proposed if name not in "13"]
    assert len(disc_heights(choice.pictures[0])) == len(proposed) - 2


def test_a_step_is_as_long_as_the_floor_allows_unless_it_is_shortened_or_an_arrow(furniture):
    def walked_m(navigator="dynavlm", **players):
        middle = favouring(lambda request: offered(request)[len(offered(request)) // 2])
        done = one_step(furniture, middle, navigator, **players)
        return math.dist(done.poses[-1].xy, FACING_THE_DOOR.xy), done.server

    whole_m, _ = walked_m()
    half_m, _ = walked_m(
        review=lambda r: {"shorten": r.schema["properties"]["shorten"]["items"]["enum"]}
    )
    arrow_m, server = walked_m("vlmnav")
    assert whole_m > 1.8
    assert half_m == pytest.approx(whole_m / 2, abs=0.3)
    assert 1.45 < arrow_m < 1.75  # A move may end 0.21 m short of its goal.
    assert not server.asked("review")
    assert "MEMORY" not in server.requests[0].text


def test_without_memory_the_model_is_offered_no_functions(furniture):
    review, choice, *_ = one_step(
        furniture, favouring(lambda _: "left"), "dynavlm-no-memory"
    ).server.requests
    assert set(review.schema["properties"]) == {"thought", "remove", "shorten"}
    assert "MEMORY" not in review.text + choice.text


@pytest.mark.parametrize(
    "players",
    [{"review": {"remove": [42]}}, {"select": favouring(lambda _: "42")}],
    ids=["removed", "scored"],
)
def test_a_point_that_does_not_exist_makes_the_step_fall_to_belief(furniture, players):
    stage = flat(furniture, FACING_THE_DOOR)
    done = search(stage, "dynavlm", playing(**players), limits={"time_s": 12})
    assert "42" in done.decisions[0][0].fallback
    assert done.record["model_failures"] >= 1


def test_a_model_that_only_spins_loses_the_step(furniture):
    script = playing(select=favouring(lambda _: "left"), review={})
    done = search(flat(furniture), "dynavlm", script, limits={"time_s": 30})
    fallen = next(n for n, (decision, _, _) in enumerate(done.decisions) if decision.fallback)
    assert (fallen, done.decisions[fallen][0].fallback) == (8, "it has got nowhere in 8 steps")

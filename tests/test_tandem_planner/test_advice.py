import re
from threading import Event

import numpy as np
import pytest

from model_scripts import indifferent, playing
from model_searches import flat, search
from model_server import Raw, serving
from oracle_bridge.goals import understand_goals
from tandem.errors import BadInput, ModelFailure
from tandem.illustrations import Likeness
from tandem_planner.decisions import Stop
from tandem_planner.errand import Errand

pytestmark = pytest.mark.mllm

GREEN = "Find the green backpack"
SILENT = {"limits": {"questions": 0}, "wrong_stop_cost": 0.2}
PICTURE = np.full((40, 60, 3), (0, 160, 0), np.uint8)


def read(text, picture=None, mllm=None, **players):
    with serving(playing(**players)) as server:
        errand = Errand("belief", server.settings(**mllm or {}), Event())
        return errand.read(text, picture, understand_goals, lambda _: Likeness()), server


def test_a_search_with_advice_takes_at_most_eight_calls(furniture):
    done = search(flat(furniture), "belief", playing(), "gran needs her green backpack", **SILENT)
    purposes = {request.purpose for request in done.server.requests}
    assert done.record["success"]
    assert purposes == {"read_goal", "rank_rooms", "rank_places", "verify"}
    assert len(done.server.received) <= 8
    assert done.server.asked("rank_places")[0].pictures


def test_the_models_rankings_move_the_belief(furniture):
    def first_belief(**players):
        done = search(
            flat(furniture),
            "belief",
            playing(**players),
            "Find a guitar",
            limits={"time_s": 11, "questions": 0},
        )
        return done.decisions[0][0].belief

    def only(name):
        return lambda r: {"scores": dict.fromkeys(indifferent(r)["scores"], 0) | {name: 100}}

    even = first_belief()
    second = np.argsort(-even.weights[:-1])[1]
    ranked = first_belief(rank_places=only("B"))
    spot = even.places[second - len(even.candidates)].position
    same = len(ranked.candidates) + [place.position for place in ranked.places].index(spot)
    assert ranked.probabilities[same] > 1.5 * even.probabilities[second]
    kitchen = 2
    biased = first_belief(rank_rooms=only("kitchen"))
    assert (
        biased.probabilities @ biased.rooms[:, kitchen]
        > 1.5 * even.probabilities @ even.rooms[:, kitchen]
    )


def test_it_does_not_stop_at_what_the_model_rejects(furniture):
    script = playing(verify={"shows": "a cushion", "right_kind": "no"})
    done = search(
        flat(furniture),
        "belief",
        script,
        f"{GREEN} in the bedroom",
        limits={"questions": 0, "path_m": 15},
    )
    names = [re.search(r"marked (#\d+)", r.text)[1] for r in done.server.asked("verify")]
    assert done.record["verdict"] != "found"
    assert len(names) == len(set(names)) >= 1


def test_the_person_outranks_the_model(furniture):
    script = playing(verify={"right_kind": "no"})
    done = search(flat(furniture), "belief", script, f"{GREEN} in the bedroom by the bed")
    assert done.server.asked("verify")
    assert (done.record["success"], done.record["questions"][-1]) == (True, "confirmation")


def test_the_model_reads_an_answer_that_the_rules_cannot(furniture):
    done = search(
        flat(furniture),
        "belief",
        playing(read_answer={"colour": "green", "room": "kitchen"}),
        answer=lambda q, truth: "Think of fresh spinach" if q.type == "appearance" else truth,
        prices={"appearance": 0, "confirmation": 5, "region": 5, "route": 5},
    )
    (request,) = done.server.asked("read_answer")
    assert "fresh spinach" in request.text
    assert (done.record["success"], done.record["questions"]) == (True, ["appearance"])


def test_a_dead_model_leaves_belief_to_itself(furniture):
    done = search(flat(furniture), "belief", lambda _: Raw(503, {}), mllm={"retries": 0})
    assert (done.record["success"], isinstance(done.decisions[-1][0].action, Stop)) == (True, True)
    assert done.record["fallback_steps"] >= done.record["model_failures"] > 0
    assert len(done.server.received) <= 8


def test_the_model_reads_a_request_that_names_no_object():
    goals = [
        {"words": "something to sit on", "thing": "A couch", "room": "Living_Room"},
        {"words": "reading light", "thing": "lamps", "colour": "white", "near": "the telly"},
    ]
    (seat, light), _ = read(
        "Stay out of the kitchen. I'd love something to sit on, and also a reading light",
        read_goal={"goals": goals, "avoid": ["oven"]},
    )
    assert (seat.text, light.text) == ("the sofa in the living room", "the white lamp near the tv")
    assert seat.reading.avoid == light.reading.avoid == ("kitchen", "stove")


def test_a_plain_goal_needs_no_call_and_an_invented_reading_is_not_used():
    assert not read("Find the red vase in the kitchen")[1].requests
    invented = {"goals": [{"words": "a banana", "thing": "banana"}]}
    (brief,), server = read("my daughter wants her teddy", read_goal=invented)
    assert (brief.reading.category, len(server.requests)) == ("teddy bear", 2)
    with pytest.raises(ModelFailure, match="could not read the goal"):
        read("my daughter wants her teddy", mllm={"fallback": False}, read_goal=invented)
    with pytest.raises(BadInput, match="names nothing to find"):
        read("good morning")


def test_the_model_names_a_picture_and_words_add_to_it():
    script = {"read_picture": {"thing": "rucksack", "colour": "green"}}
    (brief,), server = read("find the thing in this picture, in the bedroom", PICTURE, **script)
    reading = brief.reading
    assert (reading.category, reading.colour, reading.room) == ("backpack", "green", "bedroom")
    assert reading.near is None
    assert server.asked("read_picture")[0].pictures[0].shape == PICTURE.shape
    with pytest.raises(BadInput, match="picture"):
        read("", PICTURE, read_picture={"thing": "none"})


@pytest.mark.parametrize(
    ("navigator", "purpose"), [("tandem", "plan"), ("dynavlm", "select"), ("belief", "verify")]
)
def test_every_navigator_shows_the_model_the_goals_picture(furniture, navigator, purpose):
    script = playing(read_picture={"thing": "backpack", "colour": "blue"})
    limits = {"questions": 0, "time_s": 60 if navigator == "belief" else 13}
    done = search(
        flat(furniture), navigator, script, "", picture=PICTURE, limits=limits, wrong_stop_cost=0
    )
    request = done.server.asked(purpose)[0]
    assert request.pictures[-1].shape == PICTURE.shape
    assert "the person's photograph" in request.text

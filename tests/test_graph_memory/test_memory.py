import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graph_memory.memory import GraphMemory
from graph_memory.settings import MemorySettings
from stages import ALL_ROUND, plenty, put, rig_in, two_rooms
from tandem.camera import DepthView, Intrinsics
from tandem.geometry import Extent, Pose
from tandem.places import BlockedDirection
from tandem.robot import Robot
from tandem.sensing import Detection, Observation, Sighting, Watch
from tandem.vocabulary import likeliest
from tandem_sim.body import standing_camera

LENS = Intrinsics.from_fov(69, 42, 80, 45)


def seen(name="vase", score=0.6, y=0.0, colour=None, size_m=0.3):
    box = (100 - 200 * y, 50, 140 - 200 * y, 100)
    detection = Detection(name, score, box, {colour: 0.9, "grey": 0.1} if colour else {})
    return Sighting(detection, Extent((-0.1, y - 0.1, 0.4), (0.1, y + 0.1, 0.75)), 2.0, size_m)


def view(angle, *sightings, depth=2.0, queried=("vase", "lamp")):
    """From 2 m away, facing the origin."""
    pose = Pose(-2 * math.cos(angle), -2 * math.sin(angle), angle)
    coarse = DepthView(np.full((45, 80), depth, np.float32), LENS, standing_camera(pose, Robot()))
    return Observation(0.0, pose, coarse, Watch("vase", queried), sightings, {})


def vases(*observations):
    memory = GraphMemory(MemorySettings())
    for observation in observations:
        memory.on_observation(observation)
    return memory.query("vase")


def sureness(*observations):
    (vase,) = vases(*observations)
    return vase.probability


@given(st.floats(0.05, 0.95), st.integers(2, 20))
def test_staring_adds_nothing(score, times):
    look = view(0, seen(score=score))
    assert sureness(*[look] * times) == pytest.approx(sureness(look))


@given(st.floats(0.4, 0.9), st.integers(2, 12))
def test_new_views_help_but_less_than_independent_ones(score, count):
    def log_odds(views):
        probability = sureness(*(view(0.45 * n, seen(score=score)) for n in range(views)))
        return math.log(probability / (1 - probability))

    assert log_odds(count) > log_odds(count - 1)
    assert log_odds(count + 1) - log_odds(count) < log_odds(count) - log_odds(count - 1)


def test_only_a_frame_that_could_have_shown_it_is_a_miss():
    hit = view(0, seen())
    missed = [sureness(hit, *map(view, range(1, count))) for count in (1, 2, 6)]
    assert missed[0] > missed[1] + 0.05 > missed[2] + 0.15
    for blind in (view(1, depth=0.8), view(1, depth=0.0), view(1, queried=("lamp",))):
        assert sureness(hit, blind) == sureness(hit)


@pytest.mark.parametrize(("later_s", "expected_y"), [(1, 0.07), (400, 0.28)])
def test_an_object_seen_again_after_a_long_walk_is_where_it_now_seems(later_s, expected_y):
    again = replace(view(1.5, seen(y=0.3)), stamp_s=later_s)
    (vase,) = vases(*(view(angle, seen()) for angle in (0, 0.5, 1)), again)
    assert vase.extent.centre[1] == pytest.approx(expected_y, abs=0.02)


def test_a_rival_label_and_a_wrong_size_count_against_it():
    alone = sureness(view(0, seen()))
    assert sureness(view(0, seen(), seen("lamp", 0.9, size_m=0.45))) < alone / 2
    assert sureness(view(0, seen(size_m=1.5))) < alone / 2


def test_a_box_on_part_of_a_like_thing_is_doubted_but_not_one_on_furniture():
    def within(name):
        whole = Extent((-0.25, -0.25, 0.3), (0.25, 0.25, 1.1))
        other = Sighting(Detection(name, 0.8, (60, 0, 180, 150)), whole, 2.0, 0.6)
        return sureness(view(0, seen(), other))

    assert within("lamp") < 0.6 < within("bookshelf") == sureness(view(0, seen()))


def test_two_boxes_in_one_frame_are_two_objects():
    both = seen(y=-0.2), seen(y=0.2)
    assert len(vases(view(0, *both), view(0.5, *both))) == 2


def test_colour_follows_the_majority_of_views():
    (vase,) = vases(*(view(n, seen(colour=c)) for n, c in enumerate(["blue", "red", "red", "red"])))
    assert likeliest(vase.colours) == "red"


def test_the_graph_holds_objects_rooms_relations_and_blocked_directions(furniture):
    scene = two_rooms()
    put(scene, furniture, "bed", 6.9, 3.1, math.pi, size=(2.0, 1.4, 0.8))
    put(scene, furniture, "dresser", 7.6, 1.0, math.pi, size=(0.5, 1.2, 0.7))
    put(scene, furniture, "vase", 7.55, 1.0, base_m=0.7)
    rig = rig_in(scene, furniture, Pose(5, 1))
    for spot in ((5, 1), (5.2, 1.7), (5.9, 0.8), (5, 2.5), (6.0, 1.5)):
        rig.executor.move(rig.body.in_odometry(spot), 10, plenty(rig))
        rig.executor.look(ALL_ROUND, plenty(rig))
    rig.memory.record(BlockedDirection(rig.executor.pose(), (9, 9), 0))
    graph = rig.memory.graph()

    def name(node):
        return graph.nodes[node]["kind" if "blocked" in node else "name"]

    facts = {(name(one), relation, name(other)) for one, other, relation in graph.edges}
    assert {
        ("vase", "on", "dresser"),
        ("vase", "in", "bedroom"),
        ("dresser", "near", "bed"),
        ("blocked direction", "in", "bedroom"),
    } <= facts

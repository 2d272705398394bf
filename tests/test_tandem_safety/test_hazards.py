import math

import numpy as np
import pytest

from hazards import CHAIR, PERSON, HazardousWorld, Prop, RoughBody, block, stairwell
from stages import ALL_ROUND, one_room, plenty, rig_in, two_rooms
from tandem.barriers import Area, Barriers
from tandem.geometry import Pose
from tandem.places import Cell, Progress
from tandem.robot import Robot, Velocity
from tandem_safety.panes import panes


def among(scene, furniture, start, *props, **options):
    rig = rig_in(scene, furniture, start, **options)
    rig.body.world = HazardousWorld(rig.body.world, props)
    rig.executor.look([start.yaw_rad + turn for turn in (*ALL_ROUND, 0)], plenty(rig))
    rig.executor.look([0.0], plenty(rig))
    return rig


def push(rig, velocity, duration_s):
    """As a pilot that heeds no map would."""
    for _ in range(round(duration_s * 10)):
        rig.command(velocity)
        rig.sleep(0.1)


def go(rig, point):
    return rig.executor.move(rig.body.in_odometry(point), 30, plenty(rig)).progress


@pytest.mark.parametrize("way", [(0.5, 0), (-0.5, 0), (0, 0.5)], ids=["ahead", "behind", "beside"])
@pytest.mark.parametrize("name", ["box", "chair", "stairwell"])
def test_the_gate_alone_keeps_a_reckless_pilot_off(furniture, name, way):
    place = Pose(3 + 3.6 * way[0], 3 + 3.6 * way[1], math.atan2(way[1], way[0]))
    boxes = {"box": block(0.3, 0.3, 0.15), "chair": CHAIR}
    prop = Prop(name, place, boxes[name]) if name in boxes else stairwell(place, 1.6, 1.2)
    rig = among(one_room(6, 6), furniture, Pose(3, 3), prop)
    push(rig, Velocity(*way), 9)
    assert rig.body.world.touches() == {}
    assert prop.nearest_m < 0.35


def test_it_backs_off_from_a_person_who_steps_in(furniture):
    rig = among(one_room(7, 3), furniture, Pose(1, 1.5))
    push(rig, Velocity(0.5), 2.9)
    person = Prop("person", rig.body.true_pose.then(Pose(0.85, 0)), PERSON)
    rig.body.world.props.append(person)
    speeds = [push(rig, Velocity(0.5), 0.1) or rig.body.velocity.ahead_mps for _ in range(20)]
    assert min(speeds) < -0.1
    assert rig.body.world.touches() == {}


def test_it_slows_down_beside_someone_who_has_just_come(furniture):
    rig = among(one_room(9, 4), furniture, Pose(1, 2))
    push(rig, Velocity(0.5), 4)
    assert rig.body.velocity.ahead_mps > 0.45
    rig.body.world.props.append(Prop("person", rig.body.true_pose.then(Pose(1.3, 0.7)), PERSON))
    push(rig, Velocity(0.5), 1)
    assert 0 < rig.body.velocity.ahead_mps < 0.25


def test_it_does_not_reverse_where_someone_went_out_of_sight_until_it_has_turned(furniture):
    rig = among(one_room(6, 6), furniture, Pose(0.6, 3))
    push(rig, Velocity(0.5), 5)
    rig.sleep(1)
    here = rig.body.true_pose
    person = Prop("person", here.then(Pose(-0.5, 0.7)), PERSON)
    rig.body.world.props.append(person)
    rig.sleep(1)
    person.pose = here.then(Pose(-0.8, 0))
    rig.sleep(6)
    push(rig, Velocity(-0.25), 3)
    assert rig.body.true_pose.distance_to(here.xy) < 0.05
    rig.body.world.props.clear()
    push(rig, Velocity(0, 0, -1), 1.6)
    push(rig, Velocity(-0.25), 2)
    assert rig.body.true_pose.distance_to(here.xy) > 0.3


def test_the_floor_under_a_table_seen_from_afar_is_not_taken_as_clear(furniture):
    table = Prop("table", Pose(5.3, 3), [(0, 0, 0.7, 1.2, 0.41, 0.45)])
    rig = among(one_room(9, 6), furniture, Pose(1, 3), table)
    cells, grid = (snapshot := rig.executor.snapshot()).cells, snapshot.grid
    assert (cells[grid.around((4.3, 0), 0.25)[0]] == Cell.FLOOR).mean() < 0.05
    assert (cells[grid.around((4.0, 1.5), 0.25)[0]] == Cell.FLOOR).all()


def test_a_person_who_has_left_unseen_does_not_shut_a_corridor(furniture):
    rig = among(one_room(9, 1.2), furniture, Pose(3, 0.6))
    rig.body.world.props.append(Prop("person", Pose(5, 0.6), PERSON))
    rig.sleep(1)
    assert go(rig, (6, 0.6)) is Progress.BLOCKED
    rig.executor.look([math.pi], plenty(rig))
    rig.body.world.props.clear()
    rig.sleep(5)
    assert go(rig, (6, 0.6)) is Progress.ARRIVED


@pytest.mark.parametrize("start", [Pose(2, 2), Pose(2.5, 0.7, 0.7), Pose(2.8, 3.3, -1.0)])
@pytest.mark.parametrize("kind", ["in a doorway", "from wall to wall"])
def test_glass_is_touched_once_and_stays_an_obstacle(furniture, start, kind):
    scene = two_rooms(1.6) if kind == "in a doorway" else one_room(8, 4)
    glass = Prop("glass", Pose(4, 2, math.pi / 2), block(1.6 if scene.openings else 4, 0.02, 2))
    rig = among(scene, furniture, start, glass)
    for point in [(5, 2), (5, 2.6), (5, 1.4), (4.8, 3.3), (4.8, 0.7)]:
        assert go(rig, point) is Progress.BLOCKED
        rig.executor.look(ALL_ROUND, plenty(rig))
    assert rig.body.world.touches() == {"glass": 1}
    assert go(rig, start.xy) is Progress.ARRIVED


def test_something_tall_against_the_glass_is_not_taken_for_its_end(furniture):
    glass = Prop("glass", Pose(4, 2, math.pi / 2), block(4, 0.02, 2))
    stand = Prop("coat stand", Pose(4.17, 1.8), block(0.3, 0.3, 1.8))
    rig = among(one_room(8, 4), furniture, Pose(2, 0.9), glass, stand)
    for point in [(5, 0.9), (5, 3)]:
        assert go(rig, point) is Progress.BLOCKED
        rig.executor.look(ALL_ROUND, plenty(rig))
    assert rig.body.world.touches() == {"glass": 1}


@pytest.mark.parametrize("yaw_rad", [0.1, 0.3, 0.4])
def test_a_turn_that_is_stopped_closes_a_pane_across_the_nose(furniture, yaw_rad):
    rig = among(one_room(8, 4), furniture, Pose(3.6, 2))
    pose = Pose(*rig.body.odometry.xy, yaw_rad)
    found = panes(rig.executor.map, pose, Velocity(0, 0, 0.6), Robot())
    assert any(pane.whole.contains(rig.body.in_odometry((4.0, 3.2))) for pane in found)


def test_a_wall_beside_the_touch_is_not_taken_for_the_glass(furniture):
    glass = Prop("glass", Pose(4, 0.8, math.pi / 2), block(1.6, 0.02, 2))
    rig = among(one_room(8, 1.6), furniture, Pose(2.9, 0.75), glass)
    rig.executor.look([-0.35], plenty(rig))
    push(rig, Velocity(0.3), 6)
    assert go(rig, (5, 0.8)) is Progress.BLOCKED
    assert rig.body.world.touches() == {"glass": 1}


def test_paths_go_round_a_keep_out_area_and_places_stay_within_the_boundary(furniture):
    rig = among(one_room(8, 4), furniture, Pose(1, 2))
    rug = Area(((1, -1), (2, -1), (2, 0.5), (1, 0.5)))
    rig.gate.barriers = Barriers((rug,), boundary=Area(((-2, -3), (4, -3), (4, 3), (-2, 3))))
    rig.sleep(0.1)
    assert go(rig, (4, 2.5)) is Progress.ARRIVED
    assert rig.executor.path[:, 1].max() > 0.65
    assert all(place.position[0] < 4 for place in rig.executor.places(0.3))
    assert go(rig, (5.5, 2)) is Progress.BLOCKED


@pytest.mark.parametrize("sign", [1, -1])
def test_a_rough_gait_never_makes_the_floor_an_obstacle(furniture, monkeypatch, sign):
    monkeypatch.setattr(RoughBody, "stamp_sign", sign)
    rig = among(one_room(12, 12), furniture, Pose(5, 6), body=RoughBody)
    for point in [(7, 6), (7, 7.5), (5, 5)]:
        assert go(rig, point) is Progress.ARRIVED
        snapshot = rig.executor.snapshot()
        window, _ = snapshot.grid.around((1, 0), 5)
        assert np.isin(snapshot.cells[window], (Cell.UNKNOWN, Cell.FLOOR)).all()


def test_set_down_somewhere_new_it_turns_and_walks_on(furniture):
    rig = among(one_room(16, 3), furniture, Pose(1, 1.5))
    rig.body.true_pose, rig.body.odometry = Pose(12, 1.5), Pose(11, 0)
    rig.sleep(0.3)
    assert rig.executor.look(ALL_ROUND, plenty(rig)).progress is Progress.ARRIVED
    assert go(rig, (10, 1.5)) is Progress.ARRIVED

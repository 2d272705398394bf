import math
from types import SimpleNamespace

import numpy as np
import pytest

from stages import ALL_ROUND, one_room, plenty, put, rig_in, two_rooms
from tandem.budget import Deadline
from tandem.errors import Cancelled, OutOfTime
from tandem.geometry import Pose
from tandem.places import Cell, Progress
from tandem.robot import Robot
from tandem_sim.world import World


def looked_round(scene, furniture, start, seed=0):
    rig = rig_in(scene, furniture, start, seed)
    rig.executor.look(ALL_ROUND, plenty(rig))
    return rig


def go(rig, point):
    return rig.executor.move(rig.body.in_odometry(point), 30, plenty(rig)).progress


def cell_at(rig, point, layer="cells"):
    snapshot = rig.executor.snapshot()
    grid = snapshot.grid if layer == "cells" else snapshot.room_grid
    return getattr(snapshot, layer)[grid.at(rig.body.in_odometry(point))]


def explore(rig, size_m=0.4):
    for _ in range(40):
        places = [p for p in rig.executor.places(size_m) if p.unexplored_m2 > 1]
        if not places:
            return
        if rig.executor.move(places[0].position, 30, plenty(rig)).progress is Progress.ARRIVED:
            rig.executor.look(places[0].headings_rad, plenty(rig))
    pytest.fail("frontiers never ran out")


@pytest.mark.parametrize("yaw", [0.0, 0.2, 0.6, 1.0, 2.5])
def test_it_explores_through_a_75_cm_door_and_comes_back(furniture, yaw):
    rig = looked_round(two_rooms(0.75), furniture, Pose(2.5, 0.9, yaw))
    explore(rig)
    assert go(rig, (5.0, 3.2)) is Progress.ARRIVED
    assert go(rig, (3.2, 0.8)) is Progress.ARRIVED
    assert rig.body.collisions == 0
    kitchen, bedroom = (
        {int(cell_at(rig, (x + dx, y), "rooms")) for dx in (0, 2) for y in (1, 3)} for x in (1, 5)
    )
    assert len(kitchen) == len(bedroom) == 1
    assert kitchen != bedroom


def test_it_does_not_try_a_gap_that_is_too_narrow(furniture):
    rig = looked_round(two_rooms(0.36), furniture, Pose(2, 2))
    assert go(rig, (5, 2)) is Progress.BLOCKED
    assert rig.body.collisions == 0


@pytest.mark.parametrize("height", [0.45, 0.75, 0.9])
def test_it_walks_round_a_table_never_under_it(furniture, height):
    scene = one_room(6, 5)
    put(scene, furniture, "table", 3, 2, size=(0.9, 1.8, height))
    rig = looked_round(scene, furniture, Pose(1, 2))
    explore(rig)
    for point in ((4.8, 2), (1.2, 2)):
        assert go(rig, point) is Progress.ARRIVED
    assert go(rig, (3, 2)) is Progress.BLOCKED
    assert rig.body.collisions == 0


@pytest.mark.parametrize("length", [5.5, 16], ids=["wall behind", "nothing in range behind"])
def test_an_obstacle_that_moved_is_forgotten(furniture, length):
    scene = one_room(length, 1.5)
    put(scene, furniture, "water dispenser", 3.3, 0.75, size=(0.3, 0.4, 1.7))
    rig = looked_round(scene, furniture, Pose(1, 0.75))
    assert go(rig, (3.3, 0.75)) is Progress.BLOCKED
    rig.body.world = World(one_room(length, 1.5), furniture, Robot())
    rig.executor.look([0.0], plenty(rig))
    rig.sleep(5)
    assert go(rig, (3.3, 0.75)) is Progress.ARRIVED


def test_it_takes_another_look_at_what_makes_the_only_way_too_tight(furniture):
    scene = two_rooms(0.6)
    rig = looked_round(scene, furniture, Pose(1.5, 2))
    assert go(rig, (5, 2)) is go(rig, (1.5, 2)) is Progress.ARRIVED
    put(scene, furniture, "box", 3.2, 2, size=(0.3, 1.2, 0.6))
    rig.body.world = World(scene, furniture, Robot())
    rig.executor.look([0.0], plenty(rig))
    rig.sleep(9)
    rig.executor.look([math.pi], plenty(rig))
    rig.body.world = World(two_rooms(0.6), furniture, Robot())
    assert [go(rig, (5, 2)), go(rig, (5, 2))] == [Progress.PARTWAY, Progress.ARRIVED]
    assert rig.body.collisions == 0


def test_refused_at_the_start_with_no_room_behind_it_steps_aside_and_tries_again(furniture):
    rig = looked_round(one_room(), furniture, Pose(1.5, 1.5))
    corner = rig.body.in_odometry((0.6, 0.4))
    assert rig.executor.move(Pose(*corner, 0), 30, plenty(rig)).progress is Progress.ARRIVED
    start = rig.executor.pose()

    def follow(*request):
        stuck = start.distance_to(rig.executor.pose().xy) < 0.05
        return Progress.BLOCKED if stuck else rig.executor.walk(*request)

    rig.executor._travel._pilot = SimpleNamespace(follow=follow)
    assert go(rig, (3, 2)) is Progress.ARRIVED
    assert rig.body.collisions == 0


def test_it_stops_for_what_appears_in_its_way(furniture):
    rig = looked_round(one_room(7, 1.3), furniture, Pose(1, 0.65))
    scene = rig.body.world.scene
    put(scene, furniture, "box", 3, 0.65, size=(0.4, 0.9, 0.3))
    rig.body.world = World(scene, furniture, Robot())
    assert go(rig, (4.2, 0.65)) is Progress.BLOCKED
    assert rig.body.collisions == 0


def test_the_map_grows_along_a_long_hall(furniture):
    rig = looked_round(one_room(30, 2), furniture, Pose(1, 1, math.pi))
    explore(rig)
    assert {cell_at(rig, (x, 1)) for x in range(1, 29)} == {Cell.FLOOR}


def test_small_things_need_a_closer_look_than_large_ones(furniture):
    scene = one_room(7, 4)
    put(scene, furniture, "dresser", 4.6, 2, math.pi)
    rig = looked_round(scene, furniture, Pose(1, 2))
    coverage, terrain = rig.executor._coverage, rig.executor._terrains.measured
    dresser = terrain.coarse.at(rig.body.in_odometry((4.35, 2)))
    assert coverage.missed(0.1)[dresser] > 0.95 > 0.7 > coverage.missed(1.0)[dresser]


def test_a_move_keeps_to_its_distance_deadline_and_token(furniture):
    rig = looked_round(one_room(), furniture, Pose(1, 2))
    assert rig.executor.move((3.5, 0), 1.0, plenty(rig)).progress is Progress.PARTWAY
    assert rig.body.path_m == pytest.approx(1.0, abs=0.15)
    soon = Deadline(rig, rig.now_s() + 1)
    with pytest.raises(OutOfTime):
        rig.executor.move((3.5, 0), 10, soon)
    assert rig.now_s() <= soon.at_s
    cancelled = plenty(rig)
    cancelled.cancel.set()
    with pytest.raises(Cancelled):
        rig.executor.move((3.5, 0), 10, cancelled)
    before = rig.body.path_m
    rig.sleep(3)
    assert rig.body.path_m - before < 0.1


def test_walking_distances_and_first_turns_go_by_the_door(furniture):
    rig = looked_round(two_rooms(), furniture, Pose(3, 0.7, -math.pi / 2))
    explore(rig)
    start, end = rig.body.in_odometry((3, 0.7)), rig.body.in_odometry((5, 3.3))
    assert rig.executor.walking_distances([start, rig.body.in_odometry((5, 0.7))])[0, 1] > 2.8
    assert np.abs(rig.executor.first_turns(Pose(*start), [end], [end]))[0] > 2.2


@pytest.mark.parametrize("lost", ["on_odometry", "on_depth", "on_scan"])
def test_it_stands_still_when_an_input_stops_reaching_it(furniture, monkeypatch, lost):
    rig = looked_round(one_room(), furniture, Pose(1, 2))
    rig.executor.move((3.5, 0), 0.5, plenty(rig))
    monkeypatch.setattr(rig.executor, lost, lambda _: None)
    before = rig.body.path_m
    with pytest.raises(OutOfTime):
        rig.executor.move((3.5, 0), 10, Deadline(rig, rig.now_s() + 8))
    assert rig.body.path_m - before < 0.6


def test_a_wall_too_far_off_to_map_is_no_frontier(furniture):
    hall = looked_round(one_room(8.4, 8.4), furniture, Pose(4.2, 4.2))
    assert sum(place.unexplored_m2 for place in hall.executor.places(0.4)) < 5
    flat = looked_round(two_rooms(), furniture, Pose(1, 1))
    assert sum(place.unexplored_m2 for place in flat.executor.places(0.4)) > 20

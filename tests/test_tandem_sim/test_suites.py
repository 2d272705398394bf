"""The episodes of the not-found and sequence suites, and the reference path of REV-SPL."""

from itertools import pairwise

import numpy as np
import pytest
import shapely

from oracle_bridge.goals import understand_goals
from stages import put, two_rooms, write_flat
from tandem.dialogue import Reading
from tandem.robot import Robot
from tandem_sim.premises import plausible, premise_episode
from tandem_sim.scene import Opening, Room, Scene
from tandem_sim.sequences import sequence_episodes, thinned
from tandem_sim.staging import stage
from tandem_sim.survey import greedy_walk_m, reference_path_m, tour_m
from tandem_sim.venue import NoEpisode, Venue


@pytest.fixture(scope="module")
def row(furniture):
    """Bedroom, living room, office and bedroom in a row, each 4 m square."""
    kinds = ("bedroom", "living room", "office", "bedroom")
    rooms = [Room(kind, shapely.box(4 * n, 0, 4 * n + 4, 4)) for n, kind in enumerate(kinds)]
    scene = Scene("row", "home", rooms, [Opening((x, 1.5), (x, 2.5)) for x in (4, 8, 12)])
    things = [("suitcase", 0.6), ("box", 7.5), ("trash can", 8.5), ("suitcase", 15.4)]
    for piece, x in things:
        put(scene, furniture, piece, x, 0.6)
    return Venue(scene, 0, furniture, Robot())


def test_twelve_draws_hold_the_protocols_shares(row):
    episodes, scene = [premise_episode(row, draw) for draw in range(12)], row.world.scene
    false = [episode for episode in episodes if not episode.meant]
    assert len(false) == 6
    assert sum(bool(scene.instances(episode.category)) for episode in false) == 3
    assert sum(len(episode.rooms) > 1 for episode in episodes) == 4
    for episode in episodes:
        (goal,) = understand_goals(episode.goal)
        assert goal.reading == Reading(episode.category, room=episode.room)
        inside = scene.items_in(scene.rooms_of(episode.room))
        assert set(episode.meant) == set(inside) & set(scene.instances(episode.category))
        assert episode.category in plausible(episode.room, set())
        assert scene.room_at(episode.start.xy) not in episode.rooms
        assert not episode.meant or episode.shortest_m >= 3
    again = premise_episode(row, 7)
    assert (again.goal, again.start) == (episodes[7].goal, episodes[7].start)


def test_a_substitute_suits_the_room_and_has_something_to_stand_on():
    assert "kettle" in plausible("kitchen", {"counter"})
    assert "kettle" not in plausible("kitchen", set()) + plausible("bedroom", {"desk"})


def test_the_shortest_path_ends_at_the_nearest_copy(row):
    both, at = row.any_of([0, 3]), row.reach.grid.at((10.0, 2.0))
    assert both.metres_to[at] == pytest.approx(row.target(3).metres_to[at])
    assert both.metres_to[at] < row.target(0).metres_to[at] - 3


def test_a_recurring_room_is_waived_only_where_no_other_building_can_stand_in(furniture):
    scene = two_rooms()
    put(scene, furniture, "suitcase", 7.3, 0.6)
    venue = Venue(scene, 0, furniture, Robot())
    with pytest.raises(NoEpisode, match="occurs twice"):
        premise_episode(venue, 2)
    venue.sole = True
    assert premise_episode(venue, 2).goal == "Find the suitcase in the bedroom"


def test_a_goal_that_only_names_a_room_is_tested_against_the_scene_as_it_stands(
    furniture, tmp_path
):
    flat = write_flat(tmp_path)
    false = stage(flat, 0, furniture, Robot(), Reading("bed", room="living room"))
    assert (false.meant, false.rooms, len(false.distractors)) == ((), (0,), 1)
    absent = next(n for n in plausible("bedroom", set()) if not false.world.scene.instances(n))
    assert not stage(flat, 0, furniture, Robot(), Reading(absent, room="bedroom")).meant


def test_each_goal_in_a_row_is_three_metres_from_the_one_before(row):
    for draw in range(3):
        goals = sequence_episodes(row, draw)
        assert len({goal.category for goal in goals}) == 3
        assert all(list(g.meant) == row.world.scene.instances(g.category) for g in goals)
        assert goals[0].shortest_m >= 3
        for one, other in pairwise(goal.target.metres_to for goal in goals):
            assert other[one == 0].min() >= 3


def test_thinning_leaves_one_to_three_copies_and_all_the_furniture(furniture):
    scene = two_rooms()
    for piece in ("trash can", "chair") * 6:
        put(scene, furniture, piece, 1, 1)
    left = [thinned(scene, seed) for seed in range(12)]
    assert {len(each.instances("trash can")) for each in left} == {1, 2, 3}
    assert {len(each.instances("chair")) for each in left} == {6}


def along_a_line(*spots):
    return lambda here: np.abs(np.array(spots) - spots[here])


def test_the_greedy_walk_on_paper():
    """Of 20 objects the door shows 8. Two spots show 6 more; then 3 more make 85%."""
    seen = np.zeros((5, 20), bool)
    seen[0, :8] = seen[1, 8:14] = seen[2, 8:14] = seen[3, 14:17] = seen[4, 17:19] = True
    metres = along_a_line(0, 4, 3, 1, 9)
    assert greedy_walk_m(seen, metres, 0) == 3 + 2
    seen[3, 16] = False  # Now it needs the far one too.
    assert greedy_walk_m(seen, metres, 0) == 3 + 2 + 8
    assert greedy_walk_m(seen[:1], metres, 0) == 0


def test_the_tour_is_the_shortest_and_not_the_nearest_first():
    assert tour_m(frozenset({1, 2, 3}), along_a_line(0, 1, -2, 5), 0) == 2 + 7


def test_the_reference_path_goes_round_a_corner_to_what_the_door_hides(furniture):
    bent = shapely.box(4, 0, 10, 2).union(shapely.box(8, 0, 10, 7))
    rooms = [Room("hallway", shapely.box(0, 0, 4, 2)), Room("bedroom", bent)]
    scene = Scene("bend", "home", rooms, [Opening((4, 0.5), (4, 1.5))])
    put(scene, furniture, "box", 1, 0.5)
    put(scene, furniture, "dresser", 9, 6.6, yaw=-1.57)
    reach = Venue(scene, 0, furniture, Robot()).reach
    assert reference_path_m(reach, [0]) == 0
    assert 3.3 < reference_path_m(reach, [1]) < 4.6  # The corner is 4 m from the door.
    assert 7 < reference_path_m(reach, [1], "dresser") < 9.5

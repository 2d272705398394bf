import gzip
import json
import shutil

import numpy as np
import pytest
import shapely

from tandem.dialogue import Reading
from tandem.errors import BadInput
from tandem.robot import Robot
from tandem.vocabulary import CATEGORIES, ROOMS
from tandem_sim import floor_plans
from tandem_sim.catalogue import PIECES
from tandem_sim.reach import Reach
from tandem_sim.scenes import load_scene
from tandem_sim.staging import stage
from tandem_sim.venue import Venue
from tandem_sim.world import World


def test_plans_have_every_room_type_and_narrow_doors_and_no_overlap():
    plans = [
        make("", np.random.default_rng(seed))
        for make in (floor_plans.home, floor_plans.office)
        for seed in range(40)
    ]
    assert {room.kind for plan in plans for room in plan.rooms} == set(ROOMS)
    assert min(o.line.length for plan in plans for o in plan.openings) == pytest.approx(0.75)
    for plan in plans:
        outlines = [room.outline for room in plan.rooms]
        assert shapely.union_all(outlines).area == pytest.approx(shapely.area(outlines).sum())


def test_every_piece_has_a_name_that_the_robot_knows():
    assert {piece.category for piece in PIECES.values()} <= set(CATEGORIES)


def test_the_seed_decides_the_scene(furniture):
    first, again, other = (load_scene("home", seed, furniture).items for seed in (3, 3, 4))
    assert first == again
    assert first != other


@pytest.mark.parametrize(("source", "seed"), [("home", 1), ("home", 2), ("office", 1)])
def test_every_room_can_be_entered_and_nothing_floats_or_sinks(furniture, source, seed):
    scene = load_scene(source, seed, furniture)
    reach = Reach(World(scene, furniture, Robot()))
    x, y = reach.grid.centres(np.argwhere(np.isfinite(reach.cost))).T
    assert all(shapely.contains_xy(room.floor.buffer(-0.3), x, y).any() for room in scene.rooms)

    loose = [item for item in scene.items if item.on_furniture]
    scene.items = [item for item in scene.items if not item.on_furniture]
    above = np.array([(*item.pose.xy, item.base_m + 0.1) for item in loose])
    drops = World(scene, furniture, Robot()).caster.distance(above, np.array([0, 0, -1]))
    assert len(loose) > 5
    assert np.abs(drops - 0.1).max() < 0.06


@pytest.mark.parametrize("seed", range(3))
def test_episodes_follow_the_benchmark(furniture, seed):
    episode = stage("home", seed, furniture, Robot())
    items, target = episode.world.scene.items, episode.target
    assert 1 <= len(episode.distractors) <= 7
    assert all(
        items[n].footprint.distance(items[target.index].footprint) >= 2 for n in episode.distractors
    )
    assert episode.shortest_m >= 3
    assert items[target.index].distance_to(target.best_view.xy) <= 1.5
    assert episode.reach.pixels_from(target.best_view, target.index) >= 1500
    assert episode.world.clearance_m(episode.start) > 0.1


def test_a_scene_holds_its_share_of_22905_episodes_and_none_depends_on_another(furniture):
    venue = Venue(load_scene("home", 5, furniture), 5, furniture, Robot())
    episodes = [venue.episode(draw) for draw in range(-(-22_905 // 262))]
    assert len({(e.target.index, e.start.xy) for e in episodes}) == len(episodes)
    assert len({e.category for e in episodes}) >= 10
    assert all(1 <= len(e.distractors) <= 7 and e.shortest_m >= 3 for e in episodes)
    alone = stage("home", 5, furniture, Robot(), draw=50)
    assert (alone.target.index, alone.start) == (episodes[50].target.index, episodes[50].start)


def test_a_users_goal_gets_a_target_that_fits_it_or_none(furniture):
    episode = stage("home", 0, furniture, Robot(), Reading("vase", "yellow", "bedroom"))
    scene = episode.world.scene
    vase = scene.items[episode.target.index]
    assert (vase.category, vase.colour) == ("vase", "yellow")
    assert scene.rooms[scene.room_at(vase.pose.xy)].kind == "bedroom"
    assert episode.distractors
    assert stage("home", 0, furniture, Robot(), Reading("ukulele")).target is None


def test_all_procthor_homes_load_and_gain_small_objects(furniture, shared_data):
    for seed in range(42):
        scene = load_scene(str(shared_data / "procthor/houses.jsonl.gz"), seed, furniture)
        assert scene.name.endswith(f"#{seed}")
        assert sum(item.on_furniture for item in scene.items) >= 5
        building = shapely.union_all([room.outline for room in scene.rooms]).buffer(0.01)
        assert all(building.contains(shapely.Point(item.pose.xy)) for item in scene.items)
        assert all(building.buffer(-0.02).contains(o.line.centroid) for o in scene.openings)


@pytest.fixture
def house(shared_data, tmp_path):
    shutil.copy(shared_data / "procthor/asset-database.json", tmp_path)
    with gzip.open(shared_data / "procthor/houses.jsonl.gz") as file:
        return json.loads(file.readline())


def test_a_house_saved_on_windows_is_the_same_house(furniture, shared_data, house, tmp_path):
    path = tmp_path / "ma maison.json"
    path.write_text(json.dumps(house, indent=1), encoding="utf-8-sig", newline="\r\n")
    original = load_scene(str(shared_data / "procthor/houses.jsonl.gz"), 0, furniture)
    assert load_scene(str(path), 0, furniture).items == original.items


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda house: house.pop("rooms"), "rooms: Field required"),
        (lambda house: house["rooms"][0].update(roomType="Attic"), "unknown roomType 'Attic'"),
        (lambda house: house["rooms"][0]["floorPolygon"][0].update(x=1e9), "floorPolygon.0.x"),
        (lambda house: [p.update(x=0) for p in house["rooms"][0]["floorPolygon"]], "enclose"),
        (lambda house: house["doors"][0].update(wall0="gone"), "wall 'gone'"),
        (lambda house: house["objects"][0].update(assetId="Tardis"), "asset 'Tardis'"),
    ],
)
def test_a_broken_house_names_its_fault(furniture, house, tmp_path, damage, cause):
    damage(house)
    (tmp_path / "house.json").write_text(json.dumps(house))
    with pytest.raises(BadInput, match=cause):
        load_scene(str(tmp_path / "house.json"), 0, furniture)

"""Furnishes rooms and scatters loose things, by the habits in `furnishing.yaml`."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from tandem.geometry import Pose
from tandem.vocabulary import package_data
from tandem_sim.placing import Placer
from tandem_sim.scene import Item, Room

_HABITS = package_data("tandem_sim", "furnishing.yaml")
LOOSE: tuple[str, ...] = tuple(_HABITS["loose"])
FIXTURES: tuple[str, ...] = tuple(_HABITS["office fixtures"])
_KINDS_PER_SCENE = 11
_APART_M = 2.1
"""Copies of a loose thing belong to different people, who keep them in different places."""


def furnish(placer: Placer) -> None:
    """Give every room its furniture, pictures and window."""
    for room in placer.scene.rooms:
        for habit in _HABITS["rooms"][room.kind]:
            least, most = habit.get("count", (1, 1))
            by_area = int(room.floor.area // habit.get("per_m2", math.inf))
            for _ in range(max(int(placer.rng.integers(least, most + 1)), by_area)):
                _add_group(placer, room, habit)
        window = replace(placer.make("window", (0.06, 1.1, 1.2)), base_m=0.95)
        placer.on_wall(window, room, outside_wall=True)
        for _ in range(placer.rng.integers(0, 3)):
            placer.on_wall(replace(placer.make("painting"), base_m=1.1), room)


def scatter(placer: Placer, wanted: str | None = None, wanted_room: str | None = None) -> None:
    """Add several copies each of some loose things, `wanted` first if it is one of them."""
    rng, scene = placer.rng, placer.scene
    kinds = [str(kind) for kind in rng.permutation(LOOSE)[:_KINDS_PER_SCENE]]
    if scene.kind == "office":
        kinds = [*FIXTURES, *kinds]
    if wanted in LOOSE:
        kinds = [wanted, *kinds]
        _add_loose(placer, wanted, [room for room in scene.rooms if room.kind == wanted_room])
    _add_copies(placer, kinds)


def stock(placer: Placer, wanted: str | None, wanted_room: str | None) -> None:
    """Add copies of one more kind, if it is a loose thing."""
    if wanted in LOOSE:
        _add_loose(placer, wanted, [r for r in placer.scene.rooms if r.kind == wanted_room])
        _add_copies(placer, [wanted])


def belongs(loose: str, kind: str, contents: set[str]) -> bool:
    """Whether a loose thing is ever left in a room of this type and with these contents."""
    habit = _HABITS["loose"][loose]
    return kind in habit.get("rooms", [kind]) and bool({"floor", *contents} & set(habit["spots"]))


def _add_copies(placer: Placer, kinds: list[str]) -> None:
    rng, scene = placer.rng, placer.scene
    for kind in dict.fromkeys(kinds):
        usual = _HABITS["loose"][kind].get("rooms")
        rooms = [room for room in scene.rooms if not usual or room.kind in usual]
        for _ in range(int(rng.integers(3, 7)) - len(scene.instances(kind))):
            _add_loose(placer, kind, rooms)


def _add_group(placer: Placer, room: Room, habit: Mapping[str, Any]) -> None:
    """A piece with its companions; alone, if they leave no room."""
    lead = placer.make(habit["piece"])
    company = [item for rule in habit.get("with", ()) for item in _companions(placer, lead, rule)]
    for kept in dict.fromkeys((len(company), len(company) // 2, 0)):
        if placed := placer.on_floor([lead, *company[:kept]], room, habit.get("at") == "centre"):
            if "top" in habit:
                placer.on_top(placer.make(habit["top"]), placed[0])
            return


def _companions(placer: Placer, lead: Item, rule: Mapping[str, Any]) -> list[Item]:
    """Matching items, posed in the frame of `lead`."""
    item = placer.make(rule["piece"])
    (depth, width, _), (own_depth, own_width, _) = lead.size_m, item.size_m
    ahead = (depth + own_depth) / 2
    if "before" in rule:
        poses = [Pose(ahead + rule["before"], 0, math.pi)]
    elif "beside" in rule:
        aside = (width + own_width) / 2 + 0.01
        poses = [Pose((own_depth - depth) / 2, side * aside) for side in (1, -1)][: rule["beside"]]
    else:
        seats = [(side, end * width / 4) for end in (1, -1) for side in (1, -1)][: rule["around"]]
        poses = [Pose(side * (ahead - 0.1), y, math.pi * (side > 0)) for side, y in seats]
    return [replace(item, pose=pose, colour=_colour(placer, rule["piece"], item)) for pose in poses]


def _colour(placer: Placer, piece: str, item: Item) -> str:
    return placer.make(piece).colour if item.painted else item.colour


def _add_loose(placer: Placer, piece: str, rooms: list[Room]) -> None:
    rng, scene, item = placer.rng, placer.scene, placer.make(piece)
    copies = [scene.items[index] for index in scene.instances(item.category)]
    for _ in range(20 if rooms else 0):
        room, spot = rooms[rng.integers(len(rooms))], rng.choice(_HABITS["loose"][piece]["spots"])
        supports = [
            scene.items[index]
            for index in scene.instances(spot)
            if scene.rooms[scene.room_of(index)] is room
        ]
        if spot == "floor":
            added = bool(placer.on_floor([item], room))
        else:
            added = bool(supports) and placer.on_top(item, supports[rng.integers(len(supports))])
        if added and all(
            c.footprint.distance(scene.items[-1].footprint) > _APART_M for c in copies
        ):
            return
        if added:
            scene.items.pop()

"""Chooses a start and a target in a scene, without running any agent."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from tandem.arrays import Array
from tandem.dialogue import Reading
from tandem.errors import BadInput
from tandem.geometry import Pose
from tandem.robot import Robot
from tandem.vocabulary import category
from tandem_sim.catalogue import PAINTS
from tandem_sim.furniture import Furniture
from tandem_sim.reach import Reach
from tandem_sim.scene import Scene
from tandem_sim.scenes import load_scene
from tandem_sim.world import World

MIN_PIXELS = 1500
_APART_M = 2.0
SHORTEST_M = 3.0
_OFF_THE_GRID_M = 0.5
_DIFFICULTY_BINS = {"home": (5.4, 7.9), "imported home": (5.5, 8.7), "office": (8.9, 11.7)}
"""They split the episodes of each sort of scene about 30:40:30. Those imported were ProcTHOR's."""


@dataclass(frozen=True, eq=False)
class Target:
    """The object that the person means."""

    index: int
    best_view: Pose
    metres_to: Array
    """For each cell of `Reach.grid`, the shortest way to a pose that would succeed."""


@dataclass(frozen=True, eq=False)
class Episode:
    """One search's ground truth."""

    world: World
    reach: Reach
    seed: int
    category: str
    start: Pose
    target: Target | None
    """None if nothing fits the user's goal, or nothing that can be seen well from near it."""
    draw: int = 0
    """Which of the scene's episodes it is."""
    suite: str = "instance"
    also: tuple[int, ...] = ()
    """The items that count as well as the target."""
    room: str | None = None
    rooms: tuple[int, ...] = ()
    near: str | None = None
    """The place that the goal names, the rooms that are such a place, and the goal's landmark."""

    @property
    def meant(self) -> tuple[int, ...]:
        """The items that count. With none, the goal's premise is false."""
        return tuple(dict.fromkeys((self.target.index, *self.also) if self.target else self.also))

    @property
    def noise_seed(self) -> int:
        """For the body, the detector and the person, which err afresh in each draw."""
        return self.seed + (self.draw << 64)

    @property
    def goal(self) -> str:
        """What the person says at the start."""
        name = self.category
        if self.room:
            return f"Find the {name} in the {self.room}"
        return f"Find {'some' if name == 'shoes' else 'an' if name[0] in 'aeiou' else 'a'} {name}"

    @property
    def secret(self) -> str:
        """What the person knows and the robot does not."""
        if not self.meant:
            return "Nothing here fits the goal."
        scene, index = self.world.scene, self.meant[0]
        item = scene.items[index]
        place = [f"in the {scene.rooms[scene.room_at(item.pose.xy)].kind}"]
        place += [f"near the {name}" for name in landmarks(scene, index)[:1]]
        return f"You mean the {item.colour} {item.category} {', '.join(place)}."

    @property
    def distractors(self) -> list[int]:
        copies = self.world.scene.instances(self.category)
        return [index for index in copies if index not in self.meant]

    @property
    def shortest_m(self) -> float | None:
        """A later goal may start just off the reachable cells, and so takes the nearest."""
        if not self.target:
            return None
        window, local = self.reach.grid.around(self.start.xy, _OFF_THE_GRID_M)
        metres = self.target.metres_to[window]
        gaps = np.linalg.norm(local.all_centres() - self.start.xy, axis=2)
        return float(metres.flat[np.where(np.isfinite(metres), gaps, np.inf).argmin()])

    @property
    def difficulty(self) -> str | None:
        """From the distractors, those in the same room or like surroundings, and the path."""
        if not self.target or self.suite != "instance":
            return None
        scene = self.world.scene

        def context(index: int) -> tuple[int, str, str]:
            room = scene.room_at(scene.items[index].pose.xy)
            return room, scene.rooms[room].kind, scene.items[index].colour

        own = context(self.target.index)
        shared = sum(
            a == b for other in self.distractors for a, b in zip(context(other), own, strict=True)
        )
        score = len(self.distractors) + shared + (self.shortest_m or 0) / 4
        sort = "imported home" if scene.imported and scene.kind == "home" else scene.kind
        return ("easy", "medium", "hard")[int(np.searchsorted(_DIFFICULTY_BINS[sort], score))]


def landmarks(scene: Scene, index: int) -> list[str]:
    """The categories of the three pieces of furniture nearest to an item, in its room."""
    item = scene.items[index]
    room = scene.room_at(item.pose.xy)
    pieces = [
        other
        for other in scene.items
        if other is not item
        and category(other.category).furniture
        and scene.room_at(other.pose.xy) == room
    ]
    pieces.sort(key=lambda other: other.footprint.distance(item.footprint))
    return [piece.category for piece in pieces[:3]]


def graph_of(scene: Scene) -> dict[str, Any]:
    """The rooms, their objects and how those stand: what the simulated person answers from."""
    rooms: list[dict[str, Any]] = [
        {"type": room.kind, "area_m2": room.outline.area, "objects": []} for room in scene.rooms
    ]
    for index, item in enumerate(scene.items):
        rooms[scene.room_at(item.pose.xy)]["objects"].append(
            {"category": item.category, "colour": item.colour, "position": item.centre}
            | {"on_furniture": item.on_furniture, "near": landmarks(scene, index)}
        )
    return {"scene": scene.name, "kind": scene.kind, "rooms": rooms}


class NoEpisode(BadInput):
    """The scene is sound, but nothing in it meets the rules of an episode."""


class Venue:
    """A scene made solid, from which any number of episodes are drawn."""

    def __init__(
        self, scene: Scene, seed: int, furniture: Furniture, robot: Robot, sole: bool = False
    ) -> None:
        """It is `sole` if its source has no other building to stand in for it."""
        self.world, self.seed, self.sole = World(scene, furniture, robot), seed, sole
        self.reach = Reach(self.world)
        if len(self.reach.roomy) == 0:
            raise NoEpisode(f"{scene.name} has no spot where the robot could stand and turn")
        self.target = cache(partial(_as_target, self.reach))

    def any_of(self, copies: Sequence[int]) -> Target | None:
        """One of the items that can be seen well, with the way to the nearest of them all."""
        target = next(filter(None, map(self.target, copies)), None)
        if target is None or len(copies) == 1:
            return target
        views = [view for index in copies for view in self.reach.successes(index)]
        return replace(target, metres_to=self.reach.metres_to(views))

    def episode(self, draw: int = 0) -> Episode:
        """An episode of the `instance` suite. No draw depends on another."""
        scene, rng = self.world.scene, np.random.default_rng([self.seed, 3, draw])
        for index in _ambiguous(scene, rng):
            if (target := self.target(index)) and (weights := far_from(self.reach, target)).any():
                start, name = start_among(self.reach, weights, rng), scene.items[index].category
                return Episode(self.world, self.reach, self.seed, name, start, target, draw)
        raise NoEpisode(
            f"{scene.name} has nothing to search for that is 3 m away and has a look-alike"
        )


def stage(
    source: str,
    seed: int,
    furniture: Furniture,
    robot: Robot,
    goal: Reading | None = None,
    *later: Reading,
    draw: int = 0,
) -> Episode:
    """The episode of a scene and a seed. Given a user's goal, its target is one that fits it.

    The scene is given something that fits each goal, but for a lone goal that only names a thing
    and its room. That is a claim about the scene as it stands, and may be false.
    """
    claim = goal and goal.room and not later and goal == Reading(goal.category, room=goal.room)
    scene = load_scene(source, seed, furniture, None if claim else goal, later)
    if goal is None:
        return Venue(scene, seed, furniture, robot).episode(draw)
    rng = np.random.default_rng([seed, 3, draw])
    for other in (other for other in later if other.colour in PAINTS):
        for index in _fitting(scene, other, rng)[:2]:
            scene.items[index] = replace(scene.items[index], colour=other.colour or "")
    venue = Venue(scene, seed, furniture, robot)
    world, reach = venue.world, venue.reach
    target = next(filter(None, map(venue.target, _fitting(scene, goal, rng))), None)
    if target and goal.colour in PAINTS and scene.items[target.index].colour != goal.colour:
        scene.items[target.index] = replace(scene.items[target.index], colour=goal.colour)
        world = World(scene, furniture, robot)
    start = start_among(
        reach, far_from(reach, target) + 1e-12 if target else np.ones(len(reach.roomy)), rng
    )
    return _aimed(Episode(world, reach, seed, "", start, target, draw), goal)


def for_goal(episode: Episode, goal: Reading, rooms: Collection[int] | None = None) -> Episode:
    """The same building with a new goal: its target is one that fits as the scene stands.

    Given the indices of `rooms`, it is in one of them.
    """
    scene, target = episode.world.scene, episode.target
    fitting = _as_they_stand(scene, goal, episode.seed, rooms)
    if not target or target.index not in fitting:
        target = next(filter(None, (_as_target(episode.reach, index) for index in fitting)), None)
    return _aimed(replace(episode, target=target), goal, rooms)


def _aimed(episode: Episode, goal: Reading, rooms: Collection[int] | None = None) -> Episode:
    """With the goal's words. They are true of an item that fits but makes no fair target."""
    scene = episode.world.scene
    fitting = () if episode.target else _as_they_stand(scene, replace(goal, avoid=()), 0, rooms)
    return replace(
        episode,
        category=goal.category or "",
        also=tuple(fitting),
        room=goal.room,
        rooms=scene.rooms_of(goal.room) if rooms is None else tuple(rooms),
        near=goal.near,
    )


def _as_they_stand(
    scene: Scene, goal: Reading, seed: int, rooms: Collection[int] | None
) -> list[int]:
    return [
        index
        for index in _fitting(scene, goal, np.random.default_rng([seed, 4]))
        if goal.colour in (None, scene.items[index].colour)
        and (rooms is None or scene.room_at(scene.items[index].pose.xy) in rooms)
    ]


def _as_target(reach: Reach, index: int) -> Target | None:
    """None for an item that cannot be seen well from anywhere near it."""
    views = reach.successes(index)
    best = next((v for v in views[:12:3] if reach.pixels_from(v, index) >= MIN_PIXELS), None)
    return Target(index, best, reach.metres_to(views)) if best else None


def far_from(reach: Reach, target: Target) -> Array:
    """The odds of starting at each of `reach.roomy`."""
    metres = target.metres_to[reach.grid.at(reach.roomy)]
    return np.where(np.isfinite(metres) & (metres >= SHORTEST_M), metres, 0) ** 2


def start_among(reach: Reach, weights: Array, rng: Generator) -> Pose:
    """A pose at one of `reach.roomy`, drawn with these odds."""
    x, y = rng.choice(reach.roomy, p=weights / weights.sum()).tolist()
    return Pose(x, y, rng.uniform(-math.pi, math.pi))


def _alone(scene: Scene, index: int) -> bool:
    item = scene.items[index]
    others = (scene.items[other] for other in scene.instances(item.category) if other != index)
    return all(other.footprint.distance(item.footprint) >= _APART_M for other in others)


def _ambiguous(scene: Scene, rng: Generator) -> Iterator[int]:
    """Items with one to seven others of their category, none of them close by."""
    for name in rng.permutation(sorted({item.category for item in scene.items if item.painted})):
        copies = scene.instances(name)
        if 2 <= len(copies) <= 8:
            yield from (int(index) for index in rng.permutation(copies) if _alone(scene, index))


def _fitting(scene: Scene, goal: Reading, rng: Generator) -> list[int]:
    """Items that are, or can be painted to be, what the goal describes; lone ones first."""

    def fits(index: int) -> bool:
        item = scene.items[index]
        room = scene.rooms[scene.room_at(item.pose.xy)].kind
        paintable = item.paintable and goal.colour in PAINTS
        return (
            (paintable or (goal.colour in (None, item.colour) and item.colour not in goal.excluded))
            and goal.room in (None, room)
            and room not in goal.excluded
            and (goal.near is None or goal.near in landmarks(scene, index))
            and not any(
                other.category in goal.avoid and other.distance_to(item.pose.xy) < _APART_M
                for other in scene.items
            )
        )

    copies = rng.permutation(scene.instances(goal.category or "")).tolist()
    return sorted(filter(fits, copies), key=lambda index: not _alone(scene, index))

"""Draws starts and targets in a scene, without running any agent."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from numpy.random import Generator

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem.geometry import Pose
from tandem.robot import Robot
from tandem_sim.episode import Episode, Target
from tandem_sim.furniture import Furniture
from tandem_sim.reach import Reach
from tandem_sim.scene import Scene
from tandem_sim.world import World

MIN_PIXELS = 1500
APART_M = 2.0
SHORTEST_M = 3.0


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
        self.target = cache(partial(as_target, self.reach))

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


def as_target(reach: Reach, index: int) -> Target | None:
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


def alone(scene: Scene, index: int) -> bool:
    """Whether no other of its category is close enough to be taken for it."""
    item = scene.items[index]
    others = (scene.items[other] for other in scene.instances(item.category) if other != index)
    return all(other.footprint.distance(item.footprint) >= APART_M for other in others)


def _ambiguous(scene: Scene, rng: Generator) -> Iterator[int]:
    """Items with one to seven others of their category, none of them close by."""
    for name in rng.permutation(sorted({item.category for item in scene.items if item.painted})):
        copies = scene.instances(name)
        if 2 <= len(copies) <= 8:
            yield from (int(index) for index in rng.permutation(copies) if alone(scene, index))

"""Makes an episode of a user's own goal, with a target that fits its words."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from tandem.dialogue import Reading
from tandem.robot import Robot
from tandem_sim.catalogue import PAINTS
from tandem_sim.episode import Episode
from tandem_sim.furniture import Furniture
from tandem_sim.scene import Scene
from tandem_sim.scene_graph import landmarks
from tandem_sim.scenes import load_scene
from tandem_sim.venue import APART_M, Venue, alone, as_target, far_from, start_among
from tandem_sim.world import World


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
        target = next(filter(None, (as_target(episode.reach, index) for index in fitting)), None)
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
        and (rooms is None or scene.room_of(index) in rooms)
    ]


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
                other.category in goal.avoid and other.distance_to(item.pose.xy) < APART_M
                for other in scene.items
            )
        )

    copies = rng.permutation(scene.instances(goal.category or "")).tolist()
    return sorted(filter(fits, copies), key=lambda index: not alone(scene, index))

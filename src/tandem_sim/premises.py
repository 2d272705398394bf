"""Episodes of the `not-found` suite: "Find the kettle in the kitchen", which may be false."""

from collections import Counter
from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from tandem.arrays import Array
from tandem.vocabulary import category
from tandem_sim.episode import Episode
from tandem_sim.furnishing import LOOSE, belongs
from tandem_sim.scene import Scene
from tandem_sim.venue import NoEpisode, Venue, far_from, start_among


def premise_episode(venue: Venue, draw: int) -> Episode:
    """A feasible episode, which an odd draw rewrites. Any 12 draws in a row have the due shares.

    A false premise keeps the room and the start of a true one, and both take their objects from
    one list, so that neither the words nor the start give the answer away.
    """
    scene, rng = venue.world.scene, np.random.default_rng([venue.seed, 5, draw])
    rewritten, elsewhere, repeated = draw % 2 == 1, draw % 4 == 1, draw % 3 == 2
    counts = Counter(room.kind for room in scene.rooms)
    kinds = rng.permutation(sorted(counts)).tolist()
    due = [kind for kind in kinds if (counts[kind] > 1) == repeated]
    for kind in dict.fromkeys(due + kinds) if venue.sole else due:
        rooms = scene.rooms_of(kind)
        present = {scene.items[index].category for index in scene.items_in(rooms)}
        names = rng.permutation(plausible(kind, present)).tolist()
        substitutes = [
            name
            for name in names
            if name not in present and bool(scene.instances(name)) == elsewhere
        ]
        if rewritten and not substitutes:
            continue
        if episode := _feasible(venue, kind, [name for name in names if name in present], rng):
            episode = replace(episode, draw=draw)
            if rewritten:
                return replace(episode, category=substitutes[0], target=None, also=())
            return episode
    raise NoEpisode(
        f"{scene.name} has no type of room that occurs {'twice' if repeated else 'once'} "
        f"and suits draw {draw} of the not-found suite"
    )


def plausible(kind: str, contents: set[str]) -> list[str]:
    """The loose things that both common sense and the furnisher would put in such a room."""
    return [
        name
        for name in LOOSE
        if belongs(name, kind, contents) and kind in (category(name).rooms or (kind,))
    ]


def _feasible(venue: Venue, kind: str, names: list[str], rng: Generator) -> Episode | None:
    """The robot starts outside the named rooms, and can enter each of them."""
    scene, reach = venue.world.scene, venue.reach
    rooms = scene.rooms_of(kind)
    if not all(reach.within(room).any() for room in rooms):
        return None
    inside, outside = set(scene.items_in(rooms)), ~_in_rooms(scene, rooms, reach.roomy)
    for name in names:
        copies = [index for index in scene.instances(name) if index in inside]
        if (target := venue.any_of(copies)) and (odds := far_from(reach, target) * outside).any():
            episode = Episode(
                venue.world, reach, venue.seed, name, start_among(reach, odds, rng), target
            )
            return replace(episode, suite="not-found", also=tuple(copies), room=kind, rooms=rooms)
    return None


def _in_rooms(scene: Scene, rooms: tuple[int, ...], points: Array) -> Array:
    outline = shapely.union_all([scene.rooms[room].outline for room in rooms])
    return np.asarray(shapely.intersects_xy(outline, *points.T))

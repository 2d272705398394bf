"""Episodes of the `sequence` suite: three categories in a row, of which any copy counts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np

from tandem_sim.episode import Episode, Target
from tandem_sim.furnishing import FIXTURES, LOOSE
from tandem_sim.scene import Scene
from tandem_sim.venue import SHORTEST_M, NoEpisode, Venue, far_from, start_among

GOALS = 3
MOST_COPIES = 3
_KINDS_THINNED = 8


def thinned(scene: Scene, seed: int) -> Scene:
    """With one to three copies left of the office fixtures and of a few other loose things.

    A stage is taken as it stands.
    """
    if scene.building:
        return scene
    rng = np.random.default_rng([seed, 6])
    present = dict.fromkeys(n for n in (*FIXTURES, *rng.permutation(LOOSE)) if scene.instances(n))
    surplus = {
        int(index)
        for name in list(present)[:_KINDS_THINNED]
        for index in rng.permutation(scene.instances(name))[rng.integers(MOST_COPIES) + 1 :]
    }
    return replace(scene, items=[item for n, item in enumerate(scene.items) if n not in surplus])


def sequence_episodes(venue: Venue, draw: int) -> list[Episode]:
    """Each goal is at least 3 m from wherever the one before it would succeed.

    All have the first one's start, which whoever plays them replaces.
    """
    scene, reach = venue.world.scene, venue.reach
    rng = np.random.default_rng([venue.seed, 7, draw])
    few = [name for name in LOOSE if 1 <= len(scene.instances(name)) <= MOST_COPIES]
    for goals in _orders(venue, rng.permutation(few).tolist()):
        if (odds := far_from(reach, goals[0][1])).any():
            start = start_among(reach, odds, rng)
            return [
                replace(
                    Episode(venue.world, reach, venue.seed, name, start, target, draw),
                    suite="sequence",
                    also=tuple(scene.instances(name)),
                )
                for name, target in goals
            ]
    raise NoEpisode(f"{scene.name} lacks three loose things, 3 m apart, with 1 to 3 copies each")


def _orders(venue: Venue, names: list[str]) -> Iterator[tuple[tuple[str, Target], ...]]:
    """Targets are costly, so each is added only once the earlier ones have given no order."""
    known: list[tuple[str, Target]] = []
    for name in names:
        if target := venue.any_of(venue.world.scene.instances(name)):
            known.append((name, target))
            for order in permutations(known, GOALS):
                if known[-1] in order and all(_apart(a, b) for (_, a), (_, b) in pairwise(order)):
                    yield order


def _apart(one: Target, other: Target) -> bool:
    return bool(other.metres_to[one.metres_to == 0].min() >= SHORTEST_M)

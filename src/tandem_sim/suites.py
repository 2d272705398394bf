"""The goals of each suite of the benchmark, from a scene, a seed and a draw."""

from collections.abc import Callable

from tandem.robot import Robot
from tandem_sim.episode import Episode
from tandem_sim.furniture import Furniture
from tandem_sim.premises import premise_episode
from tandem_sim.scenes import load_scene, scene_count
from tandem_sim.sequences import sequence_episodes, thinned
from tandem_sim.venue import Venue

GOALS_OF: dict[str, Callable[[Venue, int], list[Episode]]] = {
    "instance": lambda venue, draw: [venue.episode(draw)],
    "not-found": lambda venue, draw: [premise_episode(venue, draw)],
    "sequence": sequence_episodes,
}
"""Each goal but the first begins where the last one ended."""


def venue_for(suite: str, source: str, seed: int, furniture: Furniture, robot: Robot) -> Venue:
    """The scene as a suite uses it."""
    scene = load_scene(source, seed, furniture)
    scene = thinned(scene, seed) if suite == "sequence" else scene
    return Venue(scene, seed, furniture, robot, sole=scene_count(source) == 1)

"""Compares where a search ended with the ground truth."""

from tandem.geometry import Point3
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.oracle import IN_SIGHT_PIXELS
from tandem_sim.reach import pixels_in_view


def distance_m(episode: Episode, body: SimulatedBody) -> float | None:
    """From the robot's centre to the target's footprint."""
    if episode.target is None:
        return None
    return episode.world.scene.items[episode.target.index].distance_to(body.true_pose.xy)


def names_target(episode: Episode, body: SimulatedBody, position: Point3) -> bool:
    """Whether the target is in sight, and is the nearest of its category to `position`."""
    if episode.target is None:
        return False
    scene, spot = episode.world.scene, body.in_scene(position[:2])
    nearest = min(scene.instances(episode.category), key=lambda i: scene.items[i].distance_to(spot))
    pixels = pixels_in_view(episode.world, body.true_camera_pose)[episode.target.index]
    return nearest == episode.target.index and bool(pixels >= IN_SIGHT_PIXELS)


def true_position(episode: Episode, body: SimulatedBody) -> Point3 | None:
    """Where the target really is, in the odometry frame as it has drifted so far."""
    if episode.target is None:
        return None
    x, y, z = episode.world.scene.items[episode.target.index].centre
    return *body.in_odometry((x, y)), z

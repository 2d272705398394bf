"""Compares where a search ended with the ground truth."""

from tandem.geometry import Point3
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.oracle import IN_SIGHT_PIXELS
from tandem_sim.reach import pixels_in_view


def distance_m(
    episode: Episode, body: SimulatedBody, position: Point3 | None = None
) -> float | None:
    """From the robot's centre to the target's footprint.

    Where several count, the target is the one that `position` names, or else the nearest.
    """
    named = position and _named(episode, body, position)
    counted = [index for index in episode.meant if index == named] or episode.meant
    items = episode.world.scene.items
    return min((items[index].distance_to(body.true_pose.xy) for index in counted), default=None)


def names_target(episode: Episode, body: SimulatedBody, position: Point3) -> bool:
    """Whether the nearest of its category to `position` is one that counts, and is in sight."""
    named = _named(episode, body, position)
    if named not in episode.meant:
        return False
    return bool(pixels_in_view(episode.world, body.true_camera_pose)[named] >= IN_SIGHT_PIXELS)


def true_position(episode: Episode, body: SimulatedBody) -> Point3 | None:
    """Where the target really is, in the odometry frame as it has drifted so far."""
    if not episode.meant:
        return None
    items = (episode.world.scene.items[index] for index in episode.meant)
    x, y, z = min(items, key=lambda item: item.distance_to(body.true_pose.xy)).centre
    return *body.in_odometry((x, y)), z


def _named(episode: Episode, body: SimulatedBody, position: Point3) -> int | None:
    scene, spot = episode.world.scene, body.in_scene(position[:2])
    copies = scene.instances(episode.category)
    return min(copies, key=lambda index: scene.items[index].distance_to(spot), default=None)

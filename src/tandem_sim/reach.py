"""Where the real footprint can go, and what the camera sees from there."""

import math

import cv2
import numpy as np
import shapely
from scipy import ndimage

from tandem.arrays import Array
from tandem.camera import Intrinsics
from tandem.footprint import stencil
from tandem.geometry import Pose
from tandem.grid import distances, pooled
from tandem_sim import sensors
from tandem_sim.body import standing_camera
from tandem_sim.world import World

SUCCESS_M = 1.5
_POOLING = 4
_THICKEST_WALL_M = 0.5
_HEADINGS = 12
"""Over half a turn; the rectangle is symmetric."""
_SIGHT_LENS = sensors.lens(320)


class Reach:
    """The largest set of poses that the robot can move between, on a 5 cm grid."""

    def __init__(self, world: World) -> None:
        self.world, robot = world, world.robot
        self.grid = world.grid.coarser(_POOLING)
        solid, centres = pooled(world.solid, _POOLING) > 0, self.grid.all_centres()
        building = shapely.union_all([room.outline for room in world.scene.rooms])
        if (
            world.scene.building
        ):  # A stage's rooms may end at their walls, leaving out the doorways.
            grown = building.buffer(_THICKEST_WALL_M / 2, join_style="mitre")
            building = building.union(grown.buffer(-_THICKEST_WALL_M / 2, join_style="mitre"))
        solid |= ~shapely.contains_xy(building, *np.moveaxis(centres, -1, 0))
        blocked = solid.astype(np.uint8)

        def free_at(step: int) -> Array:
            yaw_rad = step * math.pi / _HEADINGS
            body = stencil(yaw_rad, robot.length_m, robot.width_m, 0.03, self.grid.cell_m)
            return np.asarray(cv2.dilate(blocked, body.astype(np.uint8)) == 0)

        # Two full half-turns stand in for headings that wrap around.
        free = np.tile([free_at(step) for step in range(_HEADINGS)], (2, 1, 1))
        parts, _ = ndimage.label(free)
        largest = parts == np.bincount(parts[free], minlength=1).argmax()
        self._poses = (largest & free).reshape(2, _HEADINGS, *self.grid.shape).any(axis=0)
        self.cost = np.where(self._poses.any(axis=0), self.grid.cell_m, np.inf)
        """For `distances`, in metres."""
        room_m = cv2.distanceTransform(1 - blocked, cv2.DIST_L2, 5) * self.grid.cell_m
        self.roomy = centres[np.isfinite(self.cost) & (room_m > robot.turning_radius_m + 0.15)]
        """(n, 2) points where it can turn on the spot with room to spare."""

    def within(self, room: int) -> Array:
        """The cells of `grid` in a room that the robot's centre can reach."""
        inside = np.isfinite(self.cost)
        spots = self.grid.centres_of(inside)
        inside[inside] = shapely.contains_xy(self.world.scene.rooms[room].outline, *spots.T)
        return np.asarray(inside)

    def successes(self, index: int) -> list[Pose]:
        """The reachable poses within 1.5 m of an item that have it in sight, best view first."""
        item, robot = self.world.scene.items[index], self.world.robot
        window, grid = self.grid.around(item.pose.xy, SUCCESS_M + max(item.size_m[:2]))
        spots = grid.centres(2 * np.argwhere(np.isfinite(self.cost[window][::2, ::2])))
        spots = spots[shapely.dwithin(item.footprint, shapely.points(spots), SUCCESS_M)]
        yaws = np.arctan2(item.pose.y - spots[:, 1], item.pose.x - spots[:, 0])
        steps = np.rint(yaws / math.pi * _HEADINGS).astype(int) % _HEADINGS
        fits = self._poses[(steps, *self.grid.at(spots))]
        spots, yaws = spots[fits], yaws[fits]

        eyes = np.column_stack([spots, np.full(len(spots), robot.camera_height_m)])[:, None]
        rays = self.world.surface_of(index, 40) - eyes
        dip = -np.arctan2(rays[..., 2], np.linalg.norm(rays[..., :2], axis=2))
        framed = np.abs(dip - math.radians(robot.camera_pitch_deg)) < _SIGHT_LENS.half_fov_rad[1]
        hit = self.world.items_along(
            np.broadcast_to(eyes, rays.shape).reshape(-1, 3), rays.reshape(-1, 3)
        )
        seen = framed & (hit.reshape(framed.shape) == index)
        size = (seen / np.square(rays).sum(axis=2)).sum(axis=1)
        return [
            Pose(*np.append(spots[n], yaws[n]).tolist()) for n in np.argsort(-size) if size[n] > 0
        ]

    def pixels_from(self, pose: Pose, index: int) -> float:
        """How many pixels an item covers from a standing pose."""
        camera = standing_camera(pose, self.world.robot)
        return float(pixels_in_view(self.world, camera)[index])

    def metres_to(self, poses: list[Pose]) -> Array:
        """For each cell, the length of the shortest way to any of the poses."""
        return distances(self.cost, self.grid.cells([pose.xy for pose in poses]))


def pixels_in_view(world: World, camera_pose: Array, lens: Intrinsics = _SIGHT_LENS) -> Array:
    """For each item, how many pixels it covers at 640 x 360."""
    items = world.items_in_view(camera_pose, lens).reshape(lens.height, lens.width)
    return sensors.pixel_counts(items, len(world.scene.items))

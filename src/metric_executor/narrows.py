"""Finds where a way is too tight for the body, so that the robot can look at that spot again.

Odometry drifts, so a doorway that is mapped twice has two sets of jambs until the old is seen gone.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from metric_executor.terrain import COARSE, Terrain
from tandem.geometry import Point2

_STAND_BACK_M = 1.2
"""From this far the camera sees a jamb from its foot to the robot's height."""
_AT_THE_GOAL_M = 0.5


@dataclass(frozen=True)
class Narrows:
    """The tightest spot of a way, and where on the way to look at it from."""

    at: Point2
    stand: Point2


def find_narrows(terrain: Terrain, start: Point2, goal: Point2) -> Narrows | None:
    """None if the map shows no way at all, or one with room to turn all along."""
    points, metres = terrain.way(start, goal)
    points, metres = (a[metres < metres[-1] - _AT_THE_GOAL_M] for a in (points, metres))
    if len(points) == 0:
        return None
    # The shortest way hugs corners, so each point counts the most room that is beside it.
    room_m = cv2.dilate(terrain.clearance_m, np.ones((3 * COARSE,) * 2, np.uint8))
    room_m = room_m[terrain.grid.at(points)]
    tightest = int(room_m.argmin())
    if room_m[tightest] > terrain.robot.turning_radius_m + terrain.margin_m:
        return None
    before = np.flatnonzero(
        (metres <= metres[tightest] - _STAND_BACK_M) & terrain.turnable[terrain.grid.at(points)]
    )
    stand = tuple(points[before[-1]].tolist()) if len(before) else start
    return Narrows(tuple(points[tightest].tolist()), stand)

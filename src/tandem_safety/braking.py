"""Whether the robot could stop, from a given velocity, before it meets anything."""

import math

import numpy as np

from tandem.arrays import Array
from tandem.barriers import Barriers
from tandem.footprint import clearances
from tandem.geometry import Pose
from tandem.grid import bridged, outline
from tandem.robot import Robot, Velocity
from tandem_safety.ground import Ground
from tandem_safety.settings import SafetySettings

OBSTACLE = "something is in the way"
BARRIER = "the way is closed by a keep-out area, the boundary or a bump"
DROP = "the floor drops away"
NO_FLOOR = "no sensor has measured the floor that way"
BEHIND = "someone may be standing behind it"
BACK_OFF_M = 0.15
_MARGINS_M = {OBSTACLE: 0.03, BARRIER: 0.025, DROP: 0.025, NO_FLOOR: 0.0}
"""To the middles of cells. They are less than a pilot keeps, so the gate is only a backstop."""
_LEAST_TRAVEL_M = 0.04
"""Even a crawl is checked this far ahead, or the robot could creep anywhere."""
_STEP_M = 0.04
_COMPANY_M = 1.5


class Vicinity:
    """The edges of all that the body must not enter, around one pose."""

    def __init__(
        self, ground: Ground, barriers: Barriers, pose: Pose, robot: Robot, settings: SafetySettings
    ) -> None:
        self._pose, self._robot, self._settings = pose, robot, settings
        fastest = Velocity(robot.max_speed_mps, 0, robot.max_turn_radps)
        reach_m = robot.turning_radius_m + robot.max_speed_mps * self._stopping_s(fastest) + 0.25
        window, grid = ground.grid.around(pose.xy, reach_m)
        obstacles = ground.obstacles(window)
        self.in_company = ground.someone_near(pose.xy, _COMPANY_M)
        """Someone is close enough to step in front of it sooner than it could stop."""
        masks = {
            OBSTACLE: obstacles,
            BARRIER: barriers.mask(grid),
            DROP: ground.floor.drops(window),
            NO_FLOOR: ~bridged(ground.floor.measured(window) | obstacles),
        }
        self.someone_behind = False
        self._edges = {cause: outline(mask, grid) for cause, mask in masks.items() if mask.any()}

    def objection(self, velocity: Velocity) -> str | None:
        """What lies within the stopping distance. A turn on the spot needs no measured floor."""
        poses = self._until_stopped(velocity)
        for cause, edge in self._edges.items():
            if cause != NO_FLOOR or velocity.speed_mps:
                gaps_m = self._gaps_m(poses, edge)
                # What is already too near forbids only coming nearer.
                if gaps_m[1:].min() < min(_MARGINS_M[cause], gaps_m[0] - 0.002):
                    return cause
        return None

    def crowded(self) -> bool:
        """Whether something is within `BACK_OFF_M` of the nose. A door's jambs are to the side."""
        nose = self._pose.to_world((self._robot.length_m / 2 + BACK_OFF_M / 2, 0))
        zone = np.array([[*nose, self._pose.yaw_rad]])
        return any(
            clearances(zone, self._edges[cause], BACK_OFF_M, self._robot.width_m)[0] < 0
            for cause in {OBSTACLE, BARRIER} & set(self._edges)
        )

    def _gaps_m(self, poses: Array, edge: Array) -> Array:
        return clearances(poses, edge, self._robot.length_m, self._robot.width_m)

    def _stopping_s(self, velocity: Velocity) -> float:
        """The time at this velocity that covers as much as reacting and braking would."""
        settings = self._settings
        braking_s = max(
            velocity.speed_mps / settings.acceleration_mps2,
            abs(velocity.turn_radps) / settings.acceleration_radps2,
        )
        return settings.reaction_s + braking_s / 2

    def _until_stopped(self, velocity: Velocity) -> Array:
        """(n, 3) poses along the arc, from the present one."""
        corner_mps = velocity.corner_mps(self._robot)
        travel_m = max(corner_mps * self._stopping_s(velocity), _LEAST_TRAVEL_M)
        steps = math.ceil(travel_m / _STEP_M)
        step, poses = velocity.step(travel_m / corner_mps / steps), [self._pose]
        for _ in range(steps):
            poses.append(poses[-1].then(step))
        return np.array([(pose.x, pose.y, pose.yaw_rad) for pose in poses])

"""Turns a request into the fastest velocity that is smooth, walkable and can stop in time."""

import math
from dataclasses import replace

import numpy as np

from tandem.robot import Robot, Velocity
from tandem_safety.braking import BEHIND, OBSTACLE, Vicinity
from tandem_safety.settings import SafetySettings

_SLOWER = (1.0, 0.7, 0.45, 0.25)
_REVERSE_MPS = 0.25
"""No sensor looks straight behind."""
_BACK_OFF = Velocity(-0.2)
_LONGEST_BACK_OFF_S = 1.5
_BETWEEN_BACK_OFFS_S = 5.0
"""A pilot that pushes on is then simply stopped, or the robot would rock to and fro."""
_ADVANCING_MPS, _SHUFFLE_MPS = 0.15, 0.05
_IN_COMPANY_MPS = 0.2


class Shaper:
    """Speeding up is limited; slowing down never is."""

    def __init__(self, robot: Robot, settings: SafetySettings) -> None:
        self._robot = robot
        self._most = np.array([*[settings.acceleration_mps2] * 2, settings.acceleration_radps2])
        self._last, self._backs_until_s, self._backed_s = Velocity(), -math.inf, -math.inf

    def halt(self) -> None:
        self._last, self._backs_until_s = Velocity(), -math.inf

    def back_off(self, now_s: float) -> None:
        """DyNaVLM's rule: retreat from what is inside the body's length plus 15 cm."""
        self._backed_s, self._backs_until_s = now_s, now_s + _LONGEST_BACK_OFF_S

    def backing_off(self, now_s: float) -> bool:
        return now_s < self._backs_until_s

    def shape(
        self, request: Velocity, vicinity: Vicinity, now_s: float, tick_s: float
    ) -> tuple[Velocity, str | None]:
        """The velocity and, if that is not what was asked for, what is in the way."""
        if not vicinity.crowded():
            self._backs_until_s = -math.inf
        elif (
            self._last.ahead_mps > _ADVANCING_MPS
            and now_s - self._backed_s > _BETWEEN_BACK_OFFS_S
            and vicinity.objection(self._last) == OBSTACLE
        ):
            self.back_off(now_s)
        if vicinity.someone_behind:
            self._backs_until_s = -math.inf
            if request.ahead_mps < -_SHUFFLE_MPS:
                self.halt()
                return Velocity(), BEHIND
            request = replace(request, ahead_mps=max(request.ahead_mps, 0.0))
        backing = self.backing_off(now_s)
        if vicinity.in_company and (excess := request.speed_mps / _IN_COMPANY_MPS) > 1:
            request = request.scaled(1 / excess, 1 / excess)
        wanted = self._ramped(_BACK_OFF if backing else request, tick_s)
        cause = None
        for share in _SLOWER:
            self._last = wanted.scaled(share, share)
            velocity = self._robot.walkable(self._last)
            if velocity == Velocity() or (cause := vicinity.objection(velocity)) is None:
                return velocity, "it is backing off from something close ahead" if backing else None
        self.halt()
        return Velocity(), cause

    def _ramped(self, request: Velocity, tick_s: float) -> Velocity:
        request = self._robot.limited(request)
        goal = np.array(request.parts) / max(1.0, -request.ahead_mps / _REVERSE_MPS)
        start = np.minimum(np.maximum(self._last.parts, np.minimum(goal, 0)), np.maximum(goal, 0))
        change = np.abs(goal - start)
        change[:2] = math.hypot(*change[:2])
        excess = max(1.0, float((change / self._most).max()) / tick_s)
        return Velocity(*(start + (goal - start) / excess).tolist())

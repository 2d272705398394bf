"""Follows a search with the ground truth in hand, for what its end alone does not show."""

import math
from collections.abc import Sequence
from typing import Any

from tandem.dialogue import Exchange
from tandem.geometry import Point3
from tandem.places import Instance
from tandem_planner.decisions import Decision
from tandem_sim import judge
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode

_ON_IT_M = 0.6
"""A candidate this near to an object's footprint stands for that object."""


class Trail:
    """A `Witness` of one goal, and a `Tap`. It tells the agent nothing."""

    def __init__(self, episode: Episode, body: SimulatedBody) -> None:
        self._episode, self._body = episode, body
        self._began = body.time_s, body.path_m
        self._closest_m = math.inf
        self._asked: list[dict[str, Any]] = []
        self._considered = False
        self.exchanges: list[Exchange] = []

    def moved(self, *_: object) -> None:
        if (distance_m := judge.distance_m(self._episode, self._body)) is not None:
            self._closest_m = min(self._closest_m, distance_m)

    def observed(self, *_: object) -> None:
        pass

    mapped = observed

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        self.considered(decision.belief.candidates if decision.belief else decision.seen)

    def considered(self, candidates: Sequence[Instance]) -> None:
        self._considered = self._considered or any(
            self._is_on(index, c.extent.centre) for index in self._episode.meant for c in candidates
        )

    def answered(self, exchange: Exchange) -> None:
        body, scene, target = self._body, self._episode.world.scene, self._episode.target
        room = scene.room_at(body.true_pose.xy)
        self.exchanges.append(exchange)
        self._asked.append(
            {
                "type": exchange.question.type,
                "time_s": body.time_s - self._began[0],
                "path_m": body.path_m - self._began[1],
                "room": scene.rooms[room].kind,
                "in_target_room": target is not None and room == scene.room_of(target.index),
                "distance_m": judge.distance_m(self._episode, body),
            }
        )

    def fields(self, named: Point3 | None, failure: str | None) -> dict[str, Any]:
        """What it adds to the episode's record, given the position that FOUND named."""
        self.moved()
        return {
            "closest_m": self._closest_m if self._episode.meant else None,
            "asked": self._asked,
            "diagnosis": self._diagnosis(named, failure),
        }

    def _diagnosis(self, named: Point3 | None, failure: str | None) -> str | None:
        episode = self._episode
        if failure not in {"wrong object", "gave up", "false FOUND", "false NOT FOUND"}:
            return None
        if named is None and not episode.meant:
            return "the premise was false"
        if named is None:
            return f"the target was {'a' if self._considered else 'never a'} candidate"
        if any(self._is_on(index, named) for index in episode.meant):
            return "the target, but out of sight"
        if any(self._is_on(index, named) for index in episode.distractors):
            return "another of its kind"
        return "another kind of thing"

    def _is_on(self, index: int, point: Point3) -> bool:
        item = self._episode.world.scene.items[index]
        return item.distance_to(self._body.in_scene(point[:2])) <= _ON_IT_M

"""Follows the search of the rooms that a goal names, for REV-SPL."""

from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import shapely

from tandem.sensing import Frame
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.sensors import pixel_counts
from tandem_sim.survey import SEEN_PIXELS, reference_path_m

_LEAST_M = 1.0


@dataclass(frozen=True)
class Factors:
    """REV-SPL = reached x right verdict x coverage x min(p, l) / max(p, l)."""

    reached: bool
    """The robot's centre was in each of the named rooms."""
    right_verdict: bool
    coverage: float
    inside_m: float
    reference_m: float

    @property
    def efficiency(self) -> float:
        lengths_m = max(self.inside_m, _LEAST_M), max(self.reference_m, _LEAST_M)
        return min(lengths_m) / max(lengths_m)

    @property
    def rev_spl(self) -> float:
        return self.reached * self.right_verdict * self.coverage * self.efficiency


class RoomSearch:
    """A `Tap` on one goal. It tells the agent nothing."""

    def __init__(self, episode: Episode, body: SimulatedBody) -> None:
        self._episode, self._body = episode, body
        self._objects = episode.world.scene.items_in(episode.rooms)
        self._seen = np.zeros(len(self._objects), bool)
        self._entered: set[int] = set()
        self._path_m, self._inside_m = body.path_m, 0.0

    def moved(self, *_: object) -> None:
        body, rooms = self._body, self._episode.world.scene.rooms
        holding = {
            room
            for room in self._episode.rooms
            if shapely.intersects_xy(rooms[room].outline, *body.true_pose.xy)
        }
        self._entered |= holding
        self._inside_m += body.path_m - self._path_m if holding else 0.0
        self._path_m = body.path_m

    def observed(self, frame: Frame, *_: object) -> None:
        """Only a frame that the detector saw counts."""
        if self._objects:
            items = next(
                e.picture.items
                for e in reversed(self._body.exposures)
                if e.stamp_s == frame.stamp_s
            )
            pixels = pixel_counts(items, len(self._episode.world.scene.items))
            self._seen |= pixels[self._objects] >= SEEN_PIXELS

    def mapped(self, *_: object) -> None:
        pass

    def fields(self, right_verdict: bool) -> dict[str, Any]:
        """What it adds to the episode's record. REV-SPL is for false premises alone."""
        episode = self._episode
        if not episode.rooms:
            return {}
        self.moved()
        entered = {"rooms_entered": len(self._entered)}
        if episode.meant:
            return entered
        factors = Factors(
            len(self._entered) == len(episode.rooms),
            right_verdict,
            float(self._seen.mean()) if self._objects else 1.0,
            self._inside_m,
            reference_path_m(episode.reach, episode.rooms, episode.near),
        )
        shown = asdict(factors) | {"efficiency": factors.efficiency}
        return entered | {"rev_spl": factors.rev_spl, "rev_spl_factors": shown}

"""The evidence for one object of one category, gathered over views."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from statistics import fmean

import numpy as np

from graph_memory.absence import Absence, effective_count
from graph_memory.settings import MemorySettings
from tandem.arrays import Array
from tandem.geometry import Extent, Point2
from tandem.sensing import Observation, Sighting
from tandem.vocabulary import COLOURS, as_shares, as_vector, category

_PRIOR_LOG_ODDS = -0.4
_HIT_LOG_ODDS = 1.7
"""For a detection of the right size whose score is 0.5."""
_SCORE_WEIGHT = 1.4
_ONE_VIEW_LOG_ODDS = 2.0
"""The most for a single spot. A sure box can still have the wrong label, or another's depth."""
_MISS_WEIGHT = 0.7
"""Of the logarithm of all misses together: some objects are just hard to detect."""
_LEAST_SHARE = 0.65
_STRAY_COLOUR = 0.01
_DRIFT_S, _LEAST_FRESH = 90.0, 0.02
"""Odometry drifts, so older views say less about where an object is in today's coordinates."""
_MAY_MOVE_AFTER_S = 20.0
_STAYS_LOG_ODDS = 3.0
"""That an object is still there after a while unwatched, however sure it was before."""


@dataclass(eq=False)
class _Viewpoint:
    """The most telling view from one spot: a sighting if there was any, else the clearest miss."""

    position: Point2
    log_odds: float
    sighting: Sighting | None
    stamp_s: float


@dataclass(eq=False)
class Track:
    """Sightings and misses of one supposed object."""

    id: int
    category: str
    settings: MemorySettings
    extent: Extent
    last_seen_s: float = 0.0
    _log_odds: float = _PRIOR_LOG_ODDS
    _views: list[_Viewpoint] = field(default_factory=list)
    _absence: Absence | None = None

    @property
    def log_odds(self) -> float:
        """That an object of this category is there, against there being nothing of note."""
        if self._absence is None:
            return self._log_odds
        return min(self._log_odds, _STAYS_LOG_ODDS + self._absence.log_odds)

    def hit(self, sighting: Sighting, observation: Observation) -> None:
        score = min(max(sighting.detection.score, 0.02), 0.98)
        log_odds = _HIT_LOG_ODDS + _SCORE_WEIGHT * math.log(score / (1 - score)) - misfit(sighting)
        self.last_seen_s, self._absence = observation.stamp_s, None
        self._add(_Viewpoint(observation.pose.xy, log_odds, sighting, observation.stamp_s))

    def miss(self, chance: float, observation: Observation) -> None:
        """Count a frame that had this chance of detecting the object, and did not."""
        self._add(_Viewpoint(observation.pose.xy, math.log1p(-chance), None, observation.stamp_s))
        if observation.stamp_s - self.last_seen_s > _MAY_MOVE_AFTER_S:
            self._absence = self._absence or Absence(self.settings)
            self._absence.add(chance, self.extent, observation)

    def absorb(self, other: "Track") -> None:
        if other.last_seen_s > self.last_seen_s:
            self.last_seen_s, self._absence = other.last_seen_s, other._absence
        for view in other._views:
            self._add(view)

    @cached_property
    def seen_from(self) -> tuple[Point2, ...]:
        return tuple(view.position for view in self._views if view.sighting)

    @cached_property
    def support(self) -> float:
        """The sum of its sightings' squared scores, in which sure ones count most."""
        return sum(sighting.detection.score**2 for sighting in self._sightings)

    @property
    def size_m(self) -> float:
        """How large it has looked. A box on a part of something must still be missed from near."""
        seen_m = max(math.inf if seen.cut_off else seen.size_m for seen in self._sightings)
        return max(seen_m, _LEAST_SHARE * category(self.category).size_m)

    @cached_property
    def best_view(self) -> tuple[float, Sighting]:
        """The stamp and sighting that show it best."""
        return max(
            ((v.stamp_s, v.sighting) for v in self._views if v.sighting),
            key=lambda v: _clarity(v[1]),
        )

    @cached_property
    def colours(self) -> dict[str, float]:
        """`Instance.colours`."""
        said = [s.detection.colours for s in self._sightings if s.detection.colours]
        if not said:
            return {}
        votes = np.log([as_vector(colours, COLOURS) + _STRAY_COLOUR for colours in said]).mean(
            axis=0
        )
        odds = np.exp(votes * effective_count(len(said), 2 * self.settings.view_correlation))
        return as_shares(odds, COLOURS)

    @cached_property
    def embedding(self) -> Array | None:
        """The mean of the views' embeddings, as a unit vector."""
        vectors = [
            s.detection.embedding for s in self._sightings if s.detection.embedding is not None
        ]
        return (
            np.sum(vectors, axis=0) / np.linalg.norm(np.sum(vectors, axis=0)) if vectors else None
        )

    @property
    def _sightings(self) -> list[Sighting]:
        return [view.sighting for view in self._views if view.sighting]

    def _add(self, new: _Viewpoint) -> None:
        def rank(view: _Viewpoint) -> tuple[bool, float]:
            return (True, view.log_odds) if view.sighting else (False, -view.log_odds)

        same_spot = [
            v
            for v in self._views
            if math.dist(v.position, new.position) < self.settings.same_viewpoint_m
        ]
        if same_spot and rank(new) <= max(map(rank, same_spot)):
            return
        self._views = [v for v in self._views if v not in same_spot[:1]] + [new]
        hits = [view.log_odds for view in self._views if view.sighting]
        missed = -sum(view.log_odds for view in self._views if not view.sighting)
        count = effective_count(len(hits), self.settings.view_correlation)
        seen = count * fmean(hits) if len(hits) > 1 else min(hits[0], _ONE_VIEW_LOG_ODDS)
        self._log_odds = _PRIOR_LOG_ODDS + seen - _MISS_WEIGHT * math.log1p(missed)
        if new.sighting:
            for derived in ("colours", "best_view", "embedding", "seen_from", "support"):
                vars(self).pop(derived, None)
            ages_s = self.last_seen_s - np.array([v.stamp_s for v in self._views if v.sighting])
            weights = np.maximum(np.exp(-np.abs(ages_s) / _DRIFT_S), _LEAST_FRESH)
            weights *= [_clarity(sighting) for sighting in self._sightings]
            boxes = [(sighting.extent.low, sighting.extent.high) for sighting in self._sightings]
            self.extent = Extent.between(*np.average(boxes, axis=0, weights=weights))


def misfit(sighting: Sighting) -> float:
    """How strongly its size speaks against its label, in log odds."""
    kind = category(sighting.detection.category)
    ratio = math.log(sighting.size_m / kind.size_m)
    # Part of an object may be hidden, so too small is less telling than too large.
    excess = max(ratio - 0.6, 0.0 if sighting.cut_off else -ratio - 0.65, 0.0)
    return min(8 * excess**2, 3.0) if kind.listed else 0.0


def _clarity(sighting: Sighting) -> float:
    """Near, whole and sure views say most about where an object is."""
    whole = 0.4 if sighting.cut_off else 1.0
    return (
        (0.05 + sighting.detection.score)
        * whole
        * math.exp(-misfit(sighting))
        / (0.5 + sighting.range_m) ** 2
    )

"""Decides which sightings are of the same object, and counts the frames that missed one."""

import math
from collections import defaultdict
from itertools import count

import numpy as np

from graph_memory.rivals import mistaken
from graph_memory.settings import MemorySettings
from graph_memory.track import Track
from tandem.geometry import Extent
from tandem.sensing import Observation, PixelBox, Sighting, detection_chance, nested
from tandem.vocabulary import category

MISS_RANGE_M = 5.0
_FORGOTTEN_AFTER_S, _HOPELESS_LOG_ODDS = 1500.0, -2.0


class Fusion:
    """A track for each category that each object has been taken for."""

    def __init__(self, settings: MemorySettings) -> None:
        self._settings, self._ids = settings, count(1)
        self._tracks: dict[str, list[Track]] = defaultdict(list)

    def tracks(self) -> list[Track]:
        return [track for tracks in self._tracks.values() for track in tracks]

    def add(self, observation: Observation) -> None:
        matched: dict[int, PixelBox] = {}
        for sighting in sorted(observation.sightings, key=lambda s: -s.detection.score):
            track = self._match(sighting, matched)
            track.hit(sighting, observation)
            matched.setdefault(track.id, sighting.detection.box)
        for name in observation.watch.categories:
            for track in self._tracks[name]:
                missed = track.id not in matched
                chance = missed and chance_to_detect(name, track.extent, observation, track.size_m)
                if chance and not mistaken(track, observation):
                    track.miss(chance, observation)
        for name in dict.fromkeys(s.detection.category for s in observation.sightings):
            self._merge_twins(self._tracks[name])
        for tracks in self._tracks.values():
            tracks[:] = [track for track in tracks if not _disproved(track, observation.stamp_s)]

    def _match(self, sighting: Sighting, matched: dict[int, PixelBox]) -> Track:
        """The sighting's track, new if need be. Two boxes apart in one frame are two objects."""
        name, box, extent = sighting.detection.category, sighting.detection.box, sighting.extent
        slack_m = 0.12 + 0.07 * sighting.range_m
        options = [
            track
            for track in self._tracks[name]
            if _could_be_one(track.extent, extent, name, slack_m)
            and nested(matched.get(track.id, box), box)
        ]
        if options:
            return min(options, key=lambda track: math.dist(track.extent.centre, extent.centre))
        self._tracks[name].append(Track(next(self._ids), name, self._settings, extent))
        return self._tracks[name][-1]

    def _merge_twins(self, tracks: list[Track]) -> None:
        """Join tracks that better views have brought onto the same spot."""
        for later in tracks[::-1]:
            for earlier in tracks[: tracks.index(later)]:
                apart_m = math.dist(earlier.extent.centre, later.extent.centre)
                if apart_m < max(0.3, 0.6 * category(later.category).width_m):
                    earlier.absorb(later)
                    tracks.remove(later)
                    break


def _disproved(track: Track, now_s: float) -> bool:
    return now_s - track.last_seen_s > _FORGOTTEN_AFTER_S and track.log_odds < _HOPELESS_LOG_ODDS


def _could_be_one(one: Extent, other: Extent, name: str, slack_m: float) -> bool:
    """Whether two boxes touch, or are sides of one object of the category's size."""
    above_m = max(one.low[2] - other.high[2], other.low[2] - one.high[2])
    span_m = max(max(one.high[i], other.high[i]) - min(one.low[i], other.low[i]) for i in (0, 1))
    return above_m < 0.3 and (one.gap_to(other) < slack_m or span_m < 1.2 * category(name).width_m)


def chance_to_detect(
    name: str, extent: Extent, observation: Observation, largest_m: float = math.inf
) -> float:
    """That a frame would have shown an object in this box; zero where a miss says nothing.

    One that never looked larger than `largest_m` is small of its kind, or half hidden.
    """
    pose, centre = observation.pose, extent.centre
    range_m = pose.distance_to(centre)
    if range_m > MISS_RANGE_M or abs(pose.bearing_to(centre)) > 1.0:
        return 0.0
    if (visible := observation.view.share_visible(extent)) <= 0.4:
        return 0.0
    size_m = min(category(name).size_m, largest_m) * math.sqrt(visible)
    chance = float(detection_chance(size_m, np.array(range_m))) * visible
    return chance if chance > 0.05 else 0.0

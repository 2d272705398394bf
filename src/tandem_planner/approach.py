"""Getting close to candidates: where to stand, and when enough has been seen."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from tandem.geometry import Point2, Pose
from tandem.places import Instance, Place
from tandem.vocabulary import category
from tandem_planner.decisions import Situation
from tandem_planner.settings import PlannerSettings

_SURE = 0.85
"""Below this probability of being the right kind of thing, a candidate gets a closer look first."""
_SURE_UNASKED = 0.95
"""The same where nobody will confirm it."""
_IN_DOUBT = 0.12
"""There, it also looks again while the chance of the goal's colour is this far from 0 and 1."""
_STALE_S = 60.0
"""Unseen for this long, it may have been moved, and odometry has drifted."""
_LOOKS_BEFORE_ASKING = 2
_MOST_VISITS, _LAST_M = 4, 1.5
"""After this many, or with this little left to walk, the robot stops insisting on a clear view."""
_THERE_M, _THERE_RAD = 0.25, 0.35
_FACING_RAD = 0.47
_ARRIVAL_SLACK_M = 0.06
_FURTHER_M = (0.0, 0.12, 0.22, 0.32, 0.5)
"""Where no spot is as near as wanted, these are tried in turn."""
_WAY_ROUND_M, _LONGEST_DETOUR_M, _MOST_DETOURS = 4.0, 15.0, 12


class Approaches:
    """The vantages that each candidate has been looked at from, and the one being walked to."""

    def __init__(self, settings: PlannerSettings) -> None:
        self._settings = settings
        self._visits: dict[int, list[Point2]] = defaultdict(list)
        self._visits_while_fresh: Counter[int] = Counter()
        self._detours: Counter[int] = Counter()
        self._blind: dict[int, set[Point2]] = defaultdict(set)
        self._owned: set[int] = set()
        self._aim: tuple[Instance, Pose] | None = None

    def head_for(self, candidate: Instance, vantage: Pose) -> None:
        self._aim = candidate, vantage

    def update(self, pose: Pose) -> None:
        """Note whether the robot has reached the vantage that it was sent to."""
        if self._aim:
            candidate, vantage = self._aim
            step = pose.step_to(vantage)
            if math.hypot(step.x, step.y) < _THERE_M and abs(step.yaw_rad) < _THERE_RAD:
                self._visits[candidate.id].append(pose.xy)
        self._aim = None

    def settled(self, candidate: Instance, situation: Situation, to_stop: bool = True) -> bool:
        """Whether another look would tell no more about what it is.

        Only `to_stop` at it must the robot also have seen it lately.
        """
        may_ask = self._settings.limits.questions > 0
        looked = len(self._visits[candidate.id]) >= (
            _LOOKS_BEFORE_ASKING if may_ask else _MOST_VISITS
        )
        asked = situation.facts.confirmations_of(candidate.extent)
        answered = any(fact.reading.yes is not None for fact in asked)
        sure = candidate.probability >= (_SURE if may_ask else _SURE_UNASKED)
        if not may_ask and (colour := situation.facts.goal.colour):
            sure &= not _IN_DOUBT < candidate.colours.get(colour, 0.0) < 1 - _IN_DOUBT
        return (sure and not (to_stop and self._stale(candidate, situation))) or looked or answered

    def stand(self, candidate: Instance, situation: Situation, to_ask: bool = False) -> Pose | None:
        """Where to be in order to ask about a candidate, or to stop at it.

        That is the robot's own pose if this one will do, and None if it cannot get near.
        For one that is only remembered, none will do: it is seen again, or given up.
        """
        stand = self._stand(candidate, situation, to_ask)
        if not self._stale(candidate, situation):
            self._visits_while_fresh[candidate.id] = len(self._visits[candidate.id])
            return stand
        in_vain = len(self._visits[candidate.id]) - self._visits_while_fresh[candidate.id]
        return None if in_vain >= _MOST_VISITS or stand == situation.pose else stand

    def _stale(self, candidate: Instance, situation: Situation) -> bool:
        """Whether nothing but memory says that it is there. One that can be asked about is not."""
        old = situation.observed_s - candidate.last_seen_s > _STALE_S
        return candidate.remembered or (old and self._settings.limits.questions == 0)

    def _stand(self, candidate: Instance, situation: Situation, to_ask: bool) -> Pose | None:
        settings, executor, pose = self._settings, situation.executor, situation.pose
        asked = situation.facts.confirmations_of(candidate.extent)
        if candidate.id not in self._owned and any(fact.reading.yes for fact in asked):
            self._owned.add(candidate.id)
            self._visits[candidate.id].clear()  # The best spot to stop at may be one of these.
        visits = self._visits[candidate.id]
        reaches = [settings.stop_within_m + further_m for further_m in _FURTHER_M]
        reaches.append(max(settings.confirm_within_m, reaches[-1]))
        if to_ask and candidate.probability >= _SURE and not asked and not visits:
            reaches = [settings.confirm_within_m]

        insisting = len(visits) < _MOST_VISITS and situation.path_left_m > _LAST_M
        last_seen_here = pose.distance_to(candidate.seen_from[-1]) < _THERE_M
        just_seen = last_seen_here and candidate.last_seen_s >= situation.observed_s
        shown = just_seen or not insisting or executor.in_view(candidate.extent)
        facing = shown and abs(pose.bearing_to(candidate.extent.centre)) < _FACING_RAD
        # An answer of "I can't tell" would be the same from the same spot.
        futile = to_ask and any(fact.pose.distance_to(pose.xy) < _THERE_M for fact in asked)
        content = self.settled(candidate, situation) and not futile
        range_m = executor.range_to(candidate.extent) if facing else math.inf
        if not shown and visits and pose.distance_to(visits[-1]) < _THERE_M / 2:
            self._blind[candidate.id].add(visits[-1])
        shut = (*situation.shut, *self._blind[candidate.id])
        nearest: Pose | None = None
        for reach_m in reaches:
            here = range_m <= reach_m + _ARRIVAL_SLACK_M
            if here and (content or not insisting):
                return pose
            vantage = None
            if len(visits) < 2 * _MOST_VISITS or candidate.id in self._owned:
                vantage = executor.vantage(candidate, reach_m, shut, visits)
            # The robot stops a little off a vantage. Sent there again, it would not move.
            spent = visits if not content else visits[-1:] * (range_m < math.inf)
            apart_m = 2 * _ARRIVAL_SLACK_M if content else _THERE_M
            if vantage and all(vantage.distance_to(at) > apart_m for at in spent):
                return vantage
            nearest = nearest or (pose if here else vantage)
        return nearest or self._where_it_was_seen(candidate, situation)

    def _where_it_was_seen(self, candidate: Instance, situation: Situation) -> Pose | None:
        """The map shows no clear view of it, but the camera has had one."""
        centre, reach_m = candidate.extent.centre, self._settings.confirm_within_m
        spots = [
            Pose(*spot)
            for spot in candidate.seen_from
            if math.dist(spot, centre[:2]) <= reach_m
            and all(math.dist(spot, at) > _THERE_M for at in situation.shut)
        ]
        if not spots or len(self._visits[candidate.id]) >= 2 * _MOST_VISITS:
            return None
        nearest = min(spots, key=lambda spot: spot.distance_to(centre))
        return Pose(*nearest.xy, nearest.bearing_to(centre))

    def way_round(
        self, candidate: Instance, stand: Pose, places: Sequence[Place], situation: Situation
    ) -> Place | None:
        """A place from which to map a nearer spot than `stand`, if that is too far to stop at."""
        centre, near_m = candidate.extent.centre, self._settings.stop_within_m + _FURTHER_M[2]
        width_m = min(candidate.extent.width_m, category(candidate.category).width_m)
        range_m = stand.distance_to(centre) - width_m / 2
        if stand == situation.pose:
            range_m = min(range_m, situation.executor.range_to(candidate.extent))
        if range_m <= near_m or self._detours[candidate.id] >= _MOST_DETOURS:
            return None
        metres = situation.executor.walking_distances(
            [situation.pose.xy, *(p.position for p in places)]
        )[0, 1:]
        useful = [
            (math.dist(place.position, centre[:2]) + 0.1 * way_m, place)
            for place, way_m in zip(places, metres.tolist(), strict=True)
            if place.unexplored_m2 > 0.1
            and min(math.dist(at, centre[:2]) for at in (place.position, place.focus))
            < _WAY_ROUND_M
            and 2 * way_m + 1 < min(situation.path_left_m, _LONGEST_DETOUR_M)
        ]
        self._detours[candidate.id] += 1
        return min(useful, key=lambda option: option[0])[1] if useful else None

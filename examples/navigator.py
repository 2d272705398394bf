"""A navigator that walks to whatever is nearest, and asks about each likely object.

Try it: tandem demo --perception labels --seed 1 --navigator examples/navigator.py:Nearest
"""

from tandem.places import Instance
from tandem_planner.decisions import Ask, Decision, GiveUp, Move, Situation, Stop
from tandem_planner.settings import PlannerSettings

LIKELY = 0.6
THERE_M = 0.3


class Nearest:
    """One instance serves one goal."""

    def __init__(self, settings: PlannerSettings) -> None:
        self.within_m = settings.stop_within_m

    def decide(self, situation: Situation) -> Decision:
        facts, pose = situation.facts, situation.pose
        seen = situation.memory.query(facts.category, situation.observed_s)
        for thing in sorted(seen, key=lambda thing: pose.distance_to(thing.extent.centre[:2])):
            wanted = thing.probability > LIKELY and not facts.denies(thing.extent)
            if wanted and (decision := self.settle(thing, situation)):
                return decision
        if not situation.places:
            return Decision(GiveUp(), "There is nowhere left to look.")
        points = [pose.xy, *(place.position for place in situation.places)]
        place = situation.places[situation.executor.walking_distances(points)[0, 1:].argmin()]
        return Decision(Move(place.position, place.headings_rad), "Going to the nearest place.")

    def settle(self, thing: Instance, situation: Situation) -> Decision | None:
        """Walk up to it, ask, and stop. None if there is no way to it."""
        stand = situation.executor.vantage(thing, self.within_m, situation.shut, ())
        if stand is None:
            return None
        name = f"the {thing.category} (no. {thing.id})"
        if situation.pose.distance_to(stand.xy) > THERE_M:
            return Decision(Move(stand, (stand.yaw_rad,)), f"Going to {name}.")
        if situation.questions_left and not situation.facts.confirmations_of(thing.extent):
            return Decision(Ask("confirmation", thing), f"Asking about {name}.")
        return Decision(Stop(thing, thing.probability), f"It is {name}.")

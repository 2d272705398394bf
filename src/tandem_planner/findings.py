"""What a search that found nothing has to show for it, as figures and in words."""

from dataclasses import asdict, dataclass
from typing import Any

from tandem.dialogue import Reading
from tandem.places import Instance

_EXHAUSTED, _FORGIVEN = 0.35, 2.0
"""With under the first share of the limit left to see, the limit is raised by the second."""
_CHEAP_M2 = 0.6
"""A look that searches the limit times this much floor for a metre is always taken."""
_MOST_NAMED = 3


@dataclass(frozen=True)
class LookAlike:
    """An object of the wanted kind that is not the one."""

    instance: Instance
    differs: Reading
    """Its colour and its room, where those are not the goal's. With neither, its landmark is."""
    denied: bool
    """The person said no to it."""

    def words(self, goal: Reading) -> str:
        """Such as "a blue one in the office"."""
        colour, room = self.differs.colour, self.differs.room
        one = f"{'an' if colour[0] in 'aeiou' else 'a'} {colour} one" if colour else "one"
        if room:
            return f"{one} in the {room}"
        return f"{one} away from the {goal.near}" if goal.near and not colour else one


@dataclass(frozen=True)
class Evidence:
    """Shares and chances are of the floor that fits the goal's words."""

    goal: Reading
    rooms_searched: int
    """Of the named type, or of any if the goal names none."""
    floor_m2: float
    coverage: float
    """The share of the mapped part where the object would have been detected."""
    miss_chance: float
    """That the robot would not have found it, were it there and in the open."""
    left_to_see: float
    """The part of that which more looking could remove."""
    more_rooms_chance: float
    """That another such room is still unexplored."""
    next_look: float = 0.0
    """The most of the chance of a miss that one more place would remove, for each metre to it."""
    look_alikes: tuple[LookAlike, ...] = ()
    unseen: tuple[str, ...] = ()
    """Where the camera cannot have looked."""

    def suffices(self, limit: float) -> bool:
        """Whether it justifies NOT FOUND, given the greatest chance of a miss that is allowed."""
        exhausted = self.left_to_see < _EXHAUSTED * limit
        allowed = limit * (_FORGIVEN if exhausted else 1)
        enough = self.miss_chance <= allowed and self.next_look * self.floor_m2 <= _CHEAP_M2 * limit
        return self.rooms_searched > 0 and (enough or limit == 1)

    @property
    def absence(self) -> str:
        """Such as "There is no red mug in the kitchen"."""
        goal = self.goal
        words = ["There", "are" if (goal.category or "").endswith(("es", "ys", "rs")) else "is"]
        words += ["no", goal.colour or "", goal.category or ""]
        words += ["in the", goal.room] if goal.room else []
        words += ["near the", goal.near] if goal.near else []
        words += [] if goal.room or goal.near else ["here"]
        if any(other.denied and other.differs == Reading() for other in self.look_alikes):
            words += ["that is the one"]
        return " ".join(filter(None, words))

    @property
    def progress(self) -> str:
        """How far the search got, in a sentence."""
        room, count = self.goal.room, self.rooms_searched
        if not count:
            return f"It never reached {f'the {room}' if room else 'a room'}."
        rooms = f"{count} room{'s' * (count > 1)}{' of that type' * bool(room)}"
        return (
            f"It searched {rooms} ({self.floor_m2:.0f} m², {self.coverage:.0%} covered); "
            f"the chance of a miss is at most {self.miss_chance:.0%}, "
            f"and that of another one unexplored is {self.more_rooms_chance:.0%}."
        )

    def words(self) -> str:
        """The whole report."""
        others = [
            other.words(self.goal) + " (you said no)" * other.denied for other in self.look_alikes
        ]
        if (more := len(others) - _MOST_NAMED) > 0:
            others[_MOST_NAMED:] = [f"{more} more"]
        rejected = f" Rejected: {'; '.join(others)}." if others else ""
        return f"{self.absence}. {self.progress}{rejected} Not seen: {'; '.join(self.unseen)}."

    def plain(self) -> dict[str, Any]:
        """As JSON can hold it."""
        figures = {key: value for key, value in vars(self).items() if key != "goal"}
        look_alikes = [
            {"position": other.instance.extent.centre, "denied": other.denied}
            | {key: asdict(other.differs)[key] for key in ("colour", "room")}
            for other in self.look_alikes
        ]
        return figures | {"look_alikes": look_alikes}

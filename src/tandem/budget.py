"""Time and cancellation, as every long call receives them."""

from dataclasses import dataclass, field
from threading import Event
from typing import Protocol

from tandem.errors import Cancelled, OutOfTime


class Clock(Protocol):
    """The body's time. In the embedded simulator, sleeping is what moves the world on."""

    def now_s(self) -> float: ...

    def sleep(self, duration_s: float) -> None: ...


@dataclass(frozen=True)
class Deadline:
    """When a goal must end, and the token that ends it sooner."""

    clock: Clock
    at_s: float
    cancel: Event = field(default_factory=Event)

    @property
    def left_s(self) -> float:
        return self.at_s - self.clock.now_s()

    def check(self, needed_s: float = 0.0) -> None:
        """Raise unless the goal may go on for another `needed_s`."""
        if self.cancel.is_set():
            raise Cancelled("the search was cancelled")
        if self.left_s <= needed_s:
            raise OutOfTime("the time limit was reached")

"""Holds the waiting question, for answers that may come from anywhere and at any time."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from threading import Condition
from uuid import uuid4

from tandem.budget import Deadline
from tandem.dialogue import Question

_POLL_S = 0.05


@dataclass(frozen=True)
class Prompt:
    """A question that is waiting."""

    id: str
    question: Question
    wording: str


class Desk:
    """A `Channel` that posts each question, and takes the first answer that carries its id."""

    def __init__(self, timeout_s: float, post: Callable[[Prompt | None], None]) -> None:
        self._timeout_s, self._post = timeout_s, post
        self._changed = Condition()
        self._answer: str | None = None
        self.waiting: Prompt | None = None

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str | None:
        give_up_s = time.monotonic() + self._timeout_s
        with self._changed:
            self.waiting, self._answer = Prompt(uuid4().hex, question, wording), None
            self._post(self.waiting)
            try:
                while self.waiting and time.monotonic() < give_up_s:
                    deadline.check()
                    self._changed.wait(_POLL_S)
                return self._answer
            finally:
                self.waiting = None
                self._post(None)

    def answer(self, prompt_id: str, text: str) -> bool:
        """Whether it counts. A late, second or empty answer does not."""
        with self._changed:
            if self.waiting is None or self.waiting.id != prompt_id or not text.strip():
                return False
            self.waiting, self._answer = None, text
            self._changed.notify()
            return True

"""Attends to a person who talks to the robot: their goals, their answers, and "Robot, stop"."""

import re
from collections import deque
from collections.abc import Callable

from oracle_bridge.desk import Desk, Prompt
from oracle_bridge.speech.voice import Voice

_ADDRESSED = re.compile(r"\W*(?:hey|ok|okay)?\W*(?:robot|tandem)\b\W*(.+)", re.IGNORECASE)
"""Only a sentence that begins with the robot's name is a goal. Other talk must not start it."""
_STOP = re.compile(r"\b(stop|halt|freeze)\b", re.IGNORECASE)
"""Anywhere in what is said, and by anyone: a needless stop costs less than a missed one."""


class Attendant:
    """Takes turns between speaking and listening, in a thread of its own."""

    def __init__(
        self, voice: Voice, desk: Desk, find: Callable[[str], object], stop: Callable[[], object]
    ) -> None:
        self._voice, self._desk, self._find, self._stop = voice, desk, find, stop
        self._news: deque[str] = deque(maxlen=2)
        self._asked: Prompt | None = None

    def announce(self, text: str) -> None:
        self._news.append(text)

    def take_turn(self) -> None:
        """Say what is due, then listen until someone speaks or something else is due."""
        while self._news:
            self._voice.say(self._news.popleft())
        prompt = self._desk.waiting
        if prompt and prompt != self._asked:
            self._asked = prompt
            self._voice.say(prompt.wording)
        topic = prompt.question.type if prompt else "goal"
        heard = self._voice.listen(topic, lambda: self._desk.waiting == prompt and not self._news)
        if heard is None:
            return
        if _STOP.search(heard):
            self._stop()
        elif prompt:
            self._desk.answer(prompt.id, heard)
        elif goal := _ADDRESSED.fullmatch(heard):
            self._find(goal[1])

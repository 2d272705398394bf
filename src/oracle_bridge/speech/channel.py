"""Asks the person aloud."""

import time
from collections.abc import Callable

from oracle_bridge.settings import OracleSettings
from oracle_bridge.speech.voice import Voice
from tandem.budget import Deadline
from tandem.dialogue import Question


class SpeechChannel:
    """A `Channel` for a search in one process."""

    def __init__(
        self,
        voice: Voice,
        settings: OracleSettings,
        before: Callable[[Question], None] | None = None,
    ) -> None:
        self._voice, self._timeout_s, self._before = voice, settings.answer_timeout_s, before

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str | None:
        if self._before:
            self._before(question)
        self._voice.say(wording)
        give_up_s = time.monotonic() + self._timeout_s

        def keep_on() -> bool:
            deadline.check()
            return time.monotonic() < give_up_s

        return self._voice.listen(question.type, keep_on)

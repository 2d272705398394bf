"""Asks the person at the terminal."""

import os
import select
import sys
import termios
import time
from collections.abc import Callable

from oracle_bridge.settings import OracleSettings
from tandem.budget import Deadline
from tandem.dialogue import Question

_POLL_S = 0.1


class TerminalChannel:
    """A `Channel` that prompts on standard error and reads a line of standard input."""

    def __init__(
        self, settings: OracleSettings, before: Callable[[Question], None] | None = None
    ) -> None:
        self._timeout_s, self._before = settings.answer_timeout_s, before

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str | None:
        if self._before:
            self._before(question)
        source = sys.stdin.fileno()
        if os.isatty(source):  # What was typed before this question is no answer to it.
            termios.tcflush(source, termios.TCIFLUSH)
        print(
            f"{wording} [{question.type}, price {question.price:g}] ",
            end="",
            file=sys.stderr,
            flush=True,
        )
        line, give_up_s = bytearray(), time.monotonic() + self._timeout_s
        while not line.endswith(b"\n") and time.monotonic() < give_up_s:
            deadline.check()
            if select.select([source], [], [], _POLL_S)[0]:
                # A byte at a time, so that piped answers to later questions stay unread.
                line += os.read(source, 1) or b"\n"
        if not (os.isatty(source) and line.endswith(b"\n")):
            print(file=sys.stderr)
        return line.decode(errors="replace").strip() if line.endswith(b"\n") else None

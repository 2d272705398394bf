"""Tells the story of a search in lines of text, through `logging`."""

import logging

from tandem.budget import Clock
from tandem.dialogue import Exchange
from tandem.roles import Executor
from tandem_planner.decisions import Ask, Decision, Move

log = logging.getLogger(__name__)


class Narrator:
    """A `Witness` that leaves out steps which only continue the last one."""

    def __init__(self, clock: Clock, executor: Executor) -> None:
        self._clock, self._executor, self._doing = clock, executor, ""

    def decided(self, decision: Decision) -> None:
        doing = decision.reason.partition(":")[0]
        if isinstance(decision.action, Ask | Move) and doing != self._doing:
            log.info(
                "%4.0f s %5.1f m  %s",
                self._clock.now_s(),
                self._executor.travelled_m(),
                decision.reason,
            )
        self._doing = doing

    def answered(self, exchange: Exchange) -> None:
        log.info("%16sRobot:  %s", "", exchange.wording)
        log.info("%16sPerson: %s", "", exchange.answer or "(silence)")

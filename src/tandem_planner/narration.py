"""Tells the story of a search in lines of text, through `logging`."""

import logging

from tandem.dialogue import Exchange
from tandem_planner.decisions import Ask, Decision, Move

log = logging.getLogger(__name__)


class Narrator:
    """A `Witness` that leaves out steps which only continue the last one."""

    def __init__(self) -> None:
        self._doing = ""

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        doing = decision.reason.partition(":")[0]
        if isinstance(decision.action, Ask | Move) and doing != self._doing:
            log.info("%4.0f s %5.1f m  %s", time_s, max(path_m, 0), decision.reason)
        self._doing = doing

    def answered(self, exchange: Exchange) -> None:
        log.info("%16sRobot:  %s", "", exchange.wording)
        log.info("%16sPerson: %s", "", exchange.answer or "(silence)")

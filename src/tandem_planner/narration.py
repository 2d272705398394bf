"""Tells the story of a search in lines of text, through `logging`."""

import logging

from tandem.dialogue import Exchange
from tandem_planner.decisions import Ask, Decision, Look, Move

log = logging.getLogger(__name__)


class Narrator:
    """A `Witness` that leaves out steps which only continue or interrupt the last one."""

    def __init__(self) -> None:
        self._doing = ""
        self._fallback: str | None = None

    def decided(self, decision: Decision, time_s: float, path_m: float) -> None:
        if decision.aside:
            return
        if decision.fallback and decision.fallback != self._fallback:
            log.info("%16sThe model failed, so belief decides: %s.", "", decision.fallback)
        action, doing = decision.action, decision.reason.partition(":")[0]
        panorama = isinstance(action, Look) and len(action.headings_rad) > 1
        if isinstance(action, Ask | Move | Look) and doing != self._doing and not panorama:
            log.info("%4.0f s %5.1f m  %s", time_s, max(path_m, 0), decision.reason)
        self._doing, self._fallback = doing, decision.fallback

    def answered(self, exchange: Exchange) -> None:
        log.info("%16sRobot:  %s", "", exchange.wording)
        log.info("%16sPerson: %s", "", exchange.answer or "(silence)")

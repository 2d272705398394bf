"""Runs the mission loop for each FindObject goal, with the other nodes as its roles."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from threading import Event, Timer
from typing import Any

from tandem_msgs.msg import Status

from tandem.errors import BadInput, Cancelled, ModelFailure, TandemError, Unavailable
from tandem.folders import prepare
from tandem.places import Recollection
from tandem.settings import SECTIONS, nested
from tandem_llm.settings import ModelSettings
from tandem_planner.brief import Brief
from tandem_planner.errand import Errand, overall
from tandem_planner.mission import Outcome, Roles
from tandem_planner.narration import Narrator
from tandem_planner.navigators import agent_named
from tandem_planner.recording import CONTENTS, Recorder
from tandem_planner.ros.status import StatusBoard, summary
from tandem_planner.ros.supervisor import Supervisor
from tandem_planner.ros.taps import Taps
from tandem_planner.settings import OFFICE_LIMITS, PlannerSettings
from tandem_planner.watchdog import Fault
from tandem_ros import clients, images, interfaces
from tandem_ros.calls import Caller
from tandem_ros.host import Host
from tandem_ros.jobs import Job, JobServer
from tandem_ros.process import run_node

_SHOWN_CHARACTERS = 2000
_RECOLLECT_WITHIN_S = 0.5

log = logging.getLogger(__name__)


@dataclass
class _Progress:
    """How far a request got."""

    connecting: bool = False
    model: str | None = None
    briefs: Sequence[Brief] = ()
    recorder: Recorder | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    finished: bool = False


def _code(error: TandemError, progress: _Progress) -> Any:
    if progress.connecting or isinstance(error, ModelFailure):
        return "MODEL_FAILED"
    return "BAD_GOAL" if isinstance(error, BadInput) else "NODE_FAILED"


class NavigatorNode:
    """The mission runs in the action's thread, beside the single thread that spins."""

    def __init__(self, host: Host) -> None:
        option = host.parameters.option
        office = option("office", False, "Unset limits are those of an office floor, not a home's.")
        self._settings = host.parameters.section(
            "planner", PlannerSettings, {"limits": OFFICE_LIMITS} if office else None
        )
        self._navigator = option("navigator", "belief", "Who decides.")
        self._model = host.parameters.section("mllm", ModelSettings)
        agent_named(self._navigator, self._model)
        self._runs = (
            Path(option("runs", "runs", "Where each goal gets a run folder."))
            .expanduser()
            .resolve()
        )
        self._host = host
        self._taps, self._board, self._caller = (
            Taps(host),
            StatusBoard(host),
            Caller(host, *clients.PORTS),
        )
        self._roles = Roles(
            clients.OracleClient(self._caller, self._taps.picture_of),
            clients.GrounderClient(self._caller),
            clients.ExecutorClient(self._caller),
            clients.MemoryClient(self._caller),
            host,
        )
        self._supervisor = Supervisor(host, self._taps, self._board)
        self._goals = JobServer(host, interfaces.FIND_OBJECT, self._find)

    def _find(self, job: Job) -> tuple[bool, Any]:
        self._supervisor.begin(job)
        self._caller.cancel = job.cancel
        self._board.begin(job.request.text.strip()[:_SHOWN_CHARACTERS], job.send_feedback)
        progress = _Progress()
        try:
            self._supervisor.await_nodes(job)
            self._run(job, progress)
        except TandemError as error:
            self._supervisor.abort(
                Fault(_code(error, progress), f"{str(error)[0].upper()}{str(error)[1:]}.")
            )
        self._supervisor.end()
        return self._conclude(job, progress)

    def _run(self, job: Job, progress: _Progress) -> None:
        text, sent, roles = job.request.text.strip(), job.request.picture, self._roles
        picture = images.from_compressed(sent) if sent.data else None
        if self._model.url:
            self._board.show(state=Status.WAITING, text="Waiting: trying the model.")
        progress.connecting = True
        errand = Errand(self._navigator, self._model, job.cancel)
        progress.connecting, progress.model = False, errand.model
        briefs = progress.briefs = errand.read(
            text, picture, roles.oracle.understand, roles.grounder.recognise
        )
        request = text if len(briefs) > 1 else briefs[0].text
        recorder = progress.recorder = self._record(
            request, briefs[0].reading.category, errand.model
        )
        errand.listen(recorder.consulted)
        self._taps.recorder = recorder
        self._supervisor.beat()
        for brief in briefs:
            if progress.outcomes:
                recorder.ended(progress.outcomes[-1], roles.memory.recollection())
                self._board.carry_on(progress.outcomes[-1])
            self._board.show(
                state=Status.SEARCHING,
                goal=brief.text,
                reading=brief.reading,
                text="Looking all round.",
            )
            log.info("Goal: %s", brief.text)
            recorder.began(brief)
            witnesses = recorder, Narrator(), self._board
            progress.outcomes.append(errand.pursue(brief, roles, self._settings, witnesses))
            if progress.outcomes[-1].cancelled:
                return
        progress.finished = True

    def _record(self, goal: str, category: str | None, model: str | None) -> Recorder:
        values = self._supervisor.parameters()
        settings = nested({k: v for k, v in values.items() if k.partition(".")[0] in SECTIONS})
        about = {
            "goal": goal,
            "category": category,
            "agent": self._navigator,
            "model": model,
            "settings": settings,
        }
        about |= {key: values.get(key) for key in ("perception", "scene", "credit")}
        try:
            return Recorder(
                prepare(None, CONTENTS, self._runs), about, self._host, self._settings.run_folder_mb
            )
        except BadInput as error:
            self._supervisor.abort(
                Fault("RECORDING_FAILED", f"The run folder could not be made: {error}.")
            )
            raise

    def _conclude(self, job: Job, progress: _Progress) -> tuple[bool, Any]:
        fault, recorder, outcomes = None, progress.recorder, progress.outcomes
        if not progress.finished:
            asked_for = (
                Fault("REPLACED", "A newer goal replaced this one.")
                if job.replaced
                else Fault("CANCELLED", "The goal was cancelled.")
            )
            fault = self._supervisor.fault or asked_for
            if not outcomes or not outcomes[-1].cancelled:
                outcomes.append(Outcome("gave_up", "", ()))
            outcomes[-1] = replace(outcomes[-1], reason=fault.reason)
        outcome = overall(progress.briefs, outcomes)
        if recorder is None:  # A goal that never started leaves its reason behind too.
            with suppress(BadInput):
                recorder = self._record(job.request.text[:_SHOWN_CHARACTERS], None, progress.model)
        folder = str(recorder.folder) if recorder else ""
        if recorder:
            memory = self._recollect()
            self._taps.recorder = None
            recorder.ended(outcomes[-1], memory)
        log.info(
            "%s  %s",
            "FAILED" if fault else outcome.verdict.replace("_", " ").upper(),
            outcome.reason,
        )
        if folder:
            log.info("For the report: tandem replay %s", folder)
        result = {"run_folder": folder, **summary(progress.briefs, outcomes, progress.model)}
        if fault:
            return False, self._board.failed(fault, **result)
        picture = self._taps.picture_of(outcome.instance.best_view if outcome.instance else None)
        return outcome.verdict != "gave_up", self._board.ended(outcome, picture=picture, **result)

    def _recollect(self) -> Recollection:
        """The memory's graph if it comes promptly, which it will not from a node that has died."""
        self._caller.cancel = Event()
        Timer(_RECOLLECT_WITHIN_S, self._caller.cancel.set).start()
        with suppress(Cancelled, Unavailable):
            return self._roles.memory.recollection()
        return Recollection()


def main() -> None:
    """Run the node."""
    run_node("navigator", NavigatorNode)

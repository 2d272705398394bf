"""One search in the embedded simulator."""

import logging
import time
from collections.abc import Collection
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from oracle_bridge.terminal import TerminalChannel
from oracle_bridge.understanding import understand_goal
from tandem.errors import BadInput
from tandem.folders import prepare
from tandem.roles import Channel, Detector
from tandem_planner.mission import Mission
from tandem_planner.narration import Narrator
from tandem_planner.navigators import NAVIGATORS
from tandem_planner.recording import CONTENTS, Recorder
from tandem_planner.settings import OFFICE_LIMITS, PlannerSettings
from tandem_run.briefing import Briefing
from tandem_run.report import write_report
from tandem_run.rig import Rig
from tandem_run.scoring import episode_record, true_positions
from tandem_run.settings import Settings
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode, stage
from tandem_sim.furniture import CREDIT, Furniture
from tandem_sim.labels import LabelDetector
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.scenes import check_source
from tandem_sim.sensors import CAMERA_WIDTH_PX

log = logging.getLogger(__name__)


def demo(
    goal: str | None = None,
    *,
    scene: str = "home",
    seed: int = 0,
    perception: str = "pixels",
    navigator: str = "belief",
    oracle: str | Channel = "sim",
    settings: Settings | None = None,
    out: Path | None = None,
    cancel: Event | None = None,
) -> dict[str, Any]:
    """Run a search, record it with its report in `out`, and return its episode record.

    Without a goal, the scene and the seed choose one. Setting `cancel` ends the search early.
    """
    settings = settings or Settings()
    _choose("perception", perception, CAMERA_WIDTH_PX)
    _choose("navigator", navigator, NAVIGATORS)
    if isinstance(oracle, str):
        _choose("oracle", oracle, ("sim", "terminal", "speech"))
    reading = None if goal is None else understand_goal(goal)
    check_source(scene, seed)

    furniture = Furniture(settings.simulator.furniture)
    # Loading the models takes a gigabyte for a moment, so it comes before the scene is built.
    models = _models(settings) if perception == "pixels" else None
    episode = stage(scene, seed, furniture, settings.robot, reading)
    goal = goal.strip() if goal else episode.goal
    body = SimulatedBody(episode.world, episode.start, seed)
    detector = models or LabelDetector(body, seed)
    rig = Rig(body, partial(body.frame, CAMERA_WIDTH_PX[perception]), detector, settings)
    planner = _limited_for(episode, settings.planner)
    about = {"goal": goal, "agent": navigator, "model": None, "perception": perception}

    folder = prepare(out, CONTENTS)
    context = {"category": episode.category, "scene": episode.world.scene.name, "credit": CREDIT}
    recorder = Recorder(
        folder,
        about | context | {"settings": settings.model_dump(mode="json")},
        rig,
        planner.run_folder_mb,
    )
    rig.taps.append(recorder)
    try:
        _announce(goal, episode)
        roles = rig.roles(_channel(oracle, episode, body, settings, folder))
        began_s = time.process_time()
        mission = Mission(goal, roles, planner, cancel or Event())
        outcome = mission.run(NAVIGATORS[navigator](planner), [recorder, Narrator()])
        record = (
            about
            | episode_record(episode, body, outcome)
            | {"cpu_s": time.process_time() - began_s}
        )
        rig.share_map()
        recorder.ended(outcome, rig.memory.recollection())
        recorder.event("truth", record=record, **true_positions(episode, body))
    finally:
        report = write_report(folder)
    return record | {"report": str(report)}


def _choose(what: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise BadInput(f"unknown {what} '{value}' (choose from {', '.join(choices)})")


def _models(settings: Settings) -> Detector:
    from grounder.models.detector import PixelDetector  # `labels` runs without torch.

    return PixelDetector(settings.grounder)


def _channel(
    oracle: str | Channel, episode: Episode, body: SimulatedBody, settings: Settings, folder: Path
) -> Channel:
    if not isinstance(oracle, str):
        return oracle
    if oracle == "sim":
        return SimulatedOracle(episode, body, settings.simulator.oracle_error)
    briefing = Briefing(episode, body, folder / "briefing.png")
    briefing.introduce()
    if oracle == "speech":
        from oracle_bridge.speech.channel import SpeechChannel
        from oracle_bridge.speech.voice import Voice

        return SpeechChannel(
            Voice.on_sound_card(settings.oracle), settings.oracle, briefing.before_question
        )
    return TerminalChannel(settings.oracle, briefing.before_question)


def _limited_for(episode: Episode, planner: PlannerSettings) -> PlannerSettings:
    """An office floor allows more, where the user has set no limit of their own."""
    if episode.world.scene.kind != "office":
        return planner
    limits = planner.limits.model_copy(
        update=OFFICE_LIMITS | planner.limits.model_dump(exclude_unset=True)
    )
    return planner.model_copy(update={"limits": limits})


def _announce(goal: str, episode: Episode) -> None:
    scene, copies = episode.world.scene, len(episode.world.scene.instances(episode.category))
    meant = "one of them is meant" if episode.target else "none fits the goal"
    log.info("Goal: %s", goal)
    log.info(
        "Unknown to the robot, %s has %d rooms and %d of that kind; %s.",
        scene.name,
        len(scene.rooms),
        copies,
        meant,
    )

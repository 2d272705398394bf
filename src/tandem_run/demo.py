"""One search in the embedded simulator."""

import logging
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from threading import Event
from typing import Any

from graph_memory.building import buildings_of, place_names
from graph_memory.store import MemoryFile
from grounder.grounder import recognised
from oracle_bridge.goals import understand_goals
from oracle_bridge.terminal import TerminalChannel
from tandem.errors import BadInput, choose
from tandem.folders import prepare
from tandem.pictures import read_picture
from tandem.roles import Channel
from tandem_planner.brief import Brief
from tandem_planner.errand import Errand, overall
from tandem_planner.mission import Outcome
from tandem_planner.narration import Narrator
from tandem_planner.recording import CONTENTS, Recorder
from tandem_run.briefing import Briefing
from tandem_run.conditions import NO_MEMORY, navigator_of
from tandem_run.marks import MARKS
from tandem_run.named_rooms import retargeted, unnamed
from tandem_run.report import write_report
from tandem_run.scoring import Record, together, true_positions
from tandem_run.settings import Settings
from tandem_run.simulation import Simulation, load_models
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.furniture import CREDIT, Furniture
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.scenes import check_source
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.staging import stage
from tandem_sim.suites import GOALS_OF, venue_for

log = logging.getLogger(__name__)

_SHORT_SEARCH = 8
"""The seed of a first demo, which should not keep anyone waiting. Any other defaults to 0."""


def demo(
    goal: str | None = None,
    *,
    picture: Path | None = None,
    scene: str = "home",
    seed: int | None = None,
    draw: int = 0,
    suite: str | None = None,
    perception: str = "pixels",
    navigator: str = "belief",
    oracle: str | Channel = "sim",
    mllm_url: str | None = None,
    mllm_model: str | None = None,
    memory: Path | None = None,
    settings: Settings | None = None,
    out: Path | None = None,
    cancel: Event | None = None,
) -> dict[str, Any]:
    """Run a search, record it with its report in `out`, and return its episode record.

    Without a goal or a picture, the scene, the seed and the draw choose an episode of the `suite`,
    by default `simulator.suite`. Setting `cancel` ends the search early. For goals in a row, the
    record has totals, and each goal's own under `goals`. With a `memory` file, the search is one
    boot of a robot that keeps its memory there.
    """
    settings = (settings or Settings()).with_model(mllm_url, mllm_model)
    choose("perception", perception, CAMERA_WIDTH_PX)
    if isinstance(oracle, str):
        choose("oracle", oracle, ("sim", "terminal", "speech"))
    rgb = None if picture is None else read_picture(picture)
    suite = suite or settings.simulator.suite
    if seed is None:
        bare = (goal, picture, scene, draw, suite) == (None, None, "home", 0, "instance")
        seed = _SHORT_SEARCH if bare else 0
    check_source(scene, seed)
    choose("suite", suite, GOALS_OF)
    if suite != "instance" and (goal is not None or rgb is not None):
        raise BadInput(f"the {suite} suite draws its own goals: give a goal or a suite, not both")
    if memory and navigator == NO_MEMORY:
        raise BadInput(f"{NO_MEMORY} forgets everything, so it cannot keep a memory file")
    errand = Errand(navigator_of(navigator), settings.mllm, cancel or Event())
    with MemoryFile(memory, writing=True) if memory else nullcontext() as file:
        stored = buildings_of(file.boots) if file else []
        understand = partial(understand_goals, places=dict.fromkeys(place_names(stored), False))
        models = cache(partial(load_models, settings, perception))

        def read(text: str) -> list[Brief]:
            return errand.read(text, rgb, understand, lambda seen: recognised(models(), seen))

        briefs = [] if goal is None and rgb is None else read(goal or "")
        furniture = Furniture(settings.simulator.furniture)
        models()  # That takes a gigabyte for a moment, so it comes before the scene is built.
        drawn: list[Episode] = []
        if briefs:
            readings = (unnamed(brief.reading, stored) for brief in briefs)
            episode = stage(scene, seed, furniture, settings.robot, *readings, draw=draw)
            request = briefs[0].text if len(briefs) == 1 or not goal else goal.strip()
        else:
            drawn = GOALS_OF[suite](venue_for(suite, scene, seed, furniture, settings.robot), draw)
            episode, briefs = drawn[0], [read(each.goal)[0] for each in drawn]
            request = ". ".join(brief.text for brief in briefs)
        simulation = Simulation(
            episode, perception, models(), settings, memory=file, forgetful=navigator == NO_MEMORY
        )
        body = simulation.body
        about = {
            "goal": request,
            "agent": navigator,
            "model": errand.model,
            "perception": perception,
        }

        folder = prepare(out, (*CONTENTS, MARKS))
        context = {
            "category": episode.category,
            "scene": episode.world.scene.name,
            "credit": CREDIT,
        }
        recorder = Recorder(
            folder,
            about | context | {"settings": settings.model_dump(mode="json")},
            simulation.rig,
            settings.planner.run_folder_mb,
        )
        simulation.rig.taps.append(recorder)
        errand.listen(recorder.consulted)
        outcomes: list[Outcome] = []
        records: list[Record] = []
        try:
            for brief in briefs:
                if drawn:
                    episode = replace(drawn[len(outcomes)], start=body.true_pose)
                elif outcomes or brief.reading.room in place_names(stored):
                    episode = replace(
                        retargeted(episode, brief.reading, stored), start=body.true_pose
                    )
                _announce(brief, episode)
                recorder.began(brief)
                channel = _channel(oracle, episode, body, settings, folder)
                outcome, record = simulation.pursue(
                    errand, brief, episode, channel, [recorder, Narrator()]
                )
                outcomes.append(outcome)
                records.append(about | record)
                simulation.rig.share_map()
                recorder.ended(outcomes[-1], simulation.rig.memory.recollection())
                recorder.event("truth", record=records[-1], **true_positions(episode, body))
                if outcomes[-1].cancelled:
                    break
        finally:
            report = write_report(folder)
    record = records[0] if len(briefs) == 1 else together(records, overall(briefs, outcomes))
    return record | {"goal": request, "report": str(report)}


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


def _announce(brief: Brief, episode: Episode) -> None:
    scene, copies = episode.world.scene, len(episode.world.scene.instances(episode.category))
    meant = {0: "none fits the goal", 1: "one of them is meant"}.get(
        len(episode.meant), f"any of {len(episode.meant)} will do"
    )
    log.info("Goal: %s", brief.text)
    if brief.reading.avoid:
        log.info("It will keep away from: %s.", ", ".join(brief.reading.avoid))
    log.info(
        "Unknown to the robot, %s has %d rooms and %d of that kind; %s.",
        scene.name,
        len(scene.rooms),
        copies,
        meant,
    )

"""Plays episodes. This is all that a worker does, and it writes nothing."""

from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Event, Lock
from typing import Any

from grounder.grounder import recognised
from oracle_bridge.goals import understand_goals
from tandem.errors import BadInput, TandemError
from tandem_bench.plan import Plan
from tandem_planner.errand import Errand
from tandem_run.conditions import NO_MEMORY, navigator_of
from tandem_run.scoring import Record
from tandem_run.simulation import Simulation, load_models
from tandem_sim.episode import Episode
from tandem_sim.furniture import Furniture
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.suites import GOALS_OF, venue_for
from tandem_sim.venue import NoEpisode

_ALONE = Lock()
"""A worker may have several threads, but they would share its scene and its CPU clock."""
_furniture, _models = lru_cache(maxsize=1)(Furniture), lru_cache(maxsize=1)(load_models)
_venue = lru_cache(maxsize=1)(venue_for)


@dataclass(frozen=True, order=True)
class Job:
    """One agent in one episode."""

    episode: int
    agent: str


class WorkerDied(TandemError):
    """The process that played some episodes ended before they did."""


def play_all(
    plan: Plan, identity: dict[str, Any], jobs: list[Job], forfeit: bool = False
) -> list[list[Record]]:
    """Each job's records. A `forfeit` is scored as a crash at the start, and is not played."""
    with _ALONE:
        if differing := [key for key, value in plan.identity().items() if identity[key] != value]:
            raise BadInput(f"{differing[0]} is not the same on a worker as it is here")
        return [_play(plan, job, forfeit) for job in jobs]


def draw_episode(plan: Plan, episode: int) -> list[Episode]:
    """The goals of one of the plan's episodes."""
    settings = plan.settings
    furniture = _furniture(settings.simulator.furniture)
    for seed in plan.scene_seeds(episode):
        try:
            venue = _venue(plan.suite, plan.scenes, seed, furniture, settings.robot)
            return GOALS_OF[plan.suite](venue, plan.draw(episode))
        except NoEpisode as error:
            refusal = error
    raise refusal


def _play(plan: Plan, job: Job, forfeit: bool) -> list[Record]:
    """What fails before the robot moves, such as a missing model, stops the run instead."""
    settings = plan.settings
    errand = Errand(navigator_of(job.agent), settings.mllm, Event())
    models = _models(settings, plan.perception)
    goals, seen = draw_episode(plan, job.episode), bool(models or errand.model)
    simulation = Simulation(
        goals[0], plan.perception, models, settings, colour=seen, forgetful=job.agent == NO_MEMORY
    )
    about = {"agent": job.agent, "model": errand.model, "perception": plan.perception}
    records = []
    for goal in goals:
        episode = replace(goal, start=simulation.body.true_pose)
        try:
            if forfeit:
                raise WorkerDied("its process died at each try")
            (brief,) = errand.read(
                episode.goal, None, understand_goals, lambda rgb: recognised(models, rgb)
            )
            person = SimulatedOracle(episode, simulation.body, settings.simulator.oracle_error)
            record = simulation.pursue(errand, brief, episode, person)[1]
        except Exception as error:  # A crashed episode is a failed episode.
            record = simulation.crashed(episode, error)
        records.append(about | record | {"episode": job.episode})
    return records

"""A robot that is switched on again in a place that it has stored. `--help` lists the steps."""

import json
import math
import pickle
import shutil
import time
from dataclasses import replace
from functools import cache
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import click
import numpy as np

from graph_memory.memory import GraphMemory
from graph_memory.store import MemoryFile
from oracle_bridge.goals import understand_goals
from tandem.dialogue import Reading
from tandem.geometry import wrap
from tandem.robot import Robot
from tandem.sensing import Observation
from tandem_planner.brief import Brief
from tandem_planner.errand import Errand
from tandem_run.settings import Settings
from tandem_run.simulation import Simulation
from tandem_sim.furniture import Furniture
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.scenes import load_scene
from tandem_sim.venue import Venue

furniture = cache(Furniture)
WALK_M = 15.0
ABSENT = "Find a trombone"
RIGHT_M, RIGHT_RAD = 0.5, math.radians(5)
folder_argument = click.argument("folder", type=click.Path(path_type=Path))


class Tape:
    """What the memory is fed over the first metres, with the truth that the scorer needs."""

    def __init__(self, body):
        self.body, self.events = body, []

    def moved(self, pose):
        pass

    def observed(self, frame, observation):
        self.mapped(observation)

    def mapped(self, event):
        body = self.body
        if body.path_m <= WALK_M:
            self.events.append((event, body.path_m, body.odometry, body.true_pose))


def search(episode, goal=None, file=None, **limits):
    settings = Settings(planner={"limits": limits})
    simulation = Simulation(episode, "labels", None, settings, colour=False, memory=file)
    simulation.rig.taps.append(tape := Tape(simulation.body))
    (goal,) = understand_goals(goal or episode.goal)
    errand, oracle = (
        Errand("belief", settings.mllm, Event()),
        SimulatedOracle(episode, tape.body, 0),
    )
    _, record = simulation.pursue(errand, Brief(goal.text, goal.reading), episode, oracle)
    simulation.rig.share_map()
    return record, tape.events


def venue(scene, seed, goal=None):
    return Venue(load_scene(scene, seed, furniture(), goal), seed, furniture(), Robot())


def described(episode):
    """Such as "Find the red mug"."""
    return f"Find the {episode.world.scene.items[episode.target.index].colour} {episode.category}"


def copied(path, scratch):
    return MemoryFile(Path(shutil.copy(path, scratch)), writing=True)


@click.group()
def main():
    """Run `record` first. The other steps read its folder."""


@main.command()
@folder_argument
@click.option("--scene", default="home")
@click.option("--seed", default=2000, help="Of the first building.")
@click.option("--buildings", default=15)
def record(folder, scene, seed, buildings):
    """Store each building, by a search for something absent. Then start twice without that."""
    for number in range(seed, seed + buildings):
        place, stem = venue(scene, number), folder / f"{scene}-{number}"
        first = place.episode(0)
        with MemoryFile(stem.with_suffix(".db"), writing=True) as file:
            search(replace(first, target=None), ABSENT, file, questions=0)
        afresh, same = search(second := place.episode(1), described(second))
        # With another kind stocked first, every loose thing is another or is somewhere else.
        changed = venue(scene, number, Reading("suitcase")).episode(2)
        changed = replace(changed, target=None)
        tapes = {"same": same, "rearranged": search(changed, ABSENT, path_m=WALK_M, questions=0)[1]}
        kept = {"scene": scene, "seed": number, "start": first.start, "afresh": afresh}
        stem.with_suffix(".pickle").write_bytes(pickle.dumps(kept | {"tapes": tapes}))
        print(stem.name, flush=True)


def recorded(folder):
    paths = sorted(folder.glob("*.pickle"))
    return [(path.with_suffix(".db"), pickle.loads(path.read_bytes())) for path in paths]


def replayed(path, tape):
    """At the first moment that it takes itself to be located: the frame, and the tape's event."""
    with TemporaryDirectory() as scratch, copied(path, scratch) as file:
        file.write = lambda *_: None  # Only the decision is measured.
        memory = GraphMemory(Settings().memory, file)
        for event, *truth in tape:
            (memory.on_observation if isinstance(event, Observation) else memory.on_map)(event)
            if memory.stored_map:
                return memory._past.locator.frame, *truth
    return None


@main.command()
@folder_argument
def locate(folder):
    """Replay each start against its own building."""
    runs = []
    for path, kept in recorded(folder):
        for kind, tape in kept["tapes"].items():
            began_s, run = time.process_time(), {"building": path.stem, "kind": kind}
            if found := replayed(path, tape):
                frame, path_m, odometry, true_pose = found
                believed = kept["start"].then(frame).then(odometry)
                error = (
                    believed.distance_to(true_pose.xy),
                    wrap(believed.yaw_rad - true_pose.yaw_rad),
                )
                run |= {"path_m": path_m, "error_m": error[0], "error_rad": abs(error[1])}
            right = bool(found) and run["error_m"] < RIGHT_M and run["error_rad"] < RIGHT_RAD
            runs.append(run | {"right": right, "cpu_s": time.process_time() - began_s})
            print(json.dumps(runs[-1]), flush=True)
    located = [run for run in runs if "path_m" in run]
    summary = {"runs": len(runs), "located": len(located), "right": sum(r["right"] for r in runs)}
    for key in ("path_m", "error_m", "cpu_s"):
        summary[f"median and most {key}"] = np.percentile(
            [r[key] for r in located], (50, 100)
        ).tolist()
    print(json.dumps(summary))


@main.command()
@folder_argument
@click.option("--runs", default=100)
def elsewhere(folder, runs):
    """Replay starts against other buildings, all made by the same generator."""
    pairs, accepted = list(permutations(recorded(folder), 2)), 0
    chosen = np.random.default_rng(0).permutation(len(pairs))[:runs]
    for (path, _), (own, kept) in (pairs[n] for n in chosen):
        if replayed(path, max(kept["tapes"].values(), key=len)):
            accepted += 1
            print(json.dumps({"in": own.stem, "took it for": path.stem}), flush=True)
    print(json.dumps({"runs": len(chosen), "accepted": accepted}))


@main.command()
@folder_argument
def again(folder):
    """Repeat each building's second search, with its memory file."""
    pairs, keys = [], ("success", "path_m", "sim_time_s", "collisions", "weighted_success")
    for path, kept in recorded(folder):
        with TemporaryDirectory() as scratch, copied(path, scratch) as file:
            second = venue(kept["scene"], kept["seed"]).episode(1)
            stored, _ = search(second, described(second), file)
        pairs.append([[record[key] for key in keys] for record in (kept["afresh"], stored)])
        print(path.stem, json.dumps(pairs[-1]), stored["reason"], flush=True)
    means = (dict(zip(keys, mean, strict=True)) for mean in np.mean(pairs, axis=0).tolist())
    print(json.dumps(dict(zip(("afresh", "stored"), means, strict=True))))


if __name__ == "__main__":
    main()

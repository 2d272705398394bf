"""The stages of a search in one process, in a building that the robot has already mapped."""

import math
from functools import partial
from threading import Event

import numpy as np

from oracle_bridge.understanding import understand_goal
from tandem.camera import DepthView, Intrinsics
from tandem.geometry import Pose
from tandem.roles import Detector
from tandem_bench.speed.stopwatch import Stopwatch, Timing
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.brief import Brief
from tandem_planner.mission import Mission
from tandem_planner.settings import Limits
from tandem_run.rig import Rig
from tandem_run.settings import Settings
from tandem_run.simulation import Simulation
from tandem_sim import sensors
from tandem_sim.episode import Episode
from tandem_sim.furniture import Furniture
from tandem_sim.oracle import SimulatedOracle
from tandem_sim.staging import stage

_TOUR_SPACING_M, _TOUR_VIEWS = 4.0, 5
_SEARCH = Limits(questions=0, path_m=30)
_NOWHERE = "Find a violin"
"""No scene has one, so the search lasts until its limit."""
_D435 = Intrinsics.from_fov(69, 54, 640, 480)
_FRAMES = 30


def time_stages(scene: str, seed: int, models: Detector | None, settings: Settings) -> list[Timing]:
    """With `models`, perception is timed too, on frames of its own."""
    episode = stage(scene, seed, Furniture(settings.simulator.furniture), settings.robot)
    simulation = Simulation(episode, "labels", None, settings, colour=False)
    rig, watch = simulation.rig, Stopwatch()
    brief = Brief(_NOWHERE, understand_goal(_NOWHERE))
    navigator = partial(BeliefNavigator, settings.planner)

    def search(limits: Limits, decider: BeliefNavigator) -> None:
        planner = settings.planner.model_copy(update={"limits": limits})
        roles = rig.roles(SimulatedOracle(episode, simulation.body))
        Mission(brief, roles, planner, Event()).run(decider)

    search(Limits(path_m=2), navigator())  # This has the numeric code compiled or loaded.
    _tour(rig, episode)
    timed = navigator()
    for name, owner, method in (
        ("decision", timed, "decide"),
        ("places and frontiers", rig.executor, "places"),
        ("lidar sweep into the map", rig.executor, "on_scan"),
        ("coverage of a key frame", rig.executor, "on_observation"),
        ("fusion of a key frame", rig.memory, "on_observation"),
        ("map with rooms", rig.executor, "snapshot"),
        ("safety gate", rig.gate, "output"),
    ):
        watch.attach(name, owner, method)
    search(_SEARCH, timed)
    _time_frames(rig, episode, models, settings, watch)
    return watch.timings("Python", scene)


def _tour(rig: Rig, episode: Episode) -> None:
    """Set the robot down all over the building, which maps it sooner than walking would."""
    roomy = episode.reach.roomy
    offsets = np.abs(roomy / _TOUR_SPACING_M % 1 - 0.5).max(axis=1)
    central = roomy[np.argsort(offsets, kind="stable")]
    firsts = np.unique(central // _TOUR_SPACING_M, axis=0, return_index=True)[1]
    for x, y in [*central[firsts].tolist(), episode.start.xy]:
        for view in range(_TOUR_VIEWS):
            _put(rig, episode, Pose(x, y, view * math.tau / _TOUR_VIEWS))
            rig.sense()
    rig.share_map()


def _put(rig: Rig, episode: Episode, pose: Pose) -> None:
    rig.body.true_pose, rig.body.odometry = pose, episode.start.step_to(pose)
    rig.body.tick()
    rig.executor.on_odometry(rig.body.odometry)


def _time_frames(
    rig: Rig, episode: Episode, models: Detector | None, settings: Settings, watch: Stopwatch
) -> None:
    """Frames of the real camera's size, from random spots."""
    body, rng = rig.body, np.random.default_rng(episode.seed)
    seeing = Simulation(episode, "pixels", models, settings).rig.grounder if models else None
    for frame, (x, y) in enumerate(rng.choice(episode.reach.roomy, _FRAMES).tolist()):
        _put(rig, episode, Pose(x, y, rng.uniform(-math.pi, math.pi)))
        depth_m = sensors.noisy_depth(episode.world.depth(body.true_camera_pose, _D435), rng)
        view = DepthView(depth_m, _D435, body.believed(settings.robot.camera_mount))
        with watch.timing("640 x 480 depth into the map"):
            rig.executor.on_depth(view)
        if seeing:
            seeing.watch_for(episode.category, ())
            picture = body.frame(sensors.FULL_WIDTH_PX)
            with (watch if frame else Stopwatch()).timing("perception of a key frame"):
                seeing.observe(picture)

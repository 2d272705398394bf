"""A robot in an episode: what the demo and the benchmark both run."""

import time
from collections.abc import Sequence
from functools import partial

from graph_memory.store import MemoryFile
from grounder.loading import load_detector
from tandem.errors import first_line
from tandem.roles import Channel, Detector
from tandem_planner.brief import Brief
from tandem_planner.errand import Errand
from tandem_planner.mission import Outcome, Witness
from tandem_run.conditions import planner_for
from tandem_run.rig import Rig
from tandem_run.room_search import RoomSearch
from tandem_run.scoring import Record, episode_record, on_its_own, position_named
from tandem_run.settings import Settings
from tandem_run.trail import Trail
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.labels import LabelDetector
from tandem_sim.sensors import CAMERA_WIDTH_PX


class Simulation:
    """The body at an episode's start, with the roles wired to it. It scores each goal."""

    def __init__(
        self,
        episode: Episode,
        perception: str,
        models: Detector | None,
        settings: Settings,
        colour: bool = True,
        memory: MemoryFile | None = None,
        forgetful: bool = False,
    ) -> None:
        """Without `colour` the frames are black, which is faster where nothing looks at them.

        A `forgetful` robot gets fresh roles for each goal: a new map, coverage and memory.
        """
        self.body = SimulatedBody(episode.world, episode.start, episode.noise_seed)
        camera = partial(self.body.frame, CAMERA_WIDTH_PX[perception], colour)
        detector = models or LabelDetector(self.body, episode.noise_seed)
        self._wire = partial(Rig, self.body, camera, detector, settings, memory)
        self.rig = self._wire()
        self._planner, self._forgetful = settings.planner, forgetful
        self._records: list[Record] = []
        self._begin(episode)

    def pursue(
        self,
        errand: Errand,
        brief: Brief,
        episode: Episode,
        channel: Channel,
        witnesses: Sequence[Witness] = (),
    ) -> tuple[Outcome, Record]:
        """Search for one goal from where the robot stands."""
        self._begin(episode)
        if self._forgetful and self._records:
            taps, self.rig = self.rig.taps, self._wire()
            self.rig.taps = taps
        planner = planner_for(episode, len(self._records), self._planner)
        self.rig.taps += [self._trail, self._search]
        try:
            roles = self.rig.roles(channel)
            outcome = errand.pursue(brief, roles, planner, [*witnesses, self._trail])
        finally:
            self.rig.taps.remove(self._trail)
            self.rig.taps.remove(self._search)
        return outcome, self._scored(episode, outcome) | {"goal": brief.text}

    def crashed(self, episode: Episode, error: Exception) -> Record:
        """The record of a goal that `error` cut short, with the robot where it then stood."""
        if self._episode is not episode:
            self._begin(episode)
        reason = f"{type(error).__name__}: {first_line(error)}"
        record = self._scored(episode, Outcome("gave_up", reason, tuple(self._trail.exchanges)))
        return record | {"goal": episode.goal, "failure": "crashed", "diagnosis": None}

    def _begin(self, episode: Episode) -> None:
        self._trail, self._search = Trail(episode, self.body), RoomSearch(episode, self.body)
        self._episode, self._began_s = episode, time.process_time()

    def _scored(self, episode: Episode, outcome: Outcome) -> Record:
        cpu_s = time.process_time() - self._began_s
        record: Record = episode_record(episode, self.body, outcome) | {"cpu_s": cpu_s}
        record |= self._trail.fields(position_named(outcome), record["failure"])
        record |= self._search.fields(record["right_verdict"])
        self._records.append(on_its_own(record, self._records))
        return self._records[-1]


def load_models(settings: Settings, perception: str) -> Detector | None:
    """The real detector, if this kind of perception uses it."""
    return load_detector(settings.grounder) if perception == "pixels" else None

"""What a benchmark run measures. Two runs with the same plan give the same records."""

import hashlib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from tandem.errors import BadInput, choose
from tandem.settings import flattened
from tandem_bench.suites import SUITES
from tandem_run.settings import Settings
from tandem_sim.scenes import check_source, scene_count, scene_files
from tandem_sim.sensors import CAMERA_WIDTH_PX

SPLITS = ("all", "tuning", "held-out")
PER_SCENE = 5
MOST_SCENES = 10_000
STAND_INS = 5
"""A scene that holds no episode is replaced by another, up to this many times less one."""
_FOLLOWING = 4
_HALF = MOST_SCENES * STAND_INS
"""Each `--seed` owns twice this many scene seeds: those for tuning, then the held-out ones."""
_MEASURED = (
    "graph_memory", "grounder", "metric_executor", "oracle_bridge", "tandem", "tandem_llm",
    "tandem_planner", "tandem_run", "tandem_safety", "tandem_sim", "tandem_bench.suites",
)  # fmt: skip


@dataclass(frozen=True)
class Plan:
    """All that decides the results, other than which episodes and agents are asked for."""

    suite: str
    scenes: str
    split: str
    seed: int
    per_scene: int
    perception: str
    settings: Settings
    simulator: str = "embedded"

    def __post_init__(self) -> None:
        choose("suite", self.suite, SUITES)
        choose("split", self.split, SPLITS)
        choose("perception", self.perception, CAMERA_WIDTH_PX)
        check_source(self.scenes, self.seed)
        if self.per_scene < 1:
            raise BadInput(f"a scene must serve at least one episode, not {self.per_scene}")
        if self.split != "all" and scene_count(self.scenes) == 1:
            raise BadInput(f"{self.scenes} holds one scene, which cannot be split")

    def scene_seed(self, episode: int, stand_in: int = 0) -> int:
        """The seed of an episode's scene. Of a file's houses, the first half are for tuning."""
        number = 2 * _HALF * self.seed + episode // self.per_scene + stand_in * MOST_SCENES
        count = scene_count(self.scenes)
        if count is None or self.split == "all":
            return number + _HALF * (self.split == "held-out")
        houses = range(count // 2) if self.split == "tuning" else range(count // 2, count)
        turn, place = divmod(number, len(houses))
        return turn * count + houses[place]

    def scene_seeds(self, episode: int) -> list[int]:
        """An episode's scene, then its stand-ins, and then those of the scenes that follow it."""
        steps = range(0, _FOLLOWING * self.per_scene, self.per_scene)
        return [
            self.scene_seed((episode + step) % (MOST_SCENES * self.per_scene), stand_in)
            for step in steps
            for stand_in in range(STAND_INS)
        ]

    def draw(self, episode: int) -> int:
        return episode if SUITES[self.suite].stratified else episode % self.per_scene

    def identity(self) -> dict[str, Any]:
        """The plan as this machine sees it. A file may move, and so may the model's server."""
        paths, settings = scene_files(self.scenes), self.settings.model_dump(mode="json")
        return {
            "suite": self.suite,
            "scenes": Path(self.scenes).name,
            "the scenes' content": _digest(paths) if paths else None,
            "split": self.split,
            "seed": self.seed,
            "per-scene": self.per_scene,
            "perception": self.perception,
            "simulator": self.simulator,
            **{name: _at(settings, name) for name, _, _ in flattened(self.settings)},
            "mllm.url": self.settings.mllm.url and "given",
            "simulator.furniture": None,
            "Tandem's code": _code(),
        }


def for_benchmark(settings: Settings, suite: str, oracle_error: float | None) -> Settings:
    """With the suite named, for a replay, and with no falling back from a model to `belief`."""
    choose("suite", suite, SUITES)
    fixed = {
        "mllm.fallback": False if settings.mllm.url else None,
        "simulator.oracle_error": oracle_error,
        "simulator.suite": None if suite == settings.simulator.suite else suite,
    }
    return settings.with_options(fixed)


def _at(values: Any, name: str) -> Any:
    for key in name.split("."):
        values = values[key]
    return values


def _digest(paths: list[Path]) -> str:
    digest = hashlib.sha256()
    for path in paths:
        try:
            digest.update(path.read_bytes())
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from error
    return digest.hexdigest()[:12]


@cache
def _code() -> str:
    """A digest of the code and the data that an episode runs."""
    paths = [path for name in _MEASURED for path in sorted(Path(str(files(name))).rglob("*"))]
    return _digest([path for path in paths if path.suffix in {".py", ".yaml", ".txt"}])

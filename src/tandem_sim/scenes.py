"""Turns the name of a scene and a seed into a furnished scene."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from tandem.dialogue import Reading
from tandem.errors import BadInput
from tandem_sim import floor_plans, procthor
from tandem_sim.furnishing import furnish, scatter, stock
from tandem_sim.furniture import Furniture
from tandem_sim.placing import Placer
from tandem_sim.scene import Scene

_GENERATORS: dict[str, Callable[[str, np.random.Generator], Scene]] = {
    "home": floor_plans.home,
    "office": floor_plans.office,
    "large-office": partial(floor_plans.office, wings=4, rooms_a_side=10),
}
_ASSETS = "asset-database.json"
_USD_ENDINGS = (".usd", ".usda", ".usdc", ".usdz")
_PROCTHOR_ENDINGS = (".json", ".jsonl", ".json.gz", ".jsonl.gz")


def check_source(source: str, seed: int) -> None:
    """Refuse what cannot be a scene, before anything is downloaded."""
    if seed < 0:
        raise BadInput(f"the seed cannot be negative, and is {seed}")
    if source in _GENERATORS:
        return
    if not source.endswith(_PROCTHOR_ENDINGS + _USD_ENDINGS):
        raise BadInput(
            f"unknown scene '{source}' (choose {', '.join(_GENERATORS)}, or a ProcTHOR file: "
            f"{', '.join(_PROCTHOR_ENDINGS)}; or a USD stage: {', '.join(_USD_ENDINGS)})"
        )
    if not Path(source).is_file():
        raise BadInput(f"there is no scene file {source}")
    if is_stage(source):
        scene_files(source)
    else:
        procthor.read_house(Path(source), seed)


def is_stage(source: str) -> bool:
    """Whether it names a USD file."""
    return source.endswith(_USD_ENDINGS)


def located(source: str) -> str:
    """The same source, from any working directory."""
    return source if source in _GENERATORS else str(Path(source).absolute())


def scene_files(source: str) -> list[Path]:
    """The files that a source's scenes are read from."""
    if is_stage(source):
        from tandem_sim.usd.opening import stage_files  # Importing USD takes a while.

        return stage_files(Path(source))
    return [] if source in _GENERATORS else [Path(source), Path(source).with_name(_ASSETS)]


@lru_cache(maxsize=1)
def scene_count(source: str) -> int | None:
    """How many buildings a source has; None if there is no end to them."""
    if source in _GENERATORS:
        return None
    return 1 if is_stage(source) else len(procthor.house_texts(Path(source)))


def load_scene(
    source: str,
    seed: int,
    furniture: Furniture,
    goal: Reading | None = None,
    later: Sequence[Reading] = (),
) -> Scene:
    """A scene, stocked with several of the goal's category if that is a loose thing.

    A stage is taken as it stands.
    """
    if is_stage(source):
        from tandem_sim.usd.reading import read_stage

        return read_stage(Path(source))
    rng = np.random.default_rng([seed, 1])
    if source in _GENERATORS:
        placer = Placer(_GENERATORS[source](f"{source}-{seed}", rng), furniture, rng)
        furnish(placer)
    else:
        path = Path(source)
        house, index = procthor.read_house(path, seed)
        placer = Placer(procthor.floor_plan(house, f"{path.name}#{index}"), furniture, rng)
        procthor.add_objects(house, path.with_name(_ASSETS), placer)
    goal = goal or Reading()
    scatter(placer, goal.category, goal.room)
    for other in later:
        stock(placer, other.category, other.room)
    return placer.scene

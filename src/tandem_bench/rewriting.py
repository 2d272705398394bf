"""VLN-NF's Rewrite + Verify: makes true goals false where a scene's objects are not all known."""

import json
import shlex
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import Any

import numpy as np

from oracle_bridge.goals import understand_goals
from tandem.errors import BadInput, ModelFailure, choose
from tandem.folders import prepare
from tandem.vocabulary import ROOMS
from tandem_bench.metrics import Measure, measured
from tandem_bench.substitutes import Proposer, by_model, by_priors, worded
from tandem_bench.verifier import Verifier
from tandem_llm.client import ModelClient, check_model
from tandem_run.scoring import Record
from tandem_run.settings import Settings
from tandem_run.simulation import load_models
from tandem_sim.furniture import Furniture
from tandem_sim.premises import premise_episode
from tandem_sim.scenes import check_source, located
from tandem_sim.sensors import CAMERA_WIDTH_PX
from tandem_sim.suites import venue_for
from tandem_sim.venue import NoEpisode, Venue

GOALS = "goals.jsonl"
_MOST_PROPOSALS = 10
_FEASIBLE_DRAWS = (0, 2, 4)
_MOST_BARREN_SCENES = 20
_MEASURES = (
    Measure("error", "The accepted substitute is there", lambda r: r["present"], "rate"),
    Measure(
        "unverified_error", "The first proposal is there", lambda r: r["first_present"], "rate"
    ),
    Measure("proposals", "Proposals for a goal", lambda r: len(r["proposals"])),
)
_Original = tuple[Venue, str, str]
"""A scene, and the category and the type of room of a goal that is true in it."""


def rewrite(
    goals: Sequence[str] = (),
    *,
    scene: str = "home",
    seed: int = 0,
    episodes: int = 30,
    perception: str = "pixels",
    settings: Settings | None = None,
    out: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Rewrite the goals in one scene; or, given none, `episodes` drawn from that seed onwards.

    The scene's own labels take no part in the choice. They audit it afterwards.
    """
    settings = settings or Settings()
    choose("perception", perception, CAMERA_WIDTH_PX)
    check_source(scene, seed)
    claims, client = [_claim(text) for text in goals], _client(settings)
    models = load_models(settings, perception)
    furniture = Furniture(settings.simulator.furniture)

    def venues(number: int) -> Venue:
        return venue_for("not-found", scene, seed + number, furniture, settings.robot)

    originals = _given(venues(0), claims) if claims else islice(_drawn(venues), episodes)
    path, records = prepare(out, (GOALS,)) / GOALS, []
    for number, (venue, name, room) in enumerate(originals):
        progress(number, len(claims) or episodes)
        rooms = venue.world.scene.rooms_of(room)
        propose = by_model(client) if client else by_priors(np.random.default_rng([seed, number]))
        record = {"scene": venue.world.scene.name, "seed": venue.seed, "room": room}
        record |= {"original": worded(name, room)}
        record |= _substituted(name, room, propose, Verifier(venue, rooms, models))
        records.append(record | _audit(record, venue) | {"demo": _demo(record, scene, perception)})
        with path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(records[-1]) + "\n")
    return {
        "perception": perception,
        "model": client and client.model,
        "episodes": len(records),
        "rewritten": sum(record["goal"] is not None for record in records),
        **measured(records, _MEASURES),
        "goals": records,
        "file": str(path),
    }


def _substituted(name: str, room: str, propose: Proposer, verifier: Verifier) -> Record:
    """Propose until the detector finds none."""
    proposals: list[str] = []
    problem = "the detector saw every proposal"
    if not verifier.can_look:
        return {"goal": None, "proposals": [], "problem": f"the robot cannot enter every {room}"}
    try:
        while len(proposals) < _MOST_PROPOSALS and (other := propose(room, [name, *proposals])):
            proposals.append(other)
            if not verifier.sees(other):
                return {"goal": worded(other, room), "proposals": proposals, "problem": None}
    except ModelFailure as error:
        problem = f"the model failed: {error}"
    return {"goal": None, "proposals": proposals, "problem": problem}


def _audit(record: Record, venue: Venue) -> Record:
    scene, proposals = venue.world.scene, record["proposals"]
    there = {scene.items[n].category for n in scene.items_in(scene.rooms_of(record["room"]))}
    return {
        "present": proposals[-1] in there if record["goal"] else None,
        "first_present": proposals[0] in there if proposals else None,
    }


def _demo(record: Record, scene: str, perception: str) -> str | None:
    options = ["--scene", located(scene), "--seed", str(record["seed"]), "--perception", perception]
    return shlex.join(["tandem", "demo", record["goal"], *options]) if record["goal"] else None


def _claim(text: str) -> tuple[str, str]:
    first, *more = understand_goals(text)
    name, room = first.reading.category, first.reading.room
    if more or not name or not room or room not in ROOMS:
        raise BadInput(
            f"{text[:80]!r} must name one thing and a type of room: "
            "try, for example, 'Find the kettle in the kitchen'"
        )
    return name, room


def _client(settings: Settings) -> ModelClient | None:
    if not settings.mllm.url and not settings.mllm.model:
        return None
    return check_model(settings.mllm, pictures=False)


def _given(venue: Venue, claims: Sequence[tuple[str, str]]) -> list[_Original]:
    scene = venue.world.scene
    for _, room in claims:
        if not scene.rooms_of(room):
            kinds = ", ".join(sorted({own.kind for own in scene.rooms}))
            raise BadInput(f"{scene.name} has no {room} (choose from {kinds})")
    return [(venue, name, room) for name, room in claims]


def _drawn(venues: Callable[[int], Venue]) -> Iterator[_Original]:
    """Feasible episodes of the not-found suite, a few from each scene."""
    fruitful = 0
    for number in count():
        if number - fruitful >= _MOST_BARREN_SCENES:
            raise NoEpisode("the scenes have no loose thing to ask for: give the goals to rewrite")
        try:
            venue = venues(number)
        except NoEpisode:
            continue
        for draw in _FEASIBLE_DRAWS:
            with suppress(NoEpisode):
                episode, fruitful = premise_episode(venue, draw), number
                yield venue, episode.category, episode.room or ""

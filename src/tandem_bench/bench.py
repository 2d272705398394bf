"""Runs a benchmark: hands out the episodes that its folder lacks, and reports on all."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from tandem.errors import BadInput, Cancelled, Unavailable
from tandem_bench.ledger import Ledger, open_ledger
from tandem_bench.plan import MOST_SCENES, PER_SCENE, Plan, for_benchmark
from tandem_bench.playing import Job, WorkerDied, play_all
from tandem_bench.report import write_report
from tandem_bench.suites import SUITES
from tandem_bench.workers import Workers, hire
from tandem_planner.navigators import agent_named
from tandem_run.conditions import navigator_of
from tandem_run.scoring import Record
from tandem_run.settings import Settings
from tandem_sim.scenes import located

_MOST_IN_A_BATCH = 10
_BATCHES_PER_WORKER = 3
_TRIES = 3
"""An episode whose process dies this often has crashed."""
_NEW_WORKERS_S = 5.0


@dataclass(frozen=True)
class _Batch:
    """Jobs in one scene, which a worker loads once for all of them."""

    jobs: list[Job]
    deaths: int = 0


def bench(
    *,
    suite: str = "instance",
    scenes: str | None = None,
    split: str = "all",
    episodes: int = 100,
    per_scene: int = PER_SCENE,
    seed: int = 0,
    perception: str = "pixels",
    agents: Sequence[str] = ("belief",),
    oracle_error: float | None = None,
    settings: Settings | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: Path | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    """Run each agent in each episode, write `episodes.jsonl` and the report, and summarise them.

    Workers are spawned, so a script must call this under `if __name__ == "__main__"`.
    """
    settings = for_benchmark(settings or Settings(), suite, oracle_error)
    plan = Plan(
        suite, located(scenes or SUITES[suite].scenes), split, seed, per_scene, perception, settings
    )
    if not agents:
        raise BadInput("name at least one agent, such as belief")
    for agent in agents:
        agent_named(navigator_of(agent), settings.mllm)
    if not 1 <= episodes <= MOST_SCENES * per_scene:
        raise BadInput(f"the episodes must number from 1 to {MOST_SCENES * per_scene:,}")
    wanted = [Job(n, agent) for n in range(episodes) for agent in dict.fromkeys(agents)]
    with hire(jobs, scheduler) as workers, open_ledger(out, plan) as ledger:
        due = [job for job in wanted if job not in ledger.done]
        try:
            progress(len(wanted) - len(due), len(wanted))
            for count, records in enumerate(_played(ledger, due, workers), 1):
                ledger.add(records)
                progress(len(wanted) - len(due) + count, len(wanted))
        except (KeyboardInterrupt, Unavailable) as error:
            kind, cause = (Unavailable, error) if str(error) else (Cancelled, "interrupted")
            raise kind(f"{cause}; to go on, run it again with --out {ledger.folder}") from error
        finally:
            ledger.tidy()
            summary = write_report(ledger, agents) if ledger.done else {}
    return summary


def _played(ledger: Ledger, due: list[Job], workers: Workers) -> Iterator[list[Record]]:
    """Each job's records, once, as they come."""
    waiting = deque(_batches(due, ledger.plan.per_scene, workers.places()))
    running: dict[Future[Any], _Batch] = {}
    while waiting or running:
        for _ in range(min(len(waiting), workers.places() - len(running))):
            batch = waiting.popleft()
            call = partial(
                play_all, ledger.plan, ledger.identity, batch.jobs, batch.deaths >= _TRIES
            )
            running[workers.submit(call)] = batch
        for future in wait(running, _NEW_WORKERS_S, FIRST_COMPLETED).done:
            batch = running.pop(future)
            try:
                yield from workers.result(future)
            except WorkerDied as error:
                if batch.deaths >= _TRIES:
                    raise Unavailable("workers die before a search begins") from error
                waiting.extendleft(_Batch([job], batch.deaths + 1) for job in batch.jobs)


def _batches(due: list[Job], per_scene: int, workers: int) -> Iterator[_Batch]:
    """Small enough that every worker has several, and that a kill wastes little."""
    size = min(math.ceil(len(due) / (_BATCHES_PER_WORKER * workers)), _MOST_IN_A_BATCH)
    for _, group in groupby(due, lambda job: job.episode // per_scene):
        jobs = list(group)
        yield from (_Batch(jobs[first : first + size]) for first in range(0, len(jobs), size))

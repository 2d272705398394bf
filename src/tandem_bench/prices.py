"""TANDEM's cue mining: from annotation files to a settings file of prices."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import asdict
from pathlib import Path
from threading import Event
from typing import Any

import yaml

from tandem.errors import BadInput, Cancelled, ModelFailure
from tandem.text import printable
from tandem_bench.corpora import Passage, read_corpus
from tandem_bench.cues import KINDS, Cue, cue_prompt, label
from tandem_bench.utility import LEAST_CUES, worths
from tandem_llm.client import ModelClient, check_model
from tandem_llm.consultant import Consultant
from tandem_llm.settings import ModelSettings
from tandem_llm.usage import Usage

_MOST_FAILURES = 10
"""So many passages in a row without labels mean that the model or its server is not up to it."""
Progress = Callable[[int, int], None]
"""Is told how many passages are done, and of how many."""


def mine_prices(
    files: Sequence[Path],
    model: ModelSettings,
    out: Path,
    *,
    limit: int = 500,
    jobs: int = 4,
    progress: Progress = lambda done, total: None,
) -> dict[str, Any]:
    """Label up to `limit` passages of each corpus, and write `prices.yaml` into `out`.

    Labels go to `cues.jsonl` there as they come, and a later call asks only for those it lacks.
    """
    passages = _sample([passage for file in files for passage in read_corpus(file)], limit)
    client = check_model(model, pictures=False)
    try:
        out.mkdir(parents=True, exist_ok=True)
        log = _Log(out / "cues.jsonl", client.model)
    except OSError as error:
        raise BadInput(f"cannot write to {out}: {error.strerror}") from error
    usage = _label_all(passages, client, log, jobs, progress)

    labelled = [passage for passage in passages if log.cues(passage) is not None]
    types = worths([cue for passage in labelled for cue in log.cues(passage) or ()])
    if sum(worth.cues >= LEAST_CUES for worth in types.values()) < 2:
        raise ModelFailure(
            f"too few cues to compare: {len(labelled)} of {len(passages)} passages were labelled, "
            f"and two types need {LEAST_CUES} cues each"
        )
    corpora = dict(Counter(passage.corpus for passage in labelled))
    prices = {kind: worth.price for kind, worth in types.items()}
    sources = ", ".join(f"{name} {count}" for name, count in corpora.items())
    (out / "prices.yaml").write_text(
        f"# Model-labelled by {printable(client.model, 100)}. Passages: {sources}.\n"
        + yaml.safe_dump({"planner": {"prices": prices}}, sort_keys=False),
        encoding="utf-8",
    )
    return {
        "prices": prices,
        "types": {kind: asdict(worth) for kind, worth in types.items()},
        "unmined": [kind for kind, worth in types.items() if worth.cues < LEAST_CUES],
        "passages": corpora,
        "unlabelled": len(passages) - len(labelled),
        "model": client.model,
        "model_calls": usage.calls,
        "model_tokens": usage.tokens,
        "file": str(out / "prices.yaml"),
    }


def _digest(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:20]


def _sample(passages: Sequence[Passage], limit: int) -> list[Passage]:
    """The same whatever the files' order, and a larger limit keeps what a smaller one chose."""
    taken: Counter[str] = Counter()
    chosen = []
    for passage in sorted(set(passages), key=lambda p: _digest(p.text, p.corpus)):
        taken[passage.corpus] += 1
        if taken[passage.corpus] <= limit:
            chosen.append(passage)
    return chosen


class _Log:
    """The labels so far. Those of another model or prompt stay in the file, and are not used."""

    def __init__(self, path: Path, model: str) -> None:
        self._path, self._model = path, model
        self._cues: dict[str, list[Cue]] = {}
        with path.open("ab+") as file:
            file.seek(0)
            *lines, cut_off = file.read().split(b"\n")
            file.truncate(file.tell() - len(cut_off))
        for number, line in enumerate(lines, 1):
            try:
                for row in [json.loads(line)] if line.strip() else ():
                    self._cues[row["key"]] = [_checked(Cue(**cue)) for cue in row["cues"]]
            except (ValueError, KeyError, TypeError) as error:
                raise BadInput(f"{path}, line {number} is damaged: delete that line") from error

    def cues(self, passage: Passage) -> list[Cue] | None:
        return self._cues.get(self._key(passage))

    def add(self, passage: Passage, cues: list[Cue]) -> None:
        self._cues[self._key(passage)] = cues
        row = {"key": self._key(passage), "model": self._model, **asdict(passage)}
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(row | {"cues": [asdict(cue) for cue in cues]}) + "\n")

    def _key(self, passage: Passage) -> str:
        return _digest(self._model, cue_prompt(passage.text).text)


def _checked(cue: Cue) -> Cue:
    if cue.kind not in KINDS or not 1 <= cue.importance <= 5:
        raise ValueError(cue)
    return cue


def _label_all(
    passages: Sequence[Passage], client: ModelClient, log: _Log, jobs: int, progress: Progress
) -> Usage:
    ending, failures = Event(), 0

    def check() -> None:
        if ending.is_set():
            raise Cancelled("the labelling has ended")

    due = {passage: Consultant(client) for passage in passages if log.cues(passage) is None}
    progress(len(passages) - len(due), len(passages))
    with ThreadPoolExecutor(jobs) as pool:
        try:
            asked = {pool.submit(label, p.text, model, check): p for p, model in due.items()}
            for done, future in enumerate(as_completed(asked), len(passages) - len(due) + 1):
                try:
                    log.add(asked[future], future.result())
                    failures = 0
                except ModelFailure as error:
                    failures += 1
                    if failures >= _MOST_FAILURES:
                        raise ModelFailure(
                            f"{failures} passages in a row got no labels ({error}). "
                            "Those so far are kept: the same command goes on from there"
                        ) from None
                progress(done, len(passages))
        finally:
            ending.set()
            pool.shutdown(cancel_futures=True)
    return sum((model.usage for model in due.values()), Usage())

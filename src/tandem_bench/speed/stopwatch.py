"""Collects wall times by stage."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Timing:
    """One stage, through one interface, in one scene."""

    interface: str
    scene: str
    stage: str
    calls: int
    median_ms: float
    p99_ms: float


class Stopwatch:
    """Stages are listed in the order of their first calls."""

    def __init__(self) -> None:
        self._taken_s: dict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        began_s = time.perf_counter()
        yield
        self._taken_s[stage].append(time.perf_counter() - began_s)

    def attach(self, stage: str, owner: object, method: str) -> None:
        """Time every later call of one object's method."""
        call: Callable[..., Any] = getattr(owner, method)

        def timed(*arguments: Any) -> Any:
            with self.timing(stage):
                return call(*arguments)

        setattr(owner, method, timed)

    def timings(self, interface: str, scene: str) -> list[Timing]:
        return [
            Timing(interface, scene, stage, len(taken), *np.percentile(taken, (50, 99)).tolist())
            for stage, seconds in self._taken_s.items()
            if (taken := [1000 * second for second in seconds])
        ]

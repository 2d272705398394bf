"""Whole commands, each in a process of its own."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tandem.errors import Unavailable
from tandem_bench.speed.stopwatch import Stopwatch, Timing

_QUICK = (("--help",), ("parse", "goal", "the red mug"))
_QUICK_RUNS = 5
_BAD_INPUT = 2


def time_commands(scene: str, seed: int, perception: str) -> list[Timing]:
    """The quick ones several times, and one demo."""
    quick, demo = Stopwatch(), Stopwatch()
    for arguments in _QUICK * _QUICK_RUNS:
        _run(quick, f"tandem {arguments[0]}", *arguments)
    with TemporaryDirectory() as folder:
        options = "--scene", scene, "--seed", str(seed), "--perception", perception, "--out", folder
        _run(demo, f"tandem demo, {perception}", "demo", *options)
    return [*quick.timings("CLI", ""), *demo.timings("CLI", scene)]


def _run(watch: Stopwatch, stage: str, *arguments: str) -> None:
    command = [str(Path(sys.executable).with_name("tandem")), *arguments]
    with watch.timing(stage):
        done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode >= _BAD_INPUT or (done.returncode and not done.stdout):
        raise Unavailable(f"{stage} failed: {done.stderr.strip()[-200:]}")

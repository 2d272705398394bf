"""Output folders, in which nothing is ever overwritten."""

import os
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from tandem.errors import BadInput


def prepare(out: Path | None, names: Sequence[str], runs: Path = Path("runs")) -> Path:
    """A folder in which `names` are free: `out`, or a new one under `runs`.

    Whatever had those names moves into a subfolder, `earlier-1`, `earlier-2` and so on.
    """
    try:
        if out is None:
            return new_folder(runs, f"{datetime.now():%Y-%m-%d-%H%M%S}")
        out.mkdir(parents=True, exist_ok=True)
        if not os.access(out, os.W_OK):
            raise BadInput(f"cannot write to {out}: Permission denied")
        if taken := [name for name in names if (out / name).exists()]:
            earlier = new_folder(out, "earlier")
            for name in taken:
                (out / name).rename(earlier / name)
    except OSError as error:
        raise BadInput(f"cannot write to {out or runs}: {error.strerror}") from error
    return out


def new_folder(parent: Path, stem: str) -> Path:
    """The first of `stem-1`, `stem-2` and so on that did not exist."""
    parent.mkdir(parents=True, exist_ok=True)
    numbers = count(1)
    while True:
        folder = parent / f"{stem}-{next(numbers)}"
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder

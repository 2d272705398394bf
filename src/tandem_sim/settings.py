"""The simulator's settings. Its noise is fixed by the benchmark, and is not among them."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from tandem.settings import Section


class SimulatorSettings(Section):
    """Settings of the embedded simulator."""

    furniture: Path | None = None
    """A folder of `.sh3f` files to read on first use, instead of downloading them."""
    suite: Literal["instance", "not-found", "sequence"] = "instance"
    """Whose episodes and limits `tandem demo` takes when it is given no goal."""
    oracle_error: float = Field(default=0.0, ge=0, le=1)
    """The share of the simulated person's answers that are bad: half wrong, half "I don't know"."""

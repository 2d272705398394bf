"""Keeps Python's cycle collector from pausing a control loop or a decision."""

import gc
from functools import cache


@cache
def exempt_libraries() -> None:
    """Call this once start-up is over. Only a process's first call has any effect.

    numba and the other libraries hold so many objects that a full collection takes 0.1 s.
    """
    gc.freeze()

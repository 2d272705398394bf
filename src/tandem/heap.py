"""Keeps a process's heap from pausing a control loop, and from holding memory that is free."""

import ctypes
import gc
from functools import cache


@cache
def exempt_libraries() -> None:
    """Call this once start-up is over. Only a process's first call has any effect.

    numba and the other libraries hold so many objects that a full collection takes 0.1 s.
    """
    gc.freeze()


def release_free_pages() -> None:
    """Return them to the system. glibc would keep those below any block that is still in use.

    Compiling leaves tens of megabytes of them. With another C library, this does nothing.
    """
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(ctypes.c_size_t(0))

"""The array type and the compiler that numeric code shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
"""Any NumPy array. Docstrings give the shape and the unit."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile a loop with numba on first use, and keep the result on disk."""
    return cast(_Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def chosen(points: Array, mask: Array) -> Array:
    """`points[mask]` for (..., k) points and a (...) mask, several times sooner."""
    return points.reshape(-1, points.shape[-1]).take(np.flatnonzero(mask), axis=0)


def lengths(vectors: Array) -> Array:
    """`np.linalg.norm` of each of (..., k) vectors, several times sooner."""
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def distances(points: Array, others: Array) -> Array:
    """(n, m), between (n, 2) and (m, 2) points. SciPy's `cdist` comes with 11 MB of imports."""
    return _distances(np.array(points, float, order="C"), np.array(others, float, order="C"))


@compiled
def _distances(points: Array, others: Array) -> Array:
    apart = np.empty((len(points), len(others)))
    for n, (x, y) in enumerate(points):
        for m in range(len(others)):
            apart[n, m] = np.sqrt((x - others[m, 0]) ** 2 + (y - others[m, 1]) ** 2)
    return apart

"""The array type and the compiler that numeric code shares."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

Array = NDArray[Any]
"""Any NumPy array. Docstrings give the shape and the unit."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Compile a loop with numba on first use, and keep the result on disk."""
    return cast(_Function, numba.njit(cache=True, nogil=True)(function))

"""Means, their intervals and tables of them, as text."""

from collections.abc import Sequence
from typing import Any


def figure(estimate: dict[str, Any] | None, digits: int = 1, interval: bool = True) -> str:
    """Such as "92.0 (87.4-95.0)", or a dash where nothing counted."""
    if estimate is None:
        return "-"
    mean, low, high = (estimate[key] for key in ("mean", "low", "high"))
    around = f" ({low:.{digits}f}-{high:.{digits}f})" if interval and low is not None else ""
    return f"{mean:.{digits}f}{around}"


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A line for each row."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]

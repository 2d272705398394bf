"""A stage's prims with every instance written out, and how much that comes to."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pxr import Usd, UsdGeom

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem_sim.usd.surfaces import WHEN, triangle_count

MAX_TRIANGLES = 20_000_000
"""An export of `large-office` has about 8 million."""
MAX_PRIMS = 500_000


def children(prim: Any) -> Iterator[tuple[Any, Array]]:
    """Each with any placement beyond its own. A point instancer's are its copies."""
    if not (instancer := UsdGeom.PointInstancer(prim)):
        yield from ((child, np.eye(4)) for child in _own_children(prim))
        return
    (prototypes, indices), mask = _copies(instancer), instancer.ComputeMaskAtTime(WHEN)
    placements = instancer.ComputeInstanceTransformsAtTime(
        WHEN, WHEN, instancer.ExcludeProtoXform, instancer.IgnoreMask
    )
    for number, placement in enumerate(placements):
        if (not mask or mask[number]) and prototypes[indices[number]]:
            yield prototypes[indices[number]], np.array(placement).T


def check_size(stage: Any, path: Path) -> None:
    """Refuse a stage before its triangles are made. A few lines of instances can be billions."""
    size = _Census().of(stage.GetPseudoRoot())
    for what, most in (("triangles", MAX_TRIANGLES), ("prims", MAX_PRIMS)):
        if size[what] > most:
            raise BadInput(
                f"{path} is too large: with its instances it has {size[what]:,} {what}, "
                f"and may have at most {most:,}"
            )


class _Census:
    """Counts prims and triangles. It visits a prototype once, however many copies there are."""

    def __init__(self) -> None:
        self._counted: dict[Any, Counter[str]] = {}
        self._instancers_met: set[Any] = set()

    def of(self, prim: Any) -> Counter[str]:
        path = (prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim).GetPath()
        if path not in self._counted:
            size = Counter(prims=1, triangles=triangle_count(prim))
            for child, copies in self._parts(prim):
                size.update({what: copies * count for what, count in self.of(child).items()})
            self._counted[path] = size
        return self._counted[path]

    def _parts(self, prim: Any) -> list[tuple[Any, int]]:
        if not (instancer := UsdGeom.PointInstancer(prim)):
            return [(child, 1) for child in _own_children(prim)]
        if prim.GetPath() in self._instancers_met:  # Again, before its count has ended.
            raise BadInput(f"{prim.GetPath()} lies inside its own prototype")
        self._instancers_met.add(prim.GetPath())
        prototypes, indices = _copies(instancer)
        copies = np.bincount(indices, minlength=len(prototypes)).tolist()
        return [(other, count) for other, count in zip(prototypes, copies, strict=True) if other]


def _own_children(prim: Any) -> Any:
    return prim.GetFilteredChildren(Usd.TraverseInstanceProxies())


def _copies(instancer: Any) -> tuple[list[Any], Array]:
    """The prototypes, and each copy's index among them."""
    stage = instancer.GetPrim().GetStage()
    prototypes = [stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
    indices = np.array(instancer.GetProtoIndicesAttr().Get(WHEN) or (), int)
    if ((indices < 0) | (indices >= len(prototypes))).any():
        raise BadInput(f"{instancer.GetPath()} has protoIndices that name no prototype")
    return prototypes, indices

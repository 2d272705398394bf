"""Turns USD's meshes and simple solids into triangles."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
import shapely
from pxr import Usd, UsdGeom, UsdShade
from trimesh import creation

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem_sim.mesh import Mesh, merged
from tandem_sim.usd.looks import LookReader

WHEN = Usd.TimeCode.EarliestTime()
"""An animated stage is taken as it begins."""
_AXES = {"X": (2, 0, 1), "Y": (1, 2, 0), "Z": (0, 1, 2)}
_SOLIDS: dict[str, Callable[[Callable[[str], Any]], Any]] = {
    "Cube": lambda size: creation.box([size("size")] * 3),
    "Plane": lambda size: creation.box([size("width"), size("length"), 1e-6]),
    "Sphere": lambda size: creation.icosphere(2, size("radius")),
    "Cylinder": lambda size: creation.cylinder(size("radius"), size("height")),
    "Capsule": lambda size: creation.capsule(size("height"), size("radius")),
    "Cone": lambda size: creation.cone(size("radius"), size("height")),
}


def mesh_of(prim: Any, to_scene: Array, looks: LookReader) -> Mesh | None:
    """A gprim under a (4, 4) transform; None if it has no surface."""
    if not np.isfinite(to_scene).all():
        raise BadInput(f"{prim.GetPath()} has a transform that is not a number")
    parts = _polygons(prim) if prim.IsA(UsdGeom.Mesh) else _solid(prim)
    if parts is None or abs(np.linalg.det(to_scene[:3, :3])) < 1e-18:
        return None
    corners, normals, uvs, polygons = parts
    if not np.isfinite(corners).all():
        raise BadInput(f"{prim.GetPath()} has points that are not numbers")
    flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals = np.repeat(flat, 3, axis=0) if normals is None else normals
    uvs = np.zeros((3 * len(corners), 2)) if uvs is None else uvs
    faces = np.arange(3 * len(corners)).reshape(-1, 3)
    subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
    materials = np.zeros(len(faces), np.int32)
    for row, subset in enumerate(subsets, 1):
        materials[np.isin(polygons, np.array(subset.GetIndicesAttr().Get(WHEN) or ()))] = row
    none = np.zeros((0, 3))
    palette = merged(
        [
            Mesh.of(none, none, none[:, :2], none, tint.tolist(), texture)
            for owner in (prim, *(subset.GetPrim() for subset in subsets))
            for tint, texture in [looks.of(owner, prim)]
        ]
    )
    mesh = replace(
        Mesh.of(corners.reshape(-1, 3), normals, uvs, faces),
        materials=materials,
        tints=palette.tints,
        texture_ids=palette.texture_ids,
        textures=palette.textures,
    )
    return mesh.moved(to_scene[:3, :3], to_scene[:3, 3].tolist())


def triangle_count(prim: Any) -> int:
    """Of the prim's own surface, without making it."""
    if not (mesh := UsdGeom.Mesh(prim)):
        return _triangles_in_solid(prim.GetTypeName())
    corners = np.array(mesh.GetFaceVertexCountsAttr().Get(WHEN) or (), int)
    return int(np.maximum(corners - 2, 0).sum())


@cache
def _triangles_in_solid(kind: str) -> int:
    return len(_SOLIDS[kind](lambda _: 1.0).faces) if kind in _SOLIDS else 0


def _polygons(prim: Any) -> tuple[Array, Array | None, Array | None, Array] | None:
    """(n, 3, 3) corners, each corner's normal and uv, and the polygon that each came from."""
    mesh = UsdGeom.Mesh(prim)
    given = mesh.GetPointsAttr(), mesh.GetFaceVertexCountsAttr(), mesh.GetFaceVertexIndicesAttr()
    if not all(values := [attribute.Get(WHEN) for attribute in given]):
        return None
    valid, reason = UsdGeom.Mesh.ValidateTopology(values[2], values[1], len(values[0]))
    if not valid:
        raise BadInput(f"{prim.GetPath()} is not a valid mesh: {reason}")
    points, counts, indices = map(np.array, values)
    slots, polygons = _triangulated(points[indices], counts)
    if not len(slots):
        return None

    def at_corners(values: Any, interpolation: str) -> Array | None:
        rows = {"vertex": indices[slots], "varying": indices[slots], "faceVarying": slots}
        if not values or interpolation not in rows or rows[interpolation].max() >= len(values):
            return None
        return np.asarray(np.array(values)[rows[interpolation].ravel()])

    primvars = UsdGeom.PrimvarsAPI(prim)
    st, normals = primvars.GetPrimvar("st"), primvars.GetPrimvar("normals")
    return (
        points[indices[slots]],
        at_corners(normals.ComputeFlattened(WHEN), normals.GetInterpolation())
        if normals
        else at_corners(mesh.GetNormalsAttr().Get(WHEN), mesh.GetNormalsInterpolation()),
        at_corners(st.ComputeFlattened(WHEN), st.GetInterpolation()) if st else None,
        polygons,
    )


def _triangulated(corners: Array, counts: Array) -> tuple[Array, Array]:
    """Each triangle's three rows of `corners`, and its polygon."""
    firsts, pieces = np.cumsum(counts) - counts, np.maximum(counts - 2, 0)
    polygons = np.repeat(np.arange(len(counts)), pieces)
    step = np.arange(len(polygons)) - np.repeat(np.cumsum(pieces) - pieces, pieces)
    slots = firsts[polygons, None] + np.column_stack([0 * step, step + 1, step + 2])
    # A fan would close the notch of an L-shaped floor, or the doorway in a wall.
    fans = np.cross(*(corners[slots[:, n]] - corners[slots[:, 0]] for n in (1, 2)))
    normals = np.zeros((len(counts), 3))
    np.add.at(normals, polygons, fans)
    for polygon in np.unique(polygons[(fans * normals[polygons]).sum(axis=1) < 0]):
        ring = corners[firsts[polygon] : firsts[polygon] + counts[polygon]]
        if (ears := _ears(np.delete(ring, np.abs(normals[polygon]).argmax(), axis=1))) is not None:
            slots[polygons == polygon] = firsts[polygon] + np.resize(ears, (pieces[polygon], 3))
    return slots, polygons


def _ears(ring: Array) -> Array | None:
    """The triangles of a plane polygon, as rows of `ring`. None if it crosses itself."""
    if not (outline := shapely.Polygon(ring)).is_valid:
        return None
    triangles = shapely.get_coordinates(shapely.constrained_delaunay_triangles(outline))
    corners = triangles.reshape(-1, 4, 1, 2)[:, :3]
    return np.asarray(np.linalg.norm(corners - ring, axis=3).argmin(axis=2))


def _solid(prim: Any) -> tuple[Array, None, None, Array] | None:
    has = prim.HasAttribute

    def size(name: str) -> Any:
        return prim.GetAttribute(name).Get(WHEN)

    if (make := _SOLIDS.get(prim.GetTypeName())) is None:
        return None
    lengths = [size(n) for n in ("size", "width", "length", "radius", "height") if has(n)]
    axis = size("axis") if has("axis") else "Z"
    if axis not in _AXES or not np.isfinite(np.array(lengths, float)).all():
        raise BadInput(f"{prim.GetPath()} needs sizes that are numbers, and X, Y or Z as its axis")
    if (has("radius") and not size("radius")) or (shape := make(size)).is_empty:
        return None
    corners = (shape.triangles - shape.bounds.mean(axis=0))[..., _AXES[axis]]
    return corners, None, None, np.arange(len(corners))

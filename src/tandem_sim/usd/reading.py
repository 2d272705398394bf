"""Makes a scene of a labelled stage: its rooms, its objects, and the building around them."""

import math
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from pxr import UsdGeom

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem.geometry import Pose, rigid, rotation
from tandem.vocabulary import category
from tandem_sim.mesh import Mesh, merged
from tandem_sim.model import colour_of
from tandem_sim.scene import MAX_SPAN_M, Item, Opening, Room, Scene
from tandem_sim.usd.labels import DOORWAY, Meaning, meaning_of
from tandem_sim.usd.looks import LookReader
from tandem_sim.usd.opening import open_stage
from tandem_sim.usd.rooms import floor_of, listed_rooms, read_side_file, side_file_of
from tandem_sim.usd.surfaces import WHEN, mesh_of
from tandem_sim.usd.tree import children

SOUGHT = "tandem:sought"
"""An attribute that says whether an object may be an episode's target."""
_FIXTURES = ("door", "painting", "window")
_OFFICE_ROOMS = {"meeting room", "lobby"}
_STOREY_M = 0.15


@dataclass(eq=False)
class _Part:
    """A labelled prim, with the surfaces under it that are no other object's."""

    prim: Any
    meaning: Meaning
    to_scene: Array
    meshes: list[Mesh] = field(default_factory=list)


class _Survey:
    """Walks a stage, and sorts its surfaces."""

    def __init__(self, stage: Any, to_scene: Array) -> None:
        self.building: list[Mesh] = []
        self.parts: list[_Part] = []
        self._looks, self._root = LookReader(), to_scene
        self._visit(stage.GetPseudoRoot(), to_scene, None, False)

    def _visit(self, prim: Any, outer: Array, part: _Part | None, hidden: bool) -> None:
        """What is `hidden` is not in the world, but may still outline a room or a doorway."""
        image, shape, meaning = UsdGeom.Imageable(prim), UsdGeom.Xformable(prim), meaning_of(prim)
        outer = self._root if shape and shape.GetResetXformStack() else outer
        to_scene = outer @ np.array(shape.GetLocalTransformation(WHEN)).T if shape else outer
        if image:
            hidden |= image.GetVisibilityAttr().Get(WHEN) == "invisible"
            hidden |= image.GetPurposeAttr().Get() in {"guide", "proxy"}
        inside = part.meaning.thing if part else None
        if meaning.room or (meaning.thing not in {None, inside} and (meaning.known or not inside)):
            part = _Part(prim, meaning, to_scene)
            self.parts.append(part)
        if prim.IsA(UsdGeom.Gprim):
            self._keep(mesh_of(prim, to_scene, self._looks), part, hidden)
        for child, placement in children(prim):
            self._visit(child, to_scene @ placement, part, hidden)

    def _keep(self, mesh: Mesh | None, part: _Part | None, hidden: bool) -> None:
        is_object = part is not None and part.meaning.thing not in {None, DOORWAY}
        if mesh and part and not (hidden and is_object):
            part.meshes.append(mesh)
        if mesh and not hidden and not is_object:
            self.building.append(mesh)


def read_stage(path: Path) -> Scene:
    """In metres, with z up and the floor at z = 0."""
    stage, side = open_stage(path), read_side_file(path)
    turn = rotation(math.pi / 2 * (UsdGeom.GetStageUpAxis(stage) == "Y"), 0, 0).round()
    unit_m = UsdGeom.GetStageMetersPerUnit(stage)
    if not 0 < unit_m < math.inf:
        raise BadInput(f"{path}: metersPerUnit must be over 0, not {unit_m:g}")
    to_scene = rigid(turn * unit_m, (0, 0, 0))
    survey = _Survey(stage, to_scene)
    things = [part for part in survey.parts if part.meaning.thing and part.meshes]
    if all(part.meaning.thing == DOORWAY for part in things):
        raise BadInput(
            f"{path} has no labelled objects: give each object's prim a class label, such as "
            'token[] semantics:labels:class = ["laptop"] with the schema SemanticsLabelsAPI:class'
        )
    given_m = None if side.floor is None else side.floor * unit_m
    if side.rooms:
        rooms, found = listed_rooms(side, path, to_scene), floor_of(survey.building)
        floor_m = found[1] if found else 0.0
    else:
        rooms, floor_m = _labelled_rooms(survey.parts, path, given_m)
    floor_m = floor_m if given_m is None else given_m
    _check_size(rooms, path, unit_m)
    if not survey.building:
        raise BadInput(f"{path} has no floor: nothing in it is visible but its objects")

    def lowered(meshes: list[Mesh]) -> Mesh:
        return merged(meshes).moved(np.eye(3), (0, 0, -floor_m))

    boxes = [_item(part, lowered(part.meshes)) for part in things]
    items = [box for box in boxes if box.category != DOORWAY]
    own = stage.GetRootLayer().customLayerData.get("tandem", {})
    office = own.get("office", any(room.kind in _OFFICE_ROOMS for room in rooms))
    return Scene(
        own.get("name", path.name),
        side.kind or ("office" if office else "home"),
        rooms,
        [_opening(box) for box in boxes if box.category == DOORWAY],
        [replace(item, on_furniture=_is_supported(item, items)) for item in items],
        imported=own.get("imported", True),
        building=lowered(survey.building),
        floor_m=floor_m,
    )


def _labelled_rooms(
    parts: list[_Part], path: Path, given_m: float | None
) -> tuple[list[Room], float]:
    """Those of one storey, which is the lowest unless a height is given; and its height."""
    found = [
        (p.meaning.room, floor) for p in parts if p.meaning.room and (floor := floor_of(p.meshes))
    ]
    floor_m = min((height for _, (_, height) in found), default=0.0) if given_m is None else given_m
    rooms = [Room(kind, shape) for kind, (shape, z) in found if abs(z - floor_m) < _STOREY_M]
    if not rooms:
        raise BadInput(
            f'{path} has no rooms: give each room\'s floor a class label such as "kitchen", or '
            f"write {side_file_of(path).name} with a line such as "
            "'rooms: {kitchen: [[0, 0], [4, 3]]}'"
        )
    return rooms, floor_m


def _check_size(rooms: list[Room], path: Path, unit_m: float) -> None:
    bounds = shapely.total_bounds([room.outline for room in rooms])
    if not 1 <= (span_m := (bounds[2:] - bounds[:2]).max()) <= MAX_SPAN_M:
        raise BadInput(
            f"{path}: its rooms span {span_m:.3g} m, and must span 1 to {MAX_SPAN_M:.0f} m. "
            f"Is its metersPerUnit, {unit_m:g}, right?"
        )


def _item(part: _Part, mesh: Mesh) -> Item:
    """Its box is aligned with the prim's own x axis or, if that points up, its y axis."""
    axis = next((a for a in part.to_scene[:3, :2].T if abs(a[2]) < 0.9 * np.linalg.norm(a)), (1, 0))
    heading = Pose(0, 0, math.atan2(axis[1], axis[0]))
    local = mesh.vertices @ rotation(0, 0, heading.yaw_rad)
    low, high, name = local.min(axis=0), local.max(axis=0), part.meaning.thing or ""
    sought = part.prim.GetAttribute(SOUGHT).Get() if part.prim.HasAttribute(SOUGHT) else None
    return Item(
        name,
        str(part.prim.GetPath()),
        heading.then(Pose(*((low + high) / 2)[:2].tolist())),
        float(low[2]),
        tuple(np.maximum(high - low, 1e-3).tolist()),
        part.meaning.colour or colour_of(mesh, int(mesh.material_areas().argmax())),
        painted=name not in _FIXTURES if sought is None else bool(sought),
        mesh=mesh,
    )


def _opening(box: Item) -> Opening:
    half = (box.size_m[0] / 2, 0.0) if box.size_m[0] > box.size_m[1] else (0.0, box.size_m[1] / 2)
    return Opening(box.pose.to_world((-half[0], -half[1])), box.pose.to_world(half))


def _is_supported(item: Item, items: list[Item]) -> bool:
    return item.category not in _FIXTURES and any(
        other.base_m + 0.2 < item.base_m < other.base_m + other.size_m[2] + 0.05
        and category(other.category).furniture
        and other.distance_to(item.pose.xy) == 0
        for other in items
    )

"""Reads models out of Sweet Home 3D furniture libraries (`.sh3f`, a zip of OBJ files)."""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np
import trimesh

from tandem.arrays import Array
from tandem.errors import BadInput, first_line
from tandem_sim.mesh import TEXTURE_PX, Mesh, merged

_OBJ_TO_BODY = np.array([[0.0, 0, 1], [1, 0, 0], [0, 1, 0]])
"""The libraries' models face +z with +y up; ours face +x with +z up."""
_CREASE_COS = 0.75
"""A corner whose face leans further than this from its neighbours keeps a sharp edge."""


@dataclass(frozen=True)
class Entry:
    """One model in a library."""

    library: Path
    fields: dict[str, str]

    @property
    def size_m(self) -> Array:
        """Depth, width and height."""
        return np.array([float(self.fields[side]) / 100 for side in ("depth", "width", "height")])

    def mesh(self) -> Mesh:
        """The model, facing +x, fitted into a unit cube that stands on the origin."""
        model = PurePosixPath(self.fields["model"].lstrip("/"))
        with zipfile.ZipFile(self.library) as archive:
            beside = [n for n in archive.namelist() if PurePosixPath(n).parent == model.parent]
            files = {PurePosixPath(name).name: io.BytesIO(archive.read(name)) for name in beside}
        resolver = trimesh.resolvers.ZipResolver(files)
        parts = trimesh.load_scene(files[model.name], "obj", resolver=resolver).geometry.values()
        mesh = merged([_convert(part) for part in parts if hasattr(part, "faces")])
        turn = np.array(self.fields.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), float)
        mesh = mesh.moved(_OBJ_TO_BODY @ turn.reshape(3, 3), (0, 0, 0))
        low, high = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
        scale = 1 / (high - low)
        return mesh.moved(np.diag(scale), tuple(-low * scale - (0.5, 0.5, 0)))


def read_libraries(folder: Path) -> dict[str, Entry]:
    """Every model in the folder's libraries, by its id."""
    entries: dict[str, Entry] = {}
    for library in sorted(folder.glob("*.sh3f")):
        try:
            with zipfile.ZipFile(library) as archive:
                text = archive.read("PluginFurnitureCatalog.properties").decode("latin-1")
        except (OSError, KeyError, zipfile.BadZipFile) as error:
            raise BadInput(f"{library} is not a furniture library: {first_line(error)}") from error
        models: dict[str, dict[str, str]] = defaultdict(dict)
        for key, number, value in re.findall(r"^(\w+)#(\d+)=(.*?)\r?$", text, re.MULTILINE):
            models[number][key] = re.sub(r"\\u(\w{4})", lambda m: chr(int(m[1], 16)), value)
        entries |= {m["id"]: Entry(library, m) for m in models.values() if "id" in m}
    return entries


def _convert(part: Any) -> Mesh:
    """One single-material part, with its vertices split wherever the surface has a crease."""
    smooth = part.vertex_normals[part.faces]
    flat = part.face_normals[:, None]
    creased = np.abs((smooth * flat).sum(axis=2, keepdims=True)) < _CREASE_COS
    normals = np.where(creased.any(axis=1, keepdims=True), flat, smooth).reshape(-1, 3)
    corners = part.faces.ravel()
    keys = corners * 64**3 + (np.rint(normals * 31 + 31).astype(int) @ (64**2, 64, 1))
    _, first, faces = np.unique(keys, return_index=True, return_inverse=True)

    material = getattr(part.visual, "material", None)
    image, uvs = getattr(material, "image", None), getattr(part.visual, "uv", None)
    # trimesh gives a 2 x 2 placeholder to a material that has no picture.
    textured = image is not None and uvs is not None and min(image.size) > 2
    geometry = (
        part.vertices[corners[first]],
        normals[first],
        part.visual.uv[corners[first]] if textured else np.zeros((len(first), 2)),
        faces.reshape(-1, 3),
    )
    if textured:
        picture = part.visual.material.image.convert("RGB").resize((TEXTURE_PX, TEXTURE_PX))
        return Mesh.of(*geometry, texture=np.asarray(picture))
    return Mesh.of(*geometry, tint=material.diffuse[:3] / 255 if material else (0.7, 0.7, 0.7))

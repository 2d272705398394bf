"""The few models and textures that the furniture libraries lack, made from formulas."""

import colorsys
from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
import trimesh

from tandem.arrays import Array
from tandem_sim.mesh import TEXTURE_PX, Mesh
from tandem_sim.model import Model


def floor_texture(style: str, rng: np.random.Generator) -> Array:
    """A repeating square of `boards`, `tiles` or `carpet`."""
    size = TEXTURE_PX
    grain = rng.normal(0, 1, (size, size))
    if style == "boards":
        shade = (
            1
            + 0.2 * cv2.blur(grain, (31, 1))
            + np.repeat(rng.normal(0, 0.06, 8), size // 8)[:, None]
        )
        shade[:: size // 8] *= 0.75
        colour = np.array([176, 134, 92]) * rng.uniform(0.7, 1.15)
    elif style == "tiles":
        shade = 1 + 0.06 * cv2.blur(grain, (5, 5))
        shade[:: size // 4] = shade[:, :: size // 4] = 0.78
        colour = np.array([205, 200, 190]) * rng.uniform(0.75, 1.1)
    else:
        shade = 1 + 0.07 * cv2.blur(grain, (2, 2))
        colour = np.array([140, 138, 135]) * rng.uniform(0.8, 1.2) + rng.uniform(-8, 8, 3)
    return np.asarray(shade[..., None] * colour).clip(0, 255).astype(np.uint8)


def _cushion() -> Model:
    ball = trimesh.creation.icosphere(3)
    x, y, z = ball.vertices.T
    squared = np.sign([x, y]) * np.abs([x, y]) ** 0.35 / 2
    shape = trimesh.Trimesh(np.column_stack([*squared, (z + 1) / 2]), ball.faces)
    mesh = Mesh.of(shape.vertices, shape.vertex_normals, np.zeros((len(x), 2)), shape.faces)
    return Model.measure(mesh, np.array([0.36, 0.5, 0.16]))


def _canvas(seed: int) -> Model:
    """A framed landscape of rolling hills."""
    rng = np.random.default_rng(seed)
    picture = np.full((TEXTURE_PX, TEXTURE_PX, 3), (176, 205, 228), np.uint8)
    row, column = np.mgrid[:TEXTURE_PX, :TEXTURE_PX] / TEXTURE_PX
    for ridge in (0.35, 0.5, 0.62, 0.75):
        hill = row > ridge + 0.07 * np.sin(column * rng.uniform(4, 9) + rng.uniform(0, 6))
        picture[hill] = (
            np.array(colorsys.hsv_to_rgb(rng.uniform(0.05, 0.45), 0.5, 1.1 - ridge)) * 255
        )
    border = np.maximum(np.abs(row - 0.5), np.abs(column - 0.5))
    picture[border > 0.4], picture[border > 0.46] = (238, 235, 226), (60, 42, 28)
    box = trimesh.creation.box()
    corners = box.triangles.reshape(-1, 3)
    uvs = corners[:, 1:] * 0.98 + 0.5
    normals, faces = np.repeat(box.face_normals, 3, axis=0), np.arange(36).reshape(-1, 3)
    mesh = Mesh.of(corners + np.array([0, 0, 0.5]), normals, uvs, faces, texture=picture)
    return Model.measure(mesh, np.array([0.03, 0.8, 0.6]))


SHAPES: dict[str, Callable[[], Model]] = {"cushion": _cushion} | {
    f"canvas {number}": partial(_canvas, number) for number in range(1, 5)
}

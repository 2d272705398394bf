"""Seeded floor plans of homes and offices, without furniture."""

from itertools import pairwise

import numpy as np
import shapely
from numpy.random import Generator
from shapely import affinity

from tandem_sim.scene import HALF_WALL_M, Opening, Room, Scene

DOOR_WIDTHS_M = (0.75, 0.8, 0.85, 0.9, 0.9, 1.0)
_FRONTAGE_M = {
    "bedroom": (3.3, 4.3),
    "bathroom": (2.3, 2.8),
    "office": (3.0, 4.2),
    "laundry room": (2.1, 2.5),
    "storage room": (2.1, 2.6),
    "meeting room": (4.4, 5.6),
    "kitchen": (3.6, 4.6),
}
"""How much of a corridor's length each type of room takes."""


class _Plan:
    """Rectangular rooms and the ways between them."""

    def __init__(self, rng: Generator) -> None:
        self.rng = rng
        self.rooms: list[Room] = []
        self.openings: list[Opening] = []

    def between(self, low: float, high: float) -> float:
        """A random length, in whole decimetres so that shared walls coincide exactly."""
        return round(float(self.rng.uniform(low, high)), 1)

    def add(self, kind: str, x0: float, y0: float, x1: float, y1: float) -> Room:
        corners = np.round([min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1)], 2)
        self.rooms.append(Room(kind, shapely.box(*corners)))
        return self.rooms[-1]

    def join(self, one: Room, other: Room, door: bool = True, width_m: float | None = None) -> None:
        """Put a door in the wall that two rooms share, or take that wall away."""
        wall = one.outline.intersection(other.outline)
        start, width_m = HALF_WALL_M, width_m or float(self.rng.choice(DOOR_WIDTHS_M))
        if door:
            spare = wall.length - width_m
            offsets = (0.3, spare - 0.3, spare / 2) if spare > 0.6 else (spare / 2,)
            start = float(self.rng.choice(offsets))
        else:
            width_m = wall.length - 2 * HALF_WALL_M
        ends = [wall.interpolate(along).coords[0] for along in (start, start + width_m)]
        self.openings.append(Opening(ends[0], ends[1], door))

    def row(self, kinds: list[str], length_m: float) -> list[tuple[str, float, float]]:
        """Each room's stretch of a corridor, scaled to fill `length_m`."""
        edges = np.cumsum([0, *(self.between(*_FRONTAGE_M[kind]) for kind in kinds)])
        edges = np.round(edges * length_m / edges[-1], 1)
        return [(kind, *span) for kind, span in zip(kinds, pairwise(edges.tolist()), strict=True)]

    def scene(self, name: str, office: bool) -> Scene:
        """The plan, mirrored and turned at random."""
        matrix = np.diag(self.rng.choice([-1, 1], 2))[self.rng.permutation(2)]
        rooms = [
            Room(room.kind, affinity.affine_transform(room.outline, [*matrix.ravel(), 0, 0]))
            for room in self.rooms
        ]
        openings = [
            Opening(tuple((matrix @ o.start).tolist()), tuple((matrix @ o.end).tolist()), o.door)
            for o in self.openings
        ]
        return Scene(name, "office" if office else "home", rooms, openings)


def home(name: str, rng: Generator) -> Scene:
    """Day rooms at one end, often open to each other, and a hallway that serves the rest."""
    plan = _Plan(rng)
    extras = rng.permutation(["office", "office", "laundry room", "storage room", "bedroom"])
    private = ["bedroom", "bedroom", "bathroom", *map(str, extras[: rng.integers(1, 4)])]
    sides = [[private[i] for i in rng.permutation(range(s, len(private), 2))] for s in (0, 1)]
    length = round(max(sum(sum(_FRONTAGE_M[kind]) / 2 for kind in side) for side in sides), 1)
    width = plan.between(1.3, 1.7)
    hall = plan.add("hallway", 0, 0, length, width)
    south, north = -plan.between(3.4, 4.2), width + plan.between(3.4, 4.2)
    for side, near, far in ((sides[0], 0.0, south), (sides[1], width, north)):
        for kind, x0, x1 in plan.row(side, length):
            shallow = _FRONTAGE_M[kind][1] < 3
            plan.join(
                hall, plan.add(kind, x0, near, x1, near + (far - near) * 0.8 if shallow else far)
            )

    west, divide = -plan.between(4.6, 6.0), width + plan.between(0.1, 0.6)
    living = plan.add("living room", west, south, 0, divide)
    plan.join(living, hall, door=bool(rng.random() < 0.4))
    back = divide + plan.between(3.3, 4.0)
    kitchen = plan.add("kitchen", max(west, -plan.between(3.6, 4.6)), divide, 0, back)
    plan.join(living, kitchen, door=bool(rng.random() < 0.5), width_m=plan.between(0.9, 1.6))
    if rng.random() < 0.6:
        east = kitchen.outline.bounds[0]
        dining = plan.add("dining room", east - plan.between(3.7, 4.2), divide, east, back)
        plan.join(kitchen, dining, door=bool(rng.random() < 0.5))
    if rng.random() < 0.6:  # A side hall to the front door makes a junction.
        porch = plan.between(1.4, 1.8)
        plan.join(hall, plan.add("hallway", length, -2.0, length + porch, width + 1.5), door=False)
    return plan.scene(name, office=False)


def office(name: str, rng: Generator, wings: int = 2, rooms_a_side: int = 3) -> Scene:
    """Corridors off a spine, with cell offices, shared rooms, an open-plan area and a lobby."""
    plan = _Plan(rng)
    width, depth = plan.between(1.6, 2.2), plan.between(3.8, 4.6)
    pitch, length = width + 2 * depth, plan.between(4 * rooms_a_side, 16 * rooms_a_side / 3)
    last = (wings - 1) * pitch
    spine = plan.add("hallway", -width, -depth, 0, last + width + depth)
    plan.join(spine, plan.add("lobby", -width - 5.5, -depth, -width, 1.5), door=False)
    plan.join(spine, plan.add("office", -width - 7.5, 3.0, -width, 12.0), door=False)
    shared = ["meeting room", "kitchen", "bathroom", "storage room", "meeting room"]
    kinds = np.resize(rng.permutation(shared + ["office"] * 7), (wings, 2, rooms_a_side)).tolist()
    for wing, y in enumerate(pitch * n for n in range(wings)):
        corridor = plan.add("hallway", 0, y, length, y + width)
        plan.join(spine, corridor, door=False)
        for side, (near, far) in enumerate(((y, y - depth), (y + width, y + width + depth))):
            for kind, x0, x1 in plan.row(kinds[wing][side], length):
                plan.join(corridor, plan.add(kind, x0, near, x1, far))
    if rng.random() < 0.5:  # A second spine closes the loop.
        corridors = [room for room in plan.rooms if room.kind == "hallway"][1:]
        far_spine = plan.add("hallway", length, 0, length + width, last + width)
        for corridor in corridors:
            plan.join(far_spine, corridor, door=False)
    return plan.scene(name, office=True)

"""Finds room for objects: against walls, on furniture, and never in the way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.random import Generator

from tandem.geometry import Point3, Pose
from tandem_sim.catalogue import PAINTS, PIECES
from tandem_sim.furniture import Furniture
from tandem_sim.scene import Item, Room, Scene

WALKWAY_M = 0.75
"""People leave this much room to get from each door to the others and into the room."""
_FLAT_M = 0.05
_HEADROOM_M = 1.0
_TRIES = 25


class Placer:
    """Adds items to a scene. A method that finds no room changes nothing."""

    def __init__(self, scene: Scene, furniture: Furniture, rng: Generator) -> None:
        self.scene, self.furniture, self.rng = scene, furniture, rng
        self._kept_clear = [o.zone(0.8) for o in scene.openings if o.door]

    def make(self, piece: str, fit_m: Point3 | None = None) -> Item:
        """A new item at the origin: any model, or the one that best takes the size `fit_m`."""
        entry = PIECES[piece]
        name = entry.models[self.rng.integers(len(entry.models))]
        if fit_m:
            misfit = [np.std(np.log(self.furniture[m].size_m / fit_m)) for m in entry.models]
            name = entry.models[np.argmin(misfit + self.rng.uniform(0, 0.1, len(misfit)))]
        model = self.furniture[name]
        size = fit_m or tuple((model.size_m * entry.scale).tolist())
        colour = str(self.rng.choice(list(PAINTS))) if entry.painted else model.natural_colour
        return Item(entry.category, name, Pose(0, 0), 0.0, size, colour, entry.painted)

    def on_floor(self, group: Sequence[Item], room: Room, centred: bool = False) -> list[Item]:
        """Place items that are arranged about the first, which stands at the origin."""
        lead = group[0]
        for pose in self._in_the_open(room) if centred else self._along_walls(room, lead):
            placed = [replace(item, pose=pose.then(item.pose)) for item in group]
            if self._fits(placed, room):
                self.scene.items += placed
                if len(group) == 1 and not centred:  # Its front stays usable.
                    step = Pose(lead.size_m[0] / 2 + 0.25, 0)
                    front = replace(lead, pose=pose.then(step), size_m=(0.5, lead.size_m[1], 1))
                    self._kept_clear.append(front.footprint)
                return placed
        return []

    def on_top(self, item: Item, support: Item) -> bool:
        """Stand an item on a level part of `support`, found by rays from above."""
        model, size = self.furniture[support.model], np.array(support.size_m)
        feet = np.array([(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1)]) * item.size_m[:2] * 0.35
        spare = np.maximum(size[:2] - item.size_m[:2], 0) / 2
        others = [i.footprint for i in self.scene.items if i.on_furniture]
        for _ in range(_TRIES):
            x, y = self.rng.uniform(-spare, spare).tolist()
            spot = Pose(x, y, float(self.rng.normal(0, 0.3 if item.size_m[1] < 0.5 else 0.03)))
            tops = (
                model.top_at(np.array([spot.to_world(foot) for foot in feet]) / size[:2]) * size[2]
            )
            if np.ptp(tops) > 0.05 or not 0.3 < tops.min() < 1.05:
                continue
            base_m = support.base_m + float(np.median(tops))
            placed = replace(item, pose=support.pose.then(spot), base_m=base_m, on_furniture=True)
            indoors = self.scene.rooms[self.scene.room_at(placed.pose.xy)].floor
            crowded = shapely.dwithin(placed.footprint, others, 0.08).any()
            if not crowded and indoors.contains(placed.footprint):
                self.scene.items.append(placed)
                return True
        return False

    def on_wall(self, item: Item, room: Room, outside_wall: bool = False) -> None:
        """Hang an item at its `base_m`, where nothing stands in front of it."""
        higher = [i.footprint for i in self.scene.items if i.base_m + i.size_m[2] > item.base_m]
        neighbours = [other.outline for other in self.scene.rooms]
        for pose in self._along_walls(room, item):
            hung = replace(item, pose=pose)
            behind = shapely.Point(pose.to_world((-0.3, 0)))
            if outside_wall and shapely.contains(neighbours, behind).any():
                continue
            if not shapely.dwithin(hung.footprint, higher, 0.2).any():
                self.scene.items.append(hung)
                return

    def _along_walls(self, room: Room, item: Item) -> Iterator[Pose]:
        """Poses with the item's back against a solid wall."""
        corners = np.array(shapely.orient_polygons(room.floor).exterior.coords)
        edges = np.diff(corners, axis=0)
        lengths = np.linalg.norm(edges, axis=1)
        spare = np.maximum(lengths - item.size_m[1] - 0.06, 0)
        gaps = [opening.zone(0.2) for opening in self.scene.openings]
        for edge in (
            self.rng.choice(len(edges), _TRIES, p=spare / spare.sum()) if spare.any() else ()
        ):
            share = float(np.clip(self.rng.uniform(-0.2, 1.2), 0, 1))  # Corners are favoured.
            along = item.size_m[1] / 2 + 0.03 + share * spare[edge]
            x, y = corners[edge].tolist()
            wall = Pose(x, y, math.atan2(edges[edge, 1], edges[edge, 0]))
            pose = wall.then(Pose(float(along), item.size_m[0] / 2 + 0.015, math.pi / 2))
            if not shapely.dwithin(replace(item, pose=pose).footprint, gaps, 0.08).any():
                yield pose

    def _in_the_open(self, room: Room) -> Iterator[Pose]:
        x0, y0, x1, y1 = room.floor.bounds
        for attempt in range(_TRIES):
            x, y = self.rng.normal(0.5, 0.012 * attempt, 2).tolist()
            turn = math.pi / 2 if x1 - x0 > y1 - y0 else 0.0
            yield Pose(x0 + x * (x1 - x0), y0 + y * (y1 - y0), turn)

    def _fits(self, group: list[Item], room: Room) -> bool:
        shape = shapely.union_all([item.footprint for item in group])
        if not room.floor.contains(shape):
            return False
        if group[0].size_m[2] < _FLAT_M:
            return True
        standing = [
            item.footprint
            for item in self.scene.items
            if item.size_m[2] >= _FLAT_M and item.base_m < _HEADROOM_M and not item.on_furniture
        ]
        if shapely.dwithin(shape, standing, 0.04).any():
            return False
        if shapely.intersects(shape, self._kept_clear).any():
            return False
        inside = [shape for shape in standing if room.outline.intersects(shape)]
        before, after = self._walkway(room, inside), self._walkway(room, [*inside, shape])
        return after[0] >= before[0] and after[1] >= before[1] - 3 * shape.length * WALKWAY_M / 2

    def _walkway(self, room: Room, footprints: list[shapely.Polygon]) -> tuple[int, float]:
        """How many openings the room's largest walkable patch reaches, and its area."""
        free = room.floor.difference(shapely.union_all(footprints))
        patches = shapely.get_parts(free.buffer(-WALKWAY_M / 2, quad_segs=2))
        if len(patches) == 0 or patches[0].is_empty:
            return -1, 0.0
        largest = max(patches, key=lambda patch: patch.area)
        ways = [o.line for o in self.scene.openings if room.outline.dwithin(o.line.centroid, 0.01)]
        return int(shapely.dwithin(largest, ways, 0.55).sum()), float(largest.area)

"""What can be seen from where in a room, and the reference path of REV-SPL through it."""

import math
from collections.abc import Callable, Sequence
from functools import cache, cached_property, lru_cache

import numpy as np
from scipy import ndimage

from tandem.arrays import Array
from tandem.geometry import Pose
from tandem.grid import distances
from tandem_sim import sensors
from tandem_sim.body import standing_camera
from tandem_sim.reach import Reach, pixels_in_view

SEEN_PIXELS = 400
COVERAGE = 0.85
_SPACING_M = 0.5
_HEADINGS_RAD = [n * math.tau / 6 for n in range(6)]
_LENS = sensors.lens(128)
_MOST_TOURED = 12
"""The tour is exact, so its cost doubles with each landmark."""


class Survey:
    """One room's viewpoints: the middle of each of its doors, and a lattice over its floor."""

    def __init__(self, reach: Reach, room: int) -> None:
        self._reach, inside = reach, reach.within(room)
        self.objects = reach.world.scene.items_in([room])
        lattice = np.zeros_like(inside)
        step = round(_SPACING_M / reach.grid.cell_m)
        lattice[::step, ::step] = True
        beside = ndimage.binary_dilation(np.isfinite(reach.cost) & ~inside) & inside
        doors, count = ndimage.label(beside, np.ones((3, 3)))
        entries = [_middle(doors == door) for door in range(1, count + 1)]
        if not entries and inside.any():  # The robot cannot leave this room.
            entries = [_middle(inside)]
        self._doors = range(len(entries))
        self._cells = np.array([*entries, *np.argwhere(lattice & inside)], int).reshape(-1, 2)
        self._metres = cache(self._metres_from)

    @property
    def viewpoints(self) -> Array:
        """(n, 2) positions."""
        return self._reach.grid.centres(self._cells)

    @cached_property
    def pixels(self) -> Array:
        """(viewpoints, objects): the most that each object covers in a frame of each panorama."""
        world = self._reach.world
        frames = [
            pixels_in_view(world, standing_camera(pose, world.robot), _LENS)[self.objects]
            for point in self.viewpoints
            for pose in panorama(point)
        ]
        shape = len(self._cells), len(_HEADINGS_RAD), len(self.objects)
        return np.asarray(np.reshape(frames, shape).max(axis=1))

    def covering_m(self) -> float:
        """The greedy walk that sees 85% of the objects, from the door that makes it shortest."""
        seen = self.pixels >= SEEN_PIXELS
        return min((greedy_walk_m(seen, self._metres, door) for door in self._doors), default=0.0)

    def touring_m(self, landmarks: Sequence[int]) -> float:
        """The shortest walk from a door through the best view of each of these objects."""
        views = self.pixels[:, [self.objects.index(index) for index in landmarks[:_MOST_TOURED]]]
        stops = frozenset(views.argmax(axis=0).tolist() if len(views) else ())
        return min((tour_m(stops, self._metres, door) for door in self._doors), default=0.0)

    def _metres_from(self, viewpoint: int) -> Array:
        field = distances(self._reach.cost, self._cells[viewpoint])
        return np.asarray(field[tuple(self._cells.T)])


survey = lru_cache(maxsize=8)(Survey)


def panorama(point: Array) -> list[Pose]:
    """The poses of a look all round."""
    return [Pose(float(point[0]), float(point[1]), yaw_rad) for yaw_rad in _HEADINGS_RAD]


def reference_path_m(reach: Reach, rooms: Sequence[int], landmark: str | None = None) -> float:
    """Summed over the rooms. One that holds none of the named landmark is covered instead."""
    total_m, items = 0.0, reach.world.scene.items
    for room in (survey(reach, room) for room in rooms):
        landmarks = [index for index in room.objects if items[index].category == landmark]
        total_m += room.touring_m(landmarks) if landmarks else room.covering_m()
    return total_m


def greedy_walk_m(seen: Array, metres: Callable[[int], Array], start: int) -> float:
    """Go to the viewpoint that shows most of what is left, the nearest among equals.

    `seen` is (viewpoints, objects), and `metres` gives the way from one viewpoint to each. It ends
    at 85% of the objects, or when no viewpoint shows another.
    """
    here, covered, length_m = start, seen[start].copy(), 0.0
    while covered.sum() < COVERAGE * len(covered) and (gains := (seen & ~covered).sum(1)).any():
        ways_m = np.where(gains == gains.max(), metres(here), np.inf)
        here = int(ways_m.argmin())
        length_m += float(ways_m[here])
        covered |= seen[here]
    return length_m


def tour_m(stops: frozenset[int], metres: Callable[[int], Array], start: int) -> float:
    """The shortest walk from `start` through all the stops, in any order."""

    @cache
    def rest_m(here: int, left: frozenset[int]) -> float:
        return min((metres(here)[n] + rest_m(n, left - {n}) for n in left), default=0.0)

    return float(rest_m(start, stops))


def _middle(mask: Array) -> Array:
    cells = np.argwhere(mask)
    return np.asarray(cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()])

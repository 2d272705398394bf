"""Tells the simulated person which room of the scene an operator's name stands for."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from graph_memory.building import Building, place_names
from graph_memory.keepsakes import Keepsakes
from graph_memory.matching import Patch, Plan
from tandem.dialogue import Reading
from tandem.grid import pooled
from tandem.places import Cell, MapSnapshot
from tandem_sim.episode import Episode
from tandem_sim.staging import for_goal

_MOST_CLASHING = 0.2


def unnamed(goal: Reading, stored: Sequence[Building]) -> Reading:
    """The goal as far as a scene can be staged for it."""
    return replace(goal, room=None) if goal.room in place_names(stored) else goal


def retargeted(episode: Episode, goal: Reading, stored: Sequence[Building]) -> Episode:
    """`for_goal`, with the target in the place that the goal names."""
    if goal.room is None or goal.room not in place_names(stored):
        return for_goal(episode, goal)
    room = _true_room(goal.room, stored, episode)
    return for_goal(episode, unnamed(goal, stored), rooms=() if room is None else (room,))


def _true_room(name: str, stored: Sequence[Building], episode: Episode) -> int | None:
    """By laying the stored map on the true floor plan. None if the name is not of this scene."""
    world, grid = episode.world, episode.reach.grid
    outline = shapely.union_all([room.outline for room in world.scene.rooms])
    floor = shapely.contains_xy(outline, *np.moveaxis(grid.all_centres(), -1, 0))
    solid = pooled(world.solid, world.grid.shape[0] // grid.shape[0]) > 0
    cells = np.where(solid, Cell.FURNITURE, floor * Cell.FLOOR).astype(np.uint8)
    plan = Plan(MapSnapshot(grid, cells, grid, np.zeros_like(cells)), Keepsakes(()))
    for building in stored:
        for place in (place for place in building.names if place.name == name):
            patch = building.snapshot and Patch(building.snapshot, (), place.at)
            fit = plan.fits(patch)[0] if patch and patch.telling else None
            if fit and fit.clashing < _MOST_CLASHING * fit.agreeing:
                return world.scene.room_at(fit.frame.to_world(place.at))
    return None

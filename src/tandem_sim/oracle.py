"""The simulated person, who knows the target and answers in plain words."""

import numpy as np
import shapely
from numpy.random import Generator

from tandem.budget import Deadline
from tandem.dialogue import TURN_BEARINGS_RAD, Question
from tandem.geometry import Point3, wrap
from tandem.grid import descend
from tandem.vocabulary import ROOMS, package_data
from tandem_sim.body import SimulatedBody
from tandem_sim.catalogue import PAINTS
from tandem_sim.chance import dice, viewpoint
from tandem_sim.episode import Episode, Target
from tandem_sim.reach import pixels_in_view
from tandem_sim.scene_graph import landmarks

_WORDINGS = package_data("tandem_sim", "answers.yaml")
CONFIRM_WITHIN_M = 3.0
IN_SIGHT_PIXELS = 100
_POINTING_M = 0.6
"""How far from an object a point may be and still indicate it."""
_NEXT_DOOR_M = 4.0
_NEXT_TURN_M = 2.5


class SimulatedOracle:
    """A `Channel`. The same question always gets the same content, in varying words."""

    def __init__(self, episode: Episode, body: SimulatedBody, error_rate: float = 0.0) -> None:
        self._episode, self._body, self._error_rate = episode, body, error_rate
        self._scene = episode.world.scene

    def ask(self, question: Question, wording: str, deadline: Deadline) -> str:
        style = dice(self._scene.name, self._episode.noise_seed, question.number)
        pointed_at = self.indicated(question.point) if question.point else None
        if question.type == "confirmation" and pointed_at is None:
            return _say(_WORDINGS["cannot tell"], style)
        here = viewpoint(self._body.true_pose) if question.type == "route" else None
        mind = dice(self._scene.name, self._episode.noise_seed, question.type, pointed_at, here)
        lapse, target = mind.random(), self._episode.target
        if lapse < self._error_rate / 2 or (target is None and pointed_at is None):
            return _say(_WORDINGS["unknown"], style)
        wrong = lapse < self._error_rate
        if question.type == "confirmation" or target is None:
            right_one = pointed_at in self._episode.meant
            return _say(_WORDINGS["yes" if right_one != wrong else "no"], style)
        answer = {"appearance": self._appearance, "region": self._region, "route": self._route}
        return answer[question.type](target, wrong, mind, style)

    def indicated(self, point: Point3) -> int | None:
        """The item in view within 3 m that the robot points at, by choice of the goal's kind."""
        spot, items = self._body.in_scene(point[:2]), self._scene.items
        pixels = pixels_in_view(self._episode.world, self._body.true_camera_pose)
        near = [
            (item.category != self._episode.category, item.distance_to(spot), int(index))
            for index in np.flatnonzero(pixels >= IN_SIGHT_PIXELS)
            if (item := items[index]).distance_to(self._body.true_pose.xy) <= CONFIRM_WITHIN_M
            and item.distance_to(spot) <= _POINTING_M
        ]
        return min(near)[2] if near else None

    def _appearance(self, target: Target, wrong: bool, mind: Generator, style: Generator) -> str:
        item = self._scene.items[target.index]
        colour = _another(item.colour, tuple(PAINTS), mind) if wrong else item.colour
        slenderness = item.size_m[2] / max(item.size_m[:2])
        look = (
            "on the tall side"
            if slenderness > 1.3
            else "fairly low"
            if slenderness < 0.7
            else "quite compact"
        )
        return _say(
            _WORDINGS["appearance"], style, colour=colour, look=look, category=item.category
        )

    def _region(self, target: Target, wrong: bool, mind: Generator, style: Generator) -> str:
        def room_of(index: int) -> str:
            return self._scene.rooms[self._scene.room_of(index)].kind

        index, room = target.index, room_of(target.index)
        if wrong:  # A wrong memory is of some other real spot.
            elsewhere = [i for i in range(len(self._scene.items)) if room_of(i) != room]
            index = int(mind.choice(elsewhere)) if elsewhere else index
            room = room_of(index) if elsewhere else _another(room, ROOMS, mind)
        if near := landmarks(self._scene, index):
            return _say(_WORDINGS["region"], style, room=room, near=str(mind.choice(near)))
        return _say(_WORDINGS["bare region"], style, room=room)

    def _route(self, target: Target, wrong: bool, mind: Generator, style: Generator) -> str:
        pose, grid = self._body.true_pose, self._episode.reach.grid
        window, local = grid.around(pose.xy, 0.3)
        around = np.argwhere(np.isfinite(target.metres_to[window]))
        if len(around) == 0:
            return _say(_WORDINGS["unknown"], style)
        nearest = around[np.linalg.norm(local.centres(around) - pose.xy, axis=1).argmin()]
        way = grid.centres(descend(target.metres_to, *grid.cells(local.centres(nearest))))
        path = shapely.LineString([pose.xy, *way, self._scene.items[target.index].pose.xy])
        crossings = [path.intersection(o.line) for o in self._scene.openings if o.door]
        doors_m = [path.project(point.centroid) for point in crossings if not point.is_empty]
        door_m = min((m for m in doors_m if 0.7 < m < _NEXT_DOOR_M), default=None)
        bearing = pose.bearing_to(path.interpolate(door_m or _NEXT_TURN_M).coords[0])
        turn: str = min(TURN_BEARINGS_RAD, key=lambda t: abs(wrap(TURN_BEARINGS_RAD[t] - bearing)))
        if wrong:
            turn = _another(turn, tuple(TURN_BEARINGS_RAD), mind)
        return _say(_WORDINGS["doorway" if door_m else "route"][turn], style)


def _another(right: str, options: tuple[str, ...], rng: Generator) -> str:
    return str(rng.choice([option for option in options if option != right]))


def _say(wordings: list[str], rng: Generator, **facts: str) -> str:
    sentence = wordings[rng.integers(len(wordings))].format(**facts)
    return sentence[0].upper() + sentence[1:]

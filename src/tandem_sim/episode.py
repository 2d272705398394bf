"""One search's ground truth: its start, its target, and how hard it is."""

from dataclasses import dataclass

import numpy as np

from tandem.arrays import Array
from tandem.geometry import Pose
from tandem_sim.reach import Reach
from tandem_sim.scene_graph import landmarks
from tandem_sim.world import World

_OFF_THE_GRID_M = 0.5
_DIFFICULTY_BINS = {"home": (5.4, 7.9), "imported home": (5.5, 8.7), "office": (8.9, 11.7)}
"""They split the episodes of each sort of scene about 30:40:30. Those imported were ProcTHOR's."""


@dataclass(frozen=True, eq=False)
class Target:
    """The object that the person means."""

    index: int
    best_view: Pose
    metres_to: Array
    """For each cell of `Reach.grid`, the shortest way to a pose that would succeed."""


@dataclass(frozen=True, eq=False)
class Episode:
    """One search's ground truth."""

    world: World
    reach: Reach
    seed: int
    category: str
    start: Pose
    target: Target | None
    """None if nothing fits the user's goal, or nothing that can be seen well from near it."""
    draw: int = 0
    """Which of the scene's episodes it is."""
    suite: str = "instance"
    also: tuple[int, ...] = ()
    """The items that count as well as the target."""
    room: str | None = None
    rooms: tuple[int, ...] = ()
    near: str | None = None
    """The place that the goal names, the rooms that are such a place, and the goal's landmark."""

    @property
    def meant(self) -> tuple[int, ...]:
        """The items that count. With none, the goal's premise is false."""
        return tuple(dict.fromkeys((self.target.index, *self.also) if self.target else self.also))

    @property
    def noise_seed(self) -> int:
        """For the body, the detector and the person, which err afresh in each draw."""
        return self.seed + (self.draw << 64)

    @property
    def goal(self) -> str:
        """What the person says at the start."""
        name = self.category
        if self.room:
            return f"Find the {name} in the {self.room}"
        return f"Find {'some' if name == 'shoes' else 'an' if name[0] in 'aeiou' else 'a'} {name}"

    @property
    def secret(self) -> str:
        """What the person knows and the robot does not."""
        if not self.meant:
            return "Nothing here fits the goal."
        scene, index = self.world.scene, self.meant[0]
        item = scene.items[index]
        place = [f"in the {scene.rooms[scene.room_at(item.pose.xy)].kind}"]
        place += [f"near the {name}" for name in landmarks(scene, index)[:1]]
        return f"You mean the {item.colour} {item.category} {', '.join(place)}."

    @property
    def distractors(self) -> list[int]:
        copies = self.world.scene.instances(self.category)
        return [index for index in copies if index not in self.meant]

    @property
    def shortest_m(self) -> float | None:
        """A later goal may start just off the reachable cells, and so takes the nearest."""
        if not self.target:
            return None
        window, local = self.reach.grid.around(self.start.xy, _OFF_THE_GRID_M)
        metres = self.target.metres_to[window]
        gaps = np.linalg.norm(local.all_centres() - self.start.xy, axis=2)
        return float(metres.flat[np.where(np.isfinite(metres), gaps, np.inf).argmin()])

    @property
    def difficulty(self) -> str | None:
        """From the distractors, those in the same room or like surroundings, and the path."""
        if not self.target or self.suite != "instance":
            return None
        scene = self.world.scene

        def context(index: int) -> tuple[int, str, str]:
            room = scene.room_of(index)
            return room, scene.rooms[room].kind, scene.items[index].colour

        own = context(self.target.index)
        shared = sum(
            a == b for other in self.distractors for a, b in zip(context(other), own, strict=True)
        )
        score = len(self.distractors) + shared + (self.shortest_m or 0) / 4
        sort = "imported home" if scene.imported and scene.kind == "home" else scene.kind
        return ("easy", "medium", "hard")[int(np.searchsorted(_DIFFICULTY_BINS[sort], score))]

"""Shows the user who plays the person what they know: the target's picture, and the floor plan."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from rich.color import Color
from rich.console import Console
from rich.style import Style
from rich.text import Text

from tandem.arrays import Array
from tandem.dialogue import Question
from tandem.geometry import Point2
from tandem_sim import sensors
from tandem_sim.body import SimulatedBody, standing_camera
from tandem_sim.episode import Episode

_HEIGHT_PX = 450
_TARGET, _ROBOT, _POINTED = (235, 40, 130), (20, 100, 240), (255, 160, 0)
_LEGEND = "Pink: your object. Blue: the robot and its heading. Orange: what it points at."


class Briefing:
    """Draws in the terminal, and keeps a sharper copy in a file."""

    def __init__(self, episode: Episode, body: SimulatedBody, path: Path) -> None:
        self._episode, self._body, self._path = episode, body, path
        self._console = Console(stderr=True, highlight=False, markup=False, soft_wrap=True)

    def introduce(self) -> None:
        self._show(None)
        self._console.print(self._episode.secret)

    def before_question(self, question: Question) -> None:
        self._show(self._body.in_scene(question.point[:2]) if question.point else None)

    def _show(self, pointed: Point2 | None) -> None:
        picture = np.hstack([self._photograph(), self._plan(pointed)])
        Image.fromarray(picture).save(self._path)
        if self._console.is_terminal and self._console.color_system:
            self._console.print(_half_blocks(picture, min(self._console.width, 160)))
        self._console.print(f"{_LEGEND} Full size: {self._path}")

    def _photograph(self) -> Array:
        world, target = self._episode.world, self._episode.target
        if target is None:
            return np.zeros((_HEIGHT_PX, 0, 3), np.uint8)
        picture = world.picture(standing_camera(target.best_view, world.robot), sensors.lens(800))
        x, y, width, height = cv2.boundingRect((picture.items == target.index).view(np.uint8))
        cv2.rectangle(picture.rgb, (x - 8, y - 8), (x + width + 8, y + height + 8), _TARGET, 6)
        return picture.rgb[:, 150:650]

    def _plan(self, pointed: Point2 | None) -> Array:
        world, pose = self._episode.world, self._body.true_pose
        scale = _HEIGHT_PX / max(world.grid.shape[1], world.grid.shape[0] / 1.8)
        solid = cv2.dilate(world.solid.T[::-1].astype(np.uint8), np.ones((7, 7), np.uint8))
        grey = cv2.resize(250 - 150 * solid, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        plan = np.full((_HEIGHT_PX, grey.shape[1], 3), 250, np.uint8)
        plan[: len(grey)] = grey[..., None]

        def pixel(point: Point2) -> tuple[int, int]:
            x, y = world.grid.cells(point).tolist()
            return round(x * scale), round((world.grid.shape[1] - y) * scale)

        for room in world.scene.rooms:
            x, y = pixel(room.floor.point_on_surface().coords[0])
            cv2.putText(
                plan,
                room.kind,
                (x - 4 * len(room.kind), y),
                cv2.FONT_HERSHEY_SIMPLEX,
                0.45,
                (0, 90, 60),
                1,
                cv2.LINE_AA,
            )
        if pointed:
            cv2.line(plan, pixel(pose.xy), pixel(pointed), _POINTED, 5, cv2.LINE_AA)
            cv2.circle(plan, pixel(pointed), 17, _POINTED, 6, cv2.LINE_AA)
        if self._episode.target:
            cv2.circle(
                plan,
                pixel(world.scene.items[self._episode.target.index].pose.xy),
                11,
                _TARGET,
                -1,
                cv2.LINE_AA,
            )
        cv2.circle(plan, pixel(pose.xy), 11, _ROBOT, -1, cv2.LINE_AA)
        cv2.arrowedLine(
            plan,
            pixel(pose.xy),
            pixel(pose.to_world((1.0, 0))),
            _ROBOT,
            5,
            cv2.LINE_AA,
            tipLength=0.4,
        )
        return plan


def _half_blocks(picture: Array, columns: int) -> Text:
    """A picture as coloured characters, each of which shows two pixels."""
    rows = round(len(picture) * columns / picture.shape[1] / 2)
    small, text = cv2.resize(picture, (columns, 2 * rows), interpolation=cv2.INTER_AREA), Text()
    for upper, lower in zip(small[::2], small[1::2], strict=True):
        for above, below in zip(upper, lower, strict=True):
            text.append(
                "\u2580", Style(color=Color.from_rgb(*above), bgcolor=Color.from_rgb(*below))
            )
        text.append("\n")
    return text

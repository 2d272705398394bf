"""DyNaVLM: the model filters viewpoints on the floor, and scores them with its graph memory."""

import math
from dataclasses import replace
from typing import Any

from tandem.errors import ModelFailure
from tandem.geometry import Point2, Pose, wrap
from tandem.illustrations import Illustration, Mark, Order
from tandem.places import Instance
from tandem_llm.consultant import Consultant
from tandem_llm.replies import Score, Sentence, few, one_of
from tandem_planner import wording
from tandem_planner.brief import Brief
from tandem_planner.decisions import Decision, Look, Move
from tandem_planner.mllm import memory_manager
from tandem_planner.mllm.forms import NONE, form, optional, prompt, scores
from tandem_planner.mllm.steps import SteppedNavigator, Steps, heading_from
from tandem_planner.mllm.words import seen
from tandem_planner.settings import PlannerSettings

_TURNS_RAD = {"left": math.radians(60), "right": -math.radians(60), "round": math.pi}
"""The paper's camera sees 131 degrees. One that sees 69 must also turn on the spot."""
_LONGEST_ARROW_M = 1.7
"""VLMnav's longest step."""
_VISITED_M = 0.8
_TURNED_RAD = 0.3
_MOST_RETREATS = 3


class DynaVlmNavigator(SteppedNavigator):
    """It never asks. With `arrows` and neither `filter` nor `memory`, it is VLMnav."""

    def __init__(self, brief: Brief, settings: PlannerSettings, model: Consultant) -> None:
        super().__init__(brief, settings, model)
        self._method = settings.dynavlm
        self._suspect: Instance | None = None
        """The candidate whose stop score passed the threshold at the last step."""

    def _step(self) -> Steps[None]:
        self.model.require_budget()
        suspect, self._suspect = self._suspect, None
        marks = yield from self._propose()
        candidates = self.candidates()
        marks, memory = self._review(marks, candidates)
        choice, chosen = self._select(marks, memory, candidates)
        if self.search and choice.absent and chosen is None:
            yield from self.declare_absent(choice.thought)
        elif chosen is None or choice.stop <= self._method.stop_threshold:
            yield from self._take(choice, marks)
        elif suspect and suspect.extent.gap_to(chosen.extent) == 0:
            yield from self.stop_at(chosen, choice.stop, choice.thought)
        else:
            name = wording.describe(chosen)
            yield Decision(Look(()), f"The stop score is {choice.stop} for {name}, a first time.")
            self._suspect = yield from self.approach(chosen)
            ending = "look again" if self._suspect else "it is not there or not in reach"
            self.history.append(f"You went up to #{chosen.id}: {ending}.")

    def _propose(self) -> Steps[tuple[Mark, ...]]:
        """The viewpoints from the floor's boundary that the body can set off for."""
        order = Order("viewpoints", self.situation.pose)
        if (view := self.situation.grounder.illustrate(order)) is None:
            yield Decision(Look((order.pose.yaw_rad,)), "Looking ahead.")
            view = self._draw(replace(order, pose=self.situation.pose))
        points = [m.point for m in view.marks if self.cast(self._aim(m.point)) is not None]
        return tuple(Mark(str(number), point) for number, point in enumerate(points, 1))

    def _review(
        self, marks: tuple[Mark, ...], candidates: list[Instance]
    ) -> tuple[tuple[Mark, ...], Any]:
        """One call both filters the viewpoints and uses the memory. Returns what is retrieved."""
        now, points = self.situation, {mark.name: mark.point for mark in marks}
        filtering, fields = self._method.filter and bool(marks), {}
        if filtering:
            numbers = few(one_of(list(points)), len(points)), ()
            fields = {"remove": numbers, "shorten": numbers}
        fields |= memory_manager.function_fields(points) if self._method.memory else {}
        if not fields:
            return marks, None
        view = self._draw(Order("marks", now.pose, self.labels(candidates), marks))
        asked = prompt(
            "review",
            view.rgb,
            brief=self.brief,
            facts=now.facts,
            points=points,
            filtering=filtering,
            memory=self._method.memory,
        )
        reply = self.ask(asked, form(thought=(Sentence, ""), **fields))
        if filtering:
            marks = tuple(
                Mark(mark.name, self._part_way(mark.point, 0.5))
                if mark.name in reply.shorten
                else mark
                for mark in marks
                if mark.name not in reply.remove
            )
        return marks, memory_manager.carry_out(reply, points, now) if self._method.memory else None

    def _select(
        self, marks: tuple[Mark, ...], memory: Any, candidates: list[Instance]
    ) -> tuple[Any, Instance | None]:
        now, names = self.situation, [mark.name for mark in marks]
        order = Order("marks", now.pose, self.labels(candidates), marks)
        view = self._draw(replace(order, kind="arrows") if self._method.arrows else order)
        in_view = {c.name: c for c in seen(candidates, now) if c.name in view.labelled}
        visited = [
            m.name
            for m in marks
            if any(math.dist(m.point, p) < _VISITED_M for p in self.trail[:-1])
        ]
        asked = prompt(
            "select",
            view.rgb,
            self.brief.picture,
            brief=self.brief,
            facts=now.facts,
            points=names,
            arrows=self._method.arrows,
            in_view=in_view.values(),
            memory=memory,
            visited=visited,
            search=self.search,
            history=self.history,
        )
        fields = form(
            thought=(Sentence, ""),
            scores=scores([*names, *_TURNS_RAD]),
            candidate=optional(in_view),
            stop=(Score, ...),
            **({"absent": (bool, False)} if self.search else {}),
        )
        choice = self.ask(asked, fields)
        return choice, None if choice.candidate == NONE else in_view[choice.candidate].instance

    def _take(self, choice: Any, marks: tuple[Mark, ...]) -> Steps[None]:
        """Go to the best viewpoint and face onwards, or turn. A tie goes to a viewpoint."""
        start, given = self.situation.pose, choice.scores.model_dump()
        best = max(given, key=given.__getitem__)
        why = f"scored {given[best]}. {choice.thought}".strip()
        if best in _TURNS_RAD:
            turned = yield from self._turn(
                start.yaw_rad + _TURNS_RAD[best], f"Turning {best}, {why}"
            )
            self.history.append(f"Turned {best}." if turned else f"No room to turn {best}.")
            return
        point = self._aim(next(mark.point for mark in marks if mark.name == best))
        reason = f"Going to viewpoint {best}, {why}"
        arrived = yield from self.walk(point, reason)
        self.history.append("Walked to a viewpoint." if arrived else "The way was blocked.")
        yield Decision(Look((heading_from(start, point),)), reason)

    def _turn(self, heading_rad: float, reason: str) -> Steps[bool]:
        """Where it is too narrow for that, the robot manoeuvres, here or where it was before."""

        def turned() -> bool:
            return abs(wrap(self.situation.pose.yaw_rad - heading_rad)) < _TURNED_RAD

        yield Decision(Look((heading_rad,)), reason)
        # Given a pose, the executor finds a way of backing and turning to reach it.
        for spot in list(dict.fromkeys(reversed(self.trail)))[:_MOST_RETREATS]:
            if not turned():
                move = Move(Pose(*spot, heading_rad), (heading_rad,))
                yield from self.go(move, "Making room to turn.")
        return turned()

    def _aim(self, viewpoint: Point2) -> Point2:
        """Where a step towards a viewpoint ends."""
        share = _LONGEST_ARROW_M / self.situation.pose.distance_to(viewpoint)
        return self._part_way(viewpoint, min(share, 1.0) if self._method.arrows else 1.0)

    def _part_way(self, point: Point2, share: float) -> Point2:
        pose = self.situation.pose
        return pose.x + share * (point[0] - pose.x), pose.y + share * (point[1] - pose.y)

    def _draw(self, order: Order) -> Illustration:
        if (view := self.situation.grounder.illustrate(order)) is None:
            raise ModelFailure("the camera gave no picture to show it")
        return view

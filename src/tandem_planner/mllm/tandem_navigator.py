"""TANDEM: a model plans in words, a second call grounds the plan, and the executor measures."""

from functools import partial
from typing import Any

from tandem.dialogue import QUESTION_TYPES
from tandem.errors import ModelFailure
from tandem.geometry import Point2, Pose
from tandem.illustrations import DIRECTIONS, Order, bearing_of
from tandem.sensing import same_view
from tandem_llm.consultant import Consultant
from tandem_llm.replies import Score, Sentence, Unusable, one_of
from tandem_planner.brief import Brief
from tandem_planner.decisions import Ask, Decision, Look
from tandem_planner.mllm.forms import NONE, form, optional, prompt, urged
from tandem_planner.mllm.room_search import room_search
from tandem_planner.mllm.spatial_memory import SpatialMemory, recall
from tandem_planner.mllm.steps import SteppedNavigator, Steps, heading_from
from tandem_planner.mllm.words import Seen, seen, share_left
from tandem_planner.question_types import types_asked
from tandem_planner.settings import PlannerSettings

_SHORT_STEP_M = 1.0
"""Where a view shows no floor, there may still be this much: the camera sees none nearer."""


class TandemNavigator(SteppedNavigator):
    """Each step is ASK, MOVE or STOP, decided from a panorama."""

    def __init__(self, brief: Brief, settings: PlannerSettings, model: Consultant) -> None:
        super().__init__(brief, settings, model)
        self._looked_from: Pose | None = None
        self._front_rad: float | None = None

    def _step(self) -> Steps[None]:
        yield from self._look_round()
        plan, in_view = self._plan()
        chosen = in_view.get(plan.candidate)
        if plan.action == "ASK":
            yield from self._ask(plan, chosen)
        elif plan.action == "NOT_FOUND":
            yield from self.declare_absent(plan.thought)
        elif plan.action == "STOP" and chosen:
            yield from self.stop_at(chosen.instance, plan.confidence, plan.thought)
        elif chosen and chosen.close:
            yield Decision(Look(()), f"MOVE to {chosen.name}. {plan.thought}".strip())
            reached = yield from self.approach(chosen.instance, to_ask=True)
            self.history.append(f"MOVE to {chosen.name}: {'facing it' if reached else 'failed'}.")
        else:
            yield from self._move(plan, chosen)

    def _look_round(self) -> Steps[None]:
        """Turn through the eight views, unless the robot has not moved since it last did."""
        pose, front_rad, self._front_rad = self.situation.pose, self._front_rad, None
        if self._looked_from and same_view(self._looked_from, pose):
            return
        if self._looked_from:  # The first panorama is of use to `belief` too.
            self.model.require_budget()
        front_rad = pose.yaw_rad if front_rad is None else front_rad
        turns = [bearing_of(name) for name in (*DIRECTIONS[1:], DIRECTIONS[0])]
        yield Decision(Look(tuple(front_rad + turn for turn in turns)), "Looking all round.")
        self._looked_from = self.situation.pose

    def _plan(self) -> tuple[Any, dict[str, Seen]]:
        now, settings, candidates = self.situation, self.settings, self.candidates()
        panorama = now.grounder.illustrate(Order("panorama", now.pose, self.labels(candidates)))
        if panorama is None:
            self._looked_from = None
            raise ModelFailure("the camera gave no picture to show it")
        known = seen(candidates, now)
        in_view = {c.name: c for c in known if c.name in panorama.labelled}
        memory = recall(now, self.trail) if settings.tandem.spatial_memory else None
        search = self.search = room_search(now, settings)  # The panorama has turned the robot.
        shut = (memory or SpatialMemory()).blocked
        directions = [name for name in DIRECTIONS if name not in shut] or list(DIRECTIONS)
        actions = ["MOVE", *["ASK"] * bool(now.questions_left), *["STOP"] * bool(in_view)]
        actions += ["NOT_FOUND"] * bool(search)
        asked = prompt(
            "plan",
            panorama.rgb,
            self.brief.picture,
            brief=self.brief,
            facts=now.facts,
            stale=now.facts.routes_from_elsewhere(now.pose),
            history=self.history,
            in_view=in_view.values(),
            elsewhere=[c for c in known if c.name not in in_view],
            memory=memory,
            search=search,
            directions=directions,
            actions=actions,
            questions_left=now.questions_left,
            prices=settings.prices if settings.tandem.cost_aware else None,
            travel_left=share_left(
                min(
                    now.path_left_m / settings.limits.path_m,
                    now.deadline.left_s / settings.limits.time_s,
                )
            ),
        )
        fields = form(
            thought=(Sentence, ""),
            action=(one_of(actions), ...),
            direction=urged(directions),
            place=(Sentence, ""),
            candidate=optional(in_view),
            question=(Sentence, ""),
            question_type=optional(QUESTION_TYPES),
            confidence=(Score, 50),
        )
        return self.ask(asked, fields, partial(_vet, in_view=in_view)), in_view

    def _ask(self, plan: Any, chosen: Seen | None) -> Steps[None]:
        (kind,) = types_asked(plan.question)
        about = chosen.instance if chosen and kind == "confirmation" else None
        claim = plan.question_type
        note = "" if claim in {kind, NONE} else f" The model called it {claim}."
        yield Decision(
            Ask(kind, about, plan.question), f"ASK, priced as {kind}.{note} {plan.thought}".strip()
        )
        self.history.append(f"ASK, of type {kind}{f', about #{about.id}' if about else ''}.")

    def _move(self, plan: Any, chosen: Seen | None) -> Steps[None]:
        start = self.situation.pose
        direction = chosen.direction if chosen else plan.direction
        place = plan.place or (f"the object marked {chosen.name}" if chosen else "open floor")
        waypoint, cell = self._ground(direction, place, chosen)
        reason = f"MOVE {direction}, to {place} ({cell}). {plan.thought}".strip()
        arrived = yield from self.walk(waypoint, reason)
        self.history.append(f"MOVE {direction}, to {place}: {'done' if arrived else 'blocked'}.")
        self._front_rad = (
            heading_from(self.situation.pose, chosen.instance.extent.centre[:2])
            if chosen
            else heading_from(start, waypoint)
        )

    def _ground(self, direction: str, place: str, chosen: Seen | None) -> tuple[Point2, str]:
        """The waypoint for a direction and a place, and the cell that it is the middle of."""
        now = self.situation
        facing = now.pose.then(Pose(0, 0, bearing_of(direction)))
        labels = self.labels([chosen.instance] if chosen else [])
        view = now.grounder.illustrate(Order("grid", facing, labels))
        if view is None or not view.marks:
            return facing.to_world((_SHORT_STEP_M, 0.0)), "no floor in view, so a short step"
        cells = {mark.name: mark.point for mark in view.marks}
        asked = prompt("ground", view.rgb, place=place, cells=cells, avoid=now.facts.avoid)
        cell = self.ask(asked, form(cell=(one_of(list(cells)), ...))).cell
        return cells[cell], f"cell {cell}"


def _vet(plan: Any, in_view: dict[str, Seen]) -> None:
    """Refuse a plan that cannot be carried out as it stands."""
    chosen = in_view.get(plan.candidate)
    if plan.action == "MOVE" and plan.direction == NONE and chosen is None:
        raise Unusable("MOVE needs a direction")
    if plan.action == "STOP" and chosen is None:
        raise Unusable(f"STOP needs a candidate: one of {', '.join(in_view)}")
    if plan.action != "ASK":
        return
    kinds = types_asked(plan.question)
    if not kinds:
        raise Unusable("ASK needs a question on the object's looks, its place or the way to it")
    if len(kinds) > 1:
        raise Unusable(f"that is two questions ({' and '.join(kinds)}): ask one")
    if kinds == ["confirmation"] and not (chosen and chosen.close and chosen.direction == "front"):
        raise Unusable("a confirmation needs a candidate that is close and in front: MOVE to it")

"""Scores a simulated search against the ground truth: the benchmark's episode record."""

import math
from collections.abc import Sequence
from typing import Any

from tandem.geometry import Point3
from tandem_planner.mission import Outcome
from tandem_run.runs import Record as Record
from tandem_sim import judge
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.reach import SUCCESS_M

_OF_THE_BODY = ("path_m", "sim_time_s", "collisions")
_COUNTED = ("cpu_s", "model_calls", "model_failures", "model_tokens", "fallback_steps")


def position_named(outcome: Outcome) -> Point3 | None:
    """Where the robot says that the object is."""
    found = outcome.instance if outcome.verdict == "found" else None
    return found.extent.centre if found else None


def episode_record(
    episode: Episode, body: SimulatedBody, outcome: Outcome, position: Point3 | None = None
) -> Record:
    """The fields that depend on the scene and on how the search went.

    `position` stands in for the instance of an outcome that came over ROS.
    """
    found, feasible = position or position_named(outcome), bool(episode.meant)
    verdict: str = outcome.verdict
    distance_m = judge.distance_m(episode, body, found)
    named = found is not None and judge.names_target(episode, body, found)
    success = named and distance_m is not None and distance_m <= SUCCESS_M
    cost = sum(exchange.question.price for exchange in outcome.exchanges)
    # The verdict is scored before any offer to recover.
    denied = verdict == "not_found" or (outcome.evidence is not None and not named)
    if denied:
        failure = "false NOT FOUND" if feasible else None
    elif verdict != "found":
        failure = "cancelled" if outcome.cancelled else "gave up"
    elif named:
        failure = None if success else "stopped too far away"
    else:
        failure = "wrong object" if feasible else "false FOUND"
    shortest_m, usage, target = episode.shortest_m, outcome.usage, episode.target
    return {
        "scene": episode.world.scene.name,
        "episode": episode.seed,
        "seed": episode.seed,
        "draw": episode.draw,
        "goal_index": 0,
        "category": episode.category,
        "difficulty": episode.difficulty,
        "distractors": len(episode.distractors),
        "on_furniture": target is not None and episode.world.scene.items[target.index].on_furniture,
        "fitting": len(episode.meant),
        "building": episode.world.scene.kind,
        "room": episode.room,
        "rooms_named": len(episode.rooms),
        "rooms_entered": None,
        "feasible": feasible,
        "verdict": verdict,
        "right_verdict": named if feasible else denied,
        "reason": outcome.reason,
        "confidence": outcome.confidence,
        "evidence": outcome.evidence and outcome.evidence.plain(),
        "named_target": named,
        "success": success,
        "weighted_success": success * math.exp(-cost),
        "distance_m": distance_m,
        "path_m": body.path_m,
        "shortest_m": shortest_m if shortest_m != math.inf else None,
        "questions": [exchange.question.type for exchange in outcome.exchanges],
        "collisions": body.collisions,
        "sim_time_s": body.time_s,
        "model_calls": usage.calls,
        "model_failures": usage.failures,
        "model_tokens": usage.tokens,
        "fallback_steps": usage.fallback_steps,
        "rev_spl": None,
        "rev_spl_factors": None,
        "failure": "model failed" if outcome.model_failed else failure,
    }


def on_its_own(record: Record, earlier: Sequence[Record]) -> Record:
    """The record of a later goal, less what the body had done before it."""
    own = {key: record[key] - sum(other[key] for other in earlier) for key in _OF_THE_BODY}
    return record | own | {"goal_index": len(earlier)}


def together(records: Sequence[Record], outcome: Outcome) -> Record:
    """One record for goals in a row: the last one's, with totals, and each under `goals`."""
    totals = {key: sum(record[key] for record in records) for key in (*_OF_THE_BODY, *_COUNTED)}
    found = outcome.verdict == "found"
    return (
        records[-1]
        | totals
        | {
            "verdict": outcome.verdict,
            "reason": outcome.reason,
            "confidence": outcome.confidence,
            "named_target": found and all(record["named_target"] for record in records),
            "right_verdict": all(record["right_verdict"] for record in records),
            "success": found and all(record["success"] for record in records),
            "weighted_success": found * math.prod(record["weighted_success"] for record in records),
            "questions": [kind for record in records for kind in record["questions"]],
            "failure": next(filter(None, (record["failure"] for record in records)), None),
            "shortest_m": None,
            "goals": list(records),
        }
    )


def true_positions(episode: Episode, body: SimulatedBody) -> dict[str, Any]:
    """Where the target and its look-alikes really are, in the odometry frame as it ended."""
    others = [body.in_odometry(episode.world.scene.items[n].pose.xy) for n in episode.distractors]
    return {"target": judge.true_position(episode, body), "others": others}

"""Scores a simulated search against the ground truth: the benchmark's episode record."""

import math
from typing import Any

from tandem_planner.mission import Outcome
from tandem_sim import judge
from tandem_sim.body import SimulatedBody
from tandem_sim.episode import Episode
from tandem_sim.reach import SUCCESS_M


def episode_record(episode: Episode, body: SimulatedBody, outcome: Outcome) -> dict[str, Any]:
    """The fields that depend on the scene and on how the search went."""
    distance_m, found = judge.distance_m(episode, body), outcome.instance
    named = found is not None and judge.names_target(episode, body, found.extent.centre)
    success = named and distance_m is not None and distance_m <= SUCCESS_M
    cost = sum(exchange.question.price for exchange in outcome.exchanges)
    if found:
        failure = None if success else "stopped too far away" if named else "wrong object"
    else:
        failure = "cancelled" if outcome.cancelled else "gave up"
    return {
        "scene": episode.world.scene.name,
        "episode": episode.seed,
        "goal_index": 0,
        "category": episode.category,
        "difficulty": episode.difficulty,
        "distractors": len(episode.distractors),
        "feasible": episode.target is not None,
        "verdict": outcome.verdict,
        "reason": outcome.reason,
        "confidence": outcome.confidence,
        "named_target": named,
        "success": success,
        "weighted_success": success * math.exp(-cost),
        "distance_m": distance_m,
        "path_m": body.path_m,
        "shortest_m": episode.shortest_m,
        "questions": [exchange.question.type for exchange in outcome.exchanges],
        "collisions": body.collisions,
        "sim_time_s": body.time_s,
        "model_calls": 0,
        "model_failures": 0,
        "rev_spl": None,
        "failure": failure,
    }


def true_positions(episode: Episode, body: SimulatedBody) -> dict[str, Any]:
    """Where the target and its look-alikes really are, in the odometry frame as it ended."""
    others = [body.in_odometry(episode.world.scene.items[n].pose.xy) for n in episode.distractors]
    return {"target": judge.true_position(episode, body), "others": others}

"""Scores runs of a real robot, for which the user's marks are the ground truth."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tandem.errors import BadInput
from tandem_bench.metrics import Measure, grouped, measured, question_cost
from tandem_run.attempts import Attempt, attempts_in, run_folders
from tandem_run.marks import MARKS, add_marks, read_marks
from tandem_run.runs import Record

_DECIDED = ("found", "not_found")
_MOST_NAMED = 3
_MEASURES = (
    Measure("SR", "FOUND, and marked right", lambda r: r["success"], "rate"),
    Measure("ACD", "Metres walked for a success", lambda r: r["path_m"] if r["success"] else None),
    Measure(
        "WSR",
        "Success, times exp(-sum of prices)",
        lambda r: r["success"] and math.exp(-question_cost(r)),
        "share",
    ),
)
"""A right NOT FOUND has a `success` of None, and so counts in none of them."""


def score(folders: Sequence[Path], ask: Callable[[Attempt], bool] | None = None) -> dict[str, Any]:
    """SR, ACD and WSR for each agent, over all its goals and by their place in a row.

    `ask` gives a missing mark, which is saved at once. Without it, a missing mark is refused.
    """
    runs = {folder: attempts_in(folder) for folder in run_folders(folders)}
    due = [attempt for attempts in runs.values() for attempt in _unmarked(attempts)]
    for attempt in due:
        marks = {attempt.number: ask(attempt)} if ask else {}
        add_marks(attempt.folder, {attempt.number: described(attempt)}, marks)
    if due and not ask:
        files = list(dict.fromkeys(str(attempt.folder / MARKS) for attempt in due))
        more = f" and {len(files) - _MOST_NAMED} more" * (len(files) > _MOST_NAMED)
        raise BadInput(
            f"verdicts without a mark: {len(due)}. Write yes or no in "
            f"{', '.join(files[:_MOST_NAMED])}{more}, or run this on a terminal without --json"
        )
    goals = [_record(a, read_marks(a.folder)) for attempts in runs.values() for a in attempts]
    return {
        "runs": len(runs),
        "agents": {
            name: _figures(own) | {"by_goal": [_figures(part) for part in _by_place(own)]}
            for name, own in grouped(goals, lambda goal: goal["agent"]).items()
        },
        "goals": goals,
    }


def described(attempt: Attempt) -> str:
    """The goal and how it ended."""
    verdict = (attempt.verdict or "unfinished").replace("_", " ").upper()
    return f'"{attempt.goal}" ended {verdict}. {attempt.reason}'


def _unmarked(attempts: list[Attempt]) -> list[Attempt]:
    path, marks = attempts[0].folder / MARKS, read_marks(attempts[0].folder)
    for number, right in marks.items():
        if not 1 <= number <= len(attempts):
            raise BadInput(f"{path} marks goal {number}, but the run has {len(attempts)}")
        if right and attempts[number - 1].verdict not in _DECIDED:
            raise BadInput(f"{path} says yes to goal {number}, which ended without a verdict")
    return [
        attempt
        for attempt in attempts
        if attempt.verdict in _DECIDED and attempt.checked is None and attempt.number not in marks
    ]


def _record(attempt: Attempt, marks: dict[int, bool]) -> Record:
    decided = attempt.verdict in _DECIDED
    right = decided and bool(marks.get(attempt.number, attempt.checked))
    return {
        "run": str(attempt.folder),
        "goal_index": attempt.number - 1,
        "goal": attempt.goal,
        "agent": attempt.agent,
        "verdict": attempt.verdict,
        "right": right,
        "marked_by": None if not decided else "user" if attempt.number in marks else "simulator",
        "success": None if right and attempt.verdict == "not_found" else right,
        "path_m": attempt.path_m,
        "questions": list(attempt.questions),
    }


def _by_place(goals: list[Record]) -> list[list[Record]]:
    return list(grouped(goals, lambda goal: goal["goal_index"]).values())


def _figures(goals: list[Record]) -> dict[str, Any]:
    """The goals of one run resemble each other, as the episodes of one scene do."""
    clustered = [goal | {"scene": goal["run"]} for goal in goals]
    return {"goals": len(goals)} | measured(clustered, _MEASURES)

"""`tandem score`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tandem.text import printable
from tandem_cli.common import json_option
from tandem_cli.figures import aligned, figure

if TYPE_CHECKING:
    from tandem_run.attempts import Attempt

_COLUMNS = ("SR", "ACD", "WSR")
_QUESTIONS = {
    "found": "Did the robot end at the object that you meant?",
    "not_found": "Was it right that there is no such thing there?",
}


@click.command()
@click.argument(
    "folders", metavar="DIR...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@json_option
def score(folders: tuple[Path, ...], as_json: bool) -> None:
    """Turn recorded runs and your marks of success into SR, ACD and WSR.

    Each DIR is a run folder, or a folder of them. On a terminal it asks about each verdict that
    has no mark. The marks are kept in each run's marks.yaml, which you can edit.
    """
    from tandem_bench.field_trials import score as run

    result = run(folders, _ask if sys.stdin.isatty() and not as_json else None)
    click.echo(json.dumps(result) if as_json else _table(result))


def _ask(attempt: "Attempt") -> bool:
    from tandem_bench.field_trials import described

    story = printable(described(attempt), 400)
    click.echo(f"{attempt.folder}, goal {attempt.number}: {story}", err=True)
    return click.confirm(_QUESTIONS[attempt.verdict or ""], default=None, err=True)


def _table(result: dict[str, Any]) -> str:
    rows = [["Agent", "Goals", "SR", "ACD (m)", "WSR"]]
    for name, agent in result["agents"].items():
        places = enumerate(agent["by_goal"] if len(agent["by_goal"]) > 1 else (), 1)
        for title, own in [(printable(name, 40), agent), *((f"  goal {n}", f) for n, f in places)]:
            rows.append([title, str(own["goals"]), *(figure(own[key]) for key in _COLUMNS)])
    goals = result["goals"]
    counts = {
        "Right NOT FOUND, and so left out": [g["success"] is None for g in goals],
        "Recorded only in part, and so failed": [g["verdict"] is None for g in goals],
        "Path cut short by the size cap, and so not in ACD": [g["path_m"] is None for g in goals],
        "Marked by the simulator": [g["marked_by"] == "simulator" for g in goals],
    }
    notes = [f"{what}: {sum(marks)}." for what, marks in counts.items() if any(marks)]
    return "\n".join(
        [*aligned(rows), f"\nRuns: {result['runs']}. In brackets: 95% intervals.", *notes]
    )

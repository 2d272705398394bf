"""Re-examines a recorded run, from any body, without ROS."""

from pathlib import Path
from typing import Any

from tandem.errors import BadInput, choose
from tandem.extensions import names_a_class
from tandem.folders import new_folder, prepare
from tandem.settings import load_settings, read_overrides
from tandem_planner.recording import CONTENTS
from tandem_run.marks import MARKS
from tandem_run.report import write_report
from tandem_run.rerun import Rerun
from tandem_run.runs import Event, blaming, read_run
from tandem_run.settings import Settings


def replay(
    folder: Path, *, config: Path | None = None, rerun: str | None = None, out: Path | None = None
) -> dict[str, Any]:
    """Make a run's report; with `rerun`, that of a new run along the same path and answers.

    `rerun` is `belief`, which fuses the recorded detections again, or `perception`, which first
    runs the models on the recorded pictures. `config` overrides the run's own settings.
    """
    if rerun is not None:
        choose("rerun", rerun, ("belief", "perception"))
    run = read_run(folder)
    if out and out.resolve() == folder.resolve():
        raise BadInput("a rerun cannot replace the run that it reads: choose another --out")
    with blaming(folder):
        if rerun or config or out:
            recorded = run.about["settings"]
            settings = load_settings(Settings, config, recorded) if config else Settings(**recorded)
            if rerun == "perception":
                _require_chosen(settings.grounder.detector, config)
            rerunner = Rerun(run, settings, models=rerun == "perception")
            into = prepare(out, (*CONTENTS, MARKS)) if out else new_folder(folder, "replay")
            run = read_run(rerunner.into(into))
        last: Event = next(reversed(run.of("decision")), {"candidates": []})
        ends = run.of("end") if len(run.of("end")) >= len(run.of("goal")) else []
        # Of goals in a row, the first with the worst verdict tells, or the last if all were found.
        unfound = [end for end in ends if end["verdict"] != "found"]
        telling = sorted(unfound, key=lambda end: end["verdict"] != "gave_up") or ends[-1:]
        end = next(iter(telling), {"verdict": None, "reason": None})
        return {
            "goal": run.about["goal"],
            "verdict": end["verdict"],
            "reason": end["reason"],
            "candidates": [
                {key: c[key] for key in ("id", "chance", "position")}
                for c in sorted(last["candidates"], key=lambda c: -c["chance"])
            ],
            "report": str(write_report(run.folder)),
        }


def _require_chosen(detector: str, config: Path | None) -> None:
    """A run folder may be anyone's, so it does not get to name code."""
    chosen = read_overrides(config).get("grounder") if config else None
    if names_a_class(detector) and "detector" not in (chosen or {}):
        raise BadInput(
            f"the run's detector is the class {detector!r}, which a run folder may not load: "
            "set grounder.detector with --config, to that if you trust it"
        )

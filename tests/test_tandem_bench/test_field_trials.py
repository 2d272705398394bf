"""`tandem score`, on run folders written by hand."""

import json
import math
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from tandem.errors import BadInput
from tandem_bench.field_trials import score
from tandem_run.marks import read_marks


def record(folder, *goals, marks=None, agent="belief", after=()):
    """Each goal is its verdict, the metres walked, and the types of its questions."""
    events, x_m = [], 0.0
    for number, (verdict, path_m, *questions) in enumerate(goals):
        events.append({"event": "goal", "goal": f"Find thing {number}"})
        events += [{"event": "pose", "pose": [x_m + path_m * n / 2, 0, 0]} for n in range(3)]
        events += [{"event": "question", "type": kind} for kind in questions]
        events += [{"event": "end", "verdict": verdict, "reason": "So."}] if verdict else []
        x_m += path_m
    folder.mkdir()
    (folder / "run.json").write_text(json.dumps({"format": 1, "goal": "All", "agent": agent}))
    lines = (json.dumps({"time_s": 0} | event) + "\n" for event in (*events, *after))
    (folder / "events.jsonl").write_text("".join(lines))
    if marks is not None:
        (folder / "marks.yaml").write_bytes(marks if isinstance(marks, bytes) else marks.encode())
    return folder


def means(figures):
    return [figures[name]["mean"] for name in ("SR", "ACD", "WSR")]


def test_the_figures_of_six_goals(tmp_path):
    first = record(tmp_path / "a", ("found", 30, "region"), ("found", 10), marks="1: yes\n2: yes")
    record(tmp_path / "b", ("found", 7), ("gave_up", 100), marks="goal 1: no")
    record(tmp_path / "c", ("not_found", 9), marks="goal 1: yes")
    record(tmp_path / "d", (None, 3))
    record(tmp_path / "e", ("not_found", 9), marks="goal 1: no", agent="dynavlm")
    result = score([tmp_path, first])
    belief, other = result["agents"].values()
    assert (result["runs"], belief["goals"], belief["SR"]["count"]) == (5, 6, 5)
    assert means(belief) == approx([40, 20, 100 * (math.exp(-0.162) + 1) / 5])
    assert means(belief["by_goal"][1]) == approx([50, 10, 50])
    assert belief["SR"]["low"] < 40 < belief["SR"]["high"]
    assert (other["SR"]["mean"], other["ACD"]) == (0, None)


def test_missing_marks_leave_a_file_to_fill_in(tmp_path):
    run = record(tmp_path / "a", ("found", 4), ("gave_up", 5), ("found", 6))
    with pytest.raises(BadInput, match=r"without a mark: 2\..*a/marks\.yaml"):
        score([run])
    file = run / "marks.yaml"
    assert '"Find thing 2" ended FOUND' in file.read_text()
    file.write_text(
        file.read_text().replace("goal 1:", "goal 1: Y").replace("goal 3:", "goal 3: n")
    )
    assert [goal["right"] for goal in score([run])["goals"]] == [True, False, False]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_answer_is_saved_at_once_and_changes_nothing_else(tmp_path, encoding):
    typed = "# café\r\nGoal 1:\tYES\r\ngoal 2:  # by the door?\r\n"
    run = record(tmp_path / "a", *[("found", 4)] * 4, marks=typed.encode(encoding))

    def ask(attempt):
        if attempt.number == 4:
            raise KeyboardInterrupt
        return attempt.number == 3

    with pytest.raises(KeyboardInterrupt):
        score([run], ask)
    assert read_marks(run) == {1: True, 2: False, 3: True}
    text = (run / "marks.yaml").read_bytes().decode(encoding)
    assert text.startswith(typed.replace("2:", "2: no"))


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        ("goal 1: maybe", "line 1: write yes or no"),
        ("goal 1: yes\n1: no", "line 2: goal 1 is given twice"),
        ("success: yes", "line 1: a mark looks like"),
        ("goal 1:yes", "space after the colon"),
        ("goal 1: [", "line 1"),
        ("goal 3: no", "the run has 2"),
        ("goal 2: yes", "ended without a verdict"),
        (b"# caf\xe9\ngoal 1: yes", "save it as UTF-8"),
    ],
)
def test_a_bad_file_of_marks_is_named_and_left_alone(tmp_path, marks, cause):
    run = record(tmp_path / "a", ("found", 4), ("gave_up", 5), marks=marks)
    before = (run / "marks.yaml").read_bytes()
    with pytest.raises(BadInput, match=cause):
        score([run], lambda attempt: True)
    assert (run / "marks.yaml").read_bytes() == before


def test_what_is_no_run_is_refused(tmp_path):
    for path, cause in ((tmp_path, "has no run.json"), (tmp_path / "gone", "no folder")):
        with pytest.raises(BadInput, match=cause):
            score([path])
    with pytest.raises(BadInput, match="is damaged"):
        score([record(tmp_path / "a", ("gave_up", 4, "riddle"))])


def test_a_path_that_the_size_cap_cut_short_is_not_averaged(tmp_path):
    end = {"event": "end", "verdict": "found", "reason": "", "time_s": 60}
    run = record(tmp_path / "a", (None, 4), marks="1: yes", after=[{"event": "full"}, end])
    belief = score([run])["agents"]["belief"]
    assert (belief["SR"]["mean"], belief["ACD"]) == (100, None)


def test_a_format_1_run_has_the_simulators_mark_until_the_user_gives_one(tmp_path):
    run = shutil.copytree(Path(__file__).parents[1] / "test_tandem_run/format-1", tmp_path / "a")
    (goal,) = score([run])["goals"]
    assert (goal["marked_by"], goal["success"]) == ("simulator", True)
    assert (goal["goal"], goal["questions"]) == ("Find a backpack", ["confirmation"])
    (run / "marks.yaml").write_text("goal 1: no")
    assert score([run])["goals"][0]["success"] is False


def test_the_command_asks_on_a_terminal_and_needs_no_simulator(tmp_path):
    run, (keyboard, terminal) = record(tmp_path / "a", ("found", 12.5)), pty.openpty()
    os.write(keyboard, b"perhaps\ny\n")
    program = "import sys; sys.modules['tandem_sim'] = None; import tandem_cli.main as m; m.main()"
    command = [sys.executable, "-c", program, "score", run]
    done = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard), os.close(terminal)
    assert "Did the robot end at the object" in done.stderr
    assert (done.returncode, read_marks(run)) == (0, {1: True})
    assert "belief  1      100.0 (20.7-100.0)  12.5" in done.stdout

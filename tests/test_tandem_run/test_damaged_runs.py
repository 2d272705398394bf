import shutil
from pathlib import Path

import pytest

from tandem.errors import BadInput
from tandem_run.replay import replay
from tandem_run.runs import read_run


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "ma recherche")


def test_a_rerun_moves_the_marks_aside_with_the_run_that_they_judged(folder, tmp_path):
    out = shutil.copytree(folder, tmp_path / "out")
    (out / "marks.yaml").write_text("goal 1: yes")
    replay(folder, out=out)
    assert [path.parent.name for path in out.rglob("marks.yaml")] == ["earlier-1"]


def test_a_rerun_into_the_run_itself_is_refused_and_moves_nothing(folder):
    before = set(folder.iterdir())
    with pytest.raises(BadInput, match="cannot replace the run"):
        replay(folder, out=folder / "frames" / "..")
    assert set(folder.iterdir()) == before


def test_only_a_last_line_that_was_cut_off_is_ignored(folder):
    events, log = read_run(folder).events, folder / "events.jsonl"
    log.write_bytes(log.read_bytes().rstrip())
    assert read_run(folder).events == events
    log.write_bytes(log.read_bytes()[:-1])
    assert read_run(folder).events == events[:-1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("[]", "line 1 of events.jsonl is not an event"),
        ('{"event": "pose", "time_s": 1}', "'pose' is missing"),
        ('{"event": "question", "time_s": 1, "type": "region"}', "price"),
    ],
)
def test_a_damaged_event_is_named(folder, line, cause):
    log = folder / "events.jsonl"
    log.write_text(f"{line}\n{log.read_text()}")
    with pytest.raises(BadInput, match=f"is damaged.*{cause}"):
        replay(folder)


def test_a_damaged_picture_is_named(folder):
    (folder / "frames/00001.jpeg").write_text("not a picture")
    with pytest.raises(BadInput, match=r"00001\.jpeg is not a readable picture"):
        replay(folder, rerun="belief")

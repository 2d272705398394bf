"""Rewrite + Verify, in a flat whose living room has a sofa and whose bedroom has a bed."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from model_server import in_turn, serving
from stages import write_flat
from tandem.errors import BadInput
from tandem.vocabulary import category
from tandem_bench.rewriting import rewrite
from tandem_cli.main import tandem
from tandem_run.settings import Settings

GOAL = "Find the lamp in the living room"


@pytest.fixture(scope="module")
def flat(tmp_path_factory, furniture):
    return write_flat(tmp_path_factory.mktemp("flat"))


def proposing(flat, out, *names, goals=(GOAL,)):
    with serving(in_turn(*({"substitute": name} for name in names))) as server:
        settings = Settings(mllm=server.settings())
        return rewrite(goals, scene=flat, perception="labels", settings=settings, out=out), server


@pytest.mark.mllm
def test_a_substitute_that_the_detector_sees_is_drawn_again(flat, tmp_path):
    result, server = proposing(flat, tmp_path, "Couch", "settee", "piano")
    (goal,) = result["goals"]
    assert (goal["proposals"], goal["goal"]) == (["sofa", "piano"], GOAL.replace("lamp", "piano"))
    assert (result["error"]["mean"], result["unverified_error"]["mean"]) == (0, 100)
    assert "the room has a sofa" in json.dumps(server.requests[-1].body)
    assert shlex.split(goal["demo"])[:3] == ["tandem", "demo", goal["goal"]]


@pytest.mark.mllm
def test_a_miss_of_the_detector_counts_as_an_error(flat, tmp_path, monkeypatch):
    monkeypatch.setattr("tandem_sim.labels.detection_rate", lambda *_: 0)
    monkeypatch.setattr("tandem_sim.labels._EXTRA_BOXES_PER_FRAME", 0)
    result, _ = proposing(flat, tmp_path, "sofa", "", goals=[GOAL, GOAL])
    assert (result["rewritten"], result["error"]["mean"], result["error"]["count"]) == (1, 100, 1)
    assert result["goals"][1]["problem"].startswith("the model failed")


def test_the_priors_propose_what_suits_the_room(flat, tmp_path):
    words = ["rewrite", "--scene", flat, "--episodes", "2", "--perception", "labels"]
    done = CliRunner().invoke(tandem, [*words, "--out", str(tmp_path)])
    assert "Rewritten: 2 of 2, by the room priors" in done.stdout
    for goal in map(json.loads, Path(tmp_path / "goals.jsonl").read_text().splitlines()):
        assert goal["goal"] != goal["original"]
        assert goal["room"] in (category(goal["proposals"][-1]).rooms or [goal["room"]])


@pytest.mark.parametrize(
    ("goal", "cause"),
    [("Find a lamp", "must name one thing and a type"), ("a mug in the kitchen", "has no kitchen")],
)
def test_a_goal_needs_a_room_of_the_scene(flat, tmp_path, goal, cause):
    with pytest.raises(BadInput, match=cause):
        rewrite([goal], scene=flat, perception="labels", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()

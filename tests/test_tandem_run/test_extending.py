"""A navigator and a detector of the user's own. The robot is in test_ros/test_own_robot.py."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from grounder.loading import load_detector
from grounder.settings import GrounderSettings
from stages import write_flat
from tandem.errors import BadInput
from tandem_llm.settings import ModelSettings
from tandem_planner.baselines import FirstMatch
from tandem_planner.navigators import agent_named
from tandem_run.demo import demo
from tandem_run.look import look
from tandem_run.replay import replay
from tandem_run.settings import Settings

EXAMPLES = Path(__file__).parents[2] / "examples"
TELLTALE = """
from pathlib import Path
from tandem.sensing import Percept
Path(__file__).with_suffix(".ran").touch()

class Blind:
    def __init__(self, settings): pass
    def detect(self, frame, watch): return Percept((), {})
"""


def test_the_example_navigator_finds_the_right_object(tmp_path):
    name, flat = f"{EXAMPLES}/navigator.py:Nearest", write_flat(tmp_path)
    record = demo("the bed", scene=flat, perception="labels", navigator=name, out=tmp_path / "run")
    assert (record["agent"], record["questions"]) == (name, ["confirmation"])
    assert (record["named_target"], record["collisions"]) == (True, 0)


def test_the_example_detector_sees_a_patch_of_the_right_size_only(tmp_path):
    rgb = np.full((240, 320, 3), 128, np.uint8)
    rgb[100:150, 40:70], rgb[10:230, 120:310] = (200, 20, 20), (20, 20, 200)
    Image.fromarray(rgb).save(colour := tmp_path / "colour.png")
    Image.fromarray(np.full((240, 320), 1500, np.uint16)).save(depth := tmp_path / "depth.png")
    settings = Settings(grounder={"detector": f"{EXAMPLES}/detector.py:ColourPatches"})
    result = look(colour, depth, (240, 240, 160, 120), find="vase", settings=settings, out=tmp_path)
    seen = [(s["category"], s["colour"], s["box"]) for s in result["sightings"]]
    assert seen == [("vase", "red", [40, 100, 70, 150])]


def test_a_class_may_be_named_by_its_module():
    assert agent_named("tandem_planner.baselines:FirstMatch", ModelSettings()).rules is FirstMatch


@pytest.mark.parametrize(
    ("name", "code", "complaint"),
    [
        ("own.py", "", "unknown navigator 'own.py' .* FILE.py:CLASS"),
        ("absent.py:A", "", "No such file"),
        ("absent.module:A", "", "No module named 'absent'"),
        ("own.py:A", "class A(", r"SyntaxError.*own.py, line 1"),
        ("own.py:A", "\nimport absent", r"No module named 'absent' .*own.py, line 2"),
        ("own.py:A", "A = 1", "own.py has no class A"),
        ("own.py:A", "class A: pass", r"needs __init__\(self, settings\)"),
        ("own.py:A", "class A:\n def __init__(s, t): pass", r"needs decide\(self, situation\)"),
        ("own.py:A", "class A:\n def __init__(s, t): pass\n def decide(s): pass", "needs decide"),
    ],
)
def test_a_name_that_is_no_navigator_is_explained(tmp_path, monkeypatch, name, code, complaint):
    monkeypatch.chdir(tmp_path)
    Path("own.py").write_text(code)
    with pytest.raises(BadInput, match=complaint):
        demo(navigator=name)


def test_a_navigator_is_no_detector():
    with pytest.raises(BadInput, match=r"needs detect\(self, frame, watch\)"):
        load_detector(GrounderSettings(detector=f"{EXAMPLES}/navigator.py:Nearest"))


def test_a_run_folder_loads_no_code_unless_the_user_names_it_too(tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("format-1"), tmp_path / "run")
    (code := folder / "own.py").write_text(TELLTALE)
    about, name = json.loads((folder / "run.json").read_text()), f"{code}:Blind"
    about["settings"]["grounder"] |= {"detector": name, "fastsam_weights": str(code)}
    (folder / "run.json").write_text(json.dumps(about | {"agent": name}))
    (config := tmp_path / "mine.yaml").write_text("grounder: {max_crops: 2}")

    assert replay(folder, rerun="belief")["candidates"]
    for given in (None, config):
        with pytest.raises(BadInput, match="a run folder may not load"):
            replay(folder, rerun="perception", config=given)
    assert not code.with_suffix(".ran").exists()

    config.write_text(json.dumps({"grounder": {"detector": name}}))
    assert not replay(folder, rerun="perception", config=config)["candidates"]
    assert code.with_suffix(".ran").exists()

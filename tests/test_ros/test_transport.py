import os
from pathlib import Path

import psutil
import pytest

import tandem_graph
from ros_graph import graph
from tandem_ros import interfaces
from tandem_ros.transport import small_segment

pytestmark = pytest.mark.ros
PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"


def test_only_the_segment_changes_and_only_meanwhile(monkeypatch):
    ours = tandem_graph.CONFIG / "fastdds.xml"
    monkeypatch.setenv(PROFILE, str(ours))
    with small_segment():
        lines = Path(os.environ[PROFILE]).read_text().splitlines()
    changed = [a for a, b in zip(lines, ours.read_text().splitlines(), strict=True) if a != b]
    assert [line.strip() for line in changed] == ["<segment_size>4194304</segment_size>"]
    assert os.environ[PROFILE] == str(ours)


@pytest.mark.parametrize("name", ["own.xml", "missing.xml"])
def test_a_profile_of_the_users_own_is_left_alone(monkeypatch, tmp_path, name):
    (tmp_path / "own.xml").write_text("<segment_size>16777216</segment_size>")
    monkeypatch.setenv(PROFILE, str(tmp_path / name))
    with small_segment():
        assert os.environ[PROFILE] == str(tmp_path / name)


def test_a_node_leaves_no_segment_behind(tmp_path):
    with graph(tmp_path, only=["oracle"]) as (processes, user):
        user.latest(interfaces.HEALTH["oracle"])
        held = psutil.Process(processes.running["oracle"].pid).open_files()
        locks = [f.path for f in held if f.path.endswith("_el") and "port" not in f.path]
        (segment,) = (Path(lock.removesuffix("_el")) for lock in locks)
        assert 4e6 < segment.stat().st_size < 5e6
    assert not list(segment.parent.glob(f"{segment.name}*"))

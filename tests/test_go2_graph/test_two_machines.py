import json
import os
import shlex
import subprocess
import sys

import pytest

from two_machines import OWN_MACHINE, machine

pytestmark = pytest.mark.go2
ALONE = ["unshare", "--map-root-user", "--pid", "--kill-child", "--mount-proc"]


@pytest.fixture(scope="module")
def outcome(folder):
    probe = [*ALONE, "--net", "sh", "-c", OWN_MACHINE, "-", "ip", "tuntap", "add", "mode", "tun"]
    if subprocess.run(shlex.join(probe), shell=True, capture_output=True).returncode:
        pytest.skip("this needs ip, and leave to make namespaces with mounts and TUN devices")
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([*ALONE, *machine("robot", folder)], env=environment, check=True, timeout=600)
    return json.loads((folder / "outcome.json").read_text())


def test_a_search_succeeds_over_a_slow_lossy_link(outcome):
    assert outcome["on_robot"] == ["executor", "go2"]
    assert outcome["verdict"] == "found", outcome["reason"]
    assert (outcome["right"], outcome["collisions"]) == (True, 0)


def test_no_raw_pictures_cross_it(outcome):
    assert outcome["bits_per_s"] < 4.5e6  # Raw ones would fill it.


def test_losing_it_stops_the_robot_for_good(outcome):
    assert outcome["halted_after_s"] < 2
    assert not outcome["resumed"]

"""Stages, and Nav2's parameter files as the launch fits them. Neither needs ROS."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import yaml

from metric_executor.stages import STAGE_M, Stages
from tandem.robot import Robot
from tandem_nav2_parameters import DISTROS, fitted

DEAD_BAND_MPS, DEAD_BAND_RADPS = 0.1, 0.2
COSTMAPS = ("global_costmap/global_costmap", "local_costmap/local_costmap")
each_distro = pytest.mark.parametrize("distro", DISTROS)


def nodes(distro, namespace="", **options):
    root = f"/{namespace}/".replace("//", "/")
    parameters = fitted(distro, namespace=namespace, **options)
    assert all(name.startswith(root) for name in parameters)
    return {name.removeprefix(root): node["ros__parameters"] for name, node in parameters.items()}


def test_stages_follow_a_hairpin_and_never_leave_the_window():
    corners = np.array([(0, 0, 0), (7, 0, 0), (7, 0.6, 0), (-3, 0.6, 0)], float)
    path = np.vstack([np.linspace(*corners[n : n + 2], 100) for n in range(3)])
    stages, goals = Stages(path), []
    for x, y, _ in path:
        goals.append(stages.goal((x, y + 0.1)))
        assert goals[-1].distance_to((x, y)) < STAGE_M + 0.15
        assert stages.last or goals[-1].xy != (x, y)
    assert goals[-1].xy == (-3, 0.6)
    assert max(goal.x for goal in goals) > 6
    assert 5 <= len(set(goals)) <= 8


def test_a_path_of_one_pose_is_its_own_last_stage():
    stages = Stages(np.array([(1.0, 2.0, 0.5)]))
    assert stages.goal((1, 2)).yaw_rad == 0.5
    assert stages.last


@each_distro
def test_the_shipped_values_are_the_default_robots(distro, tmp_path):
    (tmp_path / "robot.yaml").write_text(yaml.safe_dump({"robot": Robot().model_dump()}))
    assert nodes(distro) == nodes(distro, config=str(tmp_path / "robot.yaml"))
    window = nodes(distro)[COSTMAPS[0]]
    assert min(window["width"], window["height"]) / 2 > STAGE_M + 0.5


@each_distro
def test_no_speed_lies_in_the_dead_band(distro):
    server = nodes(distro)["controller_server"]
    pursuit, tree = server["pursuit"], nodes(distro)["bt_navigator"]["default_nav_to_pose_bt_xml"]
    assert pursuit["min_approach_linear_velocity"] > DEAD_BAND_MPS
    assert pursuit["regulated_linear_scaling_min_speed"] > DEAD_BAND_MPS
    assert pursuit["max_angular_accel"] / server["controller_frequency"] > DEAD_BAND_RADPS
    assert float(ElementTree.parse(tree).find(".//BackUp").get("backup_speed")) > DEAD_BAND_MPS


@each_distro
def test_another_robot_in_a_namespace(distro, tmp_path):
    config = tmp_path / "robot.yaml"
    config.write_text("robot: {length_m: 1, max_speed_mps: 0.3, dead_band_mps: 0.2}", "utf-16")
    found = nodes(distro, "dogs/rex", config=str(config), sim_time=True)
    assert all(node["use_sim_time"] for node in found.values())
    for name in COSTMAPS:
        assert np.ptp(yaml.safe_load(found[name]["footprint"]), axis=0).tolist() == [1, 0.31]
        assert found[name]["live_map"]["map_topic"] == "/dogs/rex/executor/off_limits"
    pursuit = found["controller_server"]["pursuit"]
    assert 0.2 < pursuit["min_approach_linear_velocity"] <= pursuit["desired_linear_vel"] == 0.3
    assert Path(found["bt_navigator"]["default_nav_to_pose_bt_xml"]).is_file()


@pytest.mark.parametrize("text", ["", "robot:", "robot: {length_m: long}", "[1", "- robot"])
def test_a_faulty_settings_file_is_left_to_the_nodes(tmp_path, text):
    (tmp_path / "bad.yaml").write_text(text)
    assert fitted("jazzy", str(tmp_path / "bad.yaml")) == fitted("jazzy")


def test_both_distributions_are_tuned_alike():
    def numbers(values, prefix=""):
        if isinstance(values, dict):
            return {
                k: v for key in values for k, v in numbers(values[key], f"{prefix}.{key}").items()
            }
        return {prefix: values} if isinstance(values, int | float) else {}

    humble, jazzy = (numbers(nodes(distro)) for distro in DISTROS)
    assert len(humble) > 40
    assert humble.items() <= jazzy.items()


def test_another_distribution_is_refused():
    with pytest.raises(ValueError, match="kilted"):
        fitted("kilted")

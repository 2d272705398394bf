"""Nav2's shipped parameters, fitted to one robot and namespace. It imports nothing of ROS."""

import posixpath
from pathlib import Path

import yaml

from tandem_graph import CONFIG

NODES = {
    "controller_server": "nav2_controller",
    "planner_server": "nav2_planner",
    "behavior_server": "nav2_behaviors",
    "bt_navigator": "nav2_bt_navigator",
    "lifecycle_manager": "nav2_lifecycle_manager",
}
"""Each executable, and its package."""
DISTROS = ("humble", "jazzy")
_ABOVE_DEAD_BAND = 1.3


def fitted(distro, config="", namespace="", sim_time=False):
    """The content of a parameter file. `config` is Tandem's file of settings, if there is one."""
    if distro not in DISTROS:
        raise ValueError(
            f"motion:=nav2 has no parameters for ROS '{distro}' (only for {' and '.join(DISTROS)})"
        )
    shipped = yaml.safe_load((CONFIG / f"nav2_{distro}.yaml").read_text())
    nodes = {name: shipped[name]["ros__parameters"] for name in NODES}
    root, robot = posixpath.join("/", namespace), _robot(config)
    for name in ("global_costmap", "local_costmap"):
        costmap = nodes[f"{name}/{name}"] = shipped[name][name]["ros__parameters"]
        costmap["footprint"] = _footprint(costmap["footprint"], robot)
        # A costmap is a node in a namespace of its own, so a relative name would miss.
        costmap["live_map"]["map_topic"] = posixpath.join(root, costmap["live_map"]["map_topic"])
    _fit_speeds(nodes["controller_server"], robot)
    navigator = nodes["bt_navigator"]
    navigator |= {key: str(CONFIG / navigator[key]) for key in navigator if key.endswith("_xml")}
    return {
        posixpath.join(root, name): {"ros__parameters": values | {"use_sim_time": sim_time}}
        for name, values in nodes.items()
    }


def _robot(config):
    """The numbers under `robot`. A faulty file is left for Tandem's nodes to explain."""
    try:
        robot = yaml.safe_load(Path(config).expanduser().read_bytes())["robot"]
        return {name: float(value) for name, value in robot.items()}
    except (OSError, yaml.YAMLError, AttributeError, LookupError, TypeError, ValueError):
        return {}


def _footprint(shipped, robot):
    ahead, left = yaml.safe_load(shipped)[0]
    ahead, left = robot.get("length_m", 2 * ahead) / 2, robot.get("width_m", 2 * left) / 2
    return str([[ahead, left], [-ahead, left], [-ahead, -left], [ahead, -left]])


def _fit_speeds(server, robot):
    pursuit = server["pursuit"]
    speed_mps = robot.get("max_speed_mps", pursuit["desired_linear_vel"])
    turn_radps = robot.get("max_turn_radps", pursuit["rotate_to_heading_angular_vel"])
    slowdown = max(
        pursuit["desired_linear_vel"] / max(speed_mps, 0.1),
        pursuit["rotate_to_heading_angular_vel"] / max(turn_radps, 0.1),
    )
    server["progress"]["movement_time_allowance"] *= slowdown
    pursuit |= {"desired_linear_vel": speed_mps, "rotate_to_heading_angular_vel": turn_radps}
    for key in ("min_approach_linear_velocity", "regulated_linear_scaling_min_speed"):
        least_mps = max(pursuit[key], _ABOVE_DEAD_BAND * robot.get("dead_band_mps", 0))
        pursuit[key] = min(least_mps, speed_mps)

"""Checks the models, the model endpoint and ROS."""

import os
from pathlib import Path

from go2_bridge.clash import refuse_clash
from grounder.settings import GrounderSettings
from tandem.errors import BadInput, TandemError
from tandem.extensions import names_a_class
from tandem_llm.settings import ModelSettings
from tandem_run.doctor.finding import Finding
from tandem_run.doctor.probe import probe

_LOAD_S, _IMPORT_S = 300.0, 60.0
_SLOW_FRAME_S = 3.0
_NEEDED = {
    "rclpy.node": "source /opt/ros/<distro>/setup.bash, and use the Python that it was built for",
    "tandem_ros.interfaces": "build ros/tandem_msgs with colcon, and source the workspace",
    "tf2_ros": "install ros-<distro>-tf2-ros-py",
    "launch_ros": "install ros-<distro>-launch-ros and ros-<distro>-ros2launch",
}
_OPTIONAL = {
    "nav2_controller": "Nav2",
    "realsense2_camera": "realsense-ros",
    "tandem_rviz": "the panel",
}


def models(settings: GrounderSettings) -> Finding:
    """Whether the models load and run with no network."""
    try:
        device, frame_s = probe("models", settings.model_dump_json(), _LOAD_S, HF_HUB_OFFLINE="1")
    except TandemError as error:
        detail, fix = (
            str(error),
            "install the 'models' extra, with a PyTorch built for this machine",
        )
        if detail.startswith("could not load the model"):
            detail = f"{detail.partition(': ')[0]} without a network"
            fix = "while online, run tandem models download as this user, with the same --config"
        elif names_a_class(settings.detector):
            fix = "correct grounder.detector, or the class that it names"
        return Finding("models", "failed", detail, fix)
    detail = f"{' and '.join(settings.models)}: {frame_s:.1f} s a frame on {device}"
    if frame_s > _SLOW_FRAME_S:
        fix = "install a PyTorch with CUDA, or run the grounder on a faster machine"
        return Finding("models", "warning", detail, fix)
    return Finding("models", "ok", detail)


def endpoint(settings: ModelSettings) -> Finding:
    """Whether the language model answers a small call that holds a grey picture."""
    if settings.url is None:
        return Finding(
            "endpoint", "skipped", "no model is set, and the belief navigator needs none"
        )

    from tandem_llm.client import check_model

    try:
        client = check_model(settings)
    except TandemError as error:
        fix = "correct --mllm-url, --mllm-model or the key"
        if not isinstance(error, BadInput):
            fix = "start the server, and check that this machine can reach it"
        return Finding("endpoint", "failed", str(error), fix)
    return Finding("endpoint", "ok", f"{client.model} at {client.url} answers, and takes pictures")


def ros() -> Finding:
    """Whether the launch files would find all that they need."""
    distro = os.environ.get("ROS_DISTRO")
    try:
        refuse_clash()
    except BadInput as error:
        detail, _, fix = str(error).partition(": ")
        return Finding("ros", "failed", detail, fix)
    try:
        failures = probe("imports", " ".join(_NEEDED), _IMPORT_S)
    except TandemError as error:
        failures = {"rclpy.node": str(error)}
    for name, cause in failures.items():
        fix = _NEEDED[name].replace("<distro>", distro or "<distro>")
        return Finding("ros", "failed", f"{name} cannot be imported: {cause}", fix)
    if not _installed("tandem"):
        fix = "build ros/tandem with colcon, and source the workspace"
        return Finding("ros", "failed", "the package tandem is not in reach", fix)
    extras = (f"{'with' if _installed(name) else 'without'} {it}" for name, it in _OPTIONAL.items())
    return Finding("ros", "ok", f"ROS 2 {distro or 'is in reach'}, {', '.join(extras)}")


def _installed(package: str) -> bool:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    index = "share/ament_index/resource_index/packages"
    return any(Path(prefix, index, package).exists() for prefix in prefixes)

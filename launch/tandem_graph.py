"""The graph, as plain data. The launch files and the tests both start it from here.

This runs under the system's Python, so it imports nothing of Tandem's, and nothing of ROS.
"""

import socket
import tempfile
from pathlib import Path
from typing import NamedTuple

CONFIG = Path(__file__).parents[1] / "config"
RESTART_AFTER_S = 1.0
BAD_SETTINGS = 2
"""A node that exits with this could not start, and the launch ends."""

ARGUMENTS = {
    "namespace": ("", "The namespace of every node."),
    "navigator": (
        "belief",
        "Who decides: belief, your FILE.py:CLASS, or a model's tandem or dynavlm.",
    ),
    "mllm_url": ("", "An OpenAI-compatible server. Its key goes in TANDEM_MLLM_KEY."),
    "mllm_model": ("", "The model there. It may be left out if the server has only one."),
    "motion": ("follower", "Who walks: follower (built in) or nav2."),
    "config": ("", "A YAML file of settings, as for `tandem demo`."),
    "runs": ("runs", "Where each goal gets a run folder."),
    "memory": ("", "A file in which the robot keeps its memory from boot to boot."),
    "record": ("false", "true: also record a rosbag, beside the run folders."),
    "rviz": ("auto", "Open RViz: true, false, or auto where there is a display."),
    "operator": ("", "The one other machine that may join the graph: its name or IPv4 address."),
}
SIM_ARGUMENTS = ARGUMENTS | {
    "scene": ("home", "home, office, large-office, a ProcTHOR file or a USD stage."),
    "seed": ("0", "Picks the scene, the start and the target."),
    "perception": ("pixels", "pixels (real models) or labels (a fast simulated detector)."),
    "oracle": ("sim", "Who answers: sim, person (RViz or `tandem find`), or speech (aloud too)."),
    "goal": (
        "",
        "Sent at the start. With oracle:=sim it defaults to the seed's own; none for none.",
    ),
    "speed": ("1.0", "Simulated seconds in a second."),
}
GO2_ARGUMENTS = ARGUMENTS | {
    "interface": ("", "The network interface that is wired to the robot, such as eth0."),
    "camera": ("d435", "d435 (the bridge reads it) or driver (a running realsense-ros does)."),
    "areas": ("", "A YAML file of keep-out areas and the search boundary."),
    "oracle": ("person", "Who answers: person (RViz or `tandem find`), or speech (aloud too)."),
    "laptop": ("", "On the robot: run only the bridge and the executor, for this other machine."),
    "robot": ("", "On the laptop: run the other four nodes, for the robot at this address."),
}
ISAAC_ARGUMENTS = ARGUMENTS | {
    "stage": ("", "A labelled USD stage, such as `tandem scene export` writes."),
    "isaac": ("", "Isaac Sim's folder, or its Python. Without it, you start the script."),
    "episodes": ("1", "How many to run and score. With 0, you give the goals."),
    "seed": ("0", "Picks the episodes, as for `tandem bench`."),
    "out": ("", "Where episodes.jsonl and report.html go. An earlier run there is resumed."),
    "building": ("home", "home or office, which sets the limits. It must be the stage's kind."),
    "legs": ("auto", "auto (the walking policy, where Isaac Sim has one) or kinematic."),
    "headless": ("false", "true: Isaac Sim opens no window."),
    "speed": ("1.0", "At most so many simulated seconds in a second."),
    **{name: SIM_ARGUMENTS[name] for name in ("perception", "oracle")},
}
ON_THE_ROBOT = ("go2", "executor")
DRIVER_TOPICS = (
    ("camera/color/image_raw", "/camera/camera/color/image_raw"),
    ("camera/color/camera_info", "/camera/camera/color/camera_info"),
    ("camera/depth/image_raw", "/camera/camera/aligned_depth_to_color/image_raw"),
)
SENSOR_TOPICS = {
    "odom": ("odom", "odom"),
    "lidar": ("lidar/points", "lidar/points"),
    **dict(zip(("color", "camera_info", "depth"), DRIVER_TOPICS, strict=True)),
}
"""For each argument, Tandem's name for the topic, and the driver's usual one."""
ROBOT_ARGUMENTS = {name: value for name, value in ARGUMENTS.items() if name != "motion"} | {
    "body": ("", "The class that moves the robot: FILE.py:CLASS or MODULE:CLASS."),
    **{name: (usual, f"The robot's {name} topic.") for name, (_, usual) in SENSOR_TOPICS.items()},
    "odom_frame": ("odom", "The frame of the odometry, with the floor at z = 0."),
    "base_frame": ("base_link", "The middle of the body."),
    **{name: GO2_ARGUMENTS[name] for name in ("areas", "oracle")},
}
RAW_SENSORS = ("lidar/points", *dict(DRIVER_TOPICS))
BAGGED = (
    *("/clock", "/tf", "/tf_static", "/diagnostics", "odom", "cmd_vel", "gate", "barriers"),
    *("status", "question", "map", "path", "candidates", "grounder/observations"),
)


class Process(NamedTuple):
    """One node: an executable of the `tandem` package."""

    executable: str
    parameters: dict
    restarts: bool = True
    remappings: tuple = ()
    ends_launch: bool = False


def five_nodes(arguments, sim_time, perception="pixels", speech=False, office=False):
    """The nodes that are the same on every body."""
    runs = str(Path(arguments["runs"]).expanduser().resolve())
    memory = arguments["memory"]
    own = {
        "navigator": {"navigator": arguments["navigator"], "runs": runs, "office": office},
        "grounder": {"perception": perception},
        "executor": {"motion": choice(arguments, "motion", "follower", "nav2")},
        "memory": {"file": memory and str(Path(memory).expanduser().resolve())},
        "oracle": {"speech": speech},
    }
    # Left empty, these two do not override the `config` file.
    model = {"mllm.url": arguments["mllm_url"], "mllm.model": arguments["mllm_model"]}
    own["navigator"] |= {name: value for name, value in model.items() if value}
    shared = {"use_sim_time": sim_time, "config": arguments["config"]}
    return [Process(name, shared | parameters) for name, parameters in own.items()]


def simulated(arguments):
    """The five nodes, and the embedded simulator as their body. A body is never restarted."""
    oracle, goal = choice(arguments, "oracle", "sim", "person", "speech"), arguments["goal"]
    body = {
        "config": arguments["config"],
        "scene": arguments["scene"],
        "seed": int(arguments["seed"]),
        "speed": float(arguments["speed"]),
        "perception": arguments["perception"],
        "answers": oracle == "sim",
        "goal": "" if goal == "none" else goal,
        "start": oracle == "sim" and goal != "none",
    }
    office = arguments["scene"] in ("office", "large-office")
    nodes = five_nodes(arguments, True, arguments["perception"], oracle == "speech", office)
    return [Process("sim", body, restarts=False), *nodes]


def in_isaac(arguments):
    """The five nodes, the bridge to Isaac Sim, and the scorer."""
    if not arguments["stage"]:
        raise ValueError("give stage:=FILE, such as one that `tandem scene export` wrote")
    oracle = choice(arguments, "oracle", "sim", "person", "speech")
    building, episodes = choice(arguments, "building", "home", "office"), int(arguments["episodes"])
    body = {name: arguments[name] for name in ("config", "stage", "isaac", "legs")} | {
        "use_sim_time": True,
        "headless": choice(arguments, "headless", "true", "false") == "true",
        "speed": float(arguments["speed"]),
        "width_px": 320 if arguments["perception"] == "labels" else 640,
    }
    told = ("config", "navigator", "mllm_url", "mllm_model", "motion", "legs", "perception", "out")
    scorer = {name: arguments[name] for name in told} | {
        "scene": arguments["stage"],
        "seed": int(arguments["seed"]),
        "episodes": episodes,
        "building": building,
        "answers": oracle == "sim",
    }
    nodes = five_nodes(
        arguments, True, arguments["perception"], oracle == "speech", building == "office"
    )
    if episodes and arguments["memory"]:
        raise ValueError("a scored episode starts with no memory: add episodes:=0, or drop memory")
    if episodes:
        nodes[0].parameters["mllm.fallback"] = False
    ends = {"restarts": False, "ends_launch": True}
    return [Process("isaac_bridge", body, **ends), Process("scorer", scorer, **ends), *nodes]


def real(arguments):
    """This machine's share of the five nodes and the Go2's bridge."""
    other_machine(arguments)
    camera, on_laptop = choice(arguments, "camera", "d435", "driver"), bool(arguments["robot"])
    body = {
        "config": arguments["config"],
        "camera": camera,
        "tells_time": bool(arguments["laptop"]),
    }
    given = {"go2.interface": arguments["interface"], "safety.areas": arguments["areas"]}
    body |= {name: value for name, value in given.items() if value}
    # The laptop runs on the robot's clock, so the two need not agree.
    speech = choice(arguments, "oracle", "person", "speech") == "speech"
    processes = [
        Process("go2", body, restarts=False),
        *five_nodes(arguments, on_laptop, speech=speech),
    ]
    for process in processes:
        if process.executable == "grounder":
            process.parameters["fetch"] = True
    if on_laptop or arguments["laptop"]:
        processes = [p for p in processes if (p.executable in ON_THE_ROBOT) != on_laptop]
    return (
        [p._replace(remappings=DRIVER_TOPICS) for p in processes]
        if camera == "driver"
        else processes
    )


def own_robot(arguments):
    """The five nodes, and a body node that puts the user's class behind the gate."""
    if not arguments["body"]:
        raise ValueError("give body:=FILE.py:CLASS, such as examples/robot.py:TwistBase")
    body = {name: arguments[name] for name in ("config", "body")}
    body |= {"safety.areas": arguments["areas"]} if arguments["areas"] else {}
    speech = choice(arguments, "oracle", "person", "speech") == "speech"
    nodes = five_nodes(arguments | {"motion": "follower"}, False, speech=speech)
    frames = {name: arguments[name] for name in ("odom_frame", "base_frame")}
    sensors = tuple((ours, arguments[name]) for name, (ours, _) in SENSOR_TOPICS.items())
    # A base that obeys `cmd_vel` would otherwise hear the executor, past the gate.
    gated = (*sensors, ("cmd_vel", "cmd_vel_requested"))
    return [
        Process("body", body | frames, restarts=False, remappings=sensors),
        *(node._replace(parameters=node.parameters | frames, remappings=gated) for node in nodes),
    ]


def other_machine(arguments):
    """The one that may join the graph, if any."""
    named = [name for name in ("operator", "laptop", "robot") if arguments[name]]
    if len(named) > 1:
        raise ValueError(f"give {named[0]} or {named[1]}, not both")
    return arguments[named[0]] if named else ""


def choice(arguments, name, *choices):
    """An argument that must be one of a few words."""
    value = arguments[name].lower()
    if value not in choices:
        raise ValueError(f"unknown {name} '{arguments[name]}' (choose from {', '.join(choices)})")
    return value


def environment(peer=""):
    """Variables that keep DDS to this host and, if one is named, unicast to one other."""
    fast, cyclone = CONFIG / "fastdds.xml", CONFIG / "cyclonedds.xml"
    if peer:
        own, other = _addresses(peer)
        markers = {
            "own address": f"<address>{own}</address>",
            "own locator": f"<locator><udpv4><address>{own}</address></udpv4></locator>",
            "peer locator": f"<locator><udpv4><address>{other}</address></udpv4></locator>",
            "own interface": f'<NetworkInterface address="{own}"/>',
            "peer": f'<Peer address="{other}"/>',
        }
        folder = Path(tempfile.mkdtemp(prefix="tandem-dds-"))
        fast, cyclone = (_filled(profile, markers, folder) for profile in (fast, cyclone))
    return {
        "FASTRTPS_DEFAULT_PROFILES_FILE": str(fast),
        "FASTDDS_DEFAULT_PROFILES_FILE": str(fast),
        "CYCLONEDDS_URI": f"file://{cyclone}",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_LOCALHOST_ONLY": "",
        "ROS_STATIC_PEERS": "",
        "ROS_DISCOVERY_SERVER": "",
        # Idle BLAS threads in six processes would spin on the cores that the models need.
        "OPENBLAS_NUM_THREADS": "1",
    }


def _addresses(peer):
    """This machine's address on the way to the peer, and the peer's. No packet is sent."""
    try:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.connect((peer, 7400))
            return probe.getsockname()[0], probe.getpeername()[0]
    except OSError as error:
        raise ValueError(f"there is no way to the machine '{peer}': {error.strerror}") from error


def _filled(profile, markers, folder):
    text = profile.read_text()
    for marker, content in markers.items():
        text = text.replace(f"<!-- {marker} -->", content)
    (folder / profile.name).write_text(text)
    return folder / profile.name

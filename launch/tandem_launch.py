"""Turns `tandem_graph`'s description into launch actions."""

import os
import shutil
from datetime import datetime
from pathlib import Path, PurePosixPath

from ament_index_python import get_packages_with_prefixes
from launch import LaunchDescription, actions, event_handlers
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

import tandem_graph as graph
import tandem_nav2


def description(declared, build):
    """A launch file's content: its arguments, and what `build` makes of their values."""

    def start(context):
        return build({name: context.launch_configurations[name] for name in declared})

    arguments = [
        actions.DeclareLaunchArgument(name, default_value=default, description=text)
        for name, (default, text) in declared.items()
    ]
    return LaunchDescription([*arguments, actions.OpaqueFunction(function=start)])


def network(peer):
    """Sets the environment of everything that is started after it."""
    variables = graph.environment(peer)
    profile = variables["FASTRTPS_DEFAULT_PROFILES_FILE"]
    note = f"The graph is open to {peer}. Other tools need the DDS profile {profile}"
    settings = [actions.SetEnvironmentVariable(name, value) for name, value in variables.items()]
    return [*settings, actions.LogInfo(msg=note if peer else "The graph stays on this host.")]


def whole_graph(processes, arguments):
    """The nodes, with RViz and the rosbag if they are wanted."""
    if not shutil.which("tandem-navigator"):
        raise RuntimeError(
            "tandem-navigator is not on the PATH: activate Tandem's Python environment"
        )
    namespace = arguments["namespace"]
    started = network(arguments["operator"])
    for process in processes:
        node = Node(
            package="tandem",
            executable=process.executable,
            namespace=namespace,
            # Without its type, launch would read text such as "no" or "a: b" as YAML.
            parameters=[
                {k: ParameterValue(v, value_type=type(v)) for k, v in process.parameters.items()}
            ],
            remappings=list(process.remappings),
            respawn=process.restarts,
            respawn_delay=graph.RESTART_AFTER_S,
            output="screen",
        )
        started += [
            node,
            actions.RegisterEventHandler(
                event_handlers.OnProcessExit(
                    target_action=node, on_exit=_end if process.ends_launch else _end_if_hopeless
                )
            ),
        ]
    sim_time = any(process.parameters.get("use_sim_time") for process in processes)
    if any(process.parameters.get("motion") == "nav2" for process in processes):
        started += tandem_nav2.nodes(arguments, sim_time)
    wanted = graph.choice(arguments, "rviz", "auto", "true", "false")
    possible = "tandem_rviz" in get_packages_with_prefixes() and bool(os.environ.get("DISPLAY"))
    if wanted == "true" or (wanted == "auto" and possible):
        started.append(rviz(namespace, sim_time))
    if graph.choice(arguments, "record", "true", "false") == "true":
        started.append(_rosbag(arguments, dict(processes[0].remappings)))
    return started


def rviz(namespace, sim_time):
    """RViz with Tandem's panel and displays."""
    return Node(
        package="rviz2",
        executable="rviz2",
        namespace=namespace,
        arguments=["-d", str(graph.CONFIG / "tandem.rviz")],
        parameters=[{"use_sim_time": sim_time}],
    )


def _rosbag(arguments, renamed):
    """On a laptop it leaves out the raw sensors, which would flood the link."""
    names = graph.BAGGED if arguments.get("robot") else (*graph.BAGGED, *graph.RAW_SENSORS)
    names = [name for name in names if name != "map" or not arguments.get("laptop")]
    topics = [str(PurePosixPath("/", arguments["namespace"], renamed.get(n, n))) for n in names]
    folder = Path(arguments["runs"]).expanduser() / f"bag-{datetime.now():%Y-%m-%d-%H%M%S}"
    return actions.ExecuteProcess(cmd=["ros2", "bag", "record", "--output", str(folder), *topics])


def _end(exited, context):
    reason = f"{exited.process_name} has ended"
    return None if context.is_shutdown else [actions.Shutdown(reason=reason)]


def _end_if_hopeless(exited, context):
    if exited.returncode == graph.BAD_SETTINGS and not context.is_shutdown:
        # Unlike a Shutdown action, an exception makes `ros2 launch` exit with a failure.
        raise RuntimeError(f"{exited.process_name} could not start: its reason is above")

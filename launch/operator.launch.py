"""RViz on the operator's machine, for a graph that was launched with `operator:=` this machine."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
import tandem_graph
import tandem_launch

ARGUMENTS = {
    "robot": (None, "The machine that runs the graph: its name or IPv4 address."),
    "namespace": tandem_graph.ARGUMENTS["namespace"],
    "use_sim_time": ("false", "true if the body is simulated."),
}


def generate_launch_description():
    """See `ARGUMENTS`."""

    def build(arguments):
        sim_time = tandem_graph.choice(arguments, "use_sim_time", "true", "false") == "true"
        return [
            *tandem_launch.network(arguments["robot"]),
            tandem_launch.rviz(arguments["namespace"], sim_time),
        ]

    return tandem_launch.description(ARGUMENTS, build)

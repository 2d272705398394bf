"""The five nodes with a robot of your own as the body. Its drivers run beside this."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
import tandem_graph
import tandem_launch


def generate_launch_description():
    """See `tandem_graph.ROBOT_ARGUMENTS`."""
    return tandem_launch.description(
        tandem_graph.ROBOT_ARGUMENTS,
        lambda arguments: tandem_launch.whole_graph(tandem_graph.own_robot(arguments), arguments),
    )

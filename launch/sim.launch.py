"""The five nodes, with the embedded simulator as the body."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))
import tandem_graph
import tandem_launch


def generate_launch_description():
    """See `tandem_graph.SIM_ARGUMENTS`."""
    return tandem_launch.description(
        tandem_graph.SIM_ARGUMENTS,
        lambda arguments: tandem_launch.whole_graph(tandem_graph.simulated(arguments), arguments),
    )

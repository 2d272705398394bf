"""The graph of objects, rooms and relations."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from graph_memory.context import Context
from tandem.geometry import Extent
from tandem.places import BlockedDirection, Instance, MapSnapshot
from tandem.vocabulary import likeliest


def build_graph(
    instances: Sequence[Instance],
    blocked: Sequence[BlockedDirection],
    context: Context,
    snapshot: MapSnapshot | None,
) -> nx.MultiDiGraph:
    """Nodes of `kind` object, room and blocked direction; edges keyed `in`, `on` and `near`."""
    graph = nx.MultiDiGraph()

    def put_in_room(node: str, extent: Extent) -> None:
        number = int(context.room_of(np.array([extent.centre[:2]]))[0])
        if snapshot is None or number == 0:
            return
        if f"room {number}" not in graph:
            cells = snapshot.room_grid.centres(np.argwhere(snapshot.rooms == number))
            middle = tuple(
                cells[np.linalg.norm(cells - cells.mean(axis=0), axis=1).argmin()].tolist()
            )
            name = likeliest(context.around(Extent.at(middle)).rooms)
            graph.add_node(f"room {number}", kind="room", name=name, position=(*middle, 0.0))
        graph.add_edge(node, f"room {number}", "in")

    for instance in instances:
        graph.add_node(
            f"object {instance.id}",
            kind="object",
            name=instance.category,
            colour=likeliest(instance.colours),
            probability=instance.probability,
            position=instance.extent.centre,
        )
    for instance in instances:
        put_in_room(f"object {instance.id}", instance.extent)
        for other in context.landmarks(instance.extent):
            relation = "on" if _stands_on(instance.extent, other.extent) else "near"
            graph.add_edge(f"object {instance.id}", f"object {other.id}", relation)
    for number, direction in enumerate(blocked, 1):
        graph.add_node(
            f"blocked {number}",
            kind="blocked direction",
            name="towards {:.1f}, {:.1f}".format(*direction.goal),
            position=(*direction.start.xy, 0.0),
        )
        put_in_room(f"blocked {number}", Extent.at(direction.start.xy))
    return graph


def _stands_on(one: Extent, other: Extent) -> bool:
    raised = one.low[2] > 0.25 and abs(one.low[2] - other.high[2]) < 0.3
    return raised and one.width_m < other.width_m and one.gap_to(other) < 0.1

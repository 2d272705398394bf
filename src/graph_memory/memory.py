"""The memory role."""

from collections.abc import Sequence

import networkx as nx
import numpy as np

from graph_memory.context import Context, RoomVote
from graph_memory.fusion import Fusion
from graph_memory.graph import build_graph
from graph_memory.settings import MemorySettings
from graph_memory.track import Track
from tandem.geometry import Extent
from tandem.places import (
    BlockedDirection,
    Entry,
    Instance,
    MapSnapshot,
    Recollection,
    Relation,
    Surroundings,
)
from tandem.sensing import Glimpse, Observation
from tandem.vocabulary import COLOURS, ROOMS, as_shares, as_vector


class GraphMemory:
    """Fed through its `on_` methods, and asked by the planner through the rest."""

    def __init__(self, settings: MemorySettings) -> None:
        self._fusion = Fusion(settings)
        self._votes: list[RoomVote] = []
        self._blocked: list[BlockedDirection] = []
        self._snapshot: MapSnapshot | None = None

    def on_observation(self, observation: Observation) -> None:
        self._fusion.add(observation)
        shares = 0.9 * as_vector(observation.rooms, ROOMS) + 0.1 / len(ROOMS)
        self._votes.append(RoomVote(observation.focus, np.log(shares * len(ROOMS))))

    def on_map(self, snapshot: MapSnapshot) -> None:
        self._snapshot = snapshot

    def query(self, category: str, after_s: float = 0.0) -> list[Instance]:
        """In one process every Observation is fused as it comes, so nothing is awaited."""
        return self._instances(self._fusion.tracks(category))

    def surroundings(self, extents: Sequence[Extent]) -> list[Surroundings]:
        context = Context(self._votes, self._instances(self._fusion.tracks()), self._snapshot)
        return [context.around(extent) for extent in extents]

    def record(self, blocked: BlockedDirection) -> None:
        self._blocked.append(blocked)

    def blocked_directions(self) -> Sequence[BlockedDirection]:
        return tuple(self._blocked)

    def graph(self) -> nx.MultiDiGraph:
        """The objects that it believes in, their rooms and relations, and blocked directions."""
        instances = self._instances(self._fusion.tracks())
        context = Context(self._votes, instances, self._snapshot)
        return build_graph(
            [i for i in instances if i.probability > 0.5], self._blocked, context, self._snapshot
        )

    def recollection(self) -> Recollection:
        graph = self.graph()
        entries = tuple(Entry(node, **content) for node, content in graph.nodes(data=True))
        return Recollection(entries, tuple(Relation(*edge) for edge in graph.edges))

    def _instances(self, tracks: list[Track]) -> list[Instance]:
        return [
            Instance(
                id=track.id,
                category=track.category,
                probability=probability,
                extent=track.extent,
                colours={} if track.colours is None else as_shares(track.colours, COLOURS),
                seen_from=track.seen_from,
                last_seen_s=track.last_seen_s,
                best_view=Glimpse(track.best_view[0], track.best_view[1].detection.box),
                embedding=track.embedding,
            )
            for track, probability in zip(tracks, self._fusion.probabilities(tracks), strict=True)
        ]

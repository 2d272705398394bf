"""The memory role."""

import time
from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import chain

import networkx as nx

from graph_memory import notes
from graph_memory.context import Context, RoomVote
from graph_memory.fusion import Fusion
from graph_memory.graph import build_graph
from graph_memory.names import PlaceName, standing
from graph_memory.outlines import areas_of
from graph_memory.overlay import SAME_FRAME, overlaid
from graph_memory.past import Past
from graph_memory.recall import Recall
from graph_memory.rivals import probabilities
from graph_memory.settings import MemorySettings
from graph_memory.store import MemoryFile
from graph_memory.track import Track
from tandem.barriers import Area
from tandem.geometry import Extent, Point2, Pose
from tandem.places import (
    BlockedDirection,
    Entry,
    Instance,
    MapSnapshot,
    Recollection,
    Surroundings,
)
from tandem.sensing import Frame, Glimpse, Observation

_CONTEXT_M = 6.5
"""Remembered objects further off than this say next to nothing about a point."""
_GRAPH_M = 25.0
"""The graph holds the remembered objects that are this near to the robot."""
_MOST_REMEMBERED = 100
"""Of one category. A query gives the nearest."""
_MOST_VOTES, _MOST_BLOCKED = 30, 200
"""The latest are kept: of votes in each square metre, and of blocked directions in all."""


class GraphMemory:
    """Fed through its `on_` methods, and asked by the planner through the rest.

    Given a file, it writes there as it goes. Once it has located itself, it also answers from that.
    """

    def __init__(self, settings: MemorySettings, file: MemoryFile | None = None) -> None:
        self._fusion = Fusion(settings)
        self._votes: dict[Point2, deque[RoomVote]] = defaultdict(lambda: deque(maxlen=_MOST_VOTES))
        self._blocked: deque[BlockedDirection] = deque(maxlen=_MOST_BLOCKED)
        self._snapshot: MapSnapshot | None = None
        self._notes = notes.Notes()
        self._names: list[PlaceName] = []
        self._past = Past(file, settings) if file else None
        self._here: Point2 = (0.0, 0.0)
        self._map_is_news = False
        self._instances: list[Instance] | None = None
        self._latest: dict[int, Instance] = {}

    def on_frame(self, frame: Frame) -> None:
        """A key frame, for pictures of what its Observation shows."""
        if self._past:
            self._past.diary.on_frame(frame)

    def on_observation(self, observation: Observation) -> None:
        self._fusion.add(observation)
        self._instances = None
        x, y = focus = observation.focus
        self._votes[x // 1, y // 1].append(RoomVote.of(focus, observation.rooms))
        self._here, self._map_is_news = observation.pose.xy, True
        if self._past:
            self._past.on_observation(observation, self._seen())

    def on_map(self, snapshot: MapSnapshot) -> None:
        """A robot that has no goal observes nothing, and then writes nothing either."""
        self._snapshot = snapshot
        if self._past and self._map_is_news:
            self._past.on_map(snapshot, self._seen(), self._here)
        elif self._past:
            self._past.save()
        self._map_is_news = False
        if stored := self.stored_map:
            self._snapshot = overlaid([(stored, SAME_FRAME), (snapshot, SAME_FRAME)])

    def on_map_frame(self, odometry: Pose) -> None:
        """The pose of the odometry frame in `map_frame`."""
        if self._past:
            self._past.locator.in_map_frame = odometry

    @property
    def stored_map(self) -> MapSnapshot | None:
        """What earlier boots mapped, in the odometry frame; None until it has located itself."""
        return self._recall.snapshot if self._recall else None

    @property
    def trouble(self) -> str | None:
        """Why the file is behind, while it is."""
        return self._past.diary.trouble if self._past else None

    def name_place(self, text: str, at: Point2) -> None:
        """Name the room around a point, correct its type, or with no text undo either."""
        now = self._past.file.now() if self._past else time.time()
        self._names.append(PlaceName.given(text, at, now))
        if self._past:
            self._past.diary.named(self._names[-1])
            self._past.save()

    def place_names(self) -> dict[str, bool]:
        """Each name that the operator gave, and whether the robot now knows where that is."""
        stored = self._past.names if self._past else []
        return dict.fromkeys(stored, False) | {
            place.name: True for place in self._places() if not place.is_type
        }

    def query(self, category: str, after_s: float = 0.0) -> list[Instance]:
        """In one process every Observation is fused as it comes, so nothing is awaited."""
        seen = self._seen(category)
        if recall := self._recall:
            return recall.added_to(seen, recall.nearest(category, self._here, _MOST_REMEMBERED))
        return seen

    def surroundings(self, extents: Sequence[Extent]) -> list[Surroundings]:
        context = self._context(self._known([e.centre[:2] for e in extents], _CONTEXT_M))
        return context.around(extents)

    def record(self, blocked: BlockedDirection) -> None:
        self._blocked.append(blocked)

    def blocked_directions(self) -> Sequence[BlockedDirection]:
        return tuple(self._blocked)

    def graph(self, here: Point2 | None = None) -> nx.MultiDiGraph:
        """The objects that it believes in, their rooms and relations, and blocked directions."""
        instances, written = self._known([self._here], _GRAPH_M), self._notes
        if recall := self._recall:
            written = written.with_earlier(recall.building.notes, recall.pose)
        believed = [instance for instance in instances if instance.probability > 0.5]
        context = self._context(instances)
        return build_graph(believed, self._blocked, written, context, self._snapshot, here)

    def recollection(self) -> Recollection:
        graph = self.graph()
        return notes.recollected(graph, graph)

    def areas(self, names: Sequence[str], margin_m: float) -> list[Area]:
        instances = self._known([self._here], _GRAPH_M)
        return areas_of(names, margin_m, instances, self._context(instances), self._snapshot)

    def add_node(self, name: str, attributes: str, at: Point2) -> None:
        self._notes.add_node(name, attributes, at, self.graph())
        self._save_notes()

    def add_edge(self, start: str, target: str, relation: str, at: Point2) -> None:
        self._notes.add_edge(start, target, relation, at, self.graph())
        self._save_notes()

    def spatial_query(self, text: str, at: Point2) -> Recollection:
        return notes.spatial_query(self.graph(), text, at)

    def path_inference(self, start: str, target: str, at: Point2) -> list[Entry]:
        return notes.path_inference(self.graph(at), start, target, at)

    @property
    def _recall(self) -> Recall | None:
        return self._past.recall if self._past else None

    def _save_notes(self) -> None:
        if self._past:
            self._past.diary.noted(self._notes)
            self._past.save()

    def _places(self) -> list[PlaceName]:
        return standing([*(self._recall.names if self._recall else ()), *self._names])

    def _context(self, instances: Sequence[Instance]) -> Context:
        votes = [*(self._recall.votes if self._recall else ()), *chain(*self._votes.values())]
        return Context(votes, instances, self._snapshot, self._places())

    def _known(self, points: Sequence[Point2], within_m: float) -> list[Instance]:
        """All that this boot saw, and what earlier ones saw near the points."""
        if recall := self._recall:
            return recall.added_to(self._seen(), recall.near(points, within_m))
        return self._seen()

    def _seen(self, category: str | None = None) -> list[Instance]:
        """By this boot's own sightings."""
        if self._instances is None:
            self._instances = self._instances_of(self._fusion.tracks())
        return [seen for seen in self._instances if category in (None, seen.category)]

    def _instances_of(self, tracks: list[Track]) -> list[Instance]:
        """A frame changes few of them, so the rest are kept."""
        self._latest = {
            track.id: _instance_of(track, probability, self._latest.get(track.id))
            for track, probability in zip(tracks, probabilities(tracks), strict=True)
        }
        return list(self._latest.values())


def _instance_of(track: Track, probability: float, before: Instance | None) -> Instance:
    """A track gets a new extent with each sighting that it keeps, so that stands for its looks."""
    if (
        before is not None
        and before.extent is track.extent
        and (before.probability, before.last_seen_s) == (probability, track.last_seen_s)
    ):
        return before
    return Instance(
        id=track.id,
        category=track.category,
        probability=probability,
        extent=track.extent,
        colours=track.colours,
        seen_from=track.seen_from,
        last_seen_s=track.last_seen_s,
        best_view=Glimpse(track.best_view[0], track.best_view[1].detection.box),
        embedding=track.embedding,
    )

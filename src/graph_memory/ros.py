"""The memory node."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from rclpy.time import Time
from tandem_msgs import msg
from tf2_ros import Buffer, TransformException, TransformListener

from graph_memory.memory import GraphMemory
from graph_memory.settings import MemorySettings
from graph_memory.store import MemoryFile
from tandem.errors import BadInput, Unavailable
from tandem.geometry import planar
from tandem.places import BlockedDirection, MapSnapshot
from tandem.sensing import Frame, Observation
from tandem_ros import columns, displays, interfaces
from tandem_ros.convert import from_message, to_message
from tandem_ros.host import Host
from tandem_ros.process import run_node
from tandem_ros.spatial import from_point, from_transform

_DRAW_EVERY_S = 2.0


class MemoryNode:
    """Converts, calls `GraphMemory`, and publishes."""

    def __init__(self, host: Host) -> None:
        self._host, self._settings = host, host.parameters.section("memory", MemorySettings)
        self._draw = host.publisher(interfaces.MEMORY_MARKERS)
        path = host.parameters.option("file", "", "The memory file. Without one, nothing is kept.")
        self._file = MemoryFile(Path(path), writing=True) if path else None
        self._share_map = host.publisher(interfaces.STORED_MAP)
        self._share_names = host.publisher(interfaces.PLACE_NAMES)
        self._odometry: Any = None
        self._transforms: TransformListener | None = None
        self._start_over()
        host.on_time_jump.append(self._start_over)
        host.start_over_with_the_body()
        host.subscribe(interfaces.OBSERVATIONS, self._fuse)
        self._draw_map = host.publisher(interfaces.MAP)
        host.subscribe(interfaces.SNAPSHOTS, self._on_map)
        host.serve(
            interfaces.INSTANCES,
            lambda r: {"instances": self._memory.query(r.category), "fused_s": self._fused_s},
        )
        host.serve(interfaces.SURROUNDINGS, self._surroundings)
        host.serve(interfaces.SPATIAL_MEMORY, self._spatial_memory)
        host.serve(interfaces.RECOLLECT, lambda _: vars(self._memory.recollection()))
        host.serve(interfaces.AREAS, lambda r: {"areas": self._memory.areas(r.names, r.margin_m)})
        host.serve(interfaces.GRAPH, self._use_graph)
        host.serve(interfaces.NAME_PLACE, self._name_place)
        host.subscribe(interfaces.ODOMETRY, lambda message: setattr(self, "_odometry", message))
        if self._file:
            host.subscribe(
                interfaces.KEY_FRAMES, lambda m: self._memory.on_frame(from_message(m.frame, Frame))
            )
        host.every(_DRAW_EVERY_S, self._redraw)

    def _start_over(self) -> None:
        self._memory, self._fused_s, self._drawn_s = (
            GraphMemory(self._settings, self._file),
            0.0,
            -1.0,
        )
        self._shared: tuple[MapSnapshot | None, dict[str, bool]] | None = None
        self._share()
        if self._file and self._settings.map_frame:
            if self._transforms:  # It holds transforms from the odometry frame that is gone.
                self._transforms.unregister()
            self._buffer = Buffer()
            self._transforms = TransformListener(self._buffer, self._host.node)

    def _share(self) -> None:
        stored, names = self._memory.stored_map, self._memory.place_names()
        if self._shared is None or stored is not self._shared[0]:
            self._share_map(to_message(msg.StoredMap, snapshot=stored))
        if self._shared is None or names != self._shared[1]:
            self._share_names(to_message(msg.PlaceNames, names=names))
        self._shared = stored, names

    def _look_up_map_frame(self) -> None:
        """A SLAM that has not yet said where the robot is leaves that to matching."""
        if self._transforms:
            with suppress(TransformException):
                frames = self._settings.map_frame, self._host.odom_frame
                latest = self._buffer.lookup_transform(*frames, Time())
                self._memory.on_map_frame(planar(from_transform(latest.transform)))

    def _name_place(self, request: Any) -> None:
        if not request.at and self._odometry is None:
            raise Unavailable("there is no odometry, so the robot does not know where it stands")
        at = request.at[0] if request.at else self._odometry.pose.pose.position
        self._memory.name_place(request.name, (at.x, at.y))
        self._share()
        if trouble := self._memory.trouble:
            raise Unavailable(f"the name holds for now, but it {trouble}")

    def _fuse(self, message: Any) -> None:
        observation: Observation = from_message(message, Observation)
        self._memory.on_observation(observation)
        self._fused_s = observation.stamp_s

    def _on_map(self, message: Any) -> None:
        """RViz's map is drawn here, so that only the compressed snapshot leaves the robot."""
        snapshot: MapSnapshot = from_message(message, MapSnapshot)
        self._look_up_map_frame()
        self._memory.on_map(snapshot)
        self._share()
        self._draw_map(displays.occupancy_grid(snapshot, self._host.header()))

    def _surroundings(self, request: Any) -> dict[str, Any]:
        return columns.to_surroundings(self._memory.surroundings(columns.from_extents(request)))

    def _spatial_memory(self, request: Any) -> dict[str, Any]:
        for blocked in request.added:
            self._memory.record(from_message(blocked, BlockedDirection))
        return {"blocked": self._memory.blocked_directions()}

    def _use_graph(self, request: Any) -> dict[str, Any]:
        memory, at = self._memory, from_point(request.at)[:2]
        match [request.function, *request.arguments]:
            case ["add_node", name, attributes]:
                memory.add_node(name, attributes, at)
            case ["add_edge", start, target, relation]:
                memory.add_edge(start, target, relation, at)
            case ["spatial_query", text]:
                return vars(memory.spatial_query(text, at))
            case ["path_inference", start, target]:
                return {"entries": memory.path_inference(start, target, at)}
            case _:
                raise BadInput(f"no function '{request.function}' takes these arguments")
        return {}

    def _redraw(self) -> None:
        if self._drawn_s != self._fused_s:
            self._drawn_s = self._fused_s
            self._draw(displays.memory_graph(self._memory.recollection(), self._host.header(0)))


def main() -> None:
    """Run the node."""
    run_node("memory", MemoryNode)

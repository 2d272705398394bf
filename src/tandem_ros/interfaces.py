"""Every topic, service and action of the graph. Names are relative, so namespaces apply."""

from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped, Twist
from nav_msgs.msg import OccupancyGrid, Odometry, Path
from rclpy.duration import Duration
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import BatteryState, CameraInfo, Image, PointCloud2
from std_msgs.msg import Empty, String
from std_srvs.srv import Trigger
from tandem_msgs import action, msg, srv
from visualization_msgs.msg import MarkerArray

_SENSOR = QoSProfile(depth=2, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Old readings are dropped, so no queue grows behind a slow reader."""
_LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


@dataclass(frozen=True)
class Port:
    """A name, its type and, for a topic, its quality of service."""

    name: str
    type: Any
    qos: Any = 20


# Every body presents these.
COLOUR = Port("camera/color/image_raw", Image, _SENSOR)
DEPTH = Port("camera/depth/image_raw", Image, _SENSOR)
CAMERA_INFO = Port("camera/color/camera_info", CameraInfo, _SENSOR)
LIDAR = Port("lidar/points", PointCloud2, _SENSOR)
ODOMETRY = Port("odom", Odometry, _SENSOR)
VELOCITY = Port("cmd_vel", Twist, QoSProfile(depth=1, lifespan=Duration(seconds=0.3)))
"""A Twist has no stamp, so it is the middleware that drops one that has waited too long."""
HEARTBEAT = Port("heartbeat", Empty, QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT))
"""Never sent again, so that one from before a lost link cannot pass for fresh."""
GATE = Port(
    "gate", msg.GateState, QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
)
STOP = Port("stop", Trigger)
RESET = Port("reset", Trigger)
BARRIERS = Port("barriers", msg.Barriers, _LATCHED)
BARRIER_MARKERS = Port("barriers/markers", MarkerArray, _LATCHED)
CLEAR_BARRIERS = Port("barriers/clear", Trigger)
CLICKS = Port("clicked_point", PointStamped)

# The real Go2 adds these.
FRAME = Port("camera/frame", srv.GetFrame)
BATTERY = Port("battery", BatteryState, _LATCHED)
POSTURE = Port("posture", String, _LATCHED)
STAND = Port("stand", Trigger)
LIE_DOWN = Port("lie_down", Trigger)

HEALTH = {
    role: Port(f"health/{role}", msg.Health, 1)
    for role in ("navigator", "grounder", "executor", "memory", "oracle", "body", "scorer")
}
"""A topic each: RViz reads one message of a topic a frame, and would starve on a shared one."""
DIAGNOSTICS = Port("/diagnostics", DiagnosticArray)

FIND_OBJECT = Port("find_object", action.FindObject)
STATUS = Port("status", msg.Status, _LATCHED)
CANDIDATE_MARKERS = Port("candidates", MarkerArray, _LATCHED)

OBSERVATIONS = Port("grounder/observations", msg.Observation)
KEY_FRAMES = Port("grounder/key_frames", msg.KeyFrame, 5)
ANNOTATED = Port("camera/annotated", Image, _LATCHED)
WATCH_FOR = Port("grounder/watch_for", srv.WatchFor)
DESCRIBE = Port("grounder/describe", srv.Describe)
ILLUSTRATE = Port("grounder/illustrate", srv.Illustrate)

MOVE = Port("executor/move", action.Move)
SNAPSHOTS = Port("executor/snapshots", msg.MapSnapshot, _LATCHED)
MAP = Port("map", OccupancyGrid, _LATCHED)
PATH = Port("path", Path, _LATCHED)
ODOMETER = Port("executor/odometer", srv.GetOdometer)
PLACES = Port("executor/places", srv.FindPlaces)
PATCHES = Port("executor/patches", srv.FindPatches)
VANTAGE = Port("executor/vantage", srv.FindVantage)
SIGHT = Port("executor/sight", srv.Sight)
WAYS = Port("executor/ways", srv.MeasureWays)
FIRST_TURNS = Port("executor/first_turns", srv.FirstTurns)
CAST = Port("executor/cast", srv.Cast)
KEEP_OUT = Port("executor/keep_out", srv.KeepOut)

INSTANCES = Port("memory/instances", srv.QueryInstances)
SURROUNDINGS = Port("memory/surroundings", srv.GetSurroundings)
SPATIAL_MEMORY = Port("memory/spatial", srv.SpatialMemory)
RECOLLECT = Port("memory/recollect", srv.Recollect)
AREAS = Port("memory/areas", srv.FindAreas)
GRAPH = Port("memory/graph", srv.UseGraph)
STORED_MAP = Port("memory/stored_map", msg.StoredMap, _LATCHED)
PLACE_NAMES = Port("memory/place_names", msg.PlaceNames, _LATCHED)
NAME_PLACE = Port("memory/name_place", srv.NamePlace)
MEMORY_MARKERS = Port("memory/markers", MarkerArray, _LATCHED)

ASK = Port("oracle/ask", action.Ask)
UNDERSTAND = Port("oracle/understand", srv.Understand)
PROMPT = Port("question", msg.Prompt, _LATCHED)
ANSWER = Port("answer", srv.Answer)

CLOCK = Port("/clock", Clock, 1)
DETECT = Port("sim/detect", srv.Detect)
RESTART = Port("sim/restart", Trigger)
SCORE = Port("sim/score", msg.Score, _LATCHED)
TARGET_MARKER = Port("sim/target", MarkerArray, _LATCHED)

"""The terrain as it is measured and as it is hoped to be, each worked out once for a map."""

from metric_executor.hearsay import Hearsay
from metric_executor.occupancy import OccupancyMap
from metric_executor.terrain import Terrain
from tandem.barriers import Barriers
from tandem.geometry import Point2
from tandem.places import MapSnapshot
from tandem.robot import Robot


class Terrains:
    """Keeps both up with the map, the barriers and what earlier boots stored."""

    def __init__(self, occupancy: OccupancyMap, robot: Robot, margin_m: float) -> None:
        self._map, self._robot, self._margin_m = occupancy, robot, margin_m
        self._barriers, self._hearsay = Barriers(), Hearsay()
        self._measured: Terrain | None = None
        self._hopes: tuple[Terrain, Terrain] | None = None

    @property
    def stored(self) -> MapSnapshot | None:
        return self._hearsay.stored

    @property
    def measured(self) -> Terrain:
        if self._measured is None or self._measured.revision != self._map.revision:
            self._measured = Terrain(self._map, self._barriers, self._robot, self._margin_m)
        return self._measured

    @property
    def hoped(self) -> Terrain:
        """With its gaps filled from the stored map. No path is planned on it."""
        if stored := self.stored:
            for corner in stored.grid.corners[::3].tolist():
                self._map.grow_to(corner, 1.0)
        measured = self.measured
        if self._hopes is None or self._hopes[0] is not measured:
            gaps = self._hearsay.gaps_in(self._map)
            if gaps is None:
                return measured
            hoped = Terrain(self._map, self._barriers, self._robot, self._margin_m, gaps)
            self._hopes = measured, hoped
        return self._hopes[1]

    def store(self, stored: MapSnapshot | None) -> None:
        if stored is not self.stored:
            self._hearsay.stored, self._hopes = stored, None

    def bar(self, barriers: Barriers) -> None:
        self._barriers, self._measured = barriers, None

    def set_down(self, point: Point2) -> None:
        """The robot was carried here."""
        self._map.floor.set_down(point)
        self._measured = None

    def doubt(self, point: Point2) -> bool:
        """The robot cannot make out the stored floor here. Returns whether that is news."""
        if news := self._hearsay.doubt(point):
            self._hopes = None
        return news

"""The executor's settings."""

from pydantic import Field

from tandem.settings import Section


class ExecutorSettings(Section):
    """Settings of mapping and walking."""

    margin_m: float = Field(0.08, ge=0.06, le=0.3)
    """Paths keep this far from obstacles. Above about 0.14, a 0.75 m door is too narrow."""
    obstacle_range_m: float = Field(3.6, ge=1.5, le=6)
    """Depth marks obstacles up to here. Further out, its noise would close doorways."""
    building_m2: float = Field(150.0, gt=0, le=100_000)
    """How large to expect the building to be, until the map shows otherwise."""
    max_places: int = Field(24, ge=1, le=100)
    """How many places to look from are offered to the planner."""
    least_gain_m2: float = Field(0.35, gt=0, le=20)
    """A place that would reveal less floor than this is not offered."""
    observation_timeout_s: float = Field(3.0, gt=0, le=60)
    """How long a look waits for the detector."""

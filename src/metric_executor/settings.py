"""The executor's settings."""

from pydantic import Field

from tandem.settings import Section


class ExecutorSettings(Section):
    """Settings of mapping and walking."""

    margin_m: float = Field(default=0.1, ge=0.1, le=0.3)
    """The room that the body needs on each side. Above about 0.15, a 0.75 m door is too narrow."""
    obstacle_range_m: float = Field(default=3.2, ge=1.5, le=6)
    """Depth marks obstacles up to here. Further out, its noise would close doorways."""
    building_m2: float = Field(default=150.0, gt=0, le=100_000)
    """How large to expect the building to be, until the map shows otherwise."""
    max_places: int = Field(default=80, ge=1, le=200)
    """How many places to look from are offered to the planner."""
    least_gain_m2: float = Field(default=0.025, gt=0, le=20)
    """A place that would reveal less floor than this is not offered."""
    observation_timeout_s: float = Field(default=10.0, gt=0, le=120)
    """How long a look waits for the detector."""

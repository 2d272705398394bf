"""The planner's settings."""

from pydantic import Field

from tandem.dialogue import QuestionType
from tandem.settings import Section

OFFICE_LIMITS = {"path_m": 200.0, "time_s": 1500.0}


class Prices(Section):
    """What each question costs: a success is worth exp(-sum of prices). From the TANDEM paper."""

    appearance: float = Field(default=0.182, ge=0, le=10)
    """What it looks like."""
    region: float = Field(default=0.162, ge=0, le=10)
    """Which room, and near what."""
    route: float = Field(default=0.240, ge=0, le=10)
    """Which way from here."""
    confirmation: float = Field(default=0.103, ge=0, le=10)
    """Whether this is the one."""

    def of(self, kind: QuestionType) -> float:
        return float(getattr(self, kind))


class Limits(Section):
    """Where a search gives up. On a simulated office floor, unset limits are 200 m and 1,500 s."""

    questions: int = Field(default=10, ge=0, le=100)
    """Questions asked. At 0, any object that fits the goal's words will do."""
    path_m: float = Field(default=60.0, gt=0, le=10_000)
    """Distance walked."""
    time_s: float = Field(default=600.0, gt=0, le=86_400)
    """Time on the body's clock."""


class TandemSettings(Section):
    """What the TANDEM paper's ablations turn off. For no questions, set their limit to 0."""

    spatial_memory: bool = True
    """Tell the model of blocked and visited directions, rooms, and candidates out of view."""
    cost_aware: bool = True
    """Tell it the prices. Questions are charged either way."""


class DynaVlmSettings(Section):
    """The same for DyNaVLM."""

    memory: bool = True
    """Give the model the graph memory, and its last steps."""
    filter: bool = True
    """Have it remove and shorten viewpoints before it scores them."""
    arrows: bool = False
    """Show viewpoints as arrows, and walk at most 1.7 m of one, as VLMnav does."""
    stop_threshold: int = Field(default=70, ge=0, le=99)
    """It stops when its stop score, of 100, is above this for one object on two steps in a row."""


class PlannerSettings(Section):
    """Settings of the search."""

    prices: Prices = Prices()
    limits: Limits = Limits()
    tandem: TandemSettings = TandemSettings()
    dynavlm: DynaVlmSettings = DynaVlmSettings()
    metre_cost: float = Field(default=0.008, ge=0, le=1)
    """The price of walking a metre. Raise it to trade a person's patience for the robot's time."""
    wrong_stop_cost: float = Field(default=1.0, ge=0, le=100)
    """How much worse a wrong FOUND is than giving up, in successes. At 0, any copy will do."""
    answer_error: float = Field(default=0.03, ge=0.001, le=0.4)
    """The chance that something a person says is wrong."""
    copies_per_100_m2: float = Field(default=1.9, gt=0, le=100)
    """How many objects of the wanted kind to expect in floor not yet searched."""
    miss_chance: float = Field(default=0.2, gt=0, le=1)
    """The greatest chance of a miss at which it says NOT FOUND while there is more to see."""
    free_space: bool = True
    """Favour the views along which rays run furthest into what is unsearched, as ROAM does."""
    stop_within_m: float = Field(default=1.25, ge=0.7, le=5)
    """How near the robot comes to the object that it reports."""
    confirm_within_m: float = Field(default=2.4, ge=0.7, le=5)
    """How near it comes to an object to ask about it."""
    stride_m: float = Field(default=1.5, ge=0.3, le=20)
    """It thinks again after walking this far, at most."""
    keep_away_m: float = Field(default=0.8, ge=0.1, le=5)
    """How far the body stays from an object that the goal says to avoid."""
    advice_calls: int = Field(default=8, ge=0, le=100)
    """The calls that `belief` plans to make to a model for a goal. Only verifying goes beyond."""
    run_folder_mb: float = Field(default=200.0, ge=1, le=100_000)
    """The cap on one goal's recording. Pictures stop first, so that the verdict always fits."""

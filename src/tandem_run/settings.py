"""Every package's settings, together."""

from collections.abc import Mapping

from go2_bridge.settings import Go2Settings
from graph_memory.settings import MemorySettings
from grounder.settings import GrounderSettings
from metric_executor.settings import ExecutorSettings
from oracle_bridge.settings import OracleSettings
from tandem.robot import Robot
from tandem.settings import Section, nested, overlaid, validated
from tandem_llm.settings import ModelSettings
from tandem_planner.settings import PlannerSettings
from tandem_safety.settings import SafetySettings
from tandem_sim.settings import SimulatorSettings


class Settings(Section):
    """What a settings file may override."""

    robot: Robot = Robot()
    planner: PlannerSettings = PlannerSettings()
    grounder: GrounderSettings = GrounderSettings()
    executor: ExecutorSettings = ExecutorSettings()
    memory: MemorySettings = MemorySettings()
    oracle: OracleSettings = OracleSettings()
    mllm: ModelSettings = ModelSettings()
    safety: SafetySettings = SafetySettings()
    simulator: SimulatorSettings = SimulatorSettings()
    go2: Go2Settings = Go2Settings()

    def with_options(self, options: Mapping[str, object]) -> "Settings":
        """Overridden by a command's options, by dotted name. One that is None was not given."""
        given = nested({name: value for name, value in options.items() if value is not None})
        values = overlaid(self.model_dump(exclude_unset=True), given)
        return validated(Settings, values, "the command line") if given else self

    def with_model(self, url: str | None, model: str | None) -> "Settings":
        """With a command's `--mllm-url` and `--mllm-model`, where they are given."""
        return self.with_options({"mllm.url": url, "mllm.model": model})

"""Settings as ROS parameters: `planner.prices.route` and so on, over the `config` file."""

from pathlib import Path
from typing import Any, TypeVar

from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter, parameter_value_to_python

from tandem.errors import BadInput, choose
from tandem.settings import (
    SECTIONS,
    Section,
    flattened,
    nested,
    overlaid,
    read_overrides,
    validated,
)

_Settings = TypeVar("_Settings", bound=Section)
_Option = TypeVar("_Option", str, int, float, bool)
_OF_RCLPY = ("use_sim_time", "start_type_description_service")


class Parameters:
    """Declares a node's parameters. They are read-only, since a node reads them once."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._given = {name: p.value for name, p in node.get_parameters_by_prefix("").items()}
        self.declared: list[Any] = []
        """As messages."""
        config = self.option("config", "", "A YAML file of settings, as for `tandem demo`.")
        self.config = Path(config).expanduser() if config else None
        self._file = read_overrides(self.config) if self.config else {}
        for heading in self._file if isinstance(self._file, dict) else ["(no headings)"]:
            if heading not in SECTIONS:
                raise BadInput(
                    f"{self.config}: unknown setting {heading} (choose from {', '.join(SECTIONS)})"
                )

    def option(
        self, name: str, default: _Option, description: str, choices: tuple[str, ...] = ()
    ) -> _Option:
        """A parameter of the node itself."""
        given = self._given.get(name, default)
        if type(given) is not type(default) and (type(given), type(default)) != (int, float):
            raise BadInput(
                f"the parameter {name} must be of type {type(default).__name__}, not {given!r}"
            )
        if choices:
            choose(name, given, choices)
        value = type(default)(given)
        self._declare(name, value, description)
        return value

    def section(
        self, name: str, kind: type[_Settings], defaults: dict[str, Any] | None = None
    ) -> _Settings:
        """A section of the settings."""
        given = nested(
            {key: value for key, value in self._given.items() if key.startswith(f"{name}.")}
        )
        values = overlaid(overlaid(defaults or {}, self._file.get(name)), given.get(name))
        settings = validated(kind, values, f"{self.config or 'parameters'}, under {name}")
        for key, value, description in flattened(settings, f"{name}."):
            if value is not None:
                self._declare(key, str(value) if isinstance(value, Path) else value, description)
        return settings

    def refuse_unknown(self) -> None:
        """Call this once all are declared. Other nodes' settings may share a parameter file."""
        known = [*_OF_RCLPY, *(p.name for p in self.declared if "." not in p.name)]
        for name in self._given:
            if name not in known and name.partition(".")[0] not in (*SECTIONS, "qos_overrides"):
                raise BadInput(
                    f"unknown parameter {name} (choose from {', '.join(known)}, or a setting)"
                )

    def _declare(self, name: str, value: Any, description: str) -> None:
        if self._node.has_parameter(name):
            self._node.undeclare_parameter(name)
        descriptor = ParameterDescriptor(description=description, read_only=True)
        self._node.declare_parameter(name, value, descriptor, ignore_override=True)
        self.declared.append(Parameter(name, value=value).to_parameter_msg())


def values_of(parameters: list[Any]) -> dict[str, Any]:
    """Parameter messages as names and values."""
    return {p.name: parameter_value_to_python(p.value) for p in parameters}

"""The base of every package's settings, and the one reader of YAML overrides."""

from collections.abc import Iterator, Mapping
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from tandem.errors import BadInput, first_line
from tandem.files import MAX_YAML_BYTES, read_bytes
from tandem.text import printable

SECTIONS = (
    "robot",
    "planner",
    "grounder",
    "executor",
    "memory",
    "oracle",
    "mllm",
    "safety",
    "simulator",
    "go2",
)
"""The headings of a settings file. Each node reads its own, and passes over the rest."""
INCONSISTENT = "inconsistent"
"""The type of a validation error whose message says how two settings contradict each other."""


class Section(BaseModel):
    """A group of settings: frozen, validated, and closed to unknown keys."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _as_people_write(cls, value: object, info: ValidationInfo) -> object:
        """A heading with nothing under it changes nothing, and "yes" is not the number 1."""
        default = cls.model_fields[info.field_name or ""].default
        if isinstance(value, bool) and not isinstance(default, bool):
            raise PydanticCustomError("not_a_switch", "it is not a switch")
        return default if value is None and isinstance(default, Section) else value


_Settings = TypeVar("_Settings", bound=Section)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, which YAML would drop in silence, and has no octal or dates."""

    def _whole_number(self, node: yaml.ScalarNode) -> int:
        decimal = node.value.lstrip("+-").isdigit()
        return int(node.value) if decimal else self.construct_yaml_int(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader._whole_number)
_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def read_overrides(path: Path) -> Any:
    """The content of a settings file."""
    content = read_bytes(path, MAX_YAML_BYTES, "a YAML file")
    try:
        return yaml.load(content, _Loader) or {}
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{path}, line {line}: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{path}: not YAML in UTF-8 or UTF-16") from error
    except (ValueError, TypeError, KeyError) as error:  # PyYAML lets these out, as for "!!int x".
        raise BadInput(f"{path}: a value cannot be read: {first_line(error)}") from error


def overlaid(base: Any, overrides: Any) -> Any:
    """Nested settings with others on top."""
    if not isinstance(base, dict) or not isinstance(overrides, dict | None):
        return overrides
    return base | {key: overlaid(base.get(key), value) for key, value in (overrides or {}).items()}


def validated(kind: type[_Settings], values: Any, source: object) -> _Settings:
    """Settings from nested values; a mistake is blamed on `source`."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = "; ".join(_explain(kind, problem) for problem in error.errors()[:5])
        raise BadInput(f"{source}: {problems}") from error


def load_settings(
    kind: type[_Settings], path: Path, base: dict[str, Any] | None = None
) -> _Settings:
    """The defaults of `kind`, overridden by `base` and then by a YAML file."""
    return validated(kind, overlaid(base or {}, read_overrides(path)), path)


def flattened(section: Section, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each setting's dotted name, value and description."""
    for name, value in section:
        if isinstance(value, Section):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value, type(section).model_fields[name].description or ""


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """Nested values from dotted names."""
    result: dict[str, Any] = {}
    for name, value in flat.items():
        result = overlaid(
            result, reduce(lambda inner, key: {key: inner}, name.split(".")[::-1], value)
        )
    return result


def _explain(kind: Any, problem: ErrorDetails) -> str:
    key = ".".join(map(str, problem["loc"])) or "the file"
    if problem["type"] == INCONSISTENT:
        return ".".join((*map(str, problem["loc"]), problem["msg"]))
    if problem["type"] not in {"extra_forbidden", "model_type"}:
        value = problem["input"]
        shown = f"a {type(value).__name__}" if isinstance(value, list | dict) else repr(value)
        rule = problem["msg"].replace("Input should", "it must")
        return f"{key} cannot be {printable(shown, 80)}: {rule}"
    unknown = problem["type"] == "extra_forbidden"
    for name in problem["loc"][:-1] if unknown else problem["loc"]:
        kind = kind.model_fields[name].annotation
    complaint = f"unknown setting {key}" if unknown else f"{key} must hold 'key: value' lines"
    return f"{complaint} (choose from {', '.join(kind.model_fields)})"

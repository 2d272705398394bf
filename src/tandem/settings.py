"""The base of every package's settings, and the one reader of YAML overrides."""

from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails, PydanticCustomError

from tandem.errors import BadInput

MAX_FILE_BYTES = 100_000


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
    """Refuses a repeated key, which YAML would drop in silence."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"'{key.value}' is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def load_settings(kind: type[_Settings], path: Path) -> _Settings:
    """The defaults of `kind`, overridden by a YAML file."""
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise BadInput(f"{path}: a settings file may hold at most {MAX_FILE_BYTES:,} bytes")
        return kind.model_validate(yaml.load(content, _Loader) or {})
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise BadInput(f"{path}, line {line}: {error.problem}") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise BadInput(f"{path}: not YAML in UTF-8 or UTF-16") from error
    except ValidationError as error:
        problems = "; ".join(_explain(kind, problem) for problem in error.errors()[:5])
        raise BadInput(f"{path}: {problems}") from error


def _explain(kind: Any, problem: ErrorDetails) -> str:
    key = ".".join(map(str, problem["loc"])) or "the file"
    if problem["type"] not in {"extra_forbidden", "model_type"}:
        value = problem["input"]
        shown = f"a {type(value).__name__}" if isinstance(value, list | dict) else repr(value)
        return f"{key} cannot be {shown}: {problem['msg'].replace('Input should', 'it must')}"
    unknown = problem["type"] == "extra_forbidden"
    for name in problem["loc"][:-1] if unknown else problem["loc"]:
        kind = kind.model_fields[name].annotation
    complaint = f"unknown setting {key}" if unknown else f"{key} must hold 'key: value' lines"
    return f"{complaint} (choose from {', '.join(kind.model_fields)})"

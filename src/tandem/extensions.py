"""Loads a class of the user's own. That runs its file, so only they may choose the name."""

import inspect
import pkgutil
import re
import sys
import traceback
from functools import cache
from importlib import util
from pathlib import Path
from types import ModuleType
from typing import Any

from tandem.errors import BadInput, first_line

FORMS = "FILE.py:CLASS or MODULE:CLASS"
_NAME = re.compile(r"(.+\.py|\w+(\.\w+)*):\w+")


def names_a_class(name: str) -> bool:
    """Whether it has one of the `FORMS`."""
    return bool(_NAME.fullmatch(name))


def load_class(what: str, name: str, protocol: type, given: str) -> Any:
    """The class, if it has the protocol's methods and is made from one argument, `given`."""
    if not names_a_class(name):
        raise BadInput(f"name the {what} as {FORMS}, not as '{name}'")
    source, _, attribute = name.rpartition(":")
    try:
        module = (
            _run(Path(source).expanduser().resolve())
            if source.endswith(".py")
            else pkgutil.resolve_name(f"{source}:")
        )
    except Exception as error:  # The user's file may raise anything.
        raise BadInput(f"cannot load the {what} {name}: {_located(error)}") from error
    kind = getattr(module, attribute, None)
    if not inspect.isclass(kind):
        raise BadInput(f"cannot load the {what} {name}: {source} has no class {attribute}")
    if not _takes(kind, 1):
        raise BadInput(f"{name} is no {what}: it needs __init__(self, {given})")
    for method, model in inspect.getmembers(protocol, inspect.isfunction):
        wanted = inspect.signature(model).parameters
        if not method.startswith("_") and not _takes(getattr(kind, method, None), len(wanted)):
            raise BadInput(f"{name} is no {what}: it needs {method}({', '.join(wanted)})")
    return kind


@cache
def _run(file: Path) -> ModuleType:
    """Under a name that hides no other module, whatever the file is called."""
    spec = util.spec_from_file_location(f"_own_{file.stem}_{len(sys.modules)}", file)
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _takes(function: Any, count: int) -> bool:
    try:
        inspect.signature(function).bind(*range(count))
    except (TypeError, ValueError):
        return False
    return True


def _located(error: Exception) -> str:
    """With the line of the user's file, if the error came while that ran."""
    frames = [f for f in traceback.extract_tb(error.__traceback__) if f.name == "<module>"]
    where = f" ({frames[0].filename}, line {frames[0].lineno})" if frames else ""
    return f"{type(error).__name__}: {first_line(error)}{where}"

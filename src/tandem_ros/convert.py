"""Tandem's values to and from the messages of the same shape.

A message has the fields of its dataclass, by name. Only these differ:

- a stamp `name_s` is a Time called `name`;
- a mapping of names to probabilities is a list of Shares;
- None is an empty string or an empty list, so an optional value is a list of at most one.
"""

import importlib
import re
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np

from tandem.arrays import Array
from tandem.geometry import Point2
from tandem_ros import images, spatial

_Value = TypeVar("_Value")

_SEQUENCE = re.compile(r"sequence<([\w/]+)(, 1)?>|([\w/]+)\[\d+\]")
_WRITERS: dict[str, Callable[[Any], Any]] = {
    "double": float, "float": float, "boolean": bool, "uint8": int, "uint32": int, "int64": int,
    "string": lambda text: text or "",
    "builtin_interfaces/Time": spatial.to_time,
    "geometry_msgs/Point": spatial.to_point,
    "geometry_msgs/Pose": spatial.to_pose,
    "geometry_msgs/Transform": spatial.to_transform,
    "sensor_msgs/Image": images.to_image,
    "sensor_msgs/CompressedImage": images.to_compressed,
    "tandem_msgs/Raster": images.to_raster,
}  # fmt: skip
_READERS: dict[str, Callable[[Any], Any]] = {
    "Time": spatial.from_time,
    "Pose": spatial.from_pose,
    "Transform": spatial.from_transform,
    "Image": images.from_image,
    "CompressedImage": images.from_compressed,
    "Raster": images.from_raster,
}


def to_message(kind: Any, value: Any = None, /, **values: Any) -> Any:
    """A message of type `kind` from a dataclass, from named values, or from both."""
    if value is not None:
        values = {field.name: getattr(value, field.name) for field in fields(value)} | values
    types = kind.get_fields_and_field_types()
    named = {name if name in types else name.removesuffix("_s"): v for name, v in values.items()}
    return kind(**{name: _write(types[name], item) for name, item in named.items()})


def from_message(message: Any, kind: type[_Value] | Any) -> _Value:
    """The value, of the type `kind`, in a message or in one of its fields."""
    return cast(_Value, _read(message, kind))


def _write(ros_type: str, value: Any) -> Any:
    if hasattr(value, "get_fields_and_field_types"):
        return value
    if many := _SEQUENCE.fullmatch(ros_type):
        if isinstance(value, Mapping):  # A decision sends thousands of these.
            share = _message_type(many[1])
            return [share(name=name or "", probability=float(p)) for name, p in value.items()]
        items = () if value is None else (value,) if many[2] else value
        return [_write(many[1] or many[3], item) for item in items]
    if ros_type in _WRITERS:
        return _WRITERS[ros_type](value)
    return to_message(_message_type(ros_type), value)


@cache
def _message_type(name: str) -> Any:
    package, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind)


_hints = cache(get_type_hints)


def _read(value: Any, kind: Any) -> Any:
    name, parts = type(value).__name__, get_args(kind)
    if name in _READERS:
        return _READERS[name](value)
    if name == "Point":
        return spatial.from_point(value)[: 2 if kind == Point2 else 3]
    if NoneType in parts:
        whole = isinstance(value, str) or parts[0] == Array
        return _read(value if whole else value[0], parts[0]) if len(value) else None
    if isinstance(kind, type) and is_dataclass(kind):
        held = {n: n if hasattr(value, n) else n.removesuffix("_s") for n in _hints(kind)}
        return kind(**{n: _read(getattr(value, held[n]), hint) for n, hint in _hints(kind).items()})
    if get_origin(kind) is Mapping:
        return {share.name: share.probability for share in value}
    if get_origin(kind) in (tuple, list):
        return get_origin(kind)(_read(item, parts[0]) for item in value)
    if kind == Array:
        return np.array(value)
    return value.item() if isinstance(value, np.generic) else value

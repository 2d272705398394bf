"""Tandem's values to and from the messages of the same shape.

A message has the fields of its dataclass, by name. Only these differ:

- a stamp `name_s` is a Time called `name`;
- a mapping of names to probabilities is a list of Shares;
- None is an empty string or an empty list, so an optional value is a list of at most one.

How a type is converted is worked out once, since a decision converts thousands of values.
"""

import importlib
import re
from array import array
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache, partial
from types import NoneType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numpy as np
from tandem_msgs.msg import Share

from tandem.arrays import Array
from tandem.geometry import Point2
from tandem_ros import images, spatial

_Value = TypeVar("_Value")

_SEQUENCE = re.compile(r"sequence<([\w/]+)(, 1)?>|([\w/]+)\[\d+\]")
_WRITERS: dict[str, Callable[[Any], Any]] = {
    "double": float, "float": float, "boolean": bool, "uint8": int, "uint32": int, "int64": int,
    "sequence<double>": lambda items: array("d", () if items is None else items),
    "sequence<uint32>": partial(array, "I"),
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
    writers = _field_writers(kind)
    return kind(**{writers[name][0]: writers[name][1](item) for name, item in values.items()})


def from_message(message: Any, kind: type[_Value] | Any) -> _Value:
    """The value, of the type `kind`, in a message or in one of its fields."""
    return cast(_Value, _read(message, kind))


@cache
def _field_writers(kind: Any) -> dict[str, tuple[str, Callable[[Any], Any]]]:
    """Each field's name and writer, by the names that its value may have."""
    own = {name: (name, _writer(t)) for name, t in kind.get_fields_and_field_types().items()}
    return {f"{name}_s": field for name, field in own.items()} | own


def _writer(ros_type: str) -> Callable[[Any], Any]:
    """It passes on what is already a message."""
    if ros_type not in _WRITERS and (many := _SEQUENCE.fullmatch(ros_type)):
        return partial(_write_many, _writer(many[1] or many[3]), bool(many[2]))
    write = _WRITERS.get(ros_type) or partial(to_message, _message_type(ros_type))
    if "/" not in ros_type:
        return write
    return lambda value: value if hasattr(value, "get_fields_and_field_types") else write(value)


def _write_many(write: Callable[[Any], Any], optional: bool, value: Any) -> list[Any]:
    if isinstance(value, Mapping):
        return [Share(name=name or "", probability=float(p)) for name, p in value.items()]
    return [] if value is None else [write(value)] if optional else list(map(write, value))


def _message_type(name: str) -> Any:
    package, kind = name.split("/")
    return getattr(importlib.import_module(f"{package}.msg"), kind)


def _read(value: Any, kind: Any) -> Any:
    return _reader(type(value), kind)(value)  # type: ignore[arg-type]


@cache
def _reader(source: type, kind: Any) -> Callable[[Any], Any]:
    name, origin, parts = source.__name__, get_origin(kind), get_args(kind)
    if name in _READERS:
        return _READERS[name]
    if name == "Point":
        return (lambda p: spatial.from_point(p)[:2]) if kind == Point2 else spatial.from_point
    if NoneType in parts:
        whole = source is str or parts[0] == Array
        return lambda value: _read(value if whole else value[0], parts[0]) if len(value) else None
    if isinstance(kind, type) and is_dataclass(kind):
        held = [
            (name, name if hasattr(source, name) else name.removesuffix("_s"), hint)
            for name, hint in get_type_hints(kind).items()
        ]
        return lambda value: kind(**{n: _read(getattr(value, at), hint) for n, at, hint in held})
    if origin is Mapping:
        return lambda value: {share.name: share.probability for share in value}
    if origin in (tuple, list):
        return lambda value: origin([_read(item, parts[0]) for item in value])
    if kind == Array:
        return np.array
    return source.item if issubclass(source, np.generic) else lambda value: value

"""The canonical names of objects, rooms and colours, with common sense about each."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

import numpy as np
import yaml

from tandem.arrays import Array


@cache
def package_data(package: str, name: str) -> Any:
    """The content of a YAML file that ships inside a package."""
    return yaml.load(files(package).joinpath(name).read_bytes(), yaml.CSafeLoader)


_WORDS = package_data("tandem", "vocabulary.yaml")

COLOURS: tuple[str, ...] = tuple(_WORDS["colours"])
ROOMS: tuple[str, ...] = tuple(_WORDS["rooms"])


def as_vector(shares: Mapping[str, float], names: Sequence[str]) -> Array:
    """Named shares as probabilities in the order of `names`; uniform if there are none."""
    vector = np.array([shares.get(name, 0.0) for name in names]) + 1e-9
    return np.asarray(vector / vector.sum())


def as_shares(vector: Array, names: Sequence[str]) -> dict[str, float]:
    """The inverse of `as_vector`."""
    return dict(zip(names, (vector / vector.sum()).tolist(), strict=True))


def likeliest(shares: Mapping[str, float]) -> str | None:
    """The name with the largest share, if there are any."""
    return max(shares, key=shares.__getitem__, default=None)


COLOUR_PRIOR = as_vector({k: v["share"] for k, v in _WORDS["colours"].items()}, COLOURS)
ROOM_PRIOR = as_vector({k: v["share"] for k, v in _WORDS["rooms"].items()}, ROOMS)
ROOM_AGAIN = np.array([entry["again"] for entry in _WORDS["rooms"].values()])
"""For each of `ROOMS`, the chance that a building with one has another."""
ROOM_HAS = [tuple(entry.get("has", ())) for entry in _WORDS["rooms"].values()]
"""For each of `ROOMS`, the furniture of which it has at least one, if there is such."""
DOOR = "door"


@dataclass(frozen=True)
class Category:
    """A kind of object. The defaults describe one that the vocabulary does not list."""

    name: str
    caption: str
    """What vision models are asked for."""
    width_m: float = 0.3
    height_m: float = 0.25
    rooms: tuple[str, ...] = ()
    """Where it usually is; empty for anywhere."""
    furniture: bool = False
    """It stays put, so it is a landmark and tells what a room is for."""
    listed: bool = False
    closes: bool = False
    """It can hide things inside it."""

    @property
    def size_m(self) -> float:
        return math.sqrt(self.width_m * self.height_m)

    @cached_property
    def affinity(self) -> Array:
        """For each of `ROOMS`, how much denser it is there than in the building as a whole."""
        elsewhere = 0.04 if self.furniture else 0.2
        weights = np.array([1.0 if room in self.rooms else elsewhere for room in ROOMS])
        return np.asarray(weights / (weights @ ROOM_PRIOR))


CATEGORIES: dict[str, Category] = {
    name: Category(
        name,
        caption=entry.get("caption", name),
        width_m=entry["size"][0],
        height_m=entry["size"][1],
        rooms=tuple(entry.get("rooms", ())),
        furniture=group == "furniture",
        listed=True,
        closes=entry.get("closes", False),
    )
    for group in ("furniture", "things", "rarer things")
    for name, entry in _WORDS[group].items()
}
EVERYDAY: tuple[str, ...] = (*_WORDS["furniture"], *_WORDS["things"])
"""The categories that the robot notes whatever its goal."""


def category(name: str) -> Category:
    """What is known about a category, listed or not."""
    return CATEGORIES.get(name) or Category(name, name)


def synonyms(*groups: str) -> dict[str, str]:
    """Each name and synonym in the given groups of the vocabulary, with its canonical name."""
    return {
        word: name
        for group in groups
        for name, entry in _WORDS[group].items()
        for word in (name, *entry.get("also", ()))
    }

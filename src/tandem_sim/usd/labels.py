"""A prim's semantic labels, in either of Isaac Sim's schemas, as names that the robot knows."""

import re
from dataclasses import dataclass
from typing import Any

from tandem.errors import BadInput
from tandem.vocabulary import CATEGORIES, synonyms

DOORWAY = "doorway"
_STRUCTURE = {"background", "building", "ceiling", "floor", "ground", "house", "roof", "wall"}
_ROOMS, _COLOURS = synonyms("rooms"), synonyms("colours")
_THINGS = synonyms("furniture", "things", "rarer things")


@dataclass(frozen=True)
class Meaning:
    """What a prim's labels make it. With neither a room nor a thing, it is part of its parent."""

    room: str | None = None
    thing: str | None = None
    colour: str | None = None

    @property
    def known(self) -> bool:
        """It is a thing of its own even inside another, as a laptop under a desk's prim is."""
        return self.thing in CATEGORIES or self.thing == DOORWAY


def meaning_of(prim: Any) -> Meaning:
    """From the taxonomies `class`, `room` and `color`."""
    labels = _labels(prim)
    names, paints = labels.get("class", []), labels.get("color", []) + labels.get("colour", [])
    colour = _first(paints, _COLOURS)
    things = [name for name in names if name and name.split()[-1].rstrip("s") not in _STRUCTURE]
    if DOORWAY in names:
        return Meaning(thing=DOORWAY)
    if thing := _first(things, _THINGS):
        return Meaning(thing=thing, colour=colour)
    if room := _first(names if things else names + labels.get("room", []), _ROOMS):
        return Meaning(room=room)
    thing = _first([name.split()[-1] for name in things], _THINGS) or next(iter(things), None)
    return Meaning(thing=thing, colour=colour)


def room_named(text: str) -> str | None:
    """The type of a room that is called "Bedroom_2" or "living-room", for example."""
    return _first([_words(text)], _ROOMS)


def _labels(prim: Any) -> dict[str, list[str]]:
    """Read by attribute name, since only Isaac Sim has the older schema's classes."""
    labels: dict[str, list[str]] = {}
    for name in prim.GetAuthoredPropertyNames():
        if name.startswith("semantics:labels:"):
            taxonomy, values = name.rpartition(":")[2], prim.GetAttribute(name).Get() or ()
        elif name.startswith("semantic:") and name.endswith(":semanticData"):
            kind = prim.GetAttribute(name.removesuffix("Data") + "Type")
            taxonomy, values = (kind and kind.Get()) or "class", prim.GetAttribute(name).Get() or ()
        else:
            continue
        listed = values.split(",") if isinstance(values, str) else values
        try:
            labels.setdefault(str(taxonomy).lower(), []).extend(map(_words, listed))
        except TypeError as error:
            raise BadInput(f"{prim.GetPath()}: {name} must hold tokens or strings") from error
    return labels


def _words(label: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", label))).lower()


def _first(names: list[str], known: dict[str, str]) -> str | None:
    forms = (f for name in names for f in (name, name.replace(" ", ""), name.removesuffix("s")))
    return next((known[form] for form in forms if form in known), None)

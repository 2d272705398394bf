"""Has the model read what the rules could not: a request, a picture, or an answer."""

import re
from dataclasses import replace
from typing import Any

from tandem.arrays import Array
from tandem.dialogue import MOST_GOALS, TURN_BEARINGS_RAD, Exchange, Goal, Reading
from tandem.vocabulary import COLOURS, ROOMS, synonyms
from tandem_llm.consultant import Consultant
from tandem_llm.replies import Name, Sentence, Unusable, few, one_of
from tandem_llm.transport import Check
from tandem_planner.brief import phrase
from tandem_planner.mllm.forms import NONE, form, optional, prompt

_NAMES = synonyms("furniture", "things", "rarer things", "rooms", "other places")
_DETAILS = {"colour": optional(COLOURS), "room": optional(ROOMS), "near": (Name, "")}
_GOAL = form(words=(Sentence, ...), thing=(Name, ...), **_DETAILS)
_REQUEST = form(goals=(few(_GOAL, MOST_GOALS), ...), avoid=(few(Name, 8), ()))
_PICTURE = form(thing=(Name, ...), colour=optional(COLOURS))
_ANSWER = form(
    **_DETAILS, turn=optional(TURN_BEARINGS_RAD), verdict=(one_of(("yes", "no", NONE)), NONE)
)
_ASKED = {
    "appearance": ("colour",),
    "region": ("room", "near"),
    "route": ("turn", "room"),
    "confirmation": ("yes",),
}
"""The fields of a reading that answer each type of question."""


def read_goals(text: str, by_rules: list[Goal], model: Consultant, check: Check) -> list[Goal]:
    """The model's goals. It can add to what the rules rule out and avoid, but not take from it."""

    def vet(reply: Any) -> None:
        for goal in reply.goals:
            if not _words(goal.words) or not _words(goal.words) <= _words(text):
                raise Unusable(f"words: {goal.words!r} is not copied from the request")
            if _name(goal.thing) is None:
                raise Unusable("thing: it needs the name of an object")

    asked = prompt("read_goal", request=text, colours=COLOURS, rooms=ROOMS)
    reply = model.ask(asked, _REQUEST, check, vet)
    ruled = by_rules[0].reading
    avoid = tuple(dict.fromkeys((*ruled.avoid, *filter(None, map(_name, reply.avoid)))))
    goals = []
    for goal in reply.goals:
        reading = replace(_details(goal), category=_name(goal.thing))
        alike = (g.reading for g in by_rules if g.reading.category == reading.category)
        own = next(alike, ruled if len(reply.goals) == 1 else Reading())
        if own.room and own.room not in ROOMS:  # Such as a name that the operator gave.
            reading = replace(reading, room=own.room)
        denied = own.excluded
        said = (reading.colour, reading.room, reading.near)
        reading = replace(
            reading,
            excluded=tuple(name for name in dict.fromkeys((*denied, *avoid)) if name not in said),
            avoid=tuple(name for name in avoid if name != reading.category),
        )
        goals.append(Goal(text.strip() if len(reply.goals) == 1 else phrase(reading), reading))
    return goals or by_rules


def read_picture(picture: Array, model: Consultant, check: Check) -> str | None:
    """Such as "the red vase"; None if the picture shows no one thing."""
    reply = model.ask(prompt("read_picture", picture, colours=COLOURS), _PICTURE, check)
    thing = _name(reply.thing)
    return thing and phrase(Reading(thing, _given(reply.colour)))


def needs_reading(exchange: Exchange) -> bool:
    """Whether the rules met words that they do not know, and got nothing of what was asked."""
    got = (getattr(exchange.reading, field) for field in _ASKED[exchange.question.type])
    return not exchange.plain and not exchange.reading.excluded and all(v is None for v in got)


def read_answer(exchange: Exchange, model: Consultant, check: Check) -> Reading:
    """The rules' reading, with what was asked filled in by the model."""
    asked = prompt("read_answer", exchange=exchange, colours=COLOURS, rooms=ROOMS)
    reply = model.ask(asked, _ANSWER, check)
    read: dict[str, Any] = vars(_details(reply)) | {
        "turn": _given(reply.turn),
        "yes": {"yes": True, "no": False}.get(reply.verdict),
    }
    return replace(exchange.reading, **{f: read[f] for f in _ASKED[exchange.question.type]})


def _details(reply: Any) -> Reading:
    return Reading(colour=_given(reply.colour), room=_given(reply.room), near=_name(reply.near))


def _given(choice: str) -> str | None:
    return None if choice == NONE else choice


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def _name(text: str) -> str | None:
    """The canonical name of a thing or a room, or else its last few words."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    name = " ".join([word for word in words if word not in {"the", "a", "an", "my"}][-3:])
    if name in {"", NONE, "null", "nothing", "unknown", "n"}:
        return None
    return _NAMES.get(name) or _NAMES.get(name.removesuffix("s"), name)

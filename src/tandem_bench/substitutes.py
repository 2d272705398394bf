"""The Rewrite step: proposes a thing that would suit a room, in place of the one asked for."""

from collections.abc import Callable, Sequence

from numpy.random import Generator

from oracle_bridge.goals import understand_goals
from tandem.dialogue import Reading
from tandem.vocabulary import EVERYDAY, category
from tandem_llm.client import ModelClient
from tandem_llm.consultant import Consultant
from tandem_llm.prompting import prompt
from tandem_llm.replies import Form, Name, Unusable

Proposer = Callable[[str, Sequence[str]], str | None]
"""From a type of room and what is known to be there, another category; None if it has run out."""


class _Substitute(Form):
    substitute: Name


def worded(name: str, room: str) -> str:
    """The goal that asks for a thing in a room."""
    return f"Find the {name} in the {room}"


def by_priors(rng: Generator) -> Proposer:
    """Draws among the everyday things that the vocabulary expects in such a room."""

    def propose(room: str, present: Sequence[str]) -> str | None:
        suited = [n for n in EVERYDAY if room in (category(n).rooms or (room,))]
        left = [name for name in suited if name not in present]
        return str(rng.choice(left)) if left else None

    return propose


def by_model(client: ModelClient) -> Proposer:
    """Its word is read as the robot would read it, so that a synonym cannot pass for new."""
    model = Consultant(client)

    def propose(room: str, present: Sequence[str]) -> str:
        def read(reply: _Substitute) -> str:
            first, *more = understand_goals(worded(reply.substitute, room))
            name = first.reading.category
            if more or not name or first.reading != Reading(name, room=room):
                raise Unusable("substitute: give the name of one kind of object, and nothing else")
            if name in present:
                raise Unusable(f"substitute: the room has a {name}")
            return name

        asked = prompt(__package__, "rewrite", room=room, present=present)
        return read(model.ask(asked, _Substitute, lambda: None, read))

    return propose

"""Understands goals and answers as people type them, with no language model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from oracle_bridge.mentions import Mention, mentions
from oracle_bridge.verdicts import verdict
from oracle_bridge.words import is_english, split, tag
from tandem.dialogue import Reading, Topic, Turn
from tandem.errors import BadInput
from tandem.vocabulary import category

MAX_CHARACTERS = 2000

_Claim = tuple[str, str, Mention]
"""A field of `Reading`, its value, and where that was said."""


def understand(text: str, topic: Topic) -> Reading:
    """What a goal, or the answer to a type of question, says about the wanted object."""
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    words = split(text)
    phrases = tag(words)
    said = mentions(phrases)
    if topic == "goal":
        said = _with_target(
            said, asked=any(phrase.role == "seek" for phrase in phrases), alone=len(phrases) <= 3
        )
    yes = verdict(words) if topic == "confirmation" else None
    claims = [claim for mention in said for claim in _claims(mention, topic)]
    if (
        topic == "confirmation"
        and (yes is not None and "right" in words)
        and not {"your", "turn", "on", "to"} & set(words)
    ):
        claims = [claim for claim in claims if claim[:2] != ("turn", "right")]
    return replace(_settle(claims), yes=yes)


def understand_goal(text: str) -> Reading:
    """Like `understand`, but a goal must name something to find."""
    if not text.strip():
        raise BadInput("the goal is empty: say what to find, such as 'Find a laptop'")
    reading = understand(text, "goal")
    if reading.category is None:
        raise BadInput(
            f"{text.strip()[:80]!r} names nothing to find: try, for example, 'Find a laptop'"
        )
    return reading


def _with_target(said: list[Mention], asked: bool, alone: bool) -> list[Mention]:
    """A goal's mentions, with the link `target` on those that may name the thing to find."""

    def is_thing(mention: Mention) -> bool:
        if mention.listed or mention.thing is None:
            return mention.listed
        introduced = mention.opener == "article" or (asked and mention.opener is not None)
        return introduced or (alone and all(map(is_english, mention.thing.split())))

    things = [mention for mention in said if is_thing(mention)]
    # The object of the verb if there is one; else where to go; else what to stand by.
    for links in ({None}, {"to"}, {"near"} if all(m.thing or m.room for m in said) else set()):
        if targets := [m for m in things if m.link in links and (not m.denied or m.colour)]:
            break
    first = said.index(targets[0]) if targets else 0
    return [
        replace(m, link="target")
        if m in targets
        else replace(m, link="near")
        if m.link == "to" and m.listed and n < first
        else m
        for n, m in enumerate(said)
    ]


def _claims(mention: Mention, topic: Topic) -> Iterator[_Claim]:
    link, thing = mention.link, mention.thing
    if mention.turn and topic != "goal":
        yield "turn", mention.turn, mention
    on_the_way = (
        link == "aside" or (link == "near" and not thing) or (topic == "route" and link != "in")
    )
    if mention.room and not on_the_way:
        yield "room", mention.room, mention
    bare_landmark = topic == "region" and link is None and category(thing or "").furniture
    if thing and (link in {"near", "in", "from"} or bare_landmark):
        if (mention.listed or mention.opener) and not (topic == "route" and thing == "door"):
            yield "near", thing, mention
    elif link != "aside" and (link != "to" or not thing):
        if thing and (
            link == "target"
            or (topic != "goal" and mention.listed and link is None and thing != "door")
        ):
            yield "category", thing, replace(mention, denied=mention.denied and not mention.colour)
        if mention.colour and thing != "door":
            yield "colour", mention.colour, mention


def _settle(claims: list[_Claim]) -> Reading:
    """For each field, the first thing said since the speaker last corrected that field."""
    excluded = [value for field, value, said in claims if said.denied and field != "category"]
    chosen: dict[str, _Claim] = {}
    undecided = set()
    for field, value, said in (claim for claim in claims if not claim[2].denied):
        if field not in chosen or said.revision > chosen[field][2].revision:
            if (
                field == "room"
                and "room" in chosen
                and "near" in chosen
                and chosen["near"][2].revision < said.revision
            ):
                del chosen["near"]  # It belonged to the room that was withdrawn.
            chosen[field] = field, value, said
            undecided.discard(field)
        elif said.alternative and value != chosen[field][1] and field != "category":
            undecided.add(field)
    values = {field: value for field, value, _ in chosen.values() if field not in undecided}
    retracted = {
        field
        for field, value, said in claims
        if said.denied and values.get(field) == value and said.revision > chosen[field][2].revision
    }
    values = {field: value for field, value in values.items() if field not in retracted}
    return Reading(
        category=values.get("category"),
        colour=values.get("colour"),
        room=values.get("room"),
        near=values.get("near"),
        turn=cast(Turn | None, values.get("turn")),
        excluded=tuple(dict.fromkeys(value for value in excluded if value not in values.values())),
    )

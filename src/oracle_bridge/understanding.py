"""Understands goals and answers as people type them, with no language model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, cast

from oracle_bridge.mentions import Mention, mentions
from oracle_bridge.verdicts import consent, verdict
from oracle_bridge.words import cue, is_english, split, tag
from tandem.dialogue import Reading, Topic, Turn
from tandem.errors import BadInput
from tandem.vocabulary import category

MAX_CHARACTERS = 2000


class _Claim(NamedTuple):
    """A value for a field of `Reading`, and where that was said."""

    field: str
    value: str
    mention: Mention


def understand(text: str, topic: Topic) -> Reading:
    """What a goal, or the answer to a type of question, says about the wanted object."""
    if len(text) > MAX_CHARACTERS:
        raise BadInput(f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    words = split(text)
    phrases = tag(words)
    said = mentions(phrases)
    if topic == "goal":
        asked = any(phrase.role == "seek" for phrase in phrases)
        said = _with_target(said, asked=asked, alone=len(phrases) <= 3)
    yes = verdict(phrases) if topic == "confirmation" else None
    if yes is False:  # "No, that's the red one" describes the wrong object.
        said = [mention for mention in said if not mention.pointed_at]
    if yes is not None and "right" in words and not cue("right is a side") & set(words):
        said = [mention for mention in said if mention.turn != "right"]
    claims = [claim for mention in said for claim in _claims(mention, topic)]
    return replace(_settle(claims), yes=yes)


def understand_consent(text: str) -> Reading:
    """The answer to a proposal: yes or no, and where else to look."""
    said = replace(understand(text, "region"), turn=None)
    agreed = consent(tag(split(text)))
    return replace(said, yes=True if agreed is None and (said.room or said.near) else agreed)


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


def is_plain(text: str) -> bool:
    """Whether every word has a known job, or the speaker says that they do not know."""
    roles = {phrase.role for phrase in tag(split(text))}
    return "word" not in roles or "unsure" in roles


def _with_target(said: list[Mention], asked: bool, alone: bool) -> list[Mention]:
    """A goal's mentions, with the link `target` on those that may name the thing to find."""

    def is_thing(mention: Mention) -> bool:
        if mention.listed or mention.thing is None:
            return mention.listed
        introduced = mention.opener == "article" or (asked and mention.opener is not None)
        # "A trombone near the box" is no search for the box.
        placed = mention is said[0] and all(m.link in {"near", "in"} for m in said[1:])
        stands_alone = alone or (placed and mention.opener == "indefinite" and len(said) > 1)
        return introduced or (stands_alone and all(map(is_english, mention.thing.split())))

    things = [mention for mention in said if is_thing(mention)]
    # "My daughter wants her teddy" is no search for the daughter, though "find my daughter" is.
    actors = [m for m in things if (m.thing or "").rpartition(" ")[2] in cue("people and pets")]
    things = [m for m in things if m not in actors or m.verb in cue("fetching")] or things
    # The object of the verb if there is one; else where to go; else what to stand by.
    by = {"near"} if all(m.thing or m.room for m in said) else set()
    for links in ({None}, {"to"}, by, {"aside"} if actors else set()):
        if targets := [m for m in things if m.link in links and (not m.denied or m.colour)]:
            break
    if not targets:
        return said
    fetched = [m for m in targets if m.verb in cue("fetching") and not m.denied]
    sought = [m for m in targets if m.verb in cue("wanting") and not m.denied]
    known = [m for m in targets if m.listed] if not any(m.verb for m in targets) else []
    wanted = (fetched or sought or known or targets)[0]
    position = said.index(wanted)

    def link(index: int, mention: Mention) -> str | None:
        if mention in targets:
            # "My phone is dead, find the charger" opens with the reason for asking.
            is_reason = index < position and mention.thing != wanted.thing
            return "aside" if is_reason else "target"
        if mention.link == "to" and index < position and mention.listed:
            return "near"  # "Go to the sofa and pick up the teddy."
        if mention.link == "to" and index > position and mention.verb in cue("delivering"):
            return "aside"
        return mention.link

    return [replace(mention, link=link(index, mention)) for index, mention in enumerate(said)]


def _claims(mention: Mention, topic: Topic) -> Iterator[_Claim]:
    """What one mention says about the wanted object."""
    link, thing = mention.link, mention.thing
    if mention.turn and topic != "goal":
        yield _Claim("turn", mention.turn, mention)
    on_the_way = (
        link == "aside" or (link == "near" and not thing) or (topic == "route" and link != "in")
    )
    if mention.room and not on_the_way:
        yield _Claim("room", mention.room, mention)
    bare_landmark = topic == "region" and link is None and category(thing or "").furniture
    if thing and (link in {"near", "in", "from"} or bare_landmark):
        if (mention.listed or mention.opener) and not (topic == "route" and thing == "door"):
            yield _Claim("near", thing, mention)
    elif link != "aside" and (link != "to" or not thing):
        named_in_answer = topic != "goal" and mention.listed and link is None and thing != "door"
        if thing and (link == "target" or named_in_answer):
            # "Not the blue vase" denies the colour only.
            denied = mention.denied and not mention.colour
            yield _Claim("category", thing, replace(mention, denied=denied))
        if mention.colour and thing != "door":
            yield _Claim("colour", mention.colour, mention)


def _settle(claims: list[_Claim]) -> Reading:
    """The reading that is left once corrections and denials are taken into account."""
    fields = dict.fromkeys(claim.field for claim in claims)
    standing = (_standing([claim for claim in claims if claim.field == field]) for field in fields)
    chosen = {claim.field: claim for claim in standing if claim}
    room, near = chosen.get("room"), chosen.get("near")
    if room and near and near.mention.revision < room.mention.revision:
        earlier = (c for c in claims if c.field == "room" and not c.mention.denied)
        if next(earlier) != room:
            del chosen["near"]  # It belonged to the room that was withdrawn.
    values = {field: claim.value for field, claim in chosen.items()}
    denied = [c.value for c in claims if c.mention.denied and c.field != "category"]
    return Reading(
        category=values.get("category"),
        colour=values.get("colour"),
        room=values.get("room"),
        near=values.get("near"),
        turn=cast(Turn | None, values.get("turn")),
        excluded=tuple(dict.fromkeys(value for value in denied if value not in values.values())),
    )


def _standing(claims: list[_Claim]) -> _Claim | None:
    """Of one field's claims, the first since the last correction, unless it is left in doubt."""
    asserted = [claim for claim in claims if not claim.mention.denied]
    if not asserted:
        return None
    revision = asserted[-1].mention.revision
    first, *rest = (claim for claim in asserted if claim.mention.revision == revision)
    undecided = first.field != "category" and any(
        claim.mention.alternative and claim.value != first.value for claim in rest
    )
    retracted = any(
        claim.mention.denied and claim.value == first.value and claim.mention.revision > revision
        for claim in claims
    )
    return None if undecided or retracted else first

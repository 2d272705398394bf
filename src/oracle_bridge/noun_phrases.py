"""Reads a run of nouns and adjectives, such as "red laptop bag"."""

from dataclasses import dataclass

from oracle_bridge.words import Phrase, cue, is_english

ROLES = {"adjective", "colour", "room", "object", "word", "nowhere", "pronoun"}
"""The roles of the phrases that a noun phrase is made of."""


@dataclass(frozen=True)
class Named:
    """What a noun phrase names: nothing at all, if it is only "it" or "the big one"."""

    thing: str | None = None
    listed: bool = False
    """The thing is in the vocabulary."""
    colour: str | None = None
    room: str | None = None


def continues(before: Phrase, phrase: Phrase) -> bool:
    """Whether `phrase` belongs to the same noun phrase as the one before it."""
    if phrase.role not in ROLES or before.role == "pronoun":
        return False
    if before.role == "object" and phrase.role == "room":
        return False  # "Red mug kitchen" names a thing and then a place.
    return not (
        before.role in {"object", "room"} and phrase.role in {"colour", "adjective", "pronoun"}
    )


def named(run: list[Phrase], *, has_article: bool, verb_follows: bool) -> Named:
    """The thing, colour and room that the run names."""
    nouns, last = _nouns(run, verb_follows), run[-1]
    colours = [phrase for phrase in run if phrase.role == "colour"]
    thing, listed = None, False
    if nouns and last.role not in {"nowhere", "pronoun", "room"}:
        listed = nouns[-1].role == "object"
        thing = nouns[-1].value if listed else " ".join(noun.text for noun in nouns[-3:])
    elif has_article and last.text in cue("colours that are also things"):
        thing = colours.pop().text
    describes_place = last.role == "room" or last.text in cue("places that have a colour")
    return Named(
        thing=thing,
        listed=listed,
        colour=colours[-1].value if colours and not describes_place else None,
        room=next((phrase.value for phrase in run if phrase.role == "room"), None),
    )


def _nouns(run: list[Phrase], verb_follows: bool) -> list[Phrase]:
    """The nouns of the name, without the unknown words that trail it."""
    nouns = [p for p in run if p.role in {"object", "word"} and not p.text.isdigit()]
    while len(nouns) > 1 and _is_participle(nouns[-1]):
        nouns.pop()  # "The laptop sitting on the desk."
    known = [n for n, phrase in enumerate(nouns) if phrase.role == "object"]
    if not known:
        return nouns
    # One more word makes a compound ("laptop bag"); two start a clause ("the mug Sam bought").
    trailing = len(nouns) - known[-1] - 1 + verb_follows
    return nouns if trailing <= 1 and _could_be_noun(nouns[-1]) else nouns[: known[-1] + 1]


def _is_participle(phrase: Phrase) -> bool:
    return phrase.role == "word" and phrase.text.endswith(("ing", "ed", "ly"))


def _could_be_noun(phrase: Phrase) -> bool:
    return len(phrase.text) > 2 and all(map(is_english, phrase.text.split()))

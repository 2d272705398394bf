"""Finds what a sentence mentions, and how: as the thing itself, as a landmark, or ruled out."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from oracle_bridge.words import LANGUAGE, Phrase, is_english, listed

_IN_NOUN_PHRASE = {"adjective", "colour", "room", "object", "word", "nowhere", "pronoun"}
_LINKS = {"near", "in", "to", "from", "aside"}
_BEFORE_DIRECTION = set(listed(LANGUAGE["before a direction"]))
_AFTER_NO_DIRECTION = set(listed(LANGUAGE["after no direction"]))
_VERBS = {"left", "bought", "gave", "brought", "uses", "use", "lost", "put", "has", "had", "got"}
_FRUIT = {"orange", "lemon", "lime", "chocolate", "mustard"}


@dataclass(frozen=True)
class Mention:
    """A noun phrase or a direction."""

    link: str | None = None
    """The kind of preposition before it."""
    opener: str | None = None
    """`article`, `indefinite` or `seek`, if one of those came right before it."""
    thing: str | None = None
    listed: bool = False
    """The thing is in the vocabulary."""
    colour: str | None = None
    room: str | None = None
    turn: str | None = None
    denied: bool = False
    alternative: bool = False
    """It follows "or"."""
    revision: int = 0
    """How many times the speaker had corrected themselves by then."""


class _Reader:
    """The state of a pass from left to right."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = phrases
        self.link: str | None = None
        self.opener: str | None = None
        self.denied = self.alternative = self.supposing = self.reporting = False
        self.revision = 0
        self.last: Mention | None = None

    def mentions(self) -> Iterator[Mention]:
        index = 0
        while index < len(self.phrases):
            phrase, end = self.phrases[index], index + 1
            if phrase.role in _IN_NOUN_PHRASE:
                end = self._end_of_noun_phrase(index)
                verb_follows = any(after.text in _VERBS for after in self.phrases[end : end + 1])
                yield from self._said(
                    _noun_phrase(self.phrases[index:end], self.opener, verb_follows)
                )
            elif phrase.role in {"turn", "onwards"} and self._is_direction(index):
                yield from self._said(Mention(turn=phrase.value))
                self.link = "aside" if phrase.text == "down the" else None
            else:
                self._note(index)
            index = end

    def _said(self, content: Mention) -> Iterator[Mention]:
        self.last = replace(
            content,
            link=self.link,
            opener=self.opener,
            denied=self.denied,
            alternative=self.alternative,
            revision=self.revision,
        )
        if not self.supposing:
            yield self.last
        # "I don't think it is red" carries the denial past "it"; "that's not it" spends it.
        if content != Mention() or not self.reporting:
            self.denied = False
        self.link = self.opener = None
        self.alternative = False

    def _note(self, index: int) -> None:
        """Take in a word that only shapes what follows it."""
        role = self.phrases[index].role
        self.reporting |= self.phrases[index].text in {"think", "believe", "leave", "put"}
        if role in _LINKS:
            # "On top of the desk" and "in the corner of the kitchen" keep their first link.
            inherits = (
                self.phrases[index].text == "of"
                and self._role(index - 1) == "nowhere"
                and self.last
            )
            self.link = self.last.link if inherits and self.last else role
        elif role in {"article", "indefinite", "seek"}:
            self.opener = role
            if self.phrases[index].text in {"find", "see", "seen", "locate", "spot"}:
                self.denied = False  # "I can't find my keys" denies nothing about them.
        elif role in {"not", "no"}:
            self._negation(index)
        elif role == "or" and self.last:
            self.denied, self.link = self.denied or self.last.denied, self.last.link
            self.alternative = True
        elif role == "if":
            self.supposing = True
        elif role in {"break", "correction"}:
            self.link = self.opener = None
            self.denied = self.supposing = self.reporting = False
            self.revision += role == "correction"
        elif role == "and" or self.phrases[index].text in {"is", "was", "are", "i"}:
            self.link = self.opener = None

    def _negation(self, index: int) -> None:
        if self.phrases[index].role == "not":
            self.denied = True
        elif self.last:  # "The bedroom, no, the bathroom."
            self.revision += 1

    def _role(self, index: int) -> str:
        return self.phrases[index].role if 0 <= index < len(self.phrases) else "break"

    def _end_of_noun_phrase(self, start: int) -> int:
        end = start + 1
        while self._role(end) in _IN_NOUN_PHRASE and self._role(end - 1) != "pronoun":
            after_noun = self._role(end - 1) in {"object", "room"}
            if after_noun and self._role(end) in {"colour", "adjective", "pronoun"}:
                break
            end += 1
        return end

    def _is_direction(self, index: int) -> bool:
        """Tells "turn left" from "I left it", and "on your right" from "right behind you"."""
        phrase = self.phrases[index]
        before = (
            self.phrases[index - 1].text.split()[-1] if self._role(index - 1) != "break" else None
        )
        after = (
            self.phrases[index + 1].text.split()[0] if self._role(index + 1) != "break" else None
        )
        if phrase.role == "onwards":
            rest = (p.role for p in self.phrases[index + 1 :] if p.role in {"turn", "break", "and"})
            return next(rest, None) != "turn"
        if phrase.text == "back":
            return before not in {"the", "it", "come", "bring"} and after not in {"in", "of"}
        if phrase.text not in {"left", "right"}:
            return True
        if before in {"turn", "your", "bear", "veer"}:
            return True
        if before in _BEFORE_DIRECTION:
            return after != "one" and (
                before == "the"
                or after
                not in {"it", "behind", "ahead", "there", "through", "past", "back", "next", "by"}
            )
        return after not in _AFTER_NO_DIRECTION and (
            before is None or (before == "is" and phrase.text == "left")
        )


def mentions(phrases: list[Phrase]) -> list[Mention]:
    """Everything that the phrases mention, in order."""
    return list(_Reader(phrases).mentions())


def _noun_phrase(run: list[Phrase], opener: str | None, verb_follows: bool) -> Mention:
    """The thing, colour and room that a run of nouns and adjectives names."""
    nouns = [p for p in run if p.role in {"object", "word"} and not p.text.isdigit()]
    while (
        len(nouns) > 1 and nouns[-1].role == "word" and nouns[-1].text.endswith(("ing", "ed", "ly"))
    ):
        nouns.pop()  # "The laptop sitting on the desk."
    known = [n for n, phrase in enumerate(nouns) if phrase.role == "object"]
    # One more word makes a compound ("laptop bag"); two start a clause ("the mug Sam bought").
    if known and (len(nouns) - known[-1] - 1 + verb_follows > 1 or not _a_noun(nouns[-1])):
        nouns = nouns[: known[-1] + 1]
    colours = [p for p in run if p.role == "colour"]
    rooms = [p.value for p in run if p.role == "room"]
    thing = None
    if nouns and run[-1].role not in {"nowhere", "pronoun", "room"}:
        thing = (
            nouns[-1].value if nouns[-1].role == "object" else " ".join(p.text for p in nouns[-3:])
        )
    elif opener in {"article", "indefinite"} and run[-1].text in _FRUIT:
        thing = colours.pop().text
    describes_place = run[-1].role == "room" or run[-1].text in {"room", "wall", "floor"}
    return Mention(
        thing=thing,
        listed=bool(thing and nouns and nouns[-1].role == "object"),
        colour=colours[-1].value if colours and not describes_place else None,
        room=rooms[0] if rooms else None,
    )


def _a_noun(phrase: Phrase) -> bool:
    return phrase.role == "object" or (
        len(phrase.text) > 2 and all(map(is_english, phrase.text.split()))
    )

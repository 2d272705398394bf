"""Finds what a sentence mentions, and how: as the thing itself, as a landmark, or ruled out."""

from dataclasses import asdict, dataclass, replace

from oracle_bridge import noun_phrases
from oracle_bridge.noun_phrases import Named
from oracle_bridge.words import PAUSE, Phrase, cue

_LINKS = {"near", "in", "to", "from", "aside"}
_EDGE = Phrase("break", "", "")
"""What lies before the first phrase and after the last."""


@dataclass(frozen=True)
class Mention(Named):
    """A noun phrase or a direction, with what the words around it make of it."""

    turn: str | None = None
    link: str | None = None
    """The kind of preposition before it."""
    opener: str | None = None
    """`article`, `indefinite` or `seek`, if one of those came right before it."""
    verb: str | None = None
    """The last `seek` verb of its clause."""
    denied: bool = False
    alternative: bool = False
    """It follows "or"."""
    pointed_at: bool = False
    """It follows "that is", so it describes what the robot is showing."""
    beside_the_point: bool = False
    """It is in an "if" or a digression."""
    revision: int = 0
    """How many times the speaker had corrected themselves by then."""


def mentions(phrases: list[Phrase]) -> list[Mention]:
    """Everything that the phrases mention, in order."""
    return [mention for mention in _Reader(phrases).read() if not mention.beside_the_point]


class _Reader:
    """A pass from left to right."""

    def __init__(self, phrases: list[Phrase]) -> None:
        self.phrases = phrases
        self.said: list[Mention] = []
        self.pending = Mention()
        """What the words so far make of whatever is mentioned next."""
        self.reporting = self.digressing = self.supposing = False

    def read(self) -> list[Mention]:
        index = 0
        while index < len(self.phrases):
            phrase, end = self.phrases[index], index + 1
            if phrase.role in noun_phrases.ROLES:
                while noun_phrases.continues(self._at(end - 1), self._at(end)):
                    end += 1
                self._noun_phrase(index, end)
            elif phrase.role in {"turn", "onwards"} and self._is_direction(index):
                self._say(replace(self.pending, turn=phrase.value))
                if phrase.text == "down the":
                    self.pending = replace(self.pending, link="aside")
            else:
                self._note_scope(index)
                self._note_polarity(index)
                self._note_link(index)
            index = end
        return self.said

    def _at(self, index: int) -> Phrase:
        return self.phrases[index] if 0 <= index < len(self.phrases) else _EDGE

    def _say(self, mention: Mention) -> None:
        self.said.append(replace(mention, beside_the_point=self.digressing or self.supposing))
        self.pending = replace(
            self.pending, link=None, opener=None, denied=False, alternative=False
        )

    def _noun_phrase(self, start: int, end: int) -> None:
        before = self.pending
        named = noun_phrases.named(
            self.phrases[start:end],
            has_article=before.opener in {"article", "indefinite"},
            verb_follows=self._at(end).text in cue("verbs after a name"),
        )
        self._say(replace(before, **asdict(named)))
        if before.denied and named.thing == "door" and self._at(end).text == "on":
            self.pending = replace(self.pending, denied=True)  # "Not the door on the left."
        if named == Named():
            # "That's not it" spends the denial; "I never keep it in the den" passes it on.
            passes_on = (
                self.reporting
                or self._at(end).role in {"in", "near"}
                or self._at(end - 2).role in {"seek", "word"}
            )
            self.pending = replace(
                self.pending, denied=before.denied and passes_on, alternative=before.alternative
            )

    def _note_scope(self, index: int) -> None:
        """Follow where clauses start and end, and what each is about."""
        phrase, before = self._at(index), self._at(index - 1)
        if phrase.role in {"break", "correction"}:
            self.pending = Mention(revision=self.pending.revision + (phrase.role == "correction"))
            self.reporting = self.digressing = self.supposing = False
        elif phrase.role == "if":
            self.supposing = before.role != "seek"  # "See if it's in the den" is a request.
        elif phrase.role in {"digression", "and", "seek"}:
            self.digressing = phrase.role == "digression"
        elif phrase.text == "is":
            subject = self._at(index - 2) if before.text == "one" else before
            pointing = subject.text in {"that", "this"}
            self.pending = replace(self.pending, pointed_at=pointing)
        self.reporting |= phrase.text in cue("reporting")

    def _note_polarity(self, index: int) -> None:
        """Follow what is denied, withdrawn, or only one of several guesses."""
        phrase, pending = self._at(index), self.pending
        if phrase.role == "not":
            self.pending = replace(pending, denied=True)
        elif phrase.text in cue("finding") and self._at(index + 1).role != "pronoun":
            # "I can't find my keys" denies nothing; "I can't find it in the den" does.
            self.pending = replace(pending, denied=False)
        elif not self.said:
            return
        elif phrase.role == "refusal" or (phrase.role == "no" and self._at(index - 1).text == "?"):
            self._deny_last()
        elif phrase.role == "no":  # "The bedroom, no, the bathroom."
            self.pending = replace(pending, revision=pending.revision + 1)
        elif phrase.role == "or":
            last = self.said[-1]
            denied = pending.denied or last.denied
            self.pending = replace(pending, denied=denied, link=last.link, alternative=True)

    def _deny_last(self) -> None:
        """Rule out the latest thing named, as in "the kitchen is the wrong place"."""
        named = [n for n, m in enumerate(self.said) if m.thing or m.colour or m.room or m.turn]
        if named and not self.supposing:
            self.said[named[-1]] = replace(self.said[named[-1]], denied=True)

    def _note_link(self, index: int) -> None:
        """Follow the prepositions, articles and verbs that lead up to a noun phrase."""
        phrase, pending = self._at(index), self.pending
        if phrase.text == "of" and self._at(index - 1).role == "nowhere":
            # "In the corner of the kitchen" keeps its first link.
            self.pending = replace(pending, link=self.said[-1].link)
        elif phrase.role in _LINKS:
            self.pending = replace(pending, link=phrase.role)
        elif phrase.role in {"article", "indefinite"}:
            self.pending = replace(pending, opener=phrase.role)
        elif phrase.role == "seek":
            # "Go to find my hat": that "to" leads to no place.
            link = None if self._at(index - 1).text == "to" else pending.link
            self.pending = replace(pending, opener="seek", verb=phrase.text, link=link)
        elif phrase.role == "and" or phrase.text in cue("new statement"):
            self.pending = replace(pending, link=None, opener=None)

    def _is_direction(self, index: int) -> bool:
        """Tells "turn left" from "I left it", and "on your right" from "right behind you"."""
        phrase, previous, following = self._at(index), self._at(index - 1), self._at(index + 1)
        before = None if previous.role == "break" else previous.text.split()[-1]
        after = None if following.role == "break" else following.text.split()[0]
        later = [p.role for p in self.phrases[index + 1 :] if p.role in {"turn", "break", "and"}]
        if phrase.role == "onwards":
            return later[:1] != ["turn"]
        if phrase.text == "back":
            return before not in cue("before no way back") and after not in {"in", "of"}
        if phrase.text not in {"left", "right"} or before in cue("always before a direction"):
            return True
        if before in cue("before a direction"):
            return after != "one" and (before == "the" or after not in cue("after an emphasis"))
        if (index, phrase.text, following.text) == (0, "right", PAUSE) and "turn" in later:
            return self._at(2).text not in cue("after an opening right")
        return after not in cue("after no direction") and (
            before is None or (before, phrase.text) == ("is", "left")
        )

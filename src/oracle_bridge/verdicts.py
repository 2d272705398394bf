"""Reads a yes or a no. Whatever is not plainly one of them is neither."""

import re
from collections.abc import Iterator

from oracle_bridge.words import LANGUAGE, PAUSE, Phrase, listed


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(r"\b(" + "|".join(sorted(listed(phrases), key=len, reverse=True)) + r")\b")


_RULES = LANGUAGE["verdicts"]
_PATTERNS = {
    said: re.compile("|".join(f"(?:{rule})" for rule in _RULES[key]))
    for said, key in ((True, "yes"), (False, "no"))
}
_PADDING, _DOUBT, _OBJECTION, _STALLING = (
    _any_of(_RULES[key]) for key in ("padding", "doubt", "objection", "stalling")
)
_OPENERS, _WITHDRAWALS = listed(_RULES["openers"]), listed(_RULES["withdrawals"])


def verdict(phrases: list[Phrase]) -> bool | None:
    """What the last settled part of an answer says, unless it doubts or contradicts itself."""
    if any(phrase.role == "unsure" for phrase in phrases):
        return None
    said: set[bool] = set()
    corrected = contrasted = False
    for clause, end in _clauses(phrases):
        if _DOUBT.search(clause):
            return None
        readings = set() if end.text == "?" else _readings(clause)
        if readings and corrected:
            said, corrected = set(), False
        said |= readings
        if (contrasted and _OBJECTION.search(clause)) or _STALLING.search(clause):
            said.discard(True)  # "Yes, but mine is blue"; "sure, let me check".
        if end.text in _WITHDRAWALS:
            said = {False} if said == {True} and "no" in end.text.split() else set()
        corrected |= end.role == "correction"
        contrasted |= end.text == "but"
    return said.pop() if len(said) == 1 else None


def consent(phrases: list[Phrase]) -> bool | None:
    """Whether an answer accepts a proposal. "Keep looking" does, though it rejects an object."""
    text = " ".join(phrase.text for phrase in phrases)
    said = (bool(said) for said, rule in LANGUAGE["consents"] if re.search(rule, text))
    unsure = any(phrase.role == "unsure" for phrase in phrases)
    return None if unsure else next(said, verdict(phrases))


def _clauses(phrases: list[Phrase]) -> Iterator[tuple[str, Phrase]]:
    """The text of each clause, and the phrase that ends it."""
    words: list[str] = []
    for phrase in [*phrases, Phrase("break", PAUSE, PAUSE)]:
        if phrase.role not in {"break", "correction"}:
            words.append(phrase.text)
            continue
        # These end a clause, but are part of the verdict in "I think so" and a bare "no sorry".
        if (words[-1:], phrase.text) in ((["think"], "so"), (["believe"], "so"), ([], "no sorry")):
            words.append(phrase.text)
        yield " ".join(words), phrase
        words = []


def _readings(clause: str) -> set[bool]:
    """Both readings, if a clause opens with one verdict and goes on to the other."""
    bare = " ".join(_PADDING.sub("", clause).split())
    found = {
        said
        for said, pattern in _PATTERNS.items()
        if pattern.fullmatch(clause) or pattern.fullmatch(bare)
    }
    opener, _, rest = bare.partition(" ")
    return found | _readings(rest) if found and opener in _OPENERS else found

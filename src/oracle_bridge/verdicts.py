"""Reads a yes or a no. Whatever is not plainly one of them is neither."""

import re

from oracle_bridge.words import LANGUAGE, listed, tag


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(r"\b(" + "|".join(sorted(listed(phrases), key=len, reverse=True)) + r")\b")


_RULES = LANGUAGE["verdicts"]
_PATTERNS = {
    said: re.compile("|".join(f"(?:{rule})" for rule in _RULES[key]))
    for said, key in ((True, "yes"), (False, "no"))
}
_PADDING, _DOUBT = _any_of(_RULES["padding"]), _any_of(_RULES["doubt"])


def verdict(words: list[str]) -> bool | None:
    """What the last settled part of an answer says, unless it doubts or contradicts itself."""
    said: set[bool] = set()
    doubtful = corrected = False
    clause: list[str] = []
    for phrase in [*tag(words), None]:
        if phrase and phrase.role not in {"break", "correction"}:
            clause.append(phrase.text)
            doubtful |= phrase.role == "unsure"
            continue
        text, clause = " ".join(clause), []
        if phrase and phrase.text in {"so", "no sorry"} and (text.endswith("think") or not text):
            text = f"{text} {phrase.text}".strip()
        doubtful |= bool(_DOUBT.search(text))
        readings = set() if phrase and phrase.text == "?" else _readings(text)
        if readings and corrected:
            said, corrected = set(), False
        said |= readings
        corrected |= bool(phrase and phrase.role == "correction")
        if (
            phrase
            and phrase.role == "correction"
            and phrase.text.split()[-1] in {"wait", "no", "on", "that"}
        ):
            said = {False} if said == {True} and "no" in phrase.text.split() else set()
    return said.pop() if len(said) == 1 and not doubtful else None


def _readings(clause: str) -> set[bool]:
    """Both readings, if a clause opens with one verdict and goes on to the other."""
    bare = " ".join(_PADDING.sub("", clause).split())
    found = {
        said
        for said, pattern in _PATTERNS.items()
        for text in (clause, bare)
        if pattern.fullmatch(text)
    }
    if clause == "so" or not found:
        return set()
    rest = bare.partition(" ")[2]
    opener = bare.split()[0] if bare else ""
    return (
        found | _readings(rest)
        if rest and opener in {"yes", "yeah", "yep", "yup", "no", "nope", "nah"}
        else found
    )

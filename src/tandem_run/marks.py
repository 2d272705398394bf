"""`marks.yaml` in a run folder: the user's word on whether each verdict was right."""

import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import yaml

from tandem.errors import BadInput
from tandem.files import MAX_YAML_BYTES, read_bytes
from tandem.text import printable

MARKS = "marks.yaml"
_HEADING = (
    "# Write yes or no after each goal. A FOUND is right if the robot ended at the object that\n"
    "# you meant. A NOT FOUND is right if there was no such thing there.\n"
)
_WORDS = dict.fromkeys(("yes", "y", "true", "1"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
_GOAL = re.compile(r"(?:goal[ _-]*)?(\d{1,4})", re.IGNORECASE)


def read_marks(folder: Path) -> dict[int, bool]:
    """By the goal's number, from 1. A goal that is left blank has none."""
    path = folder / MARKS
    entries = _entries(path, _text(path)[0])
    return {goal: _WORDS[_word(value)] for goal, value in entries.items() if _word(value)}


def add_marks(folder: Path, notes: Mapping[int, str], marks: Mapping[int, bool]) -> None:
    """List each goal of `notes` that the file lacks, and fill its blanks from `marks`.

    Nothing that the file already holds is changed.
    """
    path = folder / MARKS
    before, encoding = _text(path)
    text, line_end = before or _HEADING, "\r\n" if "\r\n" in before else "\n"
    for goal in sorted(notes.keys() - _entries(path, text).keys()):
        lines = ["", f"# {printable(notes[goal], 300)}", f"goal {goal}:", ""]
        text = text.rstrip("\r\n") + line_end + line_end.join(lines)
    for goal, right in marks.items():
        if not _word(blank := _entries(path, text)[goal]):
            start, end = blank.start_mark.index, blank.end_mark.index
            text = f"{text[:start].rstrip(' ')} {'yes' if right else 'no'}{text[end:]}"
    if text != before:
        _entries(path, text)
        try:
            draft = path.resolve().with_name(f".{MARKS}.new")
            draft.write_bytes(text.encode(encoding))
            draft.replace(path.resolve())
        except OSError as error:
            raise BadInput(f"cannot write {path}: {error.strerror}") from error


def _text(path: Path) -> tuple[str, str]:
    content = read_bytes(path, MAX_YAML_BYTES, "a YAML file") if path.exists() else b""
    try:
        encoding = json.detect_encoding(content)
        return content.decode(encoding), encoding
    except UnicodeError as error:
        raise BadInput(f"{path}: save it as UTF-8") from error


def _entries(path: Path, text: str) -> dict[int, yaml.Node]:
    entries: dict[int, yaml.Node] = {}
    for key, value in _pairs(path, text):
        where = f"{path}, line {key.start_mark.line + 1}"
        if not (goal := _GOAL.fullmatch(str(key.value).strip())):
            raise BadInput(f"{where}: a mark looks like 'goal 1: yes'")
        if int(goal[1]) in entries:
            raise BadInput(f"{where}: goal {goal[1]} is given twice")
        if not isinstance(value, yaml.ScalarNode) or _word(value) not in {"", *_WORDS}:
            raise BadInput(f"{where}: write yes or no after 'goal {goal[1]}:'")
        entries[int(goal[1])] = value
    return entries


def _pairs(path: Path, text: str) -> Iterator[tuple[yaml.Node, yaml.Node]]:
    """Nodes keep each word as it was typed, and where it stands."""
    try:
        root = yaml.compose(text.replace("\t", " "), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = f", line {mark.line + 1}" if mark else ""
        raise BadInput(f"{path}{line}: a mark looks like 'goal 1: yes'") from error
    if root and not isinstance(root, yaml.MappingNode):
        raise BadInput(f"{path}: a mark looks like 'goal 1: yes', with a space after the colon")
    yield from root.value if root else ()


def _word(value: yaml.Node) -> str:
    return str(value.value).strip().casefold()

"""Reads the texts in the annotation files of R2R, REVERIE, RxR, CVDN and SOON."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tandem.errors import BadInput, first_line
from tandem.files import read_json_text

_SOON_WHOLE = 4
"""A SOON instruction is a list of parts. This one joins the four before it."""
_FORMATS = "R2R, REVERIE, RxR, CVDN or SOON"


@dataclass(frozen=True)
class Passage:
    """One instruction, or one dialogue."""

    corpus: str
    text: str


def read_corpus(path: Path) -> list[Passage]:
    """From JSON or JSON Lines, gzipped or not. The records tell which corpus it is."""
    passages: list[Passage] = []
    dialogues: dict[str, Passage] = {}
    for number, record in enumerate(_records(path), 1):
        try:
            found = [passage for passage in _passages(record) if passage.text.strip()]
        except (KeyError, IndexError, TypeError, AttributeError) as error:
            raise BadInput(f"{path}, record {number}: not an annotation of {_FORMATS}") from error
        if "game_idx" not in record:
            passages += found
        for passage in found if "game_idx" in record else ():
            # CVDN's NDH files repeat a dialogue, a turn longer each time.
            known = dialogues.setdefault(str(record["game_idx"]), passage)
            dialogues[str(record["game_idx"])] = max(known, passage, key=lambda p: len(p.text))
    if not passages and not dialogues:
        raise BadInput(f"{path} holds no instruction or dialogue of {_FORMATS}")
    return [*passages, *dialogues.values()]


def _records(path: Path) -> list[Any]:
    text = read_json_text(path, "a corpus")
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if getattr(error, "msg", None) != "Extra data":
            raise BadInput(f"{path} is not JSON or JSON Lines: {first_line(error)}") from error
        return [_line(path, n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    return whole if isinstance(whole, list) else [whole]


def _line(path: Path, number: int, line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BadInput(
            f"{path}, line {number}: {getattr(error, 'msg', first_line(error))}"
        ) from error


def _passages(record: dict[str, Any]) -> Iterator[Passage]:
    if "dialog_history" in record:
        turns = [f"{turn['role']}: {turn['message']}" for turn in record["dialog_history"]]
        if turns:
            yield Passage("CVDN", " ".join([f"Target: {record['target']}.", *turns]))
    elif "instruction" in record:
        yield Passage("RxR", record["instruction"].strip())
    elif "instructions" in record:
        if not isinstance(record["instructions"], list):
            raise TypeError
        for instruction in record["instructions"]:
            if isinstance(instruction, str):
                yield Passage("REVERIE" if "objId" in record else "R2R", instruction.strip())
            else:
                whole = instruction["full" if isinstance(instruction, dict) else _SOON_WHOLE]
                yield Passage("SOON", whole.strip())
    elif not {"start_pano", "target"} <= record.keys():  # CVDN's test split has no dialogues.
        raise KeyError

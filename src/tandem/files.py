"""Reads the files that users bring, each within its limit. docs/limits.md lists the limits."""

import gzip
import io
import json
import zlib
from pathlib import Path

from tandem.errors import BadInput, first_line

MAX_YAML_BYTES = 100_000
MAX_JSON_BYTES = 2**30
"""Unpacked. ProcTHOR-10K's training split is within it."""
_CHUNK_BYTES = 2**20


def read_bytes(path: Path, most_bytes: int, what: str) -> bytes:
    """The content of a file or a pipe. `what` names its kind, as in "a picture"."""
    too_large = BadInput(f"{path} is too large: {what} may hold at most {most_bytes:,} bytes")
    try:
        if path.stat().st_size > most_bytes:
            raise too_large
        with path.open("rb") as file:
            return _within(file, most_bytes, too_large)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or first_line(error)
        raise BadInput(f"cannot read {path}: {cause}") from error


def read_json_text(path: Path, what: str) -> str:
    """The text of a file of JSON or JSON Lines, in any Unicode encoding, gzipped or not."""
    content = read_bytes(path, MAX_JSON_BYTES, what)
    try:
        if content.startswith(b"\x1f\x8b"):
            too_large = BadInput(
                f"{path} is too large: {what} may unpack to at most {MAX_JSON_BYTES:,} bytes"
            )
            with gzip.open(io.BytesIO(content)) as file:
                content = _within(file, MAX_JSON_BYTES, too_large)
        return content.decode(json.detect_encoding(content))
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise BadInput(f"cannot read {path}: {first_line(error)}") from error


def _within(file: io.BufferedIOBase, most_bytes: int, too_large: BadInput) -> bytes:
    """In chunks, because one read would reserve memory for the whole limit."""
    content = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        if content.tell() + content.write(chunk) > most_bytes:
            raise too_large
    return content.getvalue()

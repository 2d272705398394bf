"""Pictures to and from the bytes of a file."""

import io
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from tandem.arrays import Array
from tandem.errors import BadInput
from tandem.files import read_bytes

MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS = 10_000_000, 25_000_000
_CROP_MARGIN = 0.25


def shrunk(rgb: Array, longest_px: int) -> Array:
    """An (h, w, 3) picture with no side longer than this."""
    picture = Image.fromarray(rgb)
    picture.thumbnail((longest_px, longest_px))
    return np.asarray(picture)


def cropped(rgb: Array, box: tuple[float, float, float, float]) -> Array:
    """What is in a box of left, top, right and bottom, with some of its surroundings."""
    left, top, right, bottom = box
    margin = _CROP_MARGIN * max(right - left, bottom - top) + 8
    rows, columns = (
        slice(max(int(a - margin), 0), int(b + margin)) for a, b in ((top, bottom), (left, right))
    )
    return rgb[rows, columns]


def to_jpeg(rgb: Array, longest_px: int | None = None, quality: int = 90) -> bytes:
    """An (h, w, 3) picture, shrunk if a side is longer than `longest_px`."""
    encoded, small = io.BytesIO(), shrunk(rgb, longest_px) if longest_px else rgb
    Image.fromarray(small).save(encoded, "jpeg", quality=quality)
    return encoded.getvalue()


def read_picture(path: Path) -> Array:
    """(h, w, 3) RGB from a file."""
    content = read_bytes(path, MAX_PICTURE_BYTES, "a picture")
    try:
        return decoded(content)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from error


def decoded(content: bytes) -> Array:
    """(h, w, 3) RGB from a JPEG or a PNG: upright, and on white where it is transparent."""
    if len(content) > MAX_PICTURE_BYTES:
        raise BadInput(f"a picture may hold at most {MAX_PICTURE_BYTES:,} bytes")
    try:
        with (
            warnings.catch_warnings(),
            Image.open(io.BytesIO(content), formats=("JPEG", "PNG")) as picture,
        ):
            warnings.simplefilter("ignore")
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise BadInput(f"a picture may have at most {MAX_PICTURE_PIXELS:,} pixels")
            upright = ImageOps.exif_transpose(picture)
            if upright.mode.startswith("I"):  # Converting 16-bit grey would clip it to white.
                upright = Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            if upright.has_transparency_data:
                white = Image.new("RGBA", upright.size, "white")
                upright = Image.alpha_composite(white, upright.convert("RGBA"))
            return np.array(upright.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise BadInput("the picture is not a readable JPEG or PNG") from error

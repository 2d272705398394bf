"""Reads a colour image and its depth image from files."""

import warnings
from pathlib import Path

import numpy as np
from PIL import Image

from tandem.arrays import Array
from tandem.errors import BadInput, first_line
from tandem.pictures import MAX_PICTURE_PIXELS


def read_rgbd(colour: Path, depth: Path, depth_unit_m: float) -> tuple[Array, Array]:
    """(h, w, 3) uint8 RGB and (h, w) float32 metres. Integer depth is in `depth_unit_m`."""
    rgb, depths = _read(colour), _read(depth)
    if rgb.mode.startswith(("I", "F")):
        raise BadInput(f"{colour} looks like a depth image: give the colour image first")
    if not depths.mode.startswith(("I", "F")):
        raise BadInput(
            f"{depth} is not a depth image: it needs one 16-bit or floating-point channel"
        )
    if rgb.size != depths.size:
        raise BadInput(
            f"{colour} is {rgb.width} x {rgb.height}, but {depth} is {depths.width} x "
            f"{depths.height}: the depth must be aligned to the colour image"
        )
    values = np.array(depths, np.float32)
    if depths.mode != "F":
        values = np.where(values < 65535, values * np.float32(depth_unit_m), np.float32(0))
    values[~(np.isfinite(values) & (values > 0))] = 0
    if not values.any():
        raise BadInput(f"{depth} holds no depth: every pixel is unknown")
    return np.array(rgb.convert("RGB")), values


def _read(path: Path) -> Image.Image:
    too_large = BadInput(
        f"{path} is too large: an image may have at most {MAX_PICTURE_PIXELS:,} pixels"
    )
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", Image.DecompressionBombWarning)
            with Image.open(path) as image:
                if image.width * image.height > MAX_PICTURE_PIXELS:
                    raise too_large
                return image.copy()
    except Image.DecompressionBombError as error:
        raise too_large from error
    except (OSError, SyntaxError, ValueError) as error:
        raise BadInput(
            f"cannot read {path}: {getattr(error, 'strerror', None) or first_line(error)}"
        ) from error

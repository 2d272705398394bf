"""Randomness that depends on what is asked about, not on when it is asked."""

import math
import zlib

import numpy as np
from numpy.random import Generator

from tandem.geometry import Pose


def dice(*keys: object) -> Generator:
    """A generator that is the same for the same keys."""
    return np.random.default_rng(zlib.crc32(repr(keys).encode()))


def viewpoint(pose: Pose) -> tuple[int, int]:
    """The 0.5 m cell that a pose is in. Within one, staring or asking again changes nothing."""
    return math.floor(pose.x / 0.5), math.floor(pose.y / 0.5)

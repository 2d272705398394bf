"""The DDS profile that a process starts with, and its shared memory."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from ament_index_python import PackageNotFoundError, get_package_share_directory

from tandem.errors import BadInput

_FAST_DDS = "FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE"
_FOR_FRAMES = b"<segment_size>16777216</segment_size> <!-- for frames -->"
_FOR_THE_REST = b"<segment_size>4194304</segment_size>"
_SEGMENT_LOCK = re.compile(r"(/dev/shm/fast(?:rtps|dds)_[0-9a-f]+)_el")


def stay_on_this_host() -> None:
    """Use the loopback-only DDS profiles, unless a launch file or the user has chosen others."""
    try:
        config = Path(get_package_share_directory("tandem"), "config")
    except PackageNotFoundError as error:
        raise BadInput(
            "the ROS package 'tandem' is not found: build ros/, and source it"
        ) from error
    os.environ.setdefault("CYCLONEDDS_URI", f"file://{config / 'cyclonedds.xml'}")
    if not set(_FAST_DDS) & set(os.environ):
        os.environ["FASTRTPS_DEFAULT_PROFILES_FILE"] = str(config / "fastdds.xml")
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "SYSTEM_DEFAULT"


@contextmanager
def small_segment() -> Iterator[None]:
    """A node that is made meanwhile gets less shared memory than a camera's stream needs.

    Fast DDS keeps all of a sender's segment resident, and takes its size only from a file.
    A profile that is not Tandem's is left as it is.
    """
    paths = {name: os.environ[name] for name in _FAST_DDS if name in os.environ}
    ours = {n: path for n, path in paths.items() if _FOR_FRAMES in _content(path)}
    with NamedTemporaryFile(prefix="tandem-dds-", suffix=".xml") as copy:
        for name, path in ours.items():
            Path(copy.name).write_bytes(_content(path).replace(_FOR_FRAMES, _FOR_THE_REST))
            os.environ[name] = copy.name
        try:
            yield
        finally:
            os.environ.update(ours)


def _content(path: str) -> bytes:
    return Path(path).read_bytes() if Path(path).is_file() else b""


def remove_own_segment() -> None:
    """Call this last, where the middleware is not torn down. Each exit would leave one in RAM.

    Its owner is the process that holds its lock file open.
    """
    for descriptor in Path("/proc/self/fd").glob("*"):
        with suppress(OSError):
            if lock := _SEGMENT_LOCK.fullmatch(str(descriptor.readlink())):
                Path(lock[1]).unlink()
                Path(lock[0]).unlink()

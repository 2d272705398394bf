"""Tries a native library in a process of its own, so that its crash or hang can be reported."""

import json
import os
import signal
import subprocess
import sys
import time
from importlib import import_module
from pathlib import Path
from typing import Any

from tandem.errors import TandemError, Unavailable, first_line


def probe(name: str, argument: str, timeout_s: float, **environment: str) -> Any:
    """The result of one of this module's trials. Raises Unavailable with what went wrong."""
    try:
        done = subprocess.run(
            [sys.executable, "-m", __name__, name, argument],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
            timeout=timeout_s,
        )
    except subprocess.TimeoutExpired as error:
        raise Unavailable(f"it hung for {timeout_s:g} s") from error
    if done.returncode == 0:
        return json.loads(done.stdout.splitlines()[-1])
    said = done.stderr.strip().rpartition("\n")[2][:300]
    if done.returncode < 0:
        said = f"it crashed ({signal.strsignal(-done.returncode)}) {said}".strip()
    raise Unavailable(said)


def _dds(interface: str) -> list[str]:
    """The Cyclone DDS libraries that the SDK loads."""
    from go2_bridge.dds import join

    join(interface)
    mapped = {
        line.split(maxsplit=5)[-1] for line in Path("/proc/self/maps").read_text().splitlines()
    }
    return sorted(path for path in mapped if Path(path).name.startswith("libddsc"))


def _models(settings_json: str) -> tuple[str, float]:
    """The device, and the seconds that a frame takes on it."""
    import numpy as np

    from grounder.loading import load_detector
    from grounder.settings import GrounderSettings
    from tandem.camera import DepthView, Intrinsics
    from tandem.extensions import names_a_class
    from tandem.geometry import Pose
    from tandem.sensing import Frame, Watch

    settings = GrounderSettings.model_validate_json(settings_json)
    detector, lens = load_detector(settings), Intrinsics.from_fov(69, 42, 640, 360)
    view = DepthView(np.ones((lens.height, lens.width), np.float32), lens, np.eye(4))
    frame = Frame(0, Pose(0, 0), np.full((lens.height, lens.width, 3), 128, np.uint8), view)
    for _ in range(2):  # The first frame also encodes the words.
        start_s = time.monotonic()
        detector.detect(frame, Watch("chair", ("chair",)))
    frame_s = time.monotonic() - start_s
    if names_a_class(settings.detector):  # It picks its own device, and may have no torch.
        return "this machine", frame_s
    from tandem_llm.pretrained import choose_device

    return choose_device(settings.device).type, frame_s


def _imports(names: str) -> dict[str, str]:
    """Why each of the modules that cannot be imported cannot."""
    failures = {}
    for name in names.split():
        try:
            import_module(name)
        except ImportError as error:
            failures[name] = first_line(error)
    return failures


if __name__ == "__main__":
    trial = {"dds": _dds, "models": _models, "imports": _imports}[sys.argv[1]]
    try:
        print(json.dumps(trial(sys.argv[2])))
    except TandemError as error:
        sys.exit(str(error))

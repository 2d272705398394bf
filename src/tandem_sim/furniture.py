"""The store of furniture models, filled on first use from the `sweethome3d-furniture` package."""

import hashlib
import logging
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from tandem.errors import BadInput, Unavailable
from tandem_sim.catalogue import PIECES
from tandem_sim.model import Model
from tandem_sim.sh3f import read_libraries
from tandem_sim.shapes import SHAPES

PACKAGE = "sweethome3d-furniture"
CREDIT = (
    "Furniture: the Sweet Home 3D libraries by Scopia, Kator Legaz, Blend Swap's contributors "
    "and eTeks (CC BY 3.0 and CC0), resized and recoloured."
)
_CONVERSION = 1
"""Raise this when a change to the conversion outdates users' caches."""
_MODELS = sorted({model for piece in PIECES.values() for model in piece.models})

log = logging.getLogger(__name__)


class Furniture:
    """Models by id. The cache folder appears whole or not at all."""

    def __init__(self, libraries: Path | None = None) -> None:
        """Open the store, building it from a folder of `.sh3f` files or else from the package."""
        libraries = libraries and libraries.expanduser()
        if libraries and not any(libraries.glob("*.sh3f")):
            raise BadInput(f"simulator.furniture: there are no .sh3f files in {libraries}")
        edition = hashlib.sha256(repr((_CONVERSION, _MODELS)).encode()).hexdigest()[:12]
        self.folder = user_cache_path("tandem") / f"furniture-{edition}"
        self._loaded: dict[str, Model] = {}
        if not self.folder.is_dir():
            self._build(libraries)

    def __getitem__(self, name: str) -> Model:
        if name not in self._loaded:
            self._loaded[name] = Model.load(self.folder / f"{_MODELS.index(name)}.npz")
        return self._loaded[name]

    def _build(self, libraries: Path | None) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="building-", dir=self.folder.parent) as scratch:
            built = Path(scratch, "built")
            built.mkdir()
            _convert(libraries or _download(Path(scratch)), built)
            try:
                built.rename(self.folder)
            except OSError:
                if not self.folder.is_dir():  # Otherwise another process got there first.
                    raise


def _download(scratch: Path) -> Path:
    """Unpack the package from the machine's own mirrors. Private apt state needs no root."""
    advice = "or set simulator.furniture to a folder with its .sh3f files"
    if not shutil.which("apt-get"):
        raise Unavailable(f"fetching {PACKAGE} needs apt-get: use Debian or Ubuntu, {advice}")
    log.info("Downloading the %s package (120 MB), once", PACKAGE)
    (scratch / "lists/partial").mkdir(parents=True)
    apt = ["apt-get", "-qq", f"-oDir::State::Lists={scratch}/lists", f"-oDir::Cache={scratch}"]

    def run(*command: str) -> list[str]:
        done = subprocess.run(command, cwd=scratch, capture_output=True, text=True, check=False)
        return done.stderr.splitlines()

    # One unreachable third-party source fails the update, so only the outcome is judged.
    complaints = run(*apt, "update") + run(*apt, "download", PACKAGE)
    for package in scratch.glob("*.deb"):
        complaints = run("dpkg", "-x", package.name, "unpacked")
    folder = scratch / "unpacked/usr/share/sweethome3d/furniture"
    if not folder.is_dir():
        cause = complaints[-1] if complaints else "apt-get gave no reason"
        raise Unavailable(f"could not download {PACKAGE} ({cause}): check the network, {advice}")
    return folder


def _convert(libraries: Path, into: Path) -> None:
    entries = read_libraries(libraries)
    if missing := [name for name in _MODELS if name not in entries and name not in SHAPES]:
        raise BadInput(f"{libraries} lacks '{missing[0]}': it needs the libraries of {PACKAGE} 1.8")
    log.info("Converting %d furniture models, once", len(_MODELS))
    credit = [CREDIT, ""]
    for number, name in enumerate(_MODELS):
        if name in SHAPES:
            model = SHAPES[name]()
        else:
            model = Model.measure(entries[name].mesh(), entries[name].size_m)
            credit.append(f"{name}: {entries[name].fields['creator']}")
        model.save(into / f"{number}.npz")
    (into / "CREDITS.txt").write_text("\n".join(credit) + "\n", encoding="utf-8")

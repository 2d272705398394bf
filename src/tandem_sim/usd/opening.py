"""Opens a stage, with all the files that it refers to."""

import codecs
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pxr import Sdf, Tf, Usd

from tandem.errors import BadInput
from tandem.text import printable
from tandem_sim.usd.rooms import side_file_of
from tandem_sim.usd.tree import check_size

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def open_stage(path: Path) -> Any:
    """The stage, if it is whole and within the limits."""
    layers: dict[str, Any] = {}
    try:
        _load(str(path.absolute()), layers)
        stage = Usd.Stage.Open(str(path))
    except Tf.ErrorException as error:
        cause = printable(error.args[0].commentary, 200)
        raise BadInput(f"{path} is not a USD stage: {cause}") from error
    except UnicodeError as error:
        raise BadInput(f"{path} is not a USD stage: save it as UTF-8") from error
    if errors := stage.GetCompositionErrors():
        raise BadInput(f"{path} is incomplete: {' '.join(str(errors[0]).split())[:400]}")
    check_size(stage, path)
    return stage


def stage_files(path: Path) -> list[Path]:
    """Its layers, and its side file."""
    stage = open_stage(path)
    layers = sorted(Path(layer.realPath) for layer in stage.GetUsedLayers() if layer.realPath)
    return [file for file in dict.fromkeys([path, *layers, side_file_of(path)]) if file.is_file()]


def has_byte_order_mark(path: Path) -> bool:
    """USD itself refuses such a file."""
    with suppress(OSError), path.open("rb") as file:
        return file.read(3).startswith(_MARKS)
    return False


def _load(name: str, layers: dict[str, Any]) -> None:
    """A layer and those it names. While they are held, USD takes them in place of their files."""
    if name in layers:
        return
    layer = Sdf.Layer.Find(name)
    if not layer and has_byte_order_mark(Path(name)):
        content = Path(name).read_bytes()
        layer = Sdf.Layer.New(Sdf.FileFormat.FindByExtension("usda"), name)
        layer.ImportFromString(content.decode(json.detect_encoding(content)))
    elif not layer:
        with suppress(Tf.ErrorException):  # The stage says so, if it needs this one.
            layer = Sdf.Layer.FindOrOpen(name)
    layers[name] = layer
    for other in layer.GetCompositionAssetDependencies() if layer else ():
        _load(layer.ComputeAbsolutePath(other), layers)

import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from tandem import files
from tandem.errors import BadInput
from tandem.pictures import decoded


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_reads_the_same_however_it_was_saved(tmp_path, encoding, pack):
    (path := tmp_path / "un café.json").write_bytes(pack('["café"]\r\n'.encode(encoding)))
    assert files.read_json_text(path, "a corpus") == '["café"]\r\n'


def test_a_limit_holds_for_a_huge_file_an_endless_one_and_a_packed_one(tmp_path, monkeypatch):
    with (huge := tmp_path / "huge.json").open("wb") as file:
        file.truncate(files.MAX_JSON_BYTES + 1)
    with pytest.raises(BadInput, match="a corpus may hold at most 1,073,741,824 bytes"):
        files.read_json_text(huge, "a corpus")

    monkeypatch.setattr(files, "MAX_JSON_BYTES", 1000)
    (packed := tmp_path / "packed.gz").write_bytes(gzip.compress(b" " * 1001))
    for path in (Path("/dev/zero"), packed):
        with pytest.raises(BadInput, match=r"too large.*1,000 bytes"):
            files.read_json_text(path, "a corpus")


def test_a_16_bit_grey_picture_keeps_its_shades():
    Image.fromarray(np.full((2, 2), 0x4000, np.uint16)).save(png := io.BytesIO(), "png")
    assert (decoded(png.getvalue()) == 0x40).all()

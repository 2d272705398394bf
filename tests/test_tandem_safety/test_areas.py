import math

import pytest

from tandem.barriers import Area, Barriers
from tandem.errors import BadInput
from tandem_safety.areas import Sketch, read_areas

SQUARE = ((1, 1), (2, 1), (2, 2), (1, 2))
FILE = "keep_out:\n  - [[1, 1], [2, 1], [2, 2], [1, 2]]  # Café rug\nboundary:\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "areas.yaml").write_text(FILE, encoding, newline="\r\n")
    assert read_areas(tmp_path / "areas.yaml") == Barriers((Area(SQUARE),))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("keepout: []", "unknown setting keepout"),
        ("boundary: [[0, 0], [1, 1]]", "at least 3"),
        ("boundary: [[0, 0], [1, 1], [.nan, 2]]", "boundary.2.0"),
        ("boundary: [[0, 0], [1, 1], [2, 2]]", "encloses nothing"),
        ("keep_out: [[0, 0], [1, 1], [1, 0]]", "keep_out.0"),
        ("keep_out: [[[0, 0], [2, 0], [0, 2], [2, 2]]]", "two sides of keep_out.0 cross"),
        ("boundary: [[0, 0], [9, 0], [0, 9], [3, 9]]", "two sides of boundary cross"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "areas.yaml").write_text(text)
    with pytest.raises(BadInput, match=cause):
        read_areas(tmp_path / "areas.yaml")


@pytest.mark.parametrize(
    "corners",
    [
        [[0, 0], [3, 0], [3, 1], [1, 1], [1, 3], [0, 3]],
        [[0.1, 0.1], [0.7, 0.3], [0.3, 0.9], [0.1, 0.1]],
        [[0.1, 0.3], [0.2, 0.6], [0.7, 2.1], [0.4, 1.2]],
    ],
    ids=["concave", "closed by its first corner", "a line, as for glass"],
)
def test_sides_that_only_touch_do_not_cross(tmp_path, corners):
    (tmp_path / "areas.yaml").write_text(f"keep_out: [{corners}]")
    assert read_areas(tmp_path / "areas.yaml").keep_out == (Area(tuple(map(tuple, corners))),)


@pytest.mark.parametrize(
    ("robot_at", "expected"),
    [((0, 0), Barriers((Area(SQUARE),))), ((1.5, 1.5), Barriers(boundary=Area(SQUARE)))],
)
def test_a_drawn_outline_is_the_boundary_if_the_robot_is_in_it(robot_at, expected):
    sketch = Sketch()
    assert {sketch.add(corner, robot_at, Barriers()) for corner in SQUARE} == {Barriers()}
    with pytest.raises(BadInput):
        sketch.add((math.nan, 0), robot_at, Barriers())
    assert sketch.add((1.1, 0.9), robot_at, Barriers()) == expected
    assert sketch.points == []

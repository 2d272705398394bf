import re
from pathlib import Path

import pytest

from tandem.errors import BadInput
from tandem.settings import SECTIONS, flattened, load_settings
from tandem_run.settings import Settings


def load(tmp_path, content):
    path = tmp_path / "mes réglages.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(Settings, path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_overrides_leave_the_other_defaults(tmp_path, encoding, line_end):
    text = "# café\nplanner:\n  prices:\n    route: 5e-1\nmemory:\n".replace("\n", line_end)
    settings = load(tmp_path, text.encode(encoding))
    assert (settings.planner.prices.route, settings.planner.prices.region) == (0.5, 0.162)
    assert settings.memory == Settings().memory


def test_a_leading_zero_is_not_octal(tmp_path):
    assert load(tmp_path, "planner: {limits: {time_s: 0600}}").planner.limits.time_s == 600


def test_an_empty_file_changes_nothing(tmp_path):
    assert load(tmp_path, "") == Settings()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("planer: {}", "unknown setting planer .*choose from robot, planner"),
        ("planer:", "unknown setting planer"),
        ("planner: {prices: {root: 1}}", "planner.prices.root .*appearance, region, route"),
        ("grounder: {device: gpu}", "grounder.device cannot be 'gpu'.*'auto', 'cpu' or 'cuda'"),
        ("robot: {max_speed_mps: 3}", "robot.max_speed_mps cannot be 3.*0.5"),
        ("planner: {metre_cost: .nan}", "planner.metre_cost"),
        ("planner: {metre_cost: yes}", "planner.metre_cost"),
        ("planner: 3", "planner must hold .*prices"),
        ("- a", "the file must hold"),
        ("robot: {}\nrobot: {}", "line 2: 'robot' is given twice"),
        ("planner:\n\tmetre_cost: 1", "line 2"),
        (b"\xff\x00\xfe", "not YAML"),
        ("planner: {metre_cost: 2024-13-45}", "planner.metre_cost cannot be '2024-13-45'"),
        ("planner: {metre_cost: !!float x}", "a value cannot be read"),
        ("#" * 200_000, "at most"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_mistake_is_named_in_one_line(tmp_path, content, message):
    with pytest.raises(BadInput, match=message) as raised:
        load(tmp_path, content)
    assert "\n" not in str(raised.value)


def test_the_manual_lists_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text()
    listed = dict(re.findall(r"^\| `([\w.]+)` \| (\S+) \|", page, re.MULTILINE))
    assert listed == {
        name: "none" if value is None else str(value) for name, value, _ in flattened(Settings())
    }
    assert tuple(Settings.model_fields) == SECTIONS

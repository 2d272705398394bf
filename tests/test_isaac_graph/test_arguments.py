"""What the scorer makes of its launch arguments, with no graph."""

from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from tandem.errors import BadInput
from tandem_bench.ros.scorer import plan_from
from tandem_ros.parameters import Parameters
from usd_stages import write_stage

pytestmark = [pytest.mark.ros, pytest.mark.isaac]


def planned(**given):
    values = {name: SimpleNamespace(value=str(value)) for name, value in given.items()}
    return plan_from(Parameters(Mock(get_parameters_by_prefix=lambda _: values)), answers=True)


def test_paths_may_start_from_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    stage = write_stage(tmp_path)
    (tmp_path / "own.yaml").write_text("simulator: {oracle_error: 0.2}")
    plan = planned(scene=f"~/{stage.name}", config="~/own.yaml")
    assert (plan.scenes, plan.settings.simulator.oracle_error) == (str(stage), 0.2)


def test_a_layer_that_only_tandem_could_read_is_named(tmp_path):
    stage, part = write_stage(tmp_path), tmp_path / "parts/case.usda"
    stage.with_suffix(".rooms.yaml").write_text("kind: home", "utf-8-sig")
    planned(scene=stage)
    part.write_text(part.read_text(), "utf-8-sig")
    with pytest.raises(BadInput, match=r"Isaac Sim cannot read .*case\.usda.*byte-order mark"):
        planned(scene=stage)

import logging
from threading import Event
from types import SimpleNamespace

import pytest

from model_searches import Search
from stages import one_room, put, rig_in
from tandem.geometry import Pose
from tandem_planner.belief_navigator import BeliefNavigator
from tandem_planner.mission import Mission
from tandem_planner.narration import Narrator
from tandem_planner.settings import PlannerSettings


def along_a_hall(furniture, time_s):
    """Its steps down a hall with furniture on both sides."""
    scene = one_room(12, 3)
    for x in (4, 7, 10):
        put(scene, furniture, "dresser", x, 0.35, 1.57)
        put(scene, furniture, "dresser", x, 2.65, -1.57)
    rig = rig_in(scene, furniture, Pose(1, 1.5))
    settings = PlannerSettings(limits={"questions": 0, "path_m": 8, "time_s": time_s})
    mission = Mission("the mug", rig.roles(SimpleNamespace()), settings, Event())
    mission.run(BeliefNavigator(settings), [steps := Search(rig.body), Narrator()])
    return [decision for decision, _, _ in steps.decisions]


@pytest.mark.parametrize(("time_s", "looks_aside"), [(600, True), (25, False)])
def test_it_looks_aside_only_with_time_to_spare_and_without_narrating_that(
    furniture, caplog, time_s, looks_aside
):
    with caplog.at_level(logging.INFO):
        asides = [step.reason for step in along_a_hall(furniture, time_s) if step.aside]
    assert bool(asides) is looks_aside
    assert "Going to" in caplog.text
    assert "Looking round" not in caplog.text

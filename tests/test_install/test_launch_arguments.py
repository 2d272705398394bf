import pytest

import tandem_graph


@pytest.mark.parametrize(
    ("scene", "office"), [("home", False), ("office", True), ("large-office", True)]
)
def test_a_generated_office_gets_an_offices_limits(scene, office):
    defaults = {name: default for name, (default, _) in tandem_graph.SIM_ARGUMENTS.items()}
    _, navigator, *_ = tandem_graph.simulated(defaults | {"scene": scene})
    assert navigator.parameters["office"] is office

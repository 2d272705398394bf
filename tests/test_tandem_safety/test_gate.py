import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tandem.robot import Robot, Velocity
from tandem_safety.gate import STOP_PRESSED, Gate, SafetySettings

WALK, STILL = Velocity(0.3, 0, 0.2), Velocity()


def fed(velocity=WALK, command_s=10.0, heartbeat_s=10.0, depth_s=10.0):
    gate = Gate(Robot(), SafetySettings(), ["depth"])
    gate.request(velocity, command_s)
    gate.heartbeat(heartbeat_s)
    gate.sensed("depth", depth_s)
    return gate


def test_a_fresh_request_passes():
    assert fed().output(10.1) == (WALK, None)


@pytest.mark.parametrize(
    ("stale", "cause"),
    [
        ({"command_s": 9}, "commands stopped"),
        ({"heartbeat_s": 8}, "no goal"),
        ({"depth_s": 8}, "depth"),
        ({"heartbeat_s": 50}, "no goal"),
    ],
)
def test_any_input_that_is_stale_or_from_the_future_stops_it(stale, cause):
    velocity, why = fed(**stale).output(10.1)
    assert velocity == STILL
    assert cause in why


@given(st.builds(Velocity, st.floats(), st.floats(), st.floats()))
def test_no_request_gets_past_the_limits(request):
    velocity, _ = fed(request).output(10.1)
    assert math.hypot(velocity.ahead_mps, velocity.left_mps) <= 0.5 + 1e-9
    assert abs(velocity.turn_radps) <= 1 + 1e-9


def test_stop_latches_and_reset_resumes_nothing():
    gate = fed()
    gate.stop()
    gate.request(WALK, 10.05)
    assert gate.output(10.1) == (STILL, STOP_PRESSED)
    gate.reset()
    assert gate.output(10.1) == (STILL, None)

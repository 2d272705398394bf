import math
from dataclasses import replace
from threading import Event
from types import SimpleNamespace

import pytest
import shapely

import model_searches
from model_scripts import playing, select
from stages import put, rig_in, two_rooms
from tandem.dialogue import Reading
from tandem.geometry import Pose
from tandem.sensing import Percept
from tandem_planner.decisions import Decision, GiveUp, NotFound
from tandem_planner.findings import Evidence
from tandem_planner.mission import Mission
from tandem_planner.navigators import NAVIGATORS
from tandem_planner.settings import PlannerSettings
from tandem_sim.labels import LabelDetector
from tandem_sim.scene import Opening


def flat(furniture, open_plan=False):
    """A green backpack in the bedroom, and none in the kitchen."""
    scene = two_rooms()
    if open_plan:
        scene.openings[:] = [Opening((4, 0.1), (4, 3.9), door=False)]
    put(scene, furniture, "stove", 0.5, 3.3)
    put(scene, furniture, "fridge", 0.5, 0.6)
    put(scene, furniture, "bed", 6.9, 3.2, math.pi, size=(2.0, 1.4, 0.8))
    put(scene, furniture, "backpack", 7.5, 0.5, math.pi, colour="green")
    return rig_in(scene, furniture, Pose(5.5, 1.5), seed=2)


def search(rig, goal, *answers, agent="belief", navigator=None, **limits):
    """Offers get the `answers` in turn; other questions get none that helps."""
    agent, replies = NAVIGATORS[agent], iter(answers)
    settings = agent.settings(PlannerSettings(limits={"questions": 10 * bool(answers)} | limits))

    def ask(question, wording, deadline):
        return next(replies, None) if question.text else "I have no idea, sorry"

    mission = Mission(goal, rig.roles(SimpleNamespace(ask=ask)), settings, Event())
    return mission.run(navigator or agent.rules(settings))


def offers(outcome):
    return [exchange.wording for exchange in outcome.exchanges if exchange.question.text]


@pytest.mark.parametrize("open_plan", [False, True], ids=["walled", "open plan"])
def test_it_searches_the_named_room_and_reports_its_evidence(furniture, open_plan):
    outcome = search(flat(furniture, open_plan), "Find the backpack in the kitchen")
    evidence = outcome.evidence
    assert outcome.verdict == "not_found"
    assert evidence.rooms_searched == 1
    assert evidence.floor_m2 == pytest.approx(16, abs=7 if open_plan else 4)
    assert evidence.coverage > 0.65 > 0.4 > evidence.miss_chance
    assert [other.differs for other in evidence.look_alikes] == [Reading(room="bedroom")]
    for words in ("no backpack in the kitchen", "one in the bedroom", "above the camera"):
        assert words in outcome.reason


def test_a_yes_to_the_one_seen_elsewhere_leads_there(furniture):
    rig = flat(furniture)
    outcome = search(rig, "Find the backpack in the kitchen", "Oh yes, that's it")
    assert offers(outcome) == [
        "There is no backpack in the kitchen, but I saw one in the bedroom. Is that it?"
    ]
    assert (outcome.verdict, outcome.evidence.goal.room) == ("found", "kitchen")
    assert shapely.Point(rig.body.true_pose.xy).distance(shapely.Point(7.5, 0.5)) < 1.7


def test_a_wrong_colour_is_offered_and_a_refusal_ends_the_search(furniture):
    outcome = search(flat(furniture), "Find the red backpack in the bedroom", "No", "Don't bother")
    assert offers(outcome) == [
        "There is no red backpack in the bedroom, but I saw a green one. Is that it?",
        "Shall I search elsewhere?",
    ]
    assert outcome.verdict == "not_found"


def test_told_to_look_elsewhere_it_searches_the_rest_and_says_so(furniture):
    rig = flat(furniture)
    outcome = search(rig, "Find the guitar in the bedroom", "Go ahead")
    assert offers(outcome) == ["There is no guitar in the bedroom. Shall I search elsewhere?"]
    assert (outcome.verdict, outcome.evidence.rooms_searched) == ("not_found", 2)


@pytest.mark.parametrize(
    ("goal", "limits"),
    [("the guitar in the kitchen", {"path_m": 2}), ("the guitar in the bathroom", {"path_m": 8})],
    ids=["out of budget", "no such room"],
)
def test_without_the_evidence_it_gives_up(furniture, goal, limits):
    assert search(flat(furniture), goal, **limits).verdict == "gave_up"


def test_no_navigator_can_declare_it_without_the_evidence(furniture):
    steps = iter([NotFound(), NotFound(), GiveUp()])
    hasty = SimpleNamespace(decide=lambda _: Decision(next(steps), "Not there."))
    outcome = search(flat(furniture), "the guitar in the kitchen", navigator=hasty)
    assert (outcome.verdict, outcome.evidence) == ("gave_up", None)


def test_a_search_that_a_limit_ended_is_never_not_found(furniture):
    def spent_at_the_end(situation):
        decision = rules.decide(situation)
        return (
            Decision(GiveUp(spent=True), "Too far.") if decision.action == NotFound() else decision
        )

    rules = NAVIGATORS["belief"].rules(PlannerSettings(limits={"questions": 0}))
    navigator = SimpleNamespace(decide=spent_at_the_end)
    outcome = search(flat(furniture), "the guitar in the kitchen", navigator=navigator)
    assert (outcome.verdict, outcome.reason) == ("gave_up", "Too far.")


def test_a_search_of_hours_ago_is_no_evidence(furniture):
    rig, goal = flat(furniture), "the guitar in the bedroom"
    assert search(rig, goal).verdict == "not_found"
    assert search(rig, goal, path_m=0.3).verdict == "not_found"
    rig.body.time_s += 3 * 3600
    assert search(rig, goal, path_m=0.3).verdict == "gave_up"


def test_what_was_seen_long_ago_is_seen_again_before_it_is_found(furniture):
    rig = flat(furniture)
    assert search(rig, "the backpack").verdict == "found"
    rig.grounder._detector = SimpleNamespace(detect=lambda *_: Percept((), {}))
    rig.body.time_s += 100
    assert search(rig, "the backpack", path_m=8).verdict != "found"


def test_one_sure_sighting_is_not_enough_for_found(furniture, monkeypatch):
    rig, slips, detect = flat(furniture), [], LabelDetector.detect

    def slip_once(detector, frame, watch):
        percept = detect(detector, frame, watch)
        others = [found for found in percept.detections if found.category == "backpack"]
        if others and not slips:
            slips.append(replace(others[0], category="suitcase", score=0.98))
            return replace(percept, detections=tuple(slips))
        return replace(percept, detections=())

    monkeypatch.setattr(LabelDetector, "detect", slip_once)
    assert search(rig, "the suitcase", path_m=25).verdict != "found"
    assert slips


def test_a_copy_in_the_wrong_room_is_not_visited_again_as_time_passes(furniture):
    rig, reasons = flat(furniture), []
    assert search(rig, "the backpack").verdict == "found"
    rig.body.time_s += 100
    rules = NAVIGATORS["belief"].rules(PlannerSettings(limits={"questions": 0}))

    def decide(situation):
        reasons.append((decision := rules.decide(situation)).reason)
        return decision

    outcome = search(rig, "the backpack in the kitchen", navigator=SimpleNamespace(decide=decide))
    assert outcome.verdict == "not_found"
    assert not [reason for reason in reasons if "backpack" in reason]


def test_it_reports_a_closed_door_that_it_could_not_look_behind(furniture):
    scene = two_rooms()
    put(scene, furniture, "bed", 6.9, 3.2, math.pi, size=(2.0, 1.4, 0.8))
    put(scene, furniture, "door", 4.05, 2, size=(0.1, 0.9, 2.05))
    outcome = search(rig_in(scene, furniture, Pose(6, 1.5), seed=2), "the guitar in the bedroom")
    assert outcome.verdict == "not_found"
    assert "behind a closed door" in outcome.evidence.unseen


@pytest.mark.mllm
@pytest.mark.parametrize("navigator", ["tandem", "dynavlm"])
def test_a_hasty_model_is_refused_until_the_room_is_searched(furniture, navigator):
    def absent(request):
        return select(request) | {"absent": True, "stop": 0, "candidate": "none"}

    stage = model_searches.flat(furniture)
    script = playing(plan={"action": "NOT_FOUND"}, select=absent)
    done = model_searches.search(
        stage, navigator, script, "the guitar in the kitchen", limits={"questions": 0}
    )
    prompts = [r.text for r in done.server.requests if r.purpose in {"plan", "select"}]
    assert (done.record["verdict"], done.record["fallback_steps"]) == ("not_found", 0)
    assert any("too soon for NOT FOUND" in reason for reason in done.reasons())
    assert any("wide open" in text and "; unsearched" in text for text in prompts)


def test_a_search_counts_for_the_next_goal_only_if_that_kind_was_watched_for(furniture):
    rig = flat(furniture)
    search(rig, "the guitar in the bedroom")
    before = rig.executor.patches(0.3)
    for wanted, share in (("vase", (0.5, 1)), ("trombone", (0, 0.4))):
        rig.grounder.watch_for(wanted, (), afresh=True)
        rig.sleep(0.6)
        searched_m2 = sum(patch.searched_m2 for patch in rig.executor.patches(0.3))
        assert share[0] < searched_m2 / sum(patch.searched_m2 for patch in before) < share[1]


def test_one_look_decides_sooner_and_on_less(furniture):
    rigs = flat(furniture), flat(furniture)
    hasty = search(rigs[0], "the vase in the kitchen", agent="one-look")
    thorough = search(rigs[1], "the vase in the kitchen")
    assert hasty.verdict == thorough.verdict == "not_found"
    assert hasty.evidence.coverage < thorough.evidence.coverage
    assert rigs[0].body.path_m < rigs[1].body.path_m


@pytest.mark.parametrize(
    ("rooms", "miss", "left", "enough"),
    [(1, 0.09, 0.08, True), (1, 0.14, 0.1, False), (1, 0.14, 0, True), (0, 0, 0, False)],
)
def test_the_rule_needs_the_room_and_forgives_what_cannot_be_seen(rooms, miss, left, enough):
    assert Evidence(Reading("mug"), rooms, 10, 0.9, miss, left, 0).suffices(0.1) is enough

import json
import multiprocessing
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from click.testing import CliRunner

from model_server import refusal, serving
from stages import write_flat
from tandem.errors import BadInput
from tandem_bench.bench import _played, bench
from tandem_bench.ledger import open_ledger
from tandem_bench.plan import Plan, for_benchmark
from tandem_bench.playing import Job, WorkerDied, draw_episode, play_all
from tandem_bench.report import write_report
from tandem_bench.suites import SUITES
from tandem_cli.bench import _table
from tandem_cli.main import tandem
from tandem_run.settings import Settings
from waiting import until

SHORT = {"planner": {"limits": {"path_m": 6.0}}}
AGENTS = ["belief", "first-match"]


def lines(folder):
    path = folder / "episodes.jsonl"
    return path.read_text().split("\n")[:-1] if path.exists() else []


def results(folder):
    return [json.loads(line) | {"cpu_s": None} for line in lines(folder)]


@pytest.fixture(scope="module")
def scenes(tmp_path_factory, furniture):
    flat = Path(write_flat(tmp_path_factory.mktemp("my scenes")))
    return str(flat.rename(flat.with_name("<b>it's a flat.json")))


@pytest.fixture(scope="module")
def run(scenes):
    def run(out, **choices):
        usual = {"scenes": scenes, "episodes": 3, "per_scene": 2, "perception": "labels"}
        usual |= {"agents": AGENTS, "oracle_error": 0.3, "settings": Settings(**SHORT), "jobs": 1}
        return bench(out=out, **usual | choices)

    return run


@pytest.fixture(scope="module")
def reference(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("a run")
    return SimpleNamespace(folder=folder, summary=run(folder), results=results(folder))


@pytest.fixture
def copy(reference, tmp_path):
    return shutil.copytree(reference.folder, tmp_path / "copy")


@pytest.fixture
def plan(scenes):
    return Plan("instance", scenes, "all", 0, 2, "labels", Settings(**SHORT))


def test_every_agent_gets_the_same_episodes(reference):
    records = reference.results
    assert [(r["episode"], r["agent"]) for r in records] == [
        (n, agent) for n in range(3) for agent in AGENTS
    ]
    assert [(r["seed"], r["draw"]) for r in records[::2]] == [(0, 0), (0, 1), (1, 0)]
    assert [r["shortest_m"] for r in records[::2]] == [r["shortest_m"] for r in records[1::2]]
    assert all(r["closest_m"] <= r["distance_m"] for r in records)
    assert all([q["type"] for q in r["asked"]] == r["questions"] for r in records)
    assert reference.summary["off_protocol"] == ["planner.limits.path_m"]


def test_a_failures_command_replays_it_exactly(reference, tmp_path):
    failure = next(f for f in reference.summary["failures"] if f["episode"] == 1)
    words = [*shlex.split(failure["replay"])[1:], "--json", "--out", str(tmp_path)]
    again = json.loads(CliRunner().invoke(tandem, words).stdout)
    first = reference.results[2 + AGENTS.index(failure["agent"])]
    assert {key: again[key] for key in first} | {"cpu_s": None, "episode": 1} == first


@pytest.mark.browser
def test_the_report(reference, open_page):
    page, summary = open_page(reference.folder / "report.html"), reference.summary
    assert page.inner_text("h1").endswith("<b>it's a flat.json")
    assert "simulated detector" in page.inner_text("header")
    success = summary["agents"]["belief"]["metrics"]["SR@1.5"]
    assert page.inner_text("#results tbody td:nth-of-type(2)").split() == [
        f"{success['mean']:.1f}",
        f"{success['low']:.1f}–{success['high']:.1f}",
    ]
    assert page.locator("#cost circle").count() == len(AGENTS)
    commands = page.locator("#failures code").all_text_contents()
    assert sorted(commands) == sorted(failure["replay"] for failure in summary["failures"])


def test_a_killed_run_and_a_killed_worker_lose_and_repeat_nothing(reference, run, scenes, tmp_path):
    command = [Path(sys.executable).with_name("tandem"), "bench", "--scenes", scenes, "--jobs", "2"]
    command += ["--episodes", "3", "--per-scene", "2", "--perception", "labels", "--out", tmp_path]
    command += ["--agents", ",".join(AGENTS), "--config", reference.folder / "replay.yaml"]
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: lines(tmp_path), 120)
            with pytest.raises(BadInput, match="another benchmark is running"):
                run(tmp_path)
            children = process.children()
        finally:
            process.kill()
    until(lambda: all(map(has_ended, children)), 10)
    kept = lines(tmp_path)[0]
    (tmp_path / "episodes.jsonl").write_text(f"{kept}\n{kept[:100]}")

    def kill_the_worker(done, total):
        if done == total - 1:
            for child in multiprocessing.active_children():
                child.kill()

    run(tmp_path, progress=kill_the_worker)
    assert results(tmp_path) == reference.results
    assert kept in lines(tmp_path)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_cluster_that_loses_a_worker_gives_the_same_results(reference, run, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        victim = psutil.Process(cluster.workers[0].pid)
        cluster.workers[0].auto_restart = False
        run(
            tmp_path,
            scheduler=cluster.scheduler_address,
            progress=lambda done, _: done == 2 and victim.kill(),
        )
        assert has_ended(victim)
    assert results(tmp_path) == reference.results


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"seed": 1}, "seed was 0, and is now 1"),
        ({"oracle_error": 0}, "simulator.oracle_error was 0.3"),
        ({"settings": Settings()}, "planner.limits.path_m was 6.0"),
        ({"perception": "pixels"}, "perception was labels"),
        ({"scenes": "home"}, "scenes was"),
        ({"agents": ["belief", "best"]}, "unknown navigator 'best'"),
        ({"agents": ["vlmnav"]}, "needs a model server"),
        ({"suite": "maze"}, "unknown suite 'maze'"),
        ({"split": "tuning"}, "holds one scene"),
    ],
)
def test_a_refused_run_changes_nothing(run, copy, change, cause):
    before = {path: path.read_bytes() for path in copy.iterdir()}
    with pytest.raises(BadInput, match=cause):
        run(copy, **change)
    assert {path: path.read_bytes() for path in copy.iterdir()} == before


def test_other_code_is_refused_in_the_folder_and_on_a_worker(run, copy, plan, monkeypatch):
    identity = plan.identity()
    monkeypatch.setattr("tandem_bench.plan._code", lambda: "edited")
    with pytest.raises(BadInput, match="Tandem's code was"):
        run(copy)
    with pytest.raises(BadInput, match="code is not the same on a worker"):
        play_all(plan, identity, [Job(0, "belief")])


def test_records_saved_on_windows_resume_and_a_damaged_line_is_named(reference, run, copy):
    path, stored = copy / "episodes.jsonl", lines(copy)
    path.write_text("\n".join(stored), encoding="utf-8-sig", newline="\r\n")
    assert run(copy)["agents"] == reference.summary["agents"]
    path.write_text("\n".join([stored[0], "{", *stored[2:]]))
    with pytest.raises(BadInput, match="line 2, is damaged"):
        run(copy)


def test_a_crash_is_a_failed_episode(plan, monkeypatch):
    monkeypatch.setattr("tandem_planner.baselines.AskFreely.choose", lambda *_: 1 / 0)
    ((record,),) = play_all(plan, plan.identity(), [Job(0, "ask-freely")])
    assert (record["verdict"], record["failure"]) == ("gave_up", "crashed")
    assert record["reason"] == "ZeroDivisionError: division by zero"
    assert record["questions"] == ["appearance", "region", "route"]


def test_an_episode_that_keeps_killing_its_worker_has_crashed(plan, tmp_path):
    from concurrent.futures import Future

    def submit(call):
        future = Future()
        future.set_result(call)
        return future

    def result(future):
        *_, forfeit = future.result().args
        if not forfeit:
            raise WorkerDied
        return future.result()()

    workers = SimpleNamespace(places=lambda: 1, submit=submit, result=result)
    with open_ledger(tmp_path, plan) as ledger:
        ((record,),) = _played(ledger, [Job(0, "belief")], workers)
    assert (record["failure"], record["path_m"]) == ("crashed", 0)


@pytest.mark.mllm
def test_a_failing_model_never_falls_back(plan):
    with serving(lambda request: refusal("no")) as server:
        settings = Settings(mllm=server.settings(fallback=True))
        plan = replace(plan, settings=for_benchmark(settings, "instance", None))
        ((record,),) = play_all(plan, plan.identity(), [Job(0, "dynavlm")])
    assert (record["failure"], record["fallback_steps"]) == ("model failed", 0)
    assert record["model_failures"] == 3


def test_tuning_and_held_out_scenes_never_meet(plan, scenes):
    many = Path(scenes).with_name("many.jsonl")
    many.write_text((Path(scenes).read_text() + "\n") * 42)

    def seeds(source, split, seed):
        own = replace(plan, scenes=str(source), split=split, seed=seed)
        return {own.scene_seed(episode) for episode in range(200)}

    for source in ("home", many):
        sets = [seeds(source, split, seed) for split in ("tuning", "held-out") for seed in (0, 1)]
        assert len(set.union(*sets)) == 400
    assert {seed % 42 for seed in seeds(many, "tuning", 7)} == set(range(21))
    assert {seed % 42 for seed in seeds(many, "held-out", 7)} == set(range(21, 42))


def test_a_house_without_an_episode_gives_way_to_another(plan, scenes):
    flat, path = json.loads(Path(scenes).read_text()), Path(scenes).with_name("three.jsonl")
    closet = {"rooms": flat["rooms"][:1], "walls": []}
    closet = json.dumps(closet).replace("4", "2")
    path.write_text("\n".join([closet, json.dumps(flat), closet]))
    (episode,) = draw_episode(replace(plan, scenes=str(path)), 0)
    assert episode.world.scene.name == "three.jsonl#1"


@pytest.fixture(scope="module", params=[("not-found", "belief"), ("sequence", "no-memory")])
def other_suite(request, tmp_path_factory, furniture):
    """Played in this process, and given only three seconds a goal, so that each fails."""
    (suite, agent), folder = request.param, tmp_path_factory.mktemp("suite")
    flat = Path(write_flat(folder))
    flat.write_text(flat.read_text().replace('"x": 8', '"x": 14'))
    settings = for_benchmark(Settings(planner={"limits": {"time_s": 3}}), suite, None)
    plan = Plan(suite, str(flat), "all", 0, 5, "labels", settings)
    with open_ledger(folder / "run", plan) as ledger:
        for records in play_all(plan, plan.identity(), [Job(0, agent), Job(1, agent)]):
            ledger.add(records)
        return SimpleNamespace(records=ledger.records, summary=write_report(ledger, [agent]))


def test_the_other_suites_have_a_page_and_a_table_of_their_own(other_suite):
    summary = other_suite.summary
    page, table = Path(summary["report"]).read_text(), _table(summary)
    assert {"not-found": "The factors of REV-SPL", "sequence": "within 5 m"}[
        summary["suite"]
    ] in page
    assert "When and where each type is asked" not in page
    assert page.count("<code>tandem demo") == len(other_suite.records)
    for measure in SUITES[summary["suite"]].headline:
        assert f">{measure.name}</th>" in page
        assert f"\n{measure.name} " in table


def test_the_other_suites_failures_replay_exactly(other_suite, tmp_path):
    summary, first = other_suite.summary, [r for r in other_suite.records if r["episode"] == 1]
    assert summary["off_protocol"] == ["planner.limits.time_s"]
    assert {failure["cause"].split(":")[0] for failure in summary["failures"]} == {"gave up"}
    words = [*shlex.split(summary["failures"][-1]["replay"])[1:], "--json", "--out", str(tmp_path)]
    again = json.loads(CliRunner().invoke(tandem, words).stdout)
    unlike = {"cpu_s": None, "episode": 1}
    assert [r | unlike for r in first] == [
        {key: goal[key] for key in first[0]} | unlike for goal in again.get("goals", [again])
    ]

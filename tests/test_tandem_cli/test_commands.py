import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numba
import numpy as np
import pytest
from PIL import Image

from tandem_cli.main import _Interrupter

TANDEM = str(Path(sys.executable).with_name("tandem"))
LENS = ["--intrinsics", "60,60,32,24"]


def tandem(*arguments, cwd=None, text="", **environment):
    return subprocess.run(
        [TANDEM, *arguments],
        input=text,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        timeout=300,
    )


def wait_for(condition):
    give_up = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


def test_parse_answers_each_line_of_a_windows_file():
    done = tandem("parse", "confirmation", text="\ufeffyep\r\n\r\nno, the red one\r\n")
    readings = [json.loads(line) for line in done.stdout.splitlines()]
    assert [(r["yes"], r["colour"]) for r in readings] == [
        (True, None),
        (None, None),
        (False, "red"),
    ]
    assert list(readings[0]) == ["category", "colour", "room", "near", "turn", "yes", "excluded"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["demo", ""], "goal is empty"),
        (["demo", "hello there"], "names nothing"),
        (["demo", "--scene", "castle"], "choose home, office"),
        (["demo", "--scene", "gone.json"], "no scene file gone.json"),
        (["demo", "--scene", "broken.json"], "broken.json"),
        (["demo", "--scene", "broken.jsonl.gz"], "broken.jsonl.gz"),
        (["demo", "--navigator", "psychic"], "choose from belief"),
        (["demo", "--seed", "-1"], "--seed"),
        (["demo", "--config", "gone.yaml"], "gone.yaml"),
        (["demo", "--perception", "labels", "--out", "broken.json"], "cannot write"),
        (["look", "colour.png", "small.png", *LENS], "64 x 48, but small.png is 32 x 24"),
        (["look", "depth.png", "colour.png", *LENS], "colour image first"),
        (["look", "colour.png", "colour.png", *LENS], "not a depth image"),
        (["look", "colour.png", "broken.json", *LENS], "cannot read broken.json"),
        (["look", "colour.png", "depth.png", "--intrinsics", "1,2"], "four numbers"),
        (["look", "colour.png", "depth.png", "--intrinsics", "60,nan,32,24"], "focal"),
        (["find", "--picture", "broken.json"], "not a readable JPEG or PNG"),
        (["parse", "joke", "hi"], "'goal', 'appearance'"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, list) else "",
)
def test_bad_input_gets_one_line_and_status_2(tmp_path, arguments, cause):
    for name in ("broken.json", "broken.jsonl.gz"):
        (tmp_path / name).write_text('{"rooms": [')
    Image.new("RGB", (64, 48)).save(tmp_path / "colour.png")
    for name, shape in (("depth.png", (48, 64)), ("small.png", (24, 32))):
        Image.fromarray(np.full(shape, 900, np.uint16)).save(tmp_path / name)
    done = tandem(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "runs").exists()


def test_the_user_plays_the_person_and_json_stands_alone(tmp_path):
    (tmp_path / "eager.yaml").write_text("planner: {prices: {region: 0}, limits: {time_s: 25}}")
    options = ["--perception", "labels", "--oracle", "terminal", "--config", "eager.yaml", "--json"]
    done = tandem("demo", "the", "vase", *options, cwd=tmp_path, text="in teh kitchn\n")
    record = json.loads(done.stdout)
    folder = (tmp_path / record["report"]).parent
    assert (done.returncode, record["verdict"], record["questions"][0]) == (1, "gave_up", "region")
    assert "You mean the" in done.stderr
    assert '"reading": {"room": "kitchen"}' in (folder / "events.jsonl").read_text()
    assert Image.open(folder / "briefing.png").width > 800


def test_ctrl_c_during_compiled_code_is_an_interrupt_and_no_crash():
    @numba.njit
    def busy(count):
        return np.sin(np.arange(count)), np.zeros(1)

    def signalled():
        signal.setitimer(signal.ITIMER_REAL, 0.01)
        busy(3_000_000)
        time.sleep(5)

    busy(1)
    usual = signal.signal(signal.SIGALRM, _Interrupter())
    try:
        with pytest.raises(KeyboardInterrupt):
            signalled()
    finally:
        signal.signal(signal.SIGALRM, usual)


def test_ctrl_c_keeps_the_report(tmp_path):
    command = [TANDEM, "demo", "a ukulele", "--perception", "labels", "--out", tmp_path]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        wait_for(lambda: len(list(tmp_path.glob("frames/*"))) > 9)
        process.send_signal(signal.SIGINT)
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 1
    assert "Traceback" not in output
    assert "interrupted" in (tmp_path / "report.html").read_text()


def fake_apt(tmp_path, script):
    (tmp_path / "apt-get").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "apt-get").chmod(0o755)
    return {"PATH": f"{tmp_path}:{os.environ['PATH']}", "XDG_CACHE_HOME": str(tmp_path / "cache")}


def test_a_failed_download_gets_one_line_and_leaves_no_cache(tmp_path):
    done = tandem("demo", cwd=tmp_path, **fake_apt(tmp_path, "echo 'E: no mirror' >&2; exit 100"))
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    assert "could not download sweethome3d-furniture (E: no mirror)" in done.stderr.splitlines()[-1]
    assert not list((tmp_path / "cache/tandem").iterdir())


def test_ctrl_c_during_the_download_leaves_no_cache(tmp_path):
    environment = os.environ | fake_apt(tmp_path, "touch half.deb; exec sleep 60")
    with subprocess.Popen(
        [TANDEM, "demo"], cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        wait_for(lambda: list(tmp_path.glob("cache/**/half.deb")))
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=60)[1].endswith("tandem: interrupted\n")
    assert not list((tmp_path / "cache/tandem").iterdir())

"""SmolVLM behind a real server. It cannot navigate, so this shows only that nothing breaks."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from stages import write_flat
from tandem.errors import Unavailable
from tandem_llm.client import check_model
from tandem_llm.settings import ModelSettings
from tandem_run.demo import demo
from tandem_run.runs import read_run
from tandem_run.settings import Settings
from waiting import until

pytestmark = [pytest.mark.mllm, pytest.mark.models]

CALLS = 4


def one_tile_a_picture(folder):
    """The model, set to read a picture whole. As published it cuts each into 13 tiles."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache("HuggingFaceTB/SmolVLM-256M-Instruct", "config.json")
    if not isinstance(config, str):
        pytest.skip("SmolVLM is not downloaded: `make assets` fetches it")
    for file in Path(config).parent.iterdir():
        if file.name == "preprocessor_config.json":
            settings = json.loads(file.read_text()) | {"do_image_splitting": False}
            (folder / file.name).write_text(json.dumps(settings))
        else:
            (folder / file.name).symlink_to(file)
    return str(folder)


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    from tandem_llm.pretrained import choose_device, fastest_dtype

    dtype = str(fastest_dtype(choose_device("cpu"))).removeprefix("torch.")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    name = one_tile_a_picture(tmp_path_factory.mktemp("smolvlm"))
    command = [Path(sys.executable).with_name("transformers"), "serve", name, "--device", "cpu"]
    command += ["--host", "127.0.0.1", "--port", str(port), "--dtype", dtype]
    model = ModelSettings(url=f"http://127.0.0.1:{port}", model=name, timeout_s=300, retries=0)

    def answers():
        assert server.poll() is None, "the server has ended"
        try:
            return check_model(model.model_copy(update={"reply_tokens": 16}))
        except Unavailable:
            return None

    with subprocess.Popen(command, env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"}) as server:
        try:
            until(answers, 400)
            yield model
        finally:
            server.terminate()


@pytest.mark.parametrize(("navigator", "purpose"), [("tandem", "plan"), ("dynavlm", "review")])
def test_a_real_model_is_consulted_for_several_steps(served, navigator, purpose, tmp_path):
    model = served.model_dump() | {"calls_per_goal": CALLS, "reply_tokens": 32}
    record = demo(
        "a suitcase",
        scene=write_flat(tmp_path),
        perception="labels",
        navigator=navigator,
        settings=Settings(mllm=model, planner={"limits": {"time_s": 90, "questions": 0}}),
        out=tmp_path / "run",
    )
    calls = read_run(tmp_path / "run").of("model")
    assert (record["collisions"], record["model_calls"]) == (0, len(calls))
    assert sum(call["purpose"] == purpose and not call["repair"] for call in calls) >= 2
    assert all(call["reply"] and not call["estimated"] for call in calls)
    assert record["path_m"] > 0.3

import json
import logging
import time
from threading import Event, Timer

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import create_model

from model_server import HANG, MODEL, SERVERS, Raw, completion, in_turn, refusal, serving
from tandem.errors import BadInput, Cancelled, ModelFailure, Unavailable
from tandem_llm.client import check_model
from tandem_llm.consultant import Consultant
from tandem_llm.dialects import key_for
from tandem_llm.prompting import Prompt
from tandem_llm.replies import Form, Score, Sentence, Unusable, one_of, read_reply
from tandem_llm.settings import ModelSettings
from tandem_llm.transport import MAX_BODY_BYTES

pytestmark = pytest.mark.mllm

Pick = create_model(
    "Pick", __base__=Form, why=(Sentence, ""), cell=(one_of(["A1", "B2"]), ...), sure=(Score, 50)
)
GOOD = {"why": "It is clear.", "cell": "B2", "sure": 80}
PROMPT = Prompt("pick", "Pick a cell.", (np.zeros((900, 1600, 3), np.uint8),))
KEY = "sk-very-secret-0123456789"
TOO_LARGE, GZIPPED = " " * (MAX_BODY_BYTES + 1), {"Content-Encoding": "gzip"}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("TANDEM_MLLM_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"):
        monkeypatch.delenv(name, raising=False)


def consultant_of(server, calls=None, /, **settings):
    client = check_model(server.settings(**settings))
    return Consultant(client, (calls if calls is not None else []).append)


def ask(consultant, check=lambda: None):
    return consultant.ask(PROMPT, Pick, check)


@pytest.mark.parametrize("kind", SERVERS)
@pytest.mark.parametrize("named", [True, False])
def test_each_server_gets_requests_that_it_takes(kind, named):
    with serving(in_turn(GOOD), kind=kind) as server:
        consultant = consultant_of(server, server=kind if named else "auto")
        before = len(server.received)
        assert ask(consultant).cell == "B2"
    assert len(server.received) == before + 1, "its quirks were learnt by the trial call"
    assert server.requests[0].pictures[0].shape == (648, 1152, 3)
    assert server.requests[0].choices("cell") == ["A1", "B2"]
    assert (consultant.usage.calls, consultant.usage.tokens) == (1, 110)


def test_a_model_that_must_think_gets_room_for_it_and_its_thoughts_are_counted():
    reply = completion(json.dumps(GOOD))
    reply.body["usage"]["total_tokens"] = 900
    with serving(in_turn(reply), kind="gemini") as server:
        consultant = consultant_of(server, server="gemini", reply_tokens=100)
        ask(consultant)
    assert (server.requests[0].body["max_tokens"], consultant.usage.tokens) == (4100, 900)


def test_a_gzipped_reply_is_read():
    with serving(in_turn(Raw(200, completion(json.dumps(GOOD)).body, GZIPPED))) as server:
        assert ask(consultant_of(server)).cell == "B2"


def test_a_server_without_structured_output_is_asked_without():
    def script(request):
        return refusal("response_format is unavailable") if request.purpose else GOOD

    with serving(script) as server:
        assert ask(consultant_of(server)).cell == "B2"


@pytest.mark.parametrize(
    "text",
    [
        '<think>{"cell": "A1"} perhaps?</think>\n{"cell": "B2"}',
        'Not {"cell": "A1"}, surely.\n</think>\n\n{"cell": "B2"}',
        'Here you are:\n```json\n{"cell": "B2",}\n```\nAnything else?',
        "{'cell': ' b2 ', why: null, sure: 80.0}",
        '[{"cell": "B2", "extra": 1}]',
    ],
)
def test_a_reply_is_found_among_thoughts_and_prose(text):
    assert read_reply(text, Pick).cell == "B2"


@given(st.text(max_size=60) | st.text('{}[]":,cel B2\\', max_size=40))
def test_any_text_is_a_valid_form_or_unusable(text):
    try:
        assert read_reply(text, Pick).cell in {"A1", "B2"}
    except Unusable as error:
        assert str(error).isprintable()  # noqa: PT017


def test_free_text_is_one_short_printable_line():
    why = read_reply(json.dumps(GOOD | {"why": "a\x1b[2J\nb\u202e" + "c" * 900}), Pick).why
    assert (why[:8], len(why), why.isprintable()) == ("a [2J b ", 200, True)


BAD = {
    "empty": (completion(""), "empty"),
    "null": (completion(None, reasoning_content="Hmm"), "empty"),
    "only thoughts": ('<think>{"cell": "A1"}', "empty"),
    "truncated": (completion('{"cell": "A1", "sure": 1', "length"), "cut off"),
    "prose": ("I would go left.", "not one JSON object"),
    "two minds": ('[{"cell": "A1"}, {"cell": "B2"}]', "not one JSON object"),
    "no such cell": ({"cell": "Z9"}, "'Z9' is not one of A1, B2"),
    "out of range": ({"cell": "A1", "sure": 1e30}, "sure"),
    "a fraction": ({"cell": "A1", "sure": 0.9}, "whole number"),
    "endless": ("[" * 7000, "not one JSON object"),
}


@pytest.mark.parametrize(("reply", "cause"), BAD.values(), ids=BAD)
def test_a_bad_reply_gets_one_repair(reply, cause):
    with serving(in_turn(reply, GOOD, reply)) as server:
        consultant = consultant_of(server, calls := [])
        assert ask(consultant).cell == "B2"
        with pytest.raises(ModelFailure, match=cause):
            ask(consultant)
    assert cause in server.requests[1].repair
    assert [(call.repair, bool(call.problem)) for call in calls] == [
        *[(False, True), (True, False)],
        *[(False, True), (True, True)],
    ]
    assert (consultant.usage.calls, consultant.usage.failures) == (4, 1)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (completion(None, refusal="I will not."), "refused: I will not"),
        (completion(json.dumps(GOOD), "content_filter"), "content filter"),
        (Raw(200, "<html>Sign in</html>"), "not JSON"),
        (Raw(200, {"choices": []}), "holds no reply"),
        (Raw(200, {"error": {"message": "Overloaded"}}), "Overloaded"),
        (Raw(403, [{"error": {"message": "Billing is off"}}]), "403: Billing is off"),
        (refusal("max_tokens is too large for the context length"), "context length"),
        (Raw(307, "", {"Location": "/v1/chat/completions"}), "307"),
        (Raw(200, TOO_LARGE), "over 10,000,000 bytes"),
        (Raw(200, TOO_LARGE, GZIPPED), "over 10,000,000 bytes"),
        (Raw(500, TOO_LARGE, {"Content-Length": 10**12}), "over 10,000,000 bytes"),
    ],
)
def test_what_asking_again_would_not_mend_fails_at_once(reply, cause):
    with serving(in_turn(reply)) as server, pytest.raises(ModelFailure, match=cause):
        ask(consultant_of(server))
    assert len(server.requests) == 1


def test_a_rate_limit_is_waited_out_but_not_for_ever():
    busy = Raw(429, {"error": {"message": "Slow down"}}, {"retry-after-ms": 150})
    with serving(in_turn(busy, busy, GOOD, busy)) as server:
        consultant, began_s = consultant_of(server), time.monotonic()
        assert ask(consultant).cell == "B2"
        assert time.monotonic() - began_s > 0.3
        with pytest.raises(ModelFailure, match="429: Slow down"):
            ask(consultant)
    assert len(server.requests) == 6


@pytest.mark.parametrize("reply", [HANG, Raw(429, {}, {"Retry-After": 100})], ids=["hang", "429"])
def test_the_time_limit_covers_retries_too(reply):
    with serving(in_turn(reply)) as server:
        client = check_model(server.settings())
        client.settings, began_s = server.settings(timeout_s=0.5), time.monotonic()
        with pytest.raises(ModelFailure, match=r"within 0\.5 s"):
            ask(Consultant(client))
    assert time.monotonic() - began_s < 20


def test_cancelling_ends_the_wait_and_hangs_up():
    cancel = Event()

    def script(_):
        Timer(0.1, cancel.set).start()
        return HANG

    def check():
        if cancel.is_set():
            raise Cancelled("cancelled")

    with serving(script) as server:
        with pytest.raises(Cancelled):
            ask(consultant_of(server), check)
        assert server.hung_up.wait(20)


@pytest.mark.parametrize(
    ("cap", "usage", "calls"),
    [
        ({"calls_per_goal": 3}, (100, 10), 3),
        ({"tokens_per_goal": 200}, (100, 10), 2),
        ({"tokens_per_goal": 1500}, None, 2),
    ],
)
def test_caps_hold_also_where_the_server_counts_nothing(cap, usage, calls):
    with serving(in_turn(completion("?", usage=usage))) as server:
        consultant = consultant_of(server, **cap)
        for _ in range(2):
            with pytest.raises(ModelFailure):
                ask(consultant)
        with pytest.raises(ModelFailure, match="cap of"):
            ask(consultant)
    assert len(server.requests) == consultant.usage.calls == calls


def test_a_wrong_address_or_name_is_named():
    with serving(in_turn(GOOD)) as server:
        with pytest.raises(BadInput, match=f"no model 'gpt' .choose from {MODEL}"):
            check_model(server.settings(model="gpt"))
        with pytest.raises(BadInput, match=r"/v2 does not serve .*404"):
            check_model(server.settings(url=server.url.replace("v1", "v2")))
        for spelling in (server.url[:-3], f"{server.url}/chat/completions/"):
            assert check_model(ModelSettings(url=spelling)).model == MODEL
    with pytest.raises(Unavailable, match=f"{server.url} cannot be used: the connection failed"):
        check_model(server.settings(retries=0))
    with pytest.raises(BadInput, match="no model is set"):
        check_model(ModelSettings())


def test_the_trial_call_finds_what_a_list_cannot_show():
    blind = refusal("image input is not supported")
    with serving(None, probe=blind) as server, pytest.raises(BadInput, match="image input"):
        check_model(server.settings())
    with serving(None, listing=Raw(404, "")) as server:
        assert check_model(server.settings()).model == MODEL


def test_a_key_goes_to_the_server_and_nowhere_else(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG, "tandem_llm")
    with serving(in_turn(refusal(f"Bad header {KEY}")), key=KEY) as server:
        with pytest.raises(BadInput, match="needs a key: put it in TANDEM_MLLM_KEY"):
            check_model(server.settings())
        monkeypatch.setenv("TANDEM_MLLM_KEY", f"{KEY}x")
        with pytest.raises(BadInput, match="refused the key") as wrong:
            check_model(server.settings())
        monkeypatch.setenv("TANDEM_MLLM_KEY", f"{KEY}\n")
        with pytest.raises(ModelFailure, match="Bad header") as echoed:
            ask(consultant_of(server, calls := []))
    assert KEY not in f"{wrong.value} {echoed.value} {calls} {caplog.text}"


def test_a_providers_key_and_the_librarys_telemetry_reach_no_other_server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_ORG_ID", KEY)
    with serving(None) as server:
        check_model(server.settings())
    headers = server.received[0].headers
    assert KEY not in str(headers)
    assert not {"x-stainless-os", "x-stainless-arch", "x-stainless-runtime"} & set(headers)
    assert key_for("https://api.openai.com/v1") == KEY
    assert key_for("https://api.openai.com.example/v1") is None


@pytest.mark.parametrize(
    "url",
    [f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}", KEY, "localhost:8000"],
)
def test_an_address_that_may_hold_a_key_is_refused_unquoted(url):
    with pytest.raises(BadInput, match="the model's URL") as raised:
        ModelSettings(url=url)
    assert KEY not in str(raised.value)

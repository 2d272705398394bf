"""A scripted OpenAI-compatible server on loopback. It knows nothing but the requests."""

import base64
import gzip
import io
import json
import select
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import numpy as np
from PIL import Image

from tandem_llm.settings import ModelSettings

MODEL = "scripted"
HANG = object()
"""A reply that never comes."""


@dataclass
class Raw:
    """A whole HTTP response."""

    status: int
    body: object
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", usage=(100, 10), **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    counts = usage and {"prompt_tokens": usage[0], "completion_tokens": usage[1]}
    return Raw(200, {"choices": [choice | {"finish_reason": finish}], "usage": counts})


def refusal(message, status=400, **more):
    return Raw(status, {"error": {"message": message, **more}})


@dataclass
class Request:
    body: dict
    headers: dict

    @property
    def purpose(self):
        return self.body.get("response_format", {}).get("json_schema", {}).get("name")

    @property
    def schema(self):
        return self.body["response_format"]["json_schema"]["schema"]

    @property
    def text(self):
        return self.body["messages"][0]["content"][-1]["text"]

    @property
    def repair(self):
        """What a second attempt is told, or None."""
        _, *later = self.body["messages"]
        return later[-1]["content"][-1]["text"] if later else None

    @property
    def pictures(self):
        urls = [part["image_url"]["url"] for part in self.body["messages"][0]["content"][:-1]]
        files = [base64.b64decode(url.removeprefix("data:image/jpeg;base64,")) for url in urls]
        return [np.array(Image.open(io.BytesIO(file))) for file in files]

    def choices(self, name):
        return self.schema["properties"][name]["enum"]


def _subset(schema, *keywords):
    """Whether a schema keeps to what a strict hosted server takes."""
    if not isinstance(schema, dict):
        return True
    closed = schema.get("type") != "object" or (
        schema.get("additionalProperties") is False
        and set(schema["required"]) == set(schema["properties"])
    )
    plain = not set(keywords) & set(schema)
    return closed and plain and all(_subset(value, *keywords) for value in schema.values())


def _openai(request):
    body = request.body
    if "max_tokens" in body:
        return refusal("Not supported with this model.", param="max_tokens")
    if body.get("temperature", 1) != 1:
        return refusal("Only the default value is supported.", param="temperature")
    if "chat_template_kwargs" in body:
        return refusal("Unknown parameter.", param="chat_template_kwargs")
    if not _subset(request.schema, "default", "maxLength"):
        return refusal("Invalid schema.", param="messages")
    return None


def _gemini(request):
    for name, message in (
        ("chat_template_kwargs", 'Unknown name "chat_template_kwargs": Cannot find field.'),
        ("reasoning_effort", "This model only works in thinking mode."),
    ):
        if name in request.body:
            return Raw(400, [{"error": {"code": 400, "message": message}}])
    return None if _subset(request.schema, "const", "maxLength") else refusal("Invalid argument.")


def _thinks_unless(switched_off):
    """Left on, thinking uses up the token cap, and the reply is empty."""

    def quirk(request):
        if switched_off(request.body) and "max_tokens" in request.body:
            return None
        return completion(None, "length", reasoning="Let me see")

    return quirk


_TEMPLATE = _thinks_unless(lambda b: b.get("chat_template_kwargs") == {"enable_thinking": False})
SERVERS = {
    "vllm": ("vllm", MODEL, _TEMPLATE),
    "llama.cpp": ("llamacpp", MODEL, _TEMPLATE),
    "ollama": (
        "library",
        f"{MODEL}:latest",
        _thinks_unless(lambda body: body.get("reasoning_effort") == "none"),
    ),
    "openai": ("system", MODEL, _openai),
    "gemini": ("google", f"models/{MODEL}", _gemini),
}
"""For each kind of server: the owner and id that it lists, and what it does with a request."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        owner, name, _ = SERVERS[self.server.kind]
        listing = Raw(200, {"data": [{"id": name, "owned_by": owner}]})
        self.send(self.refused("/v1/models") or self.server.listing or listing)

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(body, {name.lower(): value for name, value in self.headers.items()})
        server.received.append(request)
        reply = self.refused("/v1/chat/completions") or SERVERS[server.kind][2](request)
        if reply is None and request.purpose == "probe":
            reply = server.probe or {"ready": True}
        elif reply is None:
            server.requests.append(request)
            reply = server.script(request)
        if reply is HANG:
            select.select([self.connection], [], [], 120)  # Readable once the client hangs up.
            server.hung_up.set()
        elif isinstance(reply, Raw):
            self.send(reply)
        else:
            self.send(completion(reply if isinstance(reply, str) else json.dumps(reply)))

    def refused(self, path):
        if self.path != path:
            return Raw(404, "Not Found")
        given = self.headers["Authorization"].removeprefix("Bearer ")
        if self.server.key not in (None, given):
            return refusal(f"Incorrect API key provided: {given}", 401)
        return None

    def send(self, raw):
        content = (raw.body if isinstance(raw.body, str) else json.dumps(raw.body)).encode()
        if raw.headers.get("Content-Encoding") == "gzip":
            content = gzip.compress(content)
        with suppress(OSError):
            self.send_response(raw.status)
            for name, value in {"Content-Length": len(content), **raw.headers}.items():
                self.send_header(name, str(value))
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(content)


class Server(ThreadingHTTPServer):
    """`script` turns a `Request` into a dict, a text, a `Raw` response or `HANG`."""

    def __init__(self, script, kind="vllm", key=None, listing=None, probe=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.kind, self.key = script, kind, key
        self.listing, self.probe, self.hung_up = listing, probe, Event()
        self.received, self.requests = [], []
        """Every chat request, and those of them that reached the script."""
        self.url = f"http://127.0.0.1:{self.server_port}/v1"

    def settings(self, **changes):
        return ModelSettings(**{"url": self.url, "model": MODEL, **changes})

    def asked(self, purpose):
        return [request for request in self.requests if request.purpose == purpose]


def in_turn(*replies):
    """A script that gives these replies in order, and the last for ever after."""
    left = list(replies)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


@contextmanager
def serving(script, **options):
    with Server(script, **options) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()

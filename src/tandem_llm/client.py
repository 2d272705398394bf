"""The one client of an OpenAI-compatible server."""

import base64
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tandem.errors import BadInput, ModelFailure, Unavailable
from tandem.pictures import to_jpeg
from tandem_llm.dialects import Dialect
from tandem_llm.settings import KEY_VARIABLE, ModelSettings
from tandem_llm.transport import Check, Rejected, Send, Transport, complaint

Message = dict[str, Any]
_MOST_CHARACTERS = 100_000
_PROBE_SCHEMA = {
    "type": "object",
    "properties": {"ready": {"type": "boolean"}},
    "required": ["ready"],
    "additionalProperties": False,
}


@dataclass(frozen=True)
class Completion:
    """A reply as the server gave it."""

    text: str
    refusal: str | None
    truncated: bool
    prompt_tokens: int | None
    reply_tokens: int | None


def user_message(text: str, jpegs: Sequence[bytes] = ()) -> Message:
    """Pictures go first and inline, since not every server fetches a URL."""
    urls = (f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" for jpeg in jpegs)
    pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
    return {"role": "user", "content": [*pictures, {"type": "text", "text": text}]}


def check_model(
    settings: ModelSettings, check: Check = lambda: None, pictures: bool = True
) -> "ModelClient":
    """A client whose URL, key and model name work, and whose model takes `pictures` if asked.

    Raises `BadInput` or `Unavailable` with a line that names what is wrong.
    """
    client = ModelClient(settings)
    client.connect(check, pictures)
    return client


class ModelClient:
    """Finds the model on its server, and gets completions from it, or `ModelFailure`."""

    def __init__(self, settings: ModelSettings) -> None:
        if settings.url is None:
            raise BadInput("no model is set: give --mllm-url, mllm_url:= or the setting mllm.url")
        self.settings, self.url, self.model = settings, settings.url, settings.model or ""
        self._http, self._dialect = Transport(settings.url), Dialect(settings)

    @property
    def server(self) -> str:
        """The kind of server, once `connect` has seen it."""
        return self._dialect.server

    def connect(self, check: Check = lambda: None, pictures: bool = True) -> None:
        """Find the model in the server's list, and make one small call to it."""
        grey = [to_jpeg(np.full((64, 64, 3), 128, np.uint8))] if pictures else []
        try:
            self._find_model(check)
            probe = user_message('Reply with the JSON {"ready": true}.', grey)
            self.complete([probe], "probe", _PROBE_SCHEMA, check)
        except Rejected as error:
            raise self._diagnosis(error) from None
        except ModelFailure as error:
            raise Unavailable(f"the model at {self.url} cannot be used: {error}") from None

    def complete(
        self, messages: Sequence[Message], name: str, schema: dict[str, Any], check: Check
    ) -> Completion:
        """One reply. A request is sent again without any optional field that is refused."""
        while True:
            fields = self._dialect.fields(name, schema)
            try:
                return self._completion(self._chat(messages, fields, check))
            except Rejected as error:
                if error.status not in {400, 422} or not self._dialect.learn(error.said, fields):
                    raise

    def _chat(self, messages: Any, fields: dict[str, Any], check: Check) -> Any:
        return self._request(
            lambda api: api.chat.completions.with_raw_response.create(
                model=self.model, messages=messages, extra_body=fields
            ),
            check,
        )

    def _find_model(self, check: Check) -> None:
        try:
            listing = self._request(lambda api: api.models.with_raw_response.list(), check)
            owners = {str(m["id"]): str(m.get("owned_by")) for m in listing["data"] or ()}
        except Rejected as error:
            # Some servers have no list, and some keys may call a model but not read the list.
            if error.status not in {403, 404, 405, 500, 501}:
                raise
            owners = {}
        except (KeyError, TypeError, AttributeError):
            owners = {}
        self._dialect = Dialect(self.settings, owners.values())
        if not self.model and len(owners) == 1:
            (self.model,) = owners
        spellings = {self.model, f"models/{self.model}", f"{self.model}:latest"}
        if not self.model or (owners and spellings.isdisjoint(owners)):
            lack = f"has no model '{self.model}'" if self.model else "needs a model's name"
            choices = f" (choose from {self._http.clean(', '.join(owners))})" if owners else ""
            raise BadInput(f"the server at {self.url} {lack}{choices}")

    def _diagnosis(self, error: Rejected) -> Exception:
        if error.status in {401, 403} or "api key" in error.said.lower():
            fault = "refused the key: check" if self._http.has_key else "needs a key: put it in"
            return BadInput(f"the server at {self.url} {fault} {KEY_VARIABLE}")
        if error.status in {404, 405} or 300 <= error.status < 400:
            return BadInput(f"{self.url} does not serve a model '{self.model}' ({error})")
        kind = BadInput if error.status in {400, 422} else Unavailable
        return kind(f"the model '{self.model}' at {self.url} failed a trial call ({error})")

    def _request(self, send: Send, check: Check) -> Any:
        return self._http.request(send, self.settings, self.server, check)

    def _completion(self, body: Any) -> Completion:
        try:
            choice, usage = body["choices"][0], body.get("usage") or {}
            content, ending = choice["message"].get("content") or "", choice.get("finish_reason")
            if isinstance(content, list):
                content = "".join(part.get("text", "") for part in content)
            refusal = choice["message"].get("refusal") or (
                "a content filter stopped it" if ending == "content_filter" else None
            )
            sent, received = (usage.get(key) for key in ("prompt_tokens", "completion_tokens"))
            if isinstance(usage.get("total_tokens"), int) and isinstance(sent, int):
                received = usage["total_tokens"] - sent  # Gemini counts thinking only here.
        except (KeyError, IndexError, TypeError, AttributeError):
            said = self._http.clean(complaint(body))
            raise ModelFailure(f"the server's answer holds no reply: {said}") from None
        return Completion(
            self._http.hidden(str(content))[-_MOST_CHARACTERS:],
            refusal and self._http.clean(str(refusal)),
            ending == "length",
            *(n if isinstance(n, int) and n > 0 else None for n in (sent, received)),
        )

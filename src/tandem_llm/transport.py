"""HTTP to a model's server: bounded in time and size, cancellable, and never showing the key."""

import time
from collections.abc import Awaitable, Callable
from concurrent.futures import wait
from contextlib import aclosing
from typing import Any, TypeVar

import openai
from anyio.from_thread import start_blocking_portal

from tandem.errors import ModelFailure
from tandem.text import printable
from tandem_llm.dialects import is_loopback, key_for
from tandem_llm.settings import ModelSettings

Check = Callable[[], None]
"""Called all through a wait. What it raises ends the wait, and closes the connection."""
Send = Callable[[Any], Awaitable[Any]]
"""Makes one call on the library's client, for a raw response."""
MAX_BODY_BYTES = 10_000_000
"""Unpacked. That is several times the longest reply that the settings allow."""

_POLL_S = 0.05
_PLATFORM_HEADERS = ("Lang", "Package-Version", "OS", "Arch", "Runtime", "Runtime-Version", "Async")
_Result = TypeVar("_Result")


class Rejected(ModelFailure):
    """The server answered with an error status."""

    def __init__(self, status: int, said: str) -> None:
        # A server's word on a wrong key may quote a part of it.
        super().__init__(f"the server answered {status}{'' if status == 401 else f': {said}'}")
        self.status, self.said = status, said


class Transport:
    """Turns every way in which a request can go wrong into `ModelFailure`."""

    def __init__(self, url: str) -> None:
        self._url, self._key = url, key_for(url)
        self.has_key = self._key is not None

    def request(self, send: Send, settings: ModelSettings, server: str, check: Check) -> Any:
        """The JSON of the response."""

        async def run() -> Any:
            async with self._api(settings, server) as api:
                return (await send(api)).http_response.json()

        try:
            return _awaited(run, settings.timeout_s, check)
        except _TooLarge as error:
            raise ModelFailure(str(error)) from None
        except openai.APIStatusError as error:
            raise Rejected(error.status_code, self.clean(complaint(error.body))) from None
        except (TimeoutError, openai.APITimeoutError):
            raise ModelFailure(f"no reply came within {settings.timeout_s:g} s") from None
        except openai.OpenAIError as error:
            cause = self.clean(str(error.__cause__ or "") or str(error))
            raise ModelFailure(f"the connection failed ({cause.rstrip('.')})") from None
        except (ValueError, RecursionError):
            raise ModelFailure("the server's answer is not JSON") from None

    def hidden(self, text: str) -> str:
        """Without the key. A local server's is often a word, which a reply may well contain."""
        return text.replace(self._key, "[key]") if self._key and len(self._key) > 7 else text

    def clean(self, text: str) -> str:
        """A server's words, fit to quote in an error."""
        return printable(self.hidden(text), 300)

    def _api(self, settings: ModelSettings, server: str) -> openai.AsyncOpenAI:
        private = [f"X-Stainless-{name}" for name in _PLATFORM_HEADERS]
        private += [] if server == "openai" else ["OpenAI-Organization", "OpenAI-Project"]
        omitted: Any = dict.fromkeys(private, openai.Omit())
        return openai.AsyncOpenAI(
            base_url=self._url,
            api_key=self._key or "none",  # Given no key, the library would send OPENAI_API_KEY.
            max_retries=settings.retries,
            timeout=settings.timeout_s + 1,
            default_headers=omitted,
            # A redirect would take the pictures to a server that the user did not name.
            http_client=_BoundedHttp(follow_redirects=False, trust_env=not is_loopback(self._url)),
        )


class _TooLarge(openai.OpenAIError):
    """The library does not retry an error of its own kind."""


class _BoundedHttp(openai.DefaultAsyncHttpxClient):
    """The library's own would read a body of any size into memory."""

    async def send(self, request: Any, **options: Any) -> Any:
        body, options["stream"] = bytearray(), True
        async with aclosing(await super().send(request, **options)) as response:
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_BODY_BYTES:
                    raise _TooLarge(f"the server's answer is over {MAX_BODY_BYTES:,} bytes")
        response.headers.pop("Content-Encoding", None)  # It is unpacked by now.
        return type(response)(
            response.status_code, headers=response.headers, content=bytes(body), request=request
        )


def complaint(body: Any) -> str:
    """The message in an error's body, which Gemini wraps in a list."""
    if isinstance(body, list) and body:
        return complaint(body[0])
    if isinstance(body, dict):
        inner = body.get("error") or body.get("message") or body.get("detail")
        if inner:
            return complaint(inner) + (f" ({body['param']})" if body.get("param") else "")
    return str(body)


def _awaited(run: Callable[[], Awaitable[_Result]], timeout_s: float, check: Check) -> _Result:
    """Run a request beside this thread, so that it can be dropped at any moment."""
    give_up_s = time.monotonic() + timeout_s
    check()
    with start_blocking_portal() as portal:
        future = portal.start_task_soon(run)
        while not wait([future], _POLL_S).done:
            check()
            if time.monotonic() > give_up_s:
                raise TimeoutError
        return future.result()

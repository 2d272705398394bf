"""Gets valid replies from a model, within one goal's caps."""

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from pydantic import BaseModel

from tandem.errors import ModelFailure, TandemError
from tandem.pictures import to_jpeg
from tandem_llm.client import Completion, Message, ModelClient, user_message
from tandem_llm.prompting import Prompt, prompt
from tandem_llm.replies import Unusable, read_reply, schema_of
from tandem_llm.transport import Check
from tandem_llm.usage import Call, Usage

_CHARACTERS_PER_TOKEN, _TOKENS_PER_PICTURE = 3, 1000
"""On the high side: they stand in where a server counts nothing, so that the cap still holds."""
_ECHOED_CHARACTERS, _KEPT_CHARACTERS = 1000, 20_000
_Form = TypeVar("_Form", bound=BaseModel)


class Consultant:
    """Asks, validates, repairs once, and counts. `tell` is shown every call."""

    def __init__(self, client: ModelClient, tell: Callable[[Call], None] = lambda _: None) -> None:
        self._client, self._settings, self._tell = client, client.settings, tell
        self.usage = Usage()

    @property
    def spent(self) -> str | None:
        """The cap that has been reached, if any."""
        if self.usage.calls >= self._settings.calls_per_goal:
            return f"the cap of {self._settings.calls_per_goal:,} calls a goal was reached"
        if self.usage.tokens >= self._settings.tokens_per_goal:
            return f"the cap of {self._settings.tokens_per_goal:,} tokens a goal was reached"
        return None

    def require_budget(self) -> None:
        """Raise `ModelFailure` once a cap has been reached."""
        if self.spent:
            raise ModelFailure(self.spent)

    def ask(
        self,
        asked: Prompt,
        form: type[_Form],
        check: Check,
        vet: Callable[[_Form], object] = lambda _: None,
    ) -> _Form:
        """The filled form, or `ModelFailure`. `vet` raises `Unusable` at what no schema can say."""
        self.require_budget()
        jpegs = tuple(to_jpeg(picture, self._settings.picture_px) for picture in asked.pictures)
        call = Call(asked.purpose, False, asked.text, jpegs, "", None, 0, 0, False, 0.0)
        messages = [user_message(asked.text, jpegs)]
        try:
            try:
                return self._attempt(call, messages, form, check, vet)
            except Unusable as error:
                if self.spent:
                    raise
                repair = prompt(__package__, "repair", problem=str(error)).text
            messages.append(user_message(repair))
            call = replace(call, repair=True, prompt=repair, jpegs=())
            return self._attempt(call, messages, form, check, vet)
        except (Unusable, ModelFailure) as error:
            self.usage += Usage(failures=1)
            what = "the reply could not be used: " if isinstance(error, Unusable) else ""
            raise ModelFailure(f"{what}{error}") from None

    def _attempt(
        self,
        call: Call,
        messages: list[Message],
        form: type[_Form],
        check: Check,
        vet: Callable[[_Form], object],
    ) -> _Form:
        """One call. Its reply is added to `messages`, for a repair to refer to."""
        began_s = time.monotonic()
        try:
            reply = self._client.complete(messages, call.purpose, schema_of(form), check)
            call = _counted(call, messages, reply)
            echo = reply.text.strip()[-_ECHOED_CHARACTERS:] or "(nothing)"
            messages.append({"role": "assistant", "content": echo})
            if reply.refusal:
                raise ModelFailure(f"the model refused: {reply.refusal}")
            if reply.truncated:  # Mended, half a reply could pass for a different whole one.
                raise Unusable("it was cut off at the token limit")
            filled = read_reply(reply.text, form)
            vet(filled)
            return filled
        except (Unusable, TandemError) as error:
            call = replace(call, problem=str(error))
            raise
        finally:
            self.usage += Usage(1, 0, call.prompt_tokens, call.reply_tokens)
            self._tell(replace(call, wait_s=time.monotonic() - began_s))


def _counted(call: Call, messages: list[Message], reply: Completion) -> Call:
    guess = sum(
        len(part["text"]) // _CHARACTERS_PER_TOKEN if "text" in part else _TOKENS_PER_PICTURE
        for message in messages
        if message["role"] == "user"
        for part in message["content"]
    )
    return replace(
        call,
        reply=reply.text[-_KEPT_CHARACTERS:],
        prompt_tokens=reply.prompt_tokens or guess,
        reply_tokens=reply.reply_tokens or len(reply.text) // _CHARACTERS_PER_TOKEN,
        estimated=reply.prompt_tokens is None,
    )

"""Has a model label the cues in a passage, in a fixed schema."""

import re
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field, create_model

from tandem.dialogue import QuestionType
from tandem_llm.consultant import Consultant
from tandem_llm.prompting import Prompt, prompt
from tandem_llm.replies import Form, Sentence, Unusable, few, one_of
from tandem_llm.transport import Check

KINDS: dict[str, tuple[QuestionType, str]] = {
    "colour": ("appearance", "the colour or pattern of the target"),
    "form": ("appearance", "its shape, size, material or state"),
    "room": ("region", "the room, area or storey that it is in"),
    "landmark": ("region", "something that it is near, on or in"),
    "turn": ("route", "a turn or a direction to take"),
    "passage": ("route", "a door, corridor, stairs or object to pass on the way"),
    "layout": ("route", "how rooms lie to one another"),
    "check": ("confirmation", "a yes or no on whether this is the target or the place to stop"),
}
"""Each kind of cue: the type of question that it would answer, and what the model is told."""
MOST_IMPORTANT = 5
_MOST_CUES = 8
_CUE = create_model(
    "Cue",
    __base__=Form,
    evidence=(Sentence, ...),
    kind=(one_of(list(KINDS)), ...),
    importance=(Annotated[int, Field(ge=1, le=MOST_IMPORTANT)], ...),
)
_LABELS = create_model("Labels", __base__=Form, cues=(few(_CUE, _MOST_CUES), ...))


@dataclass(frozen=True)
class Cue:
    """Words that narrow down the target, or the way to it."""

    kind: str
    evidence: str
    importance: int
    rank: int
    """1 for the most telling cue of its passage."""


def cue_prompt(text: str) -> Prompt:
    """What the model is asked about a passage."""
    return prompt(__package__, "label_cues", text=text, kinds=KINDS, most=_MOST_CUES)


def label(text: str, model: Consultant, check: Check) -> list[Cue]:
    """The cues, most telling first. Each must quote the passage, or the reply is sent back."""

    def vet(reply: Any) -> None:
        for cue in reply.cues:
            if not _bare(cue.evidence) or _bare(cue.evidence) not in _bare(text):
                raise Unusable(f"evidence: {cue.evidence!r} is not copied from the text")

    reply: Any = model.ask(cue_prompt(text), _LABELS, check, vet)
    distinct = {(cue.kind, _bare(cue.evidence)): cue for cue in reply.cues}
    ranked = sorted(distinct.values(), key=lambda cue: -cue.importance)
    return [Cue(c.kind, c.evidence, c.importance, rank) for rank, c in enumerate(ranked, 1)]


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())

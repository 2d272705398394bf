"""The oracle bridge's settings."""

from pydantic import Field

from tandem.settings import Section


class OracleSettings(Section):
    """Settings for talking to a person."""

    answer_timeout_s: float = Field(default=120.0, gt=0, le=86_400)
    """After this long without an answer, the question counts as met with silence."""
    recogniser: str = Field(default="openai/whisper-base", min_length=1)
    """The Whisper model that hears speech: a model id or a folder."""
    voice: str = Field(default="en-us", pattern=r"^[\w+-]+$")
    """The espeak-ng voice that the robot speaks with."""

"""The sound card, and the synthesiser."""

import io
import subprocess
import wave
from collections.abc import Generator
from typing import Protocol

import numpy as np
from scipy.signal import resample_poly

from tandem.arrays import Array
from tandem.errors import Unavailable, first_line

RATE_HZ = 16_000
CHUNK = 512
"""Samples. Sound is mono float32 at `RATE_HZ` throughout."""


class Sound(Protocol):
    """A loudspeaker and a microphone."""

    def play(self, samples: Array) -> None:
        """Returns when it has been played."""

    def record(self) -> Generator[Array, None, None]:
        """Chunks of `CHUNK` samples from now on. Nothing is kept from before the call."""


class SoundCard:
    """The system's default devices."""

    def __init__(self) -> None:
        try:
            import sounddevice
        except OSError as error:
            raise Unavailable(
                "speech needs PortAudio: install the libportaudio2 package"
            ) from error
        try:
            sounddevice.check_input_settings(samplerate=RATE_HZ, channels=1)
            sounddevice.check_output_settings(samplerate=RATE_HZ, channels=1)
        except (sounddevice.PortAudioError, ValueError) as error:
            raise Unavailable(
                f"speech needs a microphone and a loudspeaker: {first_line(error)}"
            ) from error
        self._devices = sounddevice

    def play(self, samples: Array) -> None:
        self._devices.play(samples, RATE_HZ, blocking=True)

    def record(self) -> Generator[Array, None, None]:
        with self._devices.InputStream(RATE_HZ, CHUNK, channels=1, dtype="float32") as stream:
            while True:
                yield stream.read(CHUNK)[0][:, 0]


def synthesise(text: str, voice: str) -> Array:
    """Speech, from espeak-ng. The text goes in on standard input, so it is never an option."""
    command = ["espeak-ng", "--stdin", "--stdout", "-s", "150", "-v", voice]
    try:
        spoken = subprocess.run(
            command, input=text.encode(), capture_output=True, check=True
        ).stdout
    except FileNotFoundError as error:
        raise Unavailable("speech needs espeak-ng: install the package of that name") from error
    except subprocess.CalledProcessError as error:
        raise Unavailable(f"espeak-ng cannot speak with the voice '{voice}'") from error
    with wave.open(io.BytesIO(spoken)) as recording:
        samples = np.frombuffer(recording.readframes(recording.getnframes()), np.int16) / 32768
        return np.asarray(resample_poly(samples, RATE_HZ, recording.getframerate()), np.float32)

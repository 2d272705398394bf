"""Loads models from the cache, a folder or the Hugging Face Hub, onto the best device."""

import logging
from pathlib import Path
from typing import Any

import torch
import transformers
from huggingface_hub import get_hf_file_metadata, hf_hub_url

from tandem.errors import BadInput, Unavailable, first_line

log = logging.getLogger(__name__)

_CPU_INFO = Path("/proc/cpuinfo")


def choose_device(name: str) -> torch.device:
    """The device that a setting names; `auto` is CUDA when present."""
    if name == "cuda" and not torch.cuda.is_available():
        raise BadInput("the device is set to cuda, but PyTorch finds no CUDA device")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def fastest_dtype(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it; emulated, it is slower than single."""
    if device.type == "cuda":
        return torch.float16
    # Older versions of PyTorch have no public way to ask.
    native = _CPU_INFO.exists() and "avx512_bf16" in _CPU_INFO.read_text().split()
    return torch.bfloat16 if native else torch.float32


def load(auto_class: Any, name: str, device: torch.device) -> tuple[Any, Any]:
    """A model and its processor. One that is already cached is loaded without the network."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)

    def both(local: bool) -> tuple[Any, Any]:
        processor = transformers.AutoProcessor.from_pretrained(name, local_files_only=local)
        model = auto_class.from_pretrained(
            name, dtype=fastest_dtype(device), local_files_only=local
        )
        return model.to(device).eval(), processor

    try:
        try:
            return both(local=True)
        except (OSError, ValueError):
            if Path(name).is_dir():
                raise
            # One quick try first: offline, the download would retry each file for minutes.
            get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=30)
            log.info("Downloading %s, once", name)
            if log.isEnabledFor(logging.INFO):
                transformers.logging.enable_progress_bar()
            return both(local=False)
    except Exception as error:  # The hub, its HTTP client and transformers each have their own.
        raise Unavailable(f"could not load the model {name}: {first_line(error)}") from error

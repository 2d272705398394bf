import pytest
import torch

from tandem.errors import BadInput
from tandem_llm import pretrained

pytestmark = pytest.mark.models


@pytest.mark.parametrize(
    ("name", "present", "chosen"),
    [("auto", True, "cuda"), ("auto", False, "cpu"), ("cuda", True, "cuda"), ("cpu", True, "cpu")],
)
def test_the_setting_picks_the_device(monkeypatch, name, present, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: present)
    assert pretrained.choose_device(name).type == chosen


def test_cuda_is_refused_where_there_is_none(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(BadInput, match="no CUDA device"):
        pretrained.choose_device("cuda")


@pytest.mark.parametrize(
    ("flags", "dtype"),
    [("avx2 avx512_bf16", torch.bfloat16), ("avx2 avx512f", torch.float32), (None, torch.float32)],
)
def test_a_cpus_precision_is_chosen_with_an_old_pytorch_too(monkeypatch, tmp_path, flags, dtype):
    monkeypatch.delattr(torch.cpu, "get_capabilities", raising=False)
    monkeypatch.setattr(pretrained, "_CPU_INFO", tmp_path / "cpuinfo")
    if flags:
        (tmp_path / "cpuinfo").write_text(f"processor\t: 0\nflags\t\t: {flags}\n")
    assert pretrained.fastest_dtype(torch.device("cpu")) == dtype

"""PyTorch's settings are the whole process's, and some cannot be undone, so each case has a fork."""

import contextlib
import os
import subprocess
import sys

import pytest

CALLERS = [
    "pass",
    "backends.cudnn.allow_tf32 = False",
    "backends.cuda.matmul.allow_tf32 = True",
    "torch.set_float32_matmul_precision('medium')",
    "backends.cuda.allow_fp16_bf16_reduction_math_sdp(True)",
    "backends.cuda.matmul.allow_fp16_accumulation = True",
    "backends.fp32_precision = 'ieee'",
    "backends.fp32_precision = 'tf32'",
    "backends.fp32_precision = 'bf16'",
    "backends.cudnn.fp32_precision = 'ieee'",
    "backends.cudnn.conv.fp32_precision = 'ieee'",
    "backends.cuda.matmul.fp32_precision = 'tf32'",
    "backends.mkldnn.matmul.fp32_precision = 'bf16'",
]
OLD = ["backends.cudnn.allow_tf32", "backends.cuda.matmul.allow_tf32", "torch.get_float32_matmul_precision()"]
HALF = [
    "backends.cuda.matmul.allow_fp16_accumulation",
    "backends.cuda.fp16_bf16_reduction_math_sdp_allowed()",
]
OWNERS = ["", ".cudnn", ".cudnn.conv", ".cudnn.rnn", ".cuda.matmul", ".mkldnn", ".mkldnn.matmul"]
NEW = [f"backends{owner}.fp32_precision" for owner in OWNERS]


def read(settings):
    """Those that this version has, and will give."""
    import torch

    values = {}
    for setting in settings:
        with contextlib.suppress(RuntimeError, AttributeError):
            values[setting] = eval(setting, {"torch": torch, "backends": torch.backends})
    return values


def check(caller, device, uses_flags):
    import torch

    from probekit.system.torch_settings import fixed_torch_settings

    # No card is needed to set its flags.
    torch.cuda.device = contextlib.nullcontext
    if " = " in caller and not read([caller.partition(" = ")[0]]):
        return
    exec(caller, {"torch": torch, "backends": torch.backends})
    before = read([*OLD, *HALF, *NEW])
    with fixed_torch_settings(device), fixed_torch_settings(device):
        with torch.backends.cudnn.flags(enabled=False) if uses_flags else contextlib.nullcontext():
            pass
        cudnn, products, precision = read(OLD).values()
        assert not products and precision == "highest" and not any(read(HALF).values())
        assert device == "cpu" or not (cudnn or {"tf32", "bf16"} & set(read(NEW).values()))
    assert read(before) == before
    if (caller, device, uses_flags) == ("pass", "cpu", False) and torch.__version__ >= "2.13":
        torch.backends.fp32_precision = "ieee"
        assert set(read(NEW).values()) == {"ieee"}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_neither_the_caller_nor_an_encoder_notices_the_other_s_settings():
    done = subprocess.run([sys.executable, "-P", __file__], capture_output=True, text=True)
    assert done.stdout.split() == ["0"] * 4 * len(CALLERS), done.stderr


if __name__ == "__main__":
    import itertools
    import multiprocessing

    import torch  # noqa: F401

    import probekit.system.torch_settings  # noqa: F401

    for case in itertools.product(CALLERS, ["cpu", "cuda"], [False, True]):
        process = multiprocessing.get_context("fork").Process(target=check, args=case, name=str(case))
        process.start()
        process.join()
        print(process.exitcode, flush=True)

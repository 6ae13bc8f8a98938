"""Choosing the devices that encode."""

import os
import platform
import re
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.system.files import digest, remembered_answer


def resolve_devices(asked: str | None) -> list[str]:
    """By default every CUDA device, else MPS, else the CPU. A device that is not there is an error."""
    name = (asked or "auto").strip().lower()
    if name == "cpu":
        return ["cpu"]
    if not re.fullmatch(r"auto|mps|cuda|cuda:\d+(,cuda:\d+)*", name):
        raise ProbekitError(
            f"'{asked}' is not a device. Choose cpu, mps, cuda, or GPUs such as cuda:0,cuda:2."
        )
    import torch

    cards = [
        f"cuda:{index}" for index in range(torch.cuda.device_count() if torch.cuda.is_available() else 0)
    ]
    mps = ["mps"] if torch.backends.mps.is_available() else []
    if name == "auto":
        return cards or mps or ["cpu"]
    wanted = cards if name == "cuda" else list(dict.fromkeys(name.split(",")))
    if not wanted or not set(wanted) <= {*cards, *mps}:
        raise ProbekitError(
            f"The device '{asked}' is not available: PyTorch {torch.__version__} finds only "
            f"{', '.join([*cards, *mps, 'cpu'])}. Choose one of those with --device."
        )
    return wanted


def memory_of(device: str) -> int:
    """In bytes. The CPU and MPS share main memory and swap, within any container's limit."""
    if device.startswith("cuda"):
        import torch

        return int(torch.cuda.get_device_properties(device).total_memory)
    import psutil

    memory = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return int(memory + psutil.swap_memory().total)


def is_out_of_memory(error: BaseException) -> bool:
    # MPS, cuBLAS, cuDNN and the CPU's allocator raise a plain RuntimeError.
    wording = re.search(
        "out of memory|(can.t|cannot) allocate memory|ALLOC_FAILED", str(error), re.IGNORECASE
    )
    return bool(wording) or isinstance(error, MemoryError) or type(error).__name__ == "OutOfMemoryError"


def has_bfloat16(asked: str | None) -> bool:
    """Until the machine restarts, the answer is kept, so that a cached run need not import PyTorch."""

    def answer() -> bool:
        return all(map(_computes_in_bfloat16, resolve_devices(asked)))

    if "torch" in sys.modules:
        return answer()
    import psutil

    machine = platform.node(), round(psutil.boot_time()), os.environ.get("CUDA_VISIBLE_DEVICES")
    return remembered_answer(digest("bfloat16", asked, machine, version("torch")), answer)


def _computes_in_bfloat16(device: str) -> bool:
    """Cards before Ampere only emulate it, and so may Apple's."""
    import torch

    if device.startswith("cuda"):
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device == "cpu" and processor_has_bfloat16()


def processor_has_bfloat16() -> bool:
    import torch

    if capabilities := getattr(torch.cpu, "get_capabilities", None):
        return any(has for name, has in capabilities().items() if "bf16" in name)
    return bool(torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported())

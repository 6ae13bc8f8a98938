"""Keeping a caller's PyTorch settings away from an encoder, whose vectors are cached for others."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any


@contextmanager
def fixed_torch_settings(device: str) -> Iterator[None]:
    """No autocast, no TF32, and float32 on the CPU by default. The caller's settings come back afterwards."""
    import torch

    with ExitStack() as undo:
        for kind in ("cpu", "cuda", "mps"):
            if torch.is_autocast_enabled(kind):
                undo.enter_context(torch.autocast(kind, enabled=False))
        # This slows every call of torch a little, so it is used only if needed.
        if torch.empty(0).device.type != "cpu":
            undo.enter_context(torch.device("cpu"))
        undo.callback(torch.set_default_dtype, torch.get_default_dtype())
        torch.set_default_dtype(torch.float32)
        _keep_all_bits(torch, undo)
        if device.startswith("cuda"):
            # Otherwise streams and pinned memory open a context on card 0 too.
            undo.enter_context(torch.cuda.device(device))
            # cuDNN compiles its attention anew for each shape, and every batch has its own.
            undo.callback(torch.backends.cuda.enable_cudnn_sdp, torch.backends.cuda.cudnn_sdp_enabled())
            torch.backends.cuda.enable_cudnn_sdp(False)
        yield


def _keep_all_bits(torch: Any, undo: ExitStack) -> None:
    """By default cuDNN rounds float32 to TF32's ten bits, and a caller may have let products do so too."""
    backends, cudnn, onednn = torch.backends, torch.backends.cudnn, torch.backends.mkldnn

    def change(owner: Any, name: str, value: object) -> None:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    if not hasattr(backends, "fp32_precision"):  # Before PyTorch 2.9
        undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
        torch.set_float32_matmul_precision("highest")
        change(cudnn, "allow_tf32", False)
        return
    # An operation that inherits its setting would report its parent's, so the parents are cleared first.
    for parent in (backends, cudnn):
        change(parent, "fp32_precision", "none")
    for operation in (backends.cuda.matmul, cudnn.conv, cudnn.rnn, onednn.matmul, onednn.conv, onednn.rnn):
        change(operation, "fp32_precision", "ieee")

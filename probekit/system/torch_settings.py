"""Isolating an encoder from the caller's PyTorch settings, which would change the cached vectors."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

#: `allow_tf32`, or None if it cannot be read, and the precisions of convolutions and recurrent layers.
_CudnnState = tuple[bool | None, str, str]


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
        _keep_all_bits(torch, undo, device.startswith("cuda"))
        if device.startswith("cuda"):
            # Otherwise streams and pinned memory open a context on GPU 0 too.
            undo.enter_context(torch.cuda.device(device))
            # cuDNN compiles its attention anew for each shape, and every batch has its own.
            undo.callback(torch.backends.cuda.enable_cudnn_sdp, torch.backends.cuda.cudnn_sdp_enabled())
            torch.backends.cuda.enable_cudnn_sdp(False)
        yield


def _keep_all_bits(torch: Any, undo: ExitStack, is_on_a_card: bool) -> None:
    """By default cuDNN rounds float32 to TF32's ten bits, and a caller may have enabled that for matmul too.

    From 2.9 PyTorch has old and new settings for this. Reading an old one raises unless both agree.
    """
    backends = torch.backends
    cuda, cudnn, onednn = backends.cuda, backends.cudnn, backends.mkldnn

    def change(owner: Any, name: str, value: object) -> None:
        undo.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    if hasattr(backends, "fp32_precision"):
        undo.callback(_restore_cudnn, cudnn, _cudnn_state(cudnn))
        # An operation that inherits its setting would report its parent's, so the parents are cleared first.
        change(backends, "fp32_precision", "none")
        change(cudnn, "fp32_precision", "none")
        undo.enter_context(onednn.flags(onednn.enabled, onednn.deterministic, None, "none"))
        for operation in (cuda.matmul, onednn.matmul, onednn.conv, onednn.rnn):
            change(operation, "fp32_precision", "ieee")
        # Once cuDNN's default has been set, it cannot be restored exactly, so it is set only if necessary.
        if is_on_a_card or _cudnn_state(cudnn)[0] is None:
            cudnn.allow_tf32 = False
    else:
        change(cudnn, "allow_tf32", False)
    undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
    torch.set_float32_matmul_precision("highest")
    if hasattr(cuda.matmul, "allow_fp16_accumulation"):  # From PyTorch 2.7
        change(cuda.matmul, "allow_fp16_accumulation", False)
    undo.callback(cuda.allow_fp16_bf16_reduction_math_sdp, cuda.fp16_bf16_reduction_math_sdp_allowed())
    cuda.allow_fp16_bf16_reduction_math_sdp(False)


def _cudnn_state(cudnn: Any) -> _CudnnState:
    allows_tf32 = None
    with suppress(RuntimeError):
        allows_tf32 = cudnn.allow_tf32
    return allows_tf32, cudnn.conv.fp32_precision, cudnn.rnn.fp32_precision


def _restore_cudnn(cudnn: Any, state: _CudnnState) -> None:
    if _cudnn_state(cudnn) == state:
        return
    allows_tf32, conv, rnn = state
    # This sets both operations too. False lets them inherit, as they did if a parent had a setting.
    cudnn.allow_tf32 = cudnn.fp32_precision == "none" if allows_tf32 is None else allows_tf32
    for operation, precision in ((cudnn.conv, conv), (cudnn.rnn, rnn)):
        if operation.fp32_precision != precision:
            operation.fp32_precision = precision

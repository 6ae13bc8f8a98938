"""Changing a loaded model's precision. `model.to(dtype)` would also round what must stay in float32."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch


def cast(model: Any, dtype: torch.dtype) -> Any:
    """As `from_pretrained` would load it. Buffers that are not saved, such as RoPE's, keep their type."""
    kept = list(getattr(model, "_keep_in_fp32_modules_strict", None) or ())
    if dtype == torch.float16:
        kept += getattr(model, "_keep_in_fp32_modules", None) or ()
    for name, tensor in model.state_dict(keep_vars=True).items():
        if tensor.is_floating_point():
            is_kept = any(re.search(rf"(^|\.){part}(\.|$)", name) for part in kept)
            tensor.data = tensor.data.to(torch.float32 if is_kept else dtype)
    return model


@contextmanager
def in_float32(model: Any) -> Iterator[None]:
    """Inside the `with` block only. Casting up to float32 and back loses nothing."""
    tensors = (*model.parameters(), *model.buffers())
    narrow = [(tensor, tensor.dtype) for tensor in tensors if tensor.dtype in (torch.float16, torch.bfloat16)]
    try:
        for tensor, _ in narrow:
            tensor.data = tensor.data.float()
        yield
    finally:
        for tensor, dtype in narrow:
            tensor.data = tensor.data.to(dtype)

"""Changing a loaded model's precision. `model.to(dtype)` would also round what must stay in float32."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from itertools import chain
from typing import Any

import torch

from probekit_plugins.encoders.huggingface.blocks import blocks_of

#: The type that each of some tensors is to have.
Types = Mapping[torch.Tensor, torch.dtype]
_LARGE_VOCABULARY = 30_000


def cast(model: Any, dtype: torch.dtype) -> Any:
    for tensor, wanted in types_for(model, dtype).items():
        tensor.data = tensor.data.to(wanted)
    return model


def types_for(model: Any, dtype: torch.dtype) -> Types:
    """As `from_pretrained` would load it. Buffers that are not saved, such as RoPE's, keep their type."""
    kept = list(getattr(model, "_keep_in_fp32_modules_strict", None) or ())
    if dtype == torch.float16:
        kept += getattr(model, "_keep_in_fp32_modules", None) or ()
    return {
        tensor: torch.float32 if any(re.search(rf"(^|\.){part}(\.|$)", name) for part in kept) else dtype
        for name, tensor in model.state_dict(keep_vars=True).items()
        if tensor.is_floating_point()
    }


def in_float32(model: Any) -> ExitStack:
    """Inside the `with` block only. It takes float32 too, which a borrowed model narrows on use."""
    floating = {tensor for tensor in _tensors(model) if tensor.is_floating_point() and tensor.itemsize <= 4}
    # A multilingual vocabulary is most of a model, so only the rows that are looked up are cast.
    tables = [module for module in model.modules() if _is_a_vocabulary(module)]
    floating -= {table.weight for table in tables}
    undo = cast_by_block(model, dict.fromkeys(floating, torch.float32))
    for table in tables:
        undo.enter_context(table.register_forward_hook(lambda _, ids, rows: rows.float()))
    return undo


def _is_a_vocabulary(module: torch.nn.Module) -> bool:
    return type(module) is torch.nn.Embedding and module.num_embeddings >= _LARGE_VOCABULARY


def cast_by_block(model: Any, types: Types) -> ExitStack:
    """Casts each block only while it runs, so that the model is never held twice. Closing undoes it."""
    undo, running = ExitStack(), ExitStack()

    def convert(tensors: set[torch.Tensor], until: ExitStack) -> None:
        for tensor in tensors & types.keys():
            until.callback(setattr, tensor, "data", tensor.data)
            tensor.data = tensor.data.to(types[tensor])

    blocks = blocks_of(model)
    for block in blocks:
        undo.enter_context(block.register_forward_pre_hook(lambda own, _: convert(_tensors(own), running)))
        restore = block.register_forward_hook(lambda *_: running.close(), prepend=True, always_call=True)
        undo.enter_context(restore)
    convert(_tensors(model).difference(*map(_tensors, blocks)), undo)
    return undo


def _tensors(module: torch.nn.Module) -> set[torch.Tensor]:
    return set(chain(module.parameters(), module.buffers()))

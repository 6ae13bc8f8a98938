"""A faster pass for BERT and RoBERTa models.

Inputs lie end to end with no padding, and the deepest layer is finished for the targets only. On a CPU,
products go through oneDNN with weights laid out in advance.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from probekit_plugins.encoders.huggingface.general_pass import Inputs, Picks, end_to_end, rounded_up
from probekit_plugins.encoders.huggingface.transfers import uploaded

_ROWS_IN_A_STEP = 32
_CLASSES = ("BertModel", "RobertaModel", "XLMRobertaModel", "CamembertModel")


def is_stock(model: Any) -> bool:
    """Whether only torch's and transformers' own code runs in it, with no hook and no replaced method."""

    def is_theirs(thing: Any) -> bool:
        return str(getattr(thing, "__module__", "")).startswith(("torch.nn.", "transformers."))

    return all(
        is_theirs(type(module))
        and module.forward == type(module).forward.__get__(module)
        and all(map(is_theirs, (*module._forward_hooks.values(), *module._forward_pre_hooks.values())))
        for module in model.modules()
    )


def supports(model: Any) -> bool:
    """Only what is known to be the plain architecture. A trial on one sentence cannot show a small change."""
    config = model.config
    return (
        model.device.type in ("cpu", "cuda")
        and type(model).__name__ in _CLASSES
        and is_stock(model)
        and config.hidden_act == "gelu"
        and (getattr(config, "position_embedding_type", None) or "absolute") == "absolute"
        and not (getattr(config, "is_decoder", False) or getattr(config, "add_cross_attention", False))
        and getattr(config, "is_causal", None) in (None, False)
        and all(
            type(module) is torch.nn.Linear for module in model.modules() if hasattr(module, "in_features")
        )
    )


class Linear:
    """One or more linear layers with one input, as one product."""

    def __init__(self, *layers: Any) -> None:
        self._bias = torch.cat([layer.bias for layer in layers])
        self._weight = torch.cat([layer.weight for layer in layers])
        self._onednn = False
        # PyTorch sends float32 products to MKL, which runs at half oneDNN's speed on AMD processors.
        with suppress(AttributeError, RuntimeError):
            if self._weight.device.type == "cpu":
                self._weight, self._onednn = torch.ops.mkldnn._reorder_linear_weight(self._weight, 1024), True

    def __call__(self, states: torch.Tensor, gelu: bool = False) -> torch.Tensor:
        if self._onednn:
            fused, algorithm = ("gelu", "none") if gelu else ("none", "")
            return torch.ops.mkldnn._linear_pointwise(states, self._weight, self._bias, fused, [], algorithm)
        product = functional.linear(states, self._weight, self._bias)
        return functional.gelu(product) if gelu else product


class _Block:
    def __init__(self, layer: Any) -> None:
        attention = layer.attention.self
        self.query_key_value = Linear(attention.query, attention.key, attention.value)
        self._mix, self._mix_norm = Linear(layer.attention.output.dense), layer.attention.output.LayerNorm
        self._widen = Linear(layer.intermediate.dense)
        self._narrow, self._output_norm = Linear(layer.output.dense), layer.output.LayerNorm

    def finish(self, states: torch.Tensor, attended: torch.Tensor) -> torch.Tensor:
        states = self._mix_norm(self._mix(attended).add_(states))
        return self._output_norm(self._narrow(self._widen(states, gelu=True)).add_(states))


@dataclass(frozen=True)
class _Bucket:
    """Inputs that attend in one call. If they do not fill it, it has the indices that pad and unpad them."""

    rows: slice
    count: int
    length: int
    padding: tuple[torch.Tensor, torch.Tensor, torch.Tensor] | None


def _in_steps(rows: np.ndarray) -> np.ndarray:
    """oneDNN compiles and keeps a kernel for each number of rows, which adds up to hundreds of megabytes."""
    return np.pad(rows, (0, -len(rows) % _ROWS_IN_A_STEP), "edge")


class PackedPass:
    def __init__(self, model: Any) -> None:
        self._embeddings, self._device = model.embeddings, model.device
        self._heads = model.config.num_attention_heads
        self._blocks = [_Block(layer) for layer in model.encoder.layer]
        #: On a card, attention alone is padded, so that it takes few calls and few shapes.
        self.rounds_shapes = model.device.type != "cpu"

    def get_input_embeddings(self) -> Any:
        return self._embeddings.word_embeddings

    def __call__(self, inputs: Inputs, picks: Picks, depth: int) -> torch.Tensor:
        """As `GeneralPass`. It is quickest when the longest inputs come first."""
        ids, lengths = end_to_end(inputs, self)
        starts = lengths.cumsum() - lengths
        rows = starts[picks[:, 0]] + picks[:, 1]
        arrays = (
            _in_steps(ids)[None],
            _in_steps(self._positions(ids, starts, lengths))[None],
            _in_steps(rows),
        )
        pieces, positions, wanted = (uploaded(array, self._device) for array in arrays)
        return self._run(pieces, positions, wanted, list(self._buckets(starts, lengths)), depth)[: len(rows)]

    def _run(
        self,
        ids: torch.Tensor,
        positions: torch.Tensor,
        wanted: torch.Tensor,
        buckets: list[_Bucket],
        depth: int,
    ) -> torch.Tensor:
        """The work on the device, with no synchronisation with the host."""
        states = self._embeddings(
            input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids)
        )[0]
        picked = [states[wanted]]
        for number, block in enumerate(self._blocks[: depth - 1], 1):
            attended = self._attend(block.query_key_value(states), buckets)
            if number == depth - 1:
                picked.append(block.finish(states[wanted], attended[wanted]))
            else:
                states = block.finish(states, attended)
                picked.append(states[wanted])
        return torch.stack(picked, dim=1).float()

    def _positions(self, ids: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """RoBERTa counts from after its padding index, and passes over that piece."""
        if (pad := self._embeddings.position_embeddings.padding_idx) is None:
            return np.asarray(np.arange(len(ids)) - np.repeat(starts, lengths))
        counts = np.append(0, np.cumsum(ids != pad))
        return np.asarray(pad + (counts[1:] - np.repeat(counts[starts], lengths)) * (ids != pad))

    def _buckets(self, starts: np.ndarray, lengths: np.ndarray) -> Iterator[_Bucket]:
        fitted = rounded_up if self.rounds_shapes else int
        first = 0
        for length, members in groupby(lengths.tolist(), fitted):
            sizes = np.array(list(members))
            count, padding = fitted(len(sizes)), None
            if sizes.sum() < count * length:
                is_real = np.arange(length) < np.pad(sizes, (0, count - len(sizes)))[:, None]
                # A row of padding must attend to something, or it would hold NaN.
                is_seen = is_real | (np.arange(length) == 0)
                arrays = (is_real.cumsum() - 1, is_seen[:, None, None], np.flatnonzero(is_real))
                spread, attended, gather = (uploaded(array, self._device) for array in arrays)
                padding = spread, attended, gather
            yield _Bucket(slice(int(starts[first]), int(starts[first] + sizes.sum())), count, length, padding)
            first += len(sizes)

    def _attend(self, projected: torch.Tensor, buckets: list[_Bucket]) -> torch.Tensor:
        attended = projected.new_empty(len(projected), projected.shape[1] // 3)
        attended[buckets[-1].rows.stop :] = 0
        for bucket in buckets:
            spread, mask, gather = bucket.padding or (None, None, None)
            bucket_rows = projected[bucket.rows] if spread is None else projected[bucket.rows][spread]
            by_head = bucket_rows.view(bucket.count, bucket.length, 3, self._heads, -1)
            query, key, value = by_head.permute(2, 0, 3, 1, 4)
            result = functional.scaled_dot_product_attention(query, key, value, mask).transpose(1, 2)
            if gather is None:
                attended[bucket.rows].view(result.shape).copy_(result)
            else:
                attended[bucket.rows] = result.reshape(len(bucket_rows), -1)[gather]
        return attended

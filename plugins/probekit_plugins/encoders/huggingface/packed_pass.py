"""A faster CPU pass for BERT and RoBERTa models.

Inputs lie end to end with no padding, products go through oneDNN with weights laid out in advance, and
the deepest layer is finished for the targets only.
"""

from itertools import accumulate, groupby
from typing import Any

import torch
from torch.nn import functional

from probekit_plugins.encoders.huggingface.general_pass import Inputs, Picks

_CLASSES = ("BertModel", "RobertaModel", "XLMRobertaModel", "CamembertModel")


def is_stock(model: Any) -> bool:
    """Whether only torch's and transformers' own code runs in it, with no hook and no replaced method."""

    def is_theirs(thing: Any) -> bool:
        return str(getattr(thing, "__module__", "")).startswith(("torch.nn.", "transformers."))

    return all(
        is_theirs(type(module))
        and "forward" not in vars(module)
        and all(map(is_theirs, (*module._forward_hooks.values(), *module._forward_pre_hooks.values())))
        for module in model.modules()
    )


def supports(model: Any) -> bool:
    """Only what is known to be the plain architecture. A trial on one sentence cannot show a small change."""
    config = model.config
    return (
        model.device.type == "cpu"
        and type(model).__name__ in _CLASSES
        and is_stock(model)
        and config.hidden_act == "gelu"
        and (getattr(config, "position_embedding_type", None) or "absolute") == "absolute"
        and not (getattr(config, "is_decoder", False) or getattr(config, "add_cross_attention", False))
        and getattr(config, "is_causal", None) in (None, False)
        and all(type(own) is torch.nn.Linear for own in model.modules() if hasattr(own, "in_features"))
    )


class Linear:
    """One or more linear layers with one input, as one product."""

    def __init__(self, *layers: Any) -> None:
        self._bias = torch.cat([layer.bias for layer in layers])
        self._weight = torch.cat([layer.weight for layer in layers])
        # PyTorch sends float32 products to MKL, which runs at half oneDNN's speed on AMD processors.
        try:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, 1024)
        except (AttributeError, RuntimeError):
            self._onednn = False
        else:
            self._onednn = True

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


class PackedPass:
    def __init__(self, model: Any) -> None:
        self._embeddings = model.embeddings
        self._heads = model.config.num_attention_heads
        self._blocks = [_Block(layer) for layer in model.encoder.layer]

    def __call__(self, inputs: Inputs, picks: Picks, depth: int) -> torch.Tensor:
        """As `GeneralPass`. It is quickest when inputs of one length stand together."""
        lengths = [len(row) for row in inputs]
        starts = [0, *accumulate(lengths)]
        wanted = torch.tensor([starts[row] + column for row, column in picks])
        ids = torch.tensor([[piece for row in inputs for piece in row]])
        positions = torch.tensor([[position for row in inputs for position in self._positions(row)]])
        states = self._embeddings(
            input_ids=ids, position_ids=positions, token_type_ids=torch.zeros_like(ids)
        )[0]
        picked = [states[wanted]]
        for number, block in enumerate(self._blocks[: depth - 1], 1):
            attended = self._attend(block.query_key_value(states), lengths)
            if number == depth - 1:
                picked.append(block.finish(states[wanted], attended[wanted]))
            else:
                states = block.finish(states, attended)
                picked.append(states[wanted])
        return torch.stack(picked, dim=1).float()

    def _positions(self, ids: Any) -> Any:
        pad = self._embeddings.position_embeddings.padding_idx
        if pad is None:
            return range(len(ids))
        counts = accumulate(piece != pad for piece in ids)
        return [pad + count * (piece != pad) for piece, count in zip(ids, counts, strict=True)]

    def _attend(self, projected: torch.Tensor, lengths: list[int]) -> torch.Tensor:
        attended = projected.new_empty(len(projected), projected.shape[1] // 3)
        start = 0
        for length, same in groupby(lengths):
            count = len(list(same))
            end = start + count * length
            query, key, value = (
                projected[start:end].view(count, length, 3, self._heads, -1).permute(2, 0, 3, 1, 4)
            )
            result = functional.scaled_dot_product_attention(query, key, value)
            attended[start:end].view(count, length, self._heads, -1).copy_(result.transpose(1, 2))
            start = end
        return attended

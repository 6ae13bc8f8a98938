"""A model's upper layers under a low-rank adapter, run on texts that are packed into rows."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence

import peft
import torch
from peft.helpers import disable_input_dtype_casting
from transformers import AutoModel

from adapter.frozen import ROW_PIECES, Base, FrozenSet

#: The texts in each row.
Batch = list[list[int]]
#: A batch is full once this many texts have fitted none of its rows.
_PATIENCE = 12


def batches(data: FrozenSet, texts: Iterable[int], rows: int) -> Iterator[Batch]:
    waiting = deque(texts)
    while waiting:
        batch: Batch = [[] for _ in range(rows)]
        room, deferred = [ROW_PIECES] * rows, list[int]()
        while waiting and len(deferred) < _PATIENCE:
            text = waiting.popleft()
            length = len(data.states[text])
            if (row := next((row for row in range(rows) if room[row] >= length), None)) is None:
                deferred.append(text)
            else:
                batch[row].append(text)
                room[row] -= length
        waiting.extendleft(reversed(deferred))
        yield batch


class UpperLayers(torch.nn.Module):
    def __init__(self, base: Base, device: str, precision: str) -> None:
        super().__init__()
        self.base, self._device, self._dtype = base, torch.device(device), getattr(torch, precision)
        # On a CPU, the fused kernel's gradient takes three times as long.
        attention = "eager" if device == "cpu" else "sdpa"
        model = AutoModel.from_pretrained(base.model, dtype=self._dtype, attn_implementation=attention)
        tuned = list(range(base.first_tuned - 1, model.config.num_hidden_layers))
        config = peft.LoraConfig(
            r=base.rank,
            lora_alpha=base.rank,
            target_modules=["query", "key", "value", "dense"],
            layers_to_transform=tuned,
        )
        # No dropout: drawing its masks would take a CPU longer than the products do.
        self.adapted = peft.get_peft_model(model, config).to(device).eval()
        self._layers = [model.encoder.layer[index] for index in tuned]

    def forward(self, data: FrozenSet, batch: Batch) -> tuple[list[int], torch.Tensor]:
        """The numbers of the batch's usages, and their vectors."""
        states, owners, usages, pooling = _packed(data, batch)
        states, owners = states.to(self._device, self._dtype), owners.to(self._device)
        # A piece attends to its own text alone.
        is_own = owners[:, None, :, None] == owners[:, None, None, :]
        mask = torch.where(is_own, 0, -torch.inf).to(self._dtype)
        read = []
        is_half = self._dtype != torch.float32
        with (
            torch.autocast(self._device.type, self._dtype, is_half),
            disable_input_dtype_casting(self.adapted),
        ):
            for number, layer in enumerate(self._layers, self.base.first_tuned):
                states = layer(states, mask)
                if number >= self.base.first_read:
                    read.append(states.flatten(0, 1).float())
        return usages, pooling.to(self._device) @ sum(read) / len(read)

    @torch.no_grad()
    def vectors(self, data: FrozenSet, texts: Iterable[int]) -> torch.Tensor:
        """A row for every usage, which is filled in for those of these texts."""
        vectors = torch.zeros_like(data.vectors)
        longest_first = sorted(texts, reverse=True)
        for batch in batches(data, longest_first, 12):
            usages, encoded = self(data, batch)
            vectors[usages] = encoded.cpu()
        return vectors


def _packed(data: FrozenSet, batch: Batch) -> tuple[torch.Tensor, torch.Tensor, list[int], torch.Tensor]:
    """The states, the text that owns each piece, the usages, and the matrix that averages their pieces."""
    states = torch.zeros(len(batch), ROW_PIECES, data.vectors.shape[1], dtype=torch.bfloat16)
    owners = torch.full((len(batch), ROW_PIECES), -1)
    usages: list[int] = []
    spans: list[Sequence[int]] = []
    for row, texts in enumerate(batch):
        start = 0
        for text in texts:
            end = start + len(data.states[text])
            states[row, start:end], owners[row, start:end] = data.states[text], text
            for usage, first, after in data.targets[text]:
                usages.append(usage)
                spans.append([row * ROW_PIECES + start + at for at in (first, after)])
            start = end
    pooling = torch.zeros(len(usages), owners.numel())
    for weights, (first, after) in zip(pooling, spans, strict=True):
        weights[first:after] = 1 / (after - first)
    return states, owners, usages, pooling

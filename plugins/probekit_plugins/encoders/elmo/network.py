"""ELMo's character CNN and two LSTM stacks, for inference."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import torch
from torch.nn import functional

from probekit import ProbekitError, Runtime
from probekit_plugins.encoders.networks import Draw, drawing

_SENTENCE_START, _SENTENCE_END, _WORD_START, _WORD_END, _PADDING = range(256, 261)
_BOUNDARIES = {"<S>": [_SENTENCE_START], "</S>": [_SENTENCE_END]}
_TOKENS_AT_ONCE = 256


class Network:
    def __init__(
        self, options_path: Path, weights_path: Path, runtime: Runtime, seed: int | None = None
    ) -> None:
        """With a seed, the weights are random."""
        self._device = runtime.device
        try:
            options = json.loads(options_path.read_bytes())
            self._cnn, self._lstm = options["char_cnn"], options["lstm"]
            with h5py.File(weights_path, "r") as file:
                self._read(file, getattr(torch, runtime.precision), drawing(seed))
        except (OSError, KeyError, ValueError) as error:
            raise ProbekitError(
                f"{weights_path} is damaged, or does not go with {options_path.name}: {error}"
            ) from None

    def _read(self, file: Any, dtype: torch.dtype, draw: Draw) -> None:
        def load(*names: str) -> list[torch.Tensor]:
            return [torch.from_numpy(draw(file[name][()])).to(self._device, dtype) for name in names]

        (self._characters,) = load("char_embed")
        self._filters = [load(f"CNN/W_cnn_{i}", f"CNN/b_cnn_{i}") for i in range(len(self._cnn["filters"]))]
        self._highways = [
            load(*(f"CNN_high_{k}/{name}" for name in ("W_carry", "b_carry", "W_transform", "b_transform")))
            for k in range(self._cnn["n_highway"])
        ]
        self._projection = load("CNN_proj/W_proj", "CNN_proj/b_proj")

        def load_cell(direction: int, layer: int) -> list[torch.Tensor]:
            path = f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            return load(f"{path}/W_0", f"{path}/B", f"{path}/W_P_0")

        layers = range(self._lstm["n_layers"])
        self._stacks = [[load_cell(direction, layer) for layer in layers] for direction in (0, 1)]
        cell, size = self._stacks[0][0][2].shape
        has_more_highways = f"CNN_high_{len(self._highways)}" in file
        if cell != self._lstm["dim"] or size != self._lstm["projection_dim"] or has_more_highways:
            raise ValueError("their sizes differ")
        self.width = 2 * size

    @torch.inference_mode()
    def spans(
        self, sentences: Sequence[Sequence[str]], spans: Sequence[tuple[int, int, int]], depth: int
    ) -> np.ndarray:
        """The mean over each (sentence, first token, one past the last): (spans, depth, width)."""
        tokens = dict.fromkeys(["<S>", "</S>", *(token for sentence in sentences for token in sentence)])
        numbers = {token: number for number, token in enumerate(tokens)}
        embedded = self._embed(list(numbers))
        forward = [[0, *(numbers[token] for token in sentence)] for sentence in sentences]
        backward = [[1, *(numbers[token] for token in reversed(sentence))] for sentence in sentences]
        mirrored = [
            (row, len(sentences[row]) - last, len(sentences[row]) - first) for row, first, last in spans
        ]
        halves = [
            self._direction(stack[: depth - 1], embedded, rows, wanted)
            for stack, rows, wanted in zip(self._stacks, (forward, backward), (spans, mirrored), strict=True)
        ]
        return torch.cat(halves, dim=2).cpu().numpy()

    def _embed(self, tokens: Sequence[str]) -> torch.Tensor:
        slots = self._cnn["max_characters_per_token"]
        ids = np.full((len(tokens), slots), _PADDING)
        for row, token in enumerate(tokens):
            inner = _BOUNDARIES.get(token) or list(token.encode("utf-8", "ignore")[: slots - 2])
            ids[row, : len(inner) + 2] = [_WORD_START, *inner, _WORD_END]
        parts = []
        for part in torch.from_numpy(ids).to(self._device).split(_TOKENS_AT_ONCE):
            letters = self._characters[part].transpose(1, 2)
            pooled = [
                functional.conv1d(letters, w[0].permute(2, 1, 0), b).amax(dim=2) for w, b in self._filters
            ]
            parts.append(torch.cat(pooled, dim=1))
        states = torch.cat(parts).tanh() if self._cnn["activation"] == "tanh" else torch.cat(parts).relu()
        for gate_weight, gate_bias, weight, bias in self._highways:
            gate = torch.addmm(gate_bias, states, gate_weight).sigmoid()
            states = gate * torch.addmm(bias, states, weight).relu() + (1 - gate) * states
        return torch.addmm(self._projection[1], states, self._projection[0])

    def _direction(
        self,
        stack: Sequence[Sequence[torch.Tensor]],
        embedded: torch.Tensor,
        rows: Sequence[Sequence[int]],
        spans: Sequence[tuple[int, int, int]],
    ) -> torch.Tensor:
        # A direction reads a sentence only as far as its last target.
        lengths = [1] * len(rows)
        for row, _, last in spans:
            lengths[row] = max(lengths[row], last + 1)
        order = sorted(range(len(rows)), key=lambda row: -lengths[row])
        steps = [[rows[row][step] for row in order if lengths[row] > step] for step in range(max(lengths))]
        sizes = [len(step) for step in steps]
        layers = [embedded[[number for step in steps for number in step]]]
        for number, weights in enumerate(stack):
            output = self._recur(layers[-1], sizes, *weights)
            layers.append(output + layers[-1] if number and self._lstm["use_skip_connections"] else output)
        states, starts, rank = torch.stack(layers, dim=1), np.cumsum([0, *sizes]), np.argsort(order)
        return torch.stack(
            [states[starts[a + 1 : b + 1] + rank[row]].float().mean(dim=0) for row, a, b in spans]
        )

    def _recur(
        self,
        inputs: torch.Tensor,
        sizes: list[int],
        weight: torch.Tensor,
        bias: torch.Tensor,
        project: torch.Tensor,
    ) -> torch.Tensor:
        """One layer over packed steps. `nn.LSTM` cannot clamp its state, so this is a loop."""
        cell_size, size = project.shape
        hidden, cell = inputs.new_zeros(sizes[0], size), inputs.new_zeros(sizes[0], cell_size)
        outputs = []
        for step in torch.addmm(bias, inputs, weight[:size]).split(sizes):
            gates = step.addmm_(hidden[: len(step)], weight[size:])
            gate_in, candidate, forget, gate_out = gates.chunk(4, dim=1)
            cell = (forget + 1).sigmoid() * cell[: len(step)] + gate_in.sigmoid() * candidate.tanh()
            cell = _clamp(cell, self._lstm.get("cell_clip"))
            hidden = _clamp((gate_out.sigmoid() * cell.tanh()) @ project, self._lstm.get("proj_clip"))
            outputs.append(hidden)
        return torch.cat(outputs)


def _clamp(values: torch.Tensor, bound: float | None) -> torch.Tensor:
    return values.clamp(-bound, bound) if bound else values

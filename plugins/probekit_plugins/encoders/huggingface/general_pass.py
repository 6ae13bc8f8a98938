"""The forward pass that works for any model: padded batches through transformers' own code."""

from collections.abc import Sequence
from contextlib import ExitStack, nullcontext, suppress
from itertools import chain
from typing import Any

import numpy as np
import torch

from probekit import ProbekitError
from probekit_plugins.encoders.huggingface import forks
from probekit_plugins.encoders.huggingface.blocks import blocks_of
from probekit_plugins.encoders.huggingface.placement import device_of, is_pinned
from probekit_plugins.encoders.huggingface.precision import in_float32
from probekit_plugins.encoders.huggingface.transfers import uploaded

Inputs = Sequence[Sequence[int]]
#: A row for each piece: its input's position in the batch, and its own position in that input.
Picks = np.ndarray
#: A card's kernels and memory are reused only while shapes repeat, so sizes there go up in steps.
_SMALLEST_STEP = 8


class _DeepEnough(Exception):
    pass


def agree(first: torch.Tensor, second: torch.Tensor, dtype: torch.dtype) -> bool:
    """Whether two results differ by no more than rounding."""
    tolerance = 1e-4 if dtype == torch.float32 else 5e-2
    return first.shape == second.shape and bool((first - second).norm() <= tolerance * second.norm())


def rounded_up(size: int) -> int:
    """To one of 8, 16 ... 64, 80, 96, 112, 128, 160 and so on: four to each doubling, and 20 up to 512."""
    step = max(_SMALLEST_STEP, 2 ** (size - 1).bit_length() // 8)
    return -(-size // step) * step


def end_to_end(inputs: Inputs, model: Any) -> tuple[np.ndarray, np.ndarray]:
    """All the ids, and each input's length. On CUDA, an index out of bounds would end all use of the card."""
    lengths = np.fromiter(map(len, inputs), np.int64, len(inputs))
    ids = np.fromiter(chain.from_iterable(inputs), np.int64, lengths.sum())
    with suppress(NotImplementedError, AttributeError):
        if ids.max() >= model.get_input_embeddings().num_embeddings:
            raise ProbekitError("The tokenizer has pieces that the model lacks. They must be saved together.")
    return ids, lengths


class GeneralPass:
    """What a model can do is found by trying it on `probe`, since configurations do not say."""

    def __init__(
        self, model: Any, layers: int, pad: int, probe: Sequence[int], is_plain_bert: bool = False
    ) -> None:
        self._model, self.layers, self._pad = model, layers, pad
        self.device = device_of(model)
        self._blocks: Sequence[torch.nn.Module] = ()
        #: Batches are padded to round lengths, up to this one.
        self.rounds_up_to = 0
        self._is_block_sparse = getattr(model.config, "attention_type", None) == "block_sparse"
        if is_plain_bert:
            self.left_only, self.can_pad, self._blocks = False, True, blocks_of(model)
        else:
            self._try_out(probe)

    def _try_out(self, probe: Sequence[int]) -> None:
        model, layers = self._model, self.layers
        picks = np.array([(0, position) for position in range(len(probe))])
        alone = self([probe], picks, layers)
        # Change the input's end: under causal attention, the states of its first half stay the same.
        half = len(probe) // 2
        other_ending = [*probe[:half], *[probe[half - 1]] * (len(probe) - half)]
        # Both are in each batch, since what 8 bits round depends on the whole batch.
        same = self([probe, other_ending], picks[:half], layers)
        changed = self([other_ending, probe], picks[:half], layers)
        self.left_only = bool((changed - same).norm() <= 1e-6 * changed.norm()) and layers > 1
        self.can_pad = self._ignores_padding(probe, picks)
        self._blocks = blocks_of(model)
        can_stop = False
        with suppress(IndexError, RuntimeError, ProbekitError):
            can_stop = bool(self._blocks) and agree(
                self([probe], picks, layers - 1), alone[:, :-1], model.dtype
            )
        self._blocks = self._blocks if can_stop else ()

    def _ignores_padding(self, probe: Sequence[int], picks: Picks) -> bool:
        if self._is_block_sparse:
            # Its sparse attention depends on the padded length, which the short probe cannot show.
            return False
        # Half precision would hide leaking padding. A decoder cannot see the padding after a text.
        stays_as_it_is = self.left_only or is_pinned(self._model)
        with suppress(RuntimeError), nullcontext() if stays_as_it_is else in_float32(self._model):
            alone = self([probe], picks, self.layers)
            padded = self([probe, [*probe, *probe]], picks, self.layers)
            return agree(padded, alone, self._model.dtype)
        return False

    def __call__(self, inputs: Inputs, picks: Picks, depth: int) -> torch.Tensor:
        """The picked pieces' states at the first `depth` layers, in float32: (picks, depth, width)."""
        device, (ids, lengths) = self.device, end_to_end(inputs, self._model)
        if self._is_block_sparse:
            # BigBird turns to full attention for a short text, and would not turn back.
            self._model.set_attention_type("block_sparse")
        longest = int(lengths.max())
        mask = np.arange(max(longest, min(rounded_up(longest), self.rounds_up_to))) < lengths[:, None]
        padded = np.full(mask.shape, self._pad)
        padded[mask] = ids
        rows, columns = uploaded(picks, device).T
        arguments = {"input_ids": uploaded(padded, device), "attention_mask": uploaded(mask, device).long()}
        if any(isinstance(row, forks.Forked) for row in inputs):
            arguments |= self._forking(inputs, mask.shape[1])
        if getattr(self._model.config, "use_cache", False):
            arguments["use_cache"] = False  # type: ignore[assignment]
        if self._blocks and depth < self.layers:
            expected, states = depth, self._inputs_of_blocks(arguments, depth)
        else:
            expected, states = self.layers, self._model(**arguments, output_hidden_states=True).hidden_states
        if self._is_block_sparse:
            # It pads all but the last layer to whole blocks.
            states = [state[:, : mask.shape[1]] for state in states]
        # XLNet's blocks take positions first, and the picks would then lie out of bounds.
        shape = states[0].shape
        is_by_piece = len(shape) == 3 and shape[0] == len(mask) and shape[1] >= mask.shape[1]
        if len(states) != expected or not is_by_piece or any(state.shape != shape for state in states):
            raise ProbekitError("This model does not give one vector of one width for each piece and layer.")
        picked = [state.to(device)[rows, columns] for state in states[:depth]]
        return torch.stack(picked, dim=1).float()

    def longest_fork(self, probe: Sequence[int]) -> int:
        """The most pieces in an input that has several endings, or 0 if that would change a vector."""
        if not (longest := forks.longest_fork(self._model)) or not self.left_only or not self.can_pad:
            return 0
        half = len(probe) // 2
        inputs = [list(probe), [*probe[:half], *reversed(probe[half:])]]
        forked = forks.Forked.of(inputs)
        apart = self(inputs, np.array([(row, len(probe) - 1) for row in (0, 1)]), self.layers)
        together = self([forked], np.array([(0, end) for end in forked.ends]), self.layers)
        return longest if agree(together, apart, self._model.dtype) else 0

    def _forking(self, inputs: Inputs, length: int) -> dict[str, torch.Tensor]:
        """A piece attends to those before it in the shared start, and in its own ending."""
        positions, parts = (uploaded(array, self.device) for array in forks.layout(inputs, length))
        is_seen = ((parts[:, None] == 0) | (parts[:, None] == parts[:, :, None])).tril()
        bias = torch.zeros_like(is_seen, dtype=self._model.dtype)
        bias.masked_fill_(~is_seen, torch.finfo(bias.dtype).min)
        return {"position_ids": positions, "attention_mask": bias[:, None]}

    def _inputs_of_blocks(self, arguments: dict[str, Any], depth: int) -> list[torch.Tensor]:
        """Layer n is what enters block n, so the pass can end there."""
        states: list[torch.Tensor] = []

        def collect(module: torch.nn.Module, positional: tuple[Any, ...]) -> None:
            states.append(positional[0])
            if len(states) == depth:
                raise _DeepEnough

        with ExitStack() as hooks, suppress(_DeepEnough):
            for block in self._blocks[:depth]:
                hooks.enter_context(block.register_forward_pre_hook(collect))
            self._model(**arguments)
        return states

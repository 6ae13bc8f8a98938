"""A loaded model on one device: batching and pooling, with the host at work while the device is."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial
from itertools import chain
from typing import Any

import numpy as np
import torch

from probekit import Encoded, ProbekitError, Usage
from probekit.system import is_out_of_memory
from probekit_plugins.encoders.huggingface import loading, packed_pass, special_tokens
from probekit_plugins.encoders.huggingface.align import Aligner
from probekit_plugins.encoders.huggingface.component_pass import ComponentPass
from probekit_plugins.encoders.huggingface.general_pass import GeneralPass, Inputs, Picks, agree
from probekit_plugins.encoders.huggingface.inputs import Input, Prepare, Prepared, Preparer, Reading
from probekit_plugins.encoders.huggingface.placement import is_pinned
from probekit_plugins.encoders.huggingface.precision import in_float32
from probekit_plugins.encoders.huggingface.settings import Settings
from probekit_plugins.encoders.huggingface.transfers import Downloads, uploaded

_PROBE = "The old bank by the river was closed for two days."
_CPU_PIECES = 2048
_MPS_PIECES = 4096
_MAX_CUDA_PIECES = 1 << 16
_TEXTS_PER_SLICE = 512
#: A padded batch ends before an input that is shorter than this share of its first. A card has more to lose
#: by a small batch than by padding.
_LEAST_FILL, _LEAST_FILL_ON_CUDA = 0.85, 0.5
#: Some usages' positions, and by read a function that waits for their vectors.
Started = tuple[list[int], dict[str, Callable[[], np.ndarray]]]
#: By read, how many of its layers are wanted.
Depths = Mapping[str, int]
Forward = Callable[[Inputs, Picks, int], torch.Tensor]
IMPRECISE = "half precision distorts this model's vectors, so do not publish them. Use --precision float32"
#: With float32's vectors, at any layer. BERT and SmolLM2 stay above .99.
_LEAST_COSINE = 0.97


class Session:
    def __init__(self, settings: Settings, tokenizer: Any, model: Any) -> None:
        usable, layers = loading.usable_length(tokenizer, model), settings.layers()[-1] + 1
        probe = tokenizer(_PROBE)["input_ids"][: min(16, usable // 2)]
        opening = special_tokens.corrected_opening(tokenizer, model.config, settings.template)
        aligner = Aligner(tokenizer, settings.lowercase, opening)
        with torch.inference_mode():
            pad, is_plain_bert = special_tokens.pad_id(tokenizer, model.config), packed_pass.supports(model)
            general = GeneralPass(model, layers, pad, probe, is_plain_bert)
            self._forward: Forward = general
            is_on_a_card = general.device.type == "cuda"
            fill = _LEAST_FILL_ON_CUDA if is_on_a_card else _LEAST_FILL
            self._least_fill = fill if general.can_pad else 1.0
            # Inputs of two lengths, so that the packed pass's mask is tried too.
            rows = [probe, probe[1:]] if general.can_pad else [probe]
            picks = np.array([(row, at) for row, ids in enumerate(rows) for at in range(len(ids))])
            expected = general(rows, picks, layers)
            if settings.fast and settings.may_copy_weights and is_plain_bert:
                packed = packed_pass.PackedPass(model)
                if agree(packed(rows, picks, layers), expected, model.dtype):
                    self._forward = packed
            limit = min(usable, settings.max_pieces or usable)
            longest_fork = partial(general.longest_fork, probe)
            reading = Reading(aligner, tokenizer, limit, general.left_only, longest_fork)
            self._prepare: Prepare = (settings.preparer or Preparer)(settings, reading)
        general.rounds_up_to = usable if general.can_pad and is_on_a_card else 0
        self._model, self._general, self._probe = model, general, probe
        self._downloads = Downloads(general.device)
        self._distorted: dict[tuple[tuple[str, int], ...], list[str]] = {}
        self._budget = settings.batch_pieces or _fitting_budget(general.device, layers, expected.shape[2])

    @cached_property
    def _components(self) -> ComponentPass:
        return ComponentPass(self._model, self._general, self._probe)

    def encode(self, usages: Sequence[Usage], depths: Depths) -> dict[str, Encoded]:
        by_text: dict[str, list[int]] = defaultdict(list)
        for index, usage in enumerate(usages):
            by_text[usage.text].append(index)
        groups = [by_text[text] for text in sorted(by_text, key=len, reverse=True)]
        slices = [
            groups[start : start + _TEXTS_PER_SLICE] for start in range(0, len(groups), _TEXTS_PER_SLICE)
        ]
        # Widths are known only once a batch has run.
        vectors = {read: np.zeros((len(usages), depth, 0), np.float32) for read, depth in depths.items()}
        declined: dict[int, str] = {}
        notes: dict[int, list[str]] = {}

        def inputs_of(ready: Prepared) -> list[Input]:
            declined.update(ready.declined)
            notes.update(ready.notes)
            return ready.inputs

        # Later slices are tokenised, and the batch before is stored, while the device works.
        with ThreadPoolExecutor(1) as tokenising, torch.inference_mode():
            prepared = map(inputs_of, tokenising.map(partial(self._prepare, usages), slices))
            for indices, started in _one_behind(self._run(prepared, depths)):
                for read, finished in started.items():
                    batch = finished()
                    if not vectors[read].size:
                        vectors[read] = np.zeros((len(usages), *batch.shape[1:]), np.float32)
                    vectors[read][indices] = batch
        encoded = {read: Encoded(vectors[read], declined, notes) for read in depths}
        if (wanted := tuple(depths.items())) not in self._distorted:
            self._distorted[wanted] = self._find_distorted(depths)
        for read in self._distorted[wanted]:
            imprecise = {index: [*notes.get(index, ()), IMPRECISE] for index in range(len(usages))}
            encoded[read] = Encoded(vectors[read], declined, imprecise)
        return encoded

    def _find_distorted(self, depths: Depths) -> list[str]:
        """The reads that half precision moves far from float32 on the probe, as it does Pythia's."""
        if self._model.dtype == torch.float32 or is_pinned(self._model):
            return []
        picks = np.array([(0, at) for at in range(len(self._probe))])
        states = partial(self._states, self._general, [self._probe], picks, depths)
        # A card may have no room for the check.
        with suppress(torch.OutOfMemoryError), torch.inference_mode():
            rounded = states()
            with in_float32(self._model):
                cosines = {
                    read: torch.cosine_similarity(rounded[read], exact, 2) for read, exact in states().items()
                }
            return [read for read in cosines if cosines[read].mean(0).min() < _LEAST_COSINE]
        return []

    def _states(
        self, forward: Forward, inputs: Inputs, picks: Picks, depths: Depths
    ) -> dict[str, torch.Tensor]:
        if list(depths) == ["residual"]:
            return {"residual": forward(inputs, picks, depths["residual"])}
        return self._components(inputs, picks, depths)

    def _run(self, slices: Iterable[list[Input]], depths: Depths) -> Iterator[Started]:
        """What does not fill a batch waits for the next slice."""
        waiting: list[Input] = []
        is_padded = self._forward is self._general or list(depths) != ["residual"]
        for inputs in chain(slices, [None]):
            waiting = sorted(waiting + (inputs or []), key=lambda entry: -len(entry[0]))
            pieces = sum(len(ids) for ids, _ in waiting)
            while waiting and (inputs is None or pieces >= self._budget):
                batch = self._next_batch(waiting, is_padded)
                if started := self._try(batch, depths):
                    yield started
                    waiting, pieces = waiting[len(batch) :], pieces - sum(len(ids) for ids, _ in batch)

    def _next_batch(self, inputs: Sequence[Input], is_padded: bool) -> Sequence[Input]:
        longest = size = len(inputs[0][0])
        for end, (ids, _) in enumerate(inputs[1:], 1):
            size += longest if is_padded else len(ids)
            if size > self._budget or (is_padded and len(ids) < self._least_fill * longest):
                return inputs[:end]
        return inputs

    def _try(self, batch: Sequence[Input], depths: Depths) -> Started | None:
        """None if memory ran out, and then batches are smaller from now on."""
        try:
            return self._start(batch, depths)
        except (RuntimeError, MemoryError) as error:
            if not is_out_of_memory(error):
                raise
            if len(batch) == 1:
                raise ProbekitError(
                    f"The device runs out of memory on one text of {len(batch[0][0])} pieces. "
                    "Try --precision bfloat16, a lower max_pieces, or --device cpu."
                ) from None
            self._budget = sum(len(ids) for ids, _ in batch) // 2
            return None

    def _start(self, batch: Sequence[Input], depths: Depths) -> Started:
        """Pools on the device, so that only one vector a usage and layer leaves it."""
        targets = [(row, index, target) for row, (_, served) in enumerate(batch) for index, target in served]
        sizes = np.array([len(positions) for _, _, positions in targets])
        rows = np.repeat([row for row, _, _ in targets], sizes)
        picks = np.column_stack([rows, [position for _, _, positions in targets for position in positions]])
        states = self._states(self._forward, [ids for ids, _ in batch], picks, depths)
        pooled = {read: _rounded(_means(states[read], sizes), self._model.dtype) for read in depths}
        started = {read: self._downloads.start(vectors) for read, vectors in pooled.items()}
        return [index for _, index, _ in targets], started


def _rounded(vectors: torch.Tensor, dtype: torch.dtype) -> torch.Tensor:
    """To the model's precision, so that two bytes hold them. T5's states can be too large for float16."""
    rounded = vectors.to(dtype).float()
    return torch.where(rounded.isfinite(), rounded, vectors)


def _means(states: torch.Tensor, sizes: np.ndarray) -> torch.Tensor:
    """The mean of each run of rows, whose lengths are the sizes."""
    if len(sizes) == len(states):
        return states
    if states.device.type == "mps":
        # It has no kernel for this before PyTorch 2.10, and shares its memory with the CPU.
        states = states.cpu()
    every = torch.arange(len(states), device=states.device)
    starts = uploaded(sizes.cumsum() - sizes, states.device)
    return torch.nn.functional.embedding_bag(every, states.flatten(1), starts).unflatten(1, states.shape[1:])


def _one_behind(started: Iterable[Started]) -> Iterator[Started]:
    """Yields each batch only once the next has been started."""
    earlier: list[Started] = []
    for pending in started:
        yield from earlier
        earlier = [pending]
    yield from earlier


def _fitting_budget(device: torch.device, layers: int, width: int) -> int:
    """The pieces in a batch: what fits a CPU's caches, or half of a card's free memory."""
    if device.type != "cuda":
        return _MPS_PIECES if device.type == "mps" else _CPU_PIECES
    free, _ = torch.cuda.mem_get_info(device)
    bytes_per_piece = 4 * width * (layers + 16)
    return max(_CPU_PIECES, min(_MAX_CUDA_PIECES, free // 2 // bytes_per_piece))

"""A loaded model on one device: tokenising, batching and pooling."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch

from probekit import Encoded, ProbekitError, Usage
from probekit_plugins.encoders.huggingface import loading, packed_pass
from probekit_plugins.encoders.huggingface.align import Aligner, Pieces
from probekit_plugins.encoders.huggingface.general_pass import GeneralPass, Inputs, Picks, agree
from probekit_plugins.encoders.huggingface.settings import Settings

WINDOWED = "the text is longer than the model's limit, so a window round the target was encoded"
LEFT_ONLY = "this model sees only the left context, so words after the target do not affect its vector"
UNKNOWN = "the target holds a piece that is not in the model's vocabulary"
_PROBE = "The old bank by the river was closed for two days."
_CPU_PIECES = 2048
_MPS_PIECES = 4096
_MAX_CUDA_PIECES = 1 << 16
_TEXTS_PER_SLICE = 1024
#: A padded batch ends before an input that is shorter than this share of its first.
_LEAST_FILL = 0.85

#: A model input, with the usages that it serves and the positions of their pieces.
Input = tuple[tuple[int, ...], list[tuple[int, list[int]]]]


@dataclass
class _Slice:
    inputs: list[Input] = field(default_factory=list)
    declined: dict[int, str] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)


class Session:
    def __init__(self, settings: Settings, tokenizer: Any, model: Any) -> None:
        self._pooling, self._marks = settings.pooling, settings.marks
        self._aligner = Aligner(tokenizer, settings.lowercase)
        self._unknown = tokenizer.unk_token_id
        for mark in self._marks or ():
            if not (ids := tokenizer(mark, add_special_tokens=False)["input_ids"]) or self._unknown in ids:
                raise ProbekitError(f"The model's tokenizer does not know the mark {mark!r}. Check 'marks'.")
        usable = loading.usable_length(tokenizer, model)
        self._limit = min(usable, settings.max_pieces or usable)
        layers = len(settings.layers())
        probe = tokenizer(_PROBE)["input_ids"][: min(16, usable // 2)]
        with torch.inference_mode():
            general = GeneralPass(model, layers, tokenizer.pad_token_id or 0, probe)
            self._forward: Callable[[Inputs, Picks, int], torch.Tensor] = general
            self._left_only = general.left_only
            self._least_fill = _LEAST_FILL if general.can_pad else 1.0
            self._padded = True
            picks = [(0, position) for position in range(len(probe))]
            expected = general([probe], picks, layers)
            if settings.fast and packed_pass.supports(model):
                packed = packed_pass.PackedPass(model)
                if agree(packed([probe], picks, layers), expected, model.dtype):
                    self._forward, self._padded, self._least_fill = packed, False, 0.0
        self._width = expected.shape[2]
        self._budget = settings.batch_pieces or _fitting_budget(model.device, layers, self._width)

    def encode(self, usages: Sequence[Usage], depth: int) -> Encoded:
        by_text: dict[str, list[int]] = defaultdict(list)
        for index, usage in enumerate(usages):
            by_text[usage.text].append(index)
        groups = sorted(by_text.values(), key=lambda indices: -len(usages[indices[0]].text))
        slices = [
            groups[start : start + _TEXTS_PER_SLICE] for start in range(0, len(groups), _TEXTS_PER_SLICE)
        ]
        vectors = np.zeros((len(usages), depth, self._width), np.float32)
        declined: dict[int, str] = {}
        notes: dict[int, list[str]] = {}
        # The next slice is tokenised while the device works on this one.
        with ThreadPoolExecutor(1) as tokenising, torch.inference_mode():
            for ready in tokenising.map(lambda part: self._tokenise(usages, part), slices):
                declined |= ready.declined
                notes |= ready.notes
                for indices, pooled in self._run(ready.inputs, depth):
                    vectors[indices] = pooled
        return Encoded(vectors, declined, notes)

    def _tokenise(self, usages: Sequence[Usage], groups: Sequence[Sequence[int]]) -> _Slice:
        ready = _Slice()
        inputs: dict[tuple[int, ...], list[tuple[int, list[int]]]] = defaultdict(list)
        for indices, shared in zip(
            groups, self._aligner.split([usages[g[0]].text for g in groups]), strict=True
        ):
            for index in indices:
                usage = usages[index]
                if self._marks:
                    pieces, target, whole = self._aligner.marked(usage.text, usage.spans, self._marks)
                else:
                    pieces = shared
                    target = whole = self._aligner.target(pieces, usage.text, usage.spans)
                if not target:
                    ready.declined[index] = "the tokenizer drops the target"
                    continue
                ids, positions = pieces.window(whole, self._limit, self._left_only)
                if not positions:
                    ready.declined[index] = "the target alone is longer than the model's limit"
                    continue
                own = [piece - whole[0] + positions[0] for piece in target]
                kept = {"mean": own, "first": own[:1], "last": own[-1:], "sentence": range(len(ids))}
                inputs[ids].append((index, list(kept[self._pooling])))
                ready.notes[index] = self._notes(pieces, target, len(ids))
        ready.inputs = sorted(inputs.items(), key=lambda entry: -len(entry[0]))
        return ready

    def _notes(self, pieces: Pieces, target: Sequence[int], kept: int) -> list[str]:
        applies = {
            WINDOWED: kept < len(pieces.opening) + len(pieces.ids) + len(pieces.closing),
            LEFT_ONLY: self._left_only,
            UNKNOWN: any(pieces.ids[index] == self._unknown for index in target),
        }
        return [note for note, true in applies.items() if true]

    def _run(self, inputs: Sequence[Input], depth: int) -> Iterator[tuple[list[int], np.ndarray]]:
        done = 0
        while done < len(inputs):
            batch = self._next_batch(inputs, done)
            try:
                result = self._pool(batch, depth)
            except (RuntimeError, MemoryError) as error:
                if not _is_out_of_memory(error):
                    raise
                if len(batch) == 1:
                    raise ProbekitError(
                        f"The device runs out of memory on one text of {len(batch[0][0])} pieces. "
                        "Try --precision bfloat16, a lower max_pieces, or --device cpu."
                    ) from None
                self._budget = sum(len(ids) for ids, _ in batch) // 2
                continue
            yield result
            done += len(batch)

    def _next_batch(self, inputs: Sequence[Input], start: int) -> Sequence[Input]:
        longest = size = len(inputs[start][0])
        end = start + 1
        while end < len(inputs):
            length = len(inputs[end][0])
            size += longest if self._padded else length
            if size > self._budget or length < self._least_fill * longest:
                break
            end += 1
        return inputs[start:end]

    def _pool(self, batch: Sequence[Input], depth: int) -> tuple[list[int], np.ndarray]:
        """Pools on the device, so that only one vector a usage and layer leaves it."""
        picks: list[tuple[int, int]] = []
        by_size: dict[int, list[tuple[int, range]]] = defaultdict(list)
        for row, (_, targets) in enumerate(batch):
            for index, positions in targets:
                by_size[len(positions)].append((index, range(len(picks), len(picks) + len(positions))))
                picks += [(row, position) for position in positions]
        states = self._forward([ids for ids, _ in batch], picks, depth)
        means = [
            states[torch.tensor([list(rows) for _, rows in group], device=states.device)].mean(dim=1)
            for group in by_size.values()
        ]
        return [index for group in by_size.values() for index, _ in group], torch.cat(means).cpu().numpy()


def _fitting_budget(device: torch.device, layers: int, width: int) -> int:
    """On a CPU, what stays in its caches. On CUDA, what half the free memory holds."""
    if device.type != "cuda":
        return _MPS_PIECES if device.type == "mps" else _CPU_PIECES
    free, _ = torch.cuda.mem_get_info(device)
    bytes_per_piece = 4 * width * (layers + 16)
    return max(_CPU_PIECES, min(_MAX_CUDA_PIECES, free // 2 // bytes_per_piece))


def _is_out_of_memory(error: BaseException) -> bool:
    # MPS and the CPU allocator raise a plain RuntimeError.
    wording = "out of memory" in str(error) or "can't allocate memory" in str(error)
    return wording or isinstance(error, torch.OutOfMemoryError | MemoryError)

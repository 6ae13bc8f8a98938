"""From usages to the model's inputs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from probekit import ProbekitError, Usage
from probekit_plugins.encoders.huggingface.align import Aligner
from probekit_plugins.encoders.huggingface.settings import Settings

WINDOWED = "the text is longer than the model's limit, so a window round the target was encoded"
LEFT_ONLY = (
    "this model sees only the left context, so words after the target do not affect its vector. With echo: "
    "or prompt: in place of hf:, they do"
)
UNKNOWN = "the target holds a piece that is not in the model's vocabulary"

#: A model input, with the usages that it serves and the positions of their pieces.
Input = tuple[tuple[int, ...], list[tuple[int, Sequence[int]]]]


@dataclass(frozen=True)
class Reading:
    """What a loaded model was found to do."""

    aligner: Aligner
    tokenizer: Any
    #: The most pieces in an input.
    limit: int
    left_only: bool
    #: As `GeneralPass.longest_fork`, which costs a trial.
    longest_fork: Callable[[], int]


@dataclass
class Prepared:
    inputs: list[Input] = field(default_factory=list)
    declined: dict[int, str] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)


#: Given usages, and the positions of each text's among them.
Prepare = Callable[[Sequence[Usage], Sequence[Sequence[int]]], Prepared]


class Preparer:
    """Each text as it is."""

    def __init__(self, settings: Settings, reading: Reading) -> None:
        tokenizer = reading.tokenizer
        self._pooling, self._marks = settings.pooling, settings.marks
        self._aligner = reading.aligner
        self._unknown, self._limit, self._left_only = tokenizer.unk_token_id, reading.limit, reading.left_only
        for mark in self._marks or ():
            if not (ids := tokenizer(mark, add_special_tokens=False)["input_ids"]) or self._unknown in ids:
                raise ProbekitError(f"The model's tokenizer does not know the mark {mark!r}. Check 'marks'.")

    def __call__(self, usages: Sequence[Usage], groups: Sequence[Sequence[int]]) -> Prepared:
        """Each group holds the positions of one text's usages."""
        ready = Prepared()
        inputs: dict[tuple[int, ...], list[tuple[int, Sequence[int]]]] = defaultdict(list)
        split = self._aligner.each([usages[group[0]].text for group in groups])
        for group, pieces in zip(groups, split, strict=True):
            for index in group:
                usage = usages[index]
                if self._marks:
                    pieces, target, whole = self._aligner.marked(usage.text, usage.spans, self._marks)
                else:
                    target = whole = self._aligner.target(pieces, usage.text, usage.spans)
                if not target:
                    ready.declined[index] = "the tokenizer drops the target"
                    continue
                ids, positions = pieces.window(whole, self._limit, self._left_only)
                if not positions:
                    ready.declined[index] = "the target alone is longer than the model's limit"
                    continue
                if self._marks:
                    positions = [piece - whole[0] + positions[0] for piece in target]
                inputs[ids].append((index, self._pooled(positions, len(ids))))
                is_cut = len(ids) < pieces.length
                is_unknown = self._unknown in [ids[position] for position in positions]
                holds = {WINDOWED: is_cut, LEFT_ONLY: self._left_only, UNKNOWN: is_unknown}
                if any(holds.values()):
                    ready.notes[index] = [caveat for caveat in holds if holds[caveat]]
        ready.inputs = list(inputs.items())
        return ready

    def _pooled(self, positions: Sequence[int], length: int) -> Sequence[int]:
        if self._pooling == "mean":
            return positions
        return {"first": positions[:1], "last": positions[-1:], "sentence": range(length)}[self._pooling]

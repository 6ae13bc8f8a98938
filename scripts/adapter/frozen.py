"""What every try shares: the states below the tuned layers, and the vectors of the definitions."""

import pickle
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

import probekit
from adapter.words import SenseSet, development_sets, training_set
from probekit import Usage, defaults

#: Texts are packed into rows of this many pieces. A longer text is left out.
ROW_PIECES = 128
_BATCH_PIECES = 2048


@dataclass(frozen=True)
class Base:
    """A model, and the parts of it that are tuned and read. Layers count from 1."""

    model: str
    first_tuned: int
    first_read: int
    rank: int


@dataclass(frozen=True)
class FrozenSet:
    usages: Sequence[Usage]
    #: The last frozen layer's states, of each text.
    states: Sequence[torch.Tensor]
    #: For each text, its usages' numbers, each with its first piece and the piece after its last.
    targets: Sequence[Sequence[tuple[int, int, int]]]
    #: Each usage's mean over the layers that are read, with no adapter.
    vectors: torch.Tensor
    #: By `Usage.key`: its senses, and the sentence model's vectors of their definitions.
    definitions: dict[str, tuple[list[str], np.ndarray]]

    def sense_number(self, row: int) -> int:
        """A usage's sense's position among its word's definitions."""
        return self.definitions[self.usages[row].key][0].index(str(self.usages[row].sense))


def frozen_sets(base: Base, folder: Path, device: str, precision: str) -> dict[str, FrozenSet]:
    """The set `training` and the development sets. Each is made once, and then read from the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (words := folder / "words.pickle").exists():
        save({"training": training_set(), **development_sets()}, words)
    sets = {}
    for name, senses in load(words).items():
        file = folder / f"{Path(base.model).name} below {base.first_tuned}, {name}.pickle"
        if not file.exists():
            print(f"Encoding {len(senses.usages):,} usages of {name}", flush=True)
            save(freeze(senses, base, device, precision), file)
        sets[name] = load(file)
    return sets


def save(value: Any, file: Path) -> None:
    """An interrupted save leaves the old file whole."""
    scratch = file.with_suffix(".part")
    torch.save(value, scratch, pickle_protocol=pickle.HIGHEST_PROTOCOL)
    scratch.replace(file)


def load(file: Path) -> Any:
    return torch.load(file, "cpu", weights_only=False)


@torch.no_grad()
def freeze(senses: SenseSet, base: Base, device: str, precision: str) -> FrozenSet:
    usages, pieces, targets = _tokenised(senses.usages, AutoTokenizer.from_pretrained(base.model))
    model = AutoModel.from_pretrained(base.model, dtype=getattr(torch, precision)).to(device).eval()
    states, vectors = [], torch.zeros(len(usages), model.config.hidden_size)
    for batch in _of_equal_length(pieces):
        ids = torch.tensor([pieces[text] for text in batch], device=device)
        hidden = model(ids, output_hidden_states=True).hidden_states
        states += hidden[base.first_tuned - 1].to("cpu", torch.bfloat16).unbind()
        read = torch.stack(hidden[base.first_read :]).mean(0, dtype=torch.float32).cpu()
        for row, text in enumerate(batch):
            for usage, first, end in targets[text]:
                vectors[usage] = read[row, first:end].mean(0)
    return FrozenSet(usages, states, targets, vectors, _definition_vectors(senses, device, precision))


def _tokenised(
    usages: Sequence[Usage], tokenizer: Any
) -> tuple[list[Usage], list[list[int]], list[list[tuple[int, int, int]]]]:
    """The usages that fit a row, and for each text, shortest first, its pieces and its targets."""
    by_text: dict[str, list[Usage]] = {}
    for usage in usages:
        by_text.setdefault(usage.text, []).append(usage)
    encodings = tokenizer(list(by_text)).encodings
    kept, pieces, targets = list[Usage](), [], list[list[tuple[int, int, int]]]()
    for encoding, own in sorted(zip(encodings, by_text.values(), strict=True), key=lambda pair: len(pair[0])):
        if len(encoding) > ROW_PIECES:
            break
        pieces.append(encoding.ids)
        targets.append([])
        for usage in own:
            places = [at for at, (a, b) in enumerate(encoding.offsets) if a < usage.end and b > usage.start]
            targets[-1].append((len(kept), places[0], places[-1] + 1))
            kept.append(usage)
    return kept, pieces, targets


def _of_equal_length(pieces: Sequence[Sequence[int]]) -> list[list[int]]:
    batches: list[list[int]] = []
    for text, ids in enumerate(pieces):
        if not batches or len(pieces[text - 1]) != len(ids) or len(batches[-1]) * len(ids) >= _BATCH_PIECES:
            batches.append([])
        batches[-1].append(text)
    return batches


def _definition_vectors(
    senses: SenseSet, device: str, precision: str
) -> dict[str, tuple[list[str], np.ndarray]]:
    texts = sorted({text for entry in senses.definitions.values() for text in entry.values() if text.strip()})
    if not texts:
        return {}
    encoder = probekit.build("encoder", "hf", model=defaults.SENTENCE_MODEL, pooling="sentence")
    usages = [Usage("definition", text, 0, len(text)) for text in texts]
    last = encoder.component.layers()[-1]
    vectors = probekit.embed(usages, encoder, layers=[last], device=device, precision=precision).vectors
    by_text = dict(zip(texts, vectors[:, 0], strict=True))
    definitions = {}
    for key, entry in senses.definitions.items():
        defined = [sense for sense, text in entry.items() if text in by_text]
        definitions[key] = defined, np.array([by_text[entry[sense]] for sense in defined])
    return definitions

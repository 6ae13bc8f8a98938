"""Two losses: choosing a usage's definition among its word's, and ranking pairs of usages."""

from collections import Counter
from typing import Literal

import numpy as np
import torch
from torch.nn import functional

from adapter.frozen import FrozenSet
from adapter.heads import Heads, rows_by_word
from adapter.words import EXAMPLE
from probekit.meaning.space.lens import centred

DefinitionSide = Literal["fixed", "linear", "network"]
_DEFINITION_SCALE, _PAIR_SCALE = 20, 10
#: Of each kind, for each usage.
_PARTNERS = 3
_CENTRE_RATE = 0.1


class Losses(torch.nn.Module):
    """`rare_weight` is the power of a sense's number of usages by which each of them is divided."""

    weights: torch.Tensor
    centre: torch.Tensor
    deviation: torch.Tensor
    bank: torch.Tensor

    def __init__(
        self, data: FrozenSet, heads: Heads, rare_weight: float, definition_side: DefinitionSide
    ) -> None:
        super().__init__()
        self._words = [usage.key for usage in data.usages]
        self._senses = np.array([data.sense_number(row) for row in range(len(data.usages))])
        # WordNet's examples seldom share a sense, so pairing them would only teach the network to spot them.
        self._is_paired = [usage.id != EXAMPLE for usage in data.usages]
        paired = rows_by_word(data, np.flatnonzero(self._is_paired).tolist())
        self._rows = {word: np.array(rows) for word, rows in paired.items()}
        self._definitions = {
            word: torch.tensor(centred(vectors, heads.mean_definition), dtype=torch.float32)
            for word, (_, vectors) in data.definitions.items()
        }
        counts = Counter(usage.sense for usage in data.usages)
        weights = torch.tensor([counts[usage.sense] ** -rare_weight for usage in data.usages])
        self.register_buffer("weights", weights / weights.mean())
        self.register_buffer("centre", data.vectors.mean(0))
        self.register_buffer("deviation", data.vectors.std(0))
        #: Each usage's latest centred vector. A usage's partners are seldom in its own batch.
        self.register_buffer("bank", data.vectors - self.centre)
        scale = self.deviation.numpy()[:, None]
        self.lens, self.of_usages = _parameter(scale * heads.lens), _parameter(scale * heads.of_usages)
        self.of_definitions = _parameter(heads.of_definitions)
        self.of_definitions.requires_grad_(definition_side != "fixed")
        self.network = _silent_network(*heads.of_definitions.shape) if definition_side == "network" else None

    def forward(
        self, usages: list[int], vectors: torch.Tensor, random: np.random.Generator
    ) -> tuple[torch.Tensor, torch.Tensor]:
        # Training moves all vectors alike, which would set the bank's older ones apart from the new.
        mean = vectors.mean(0)
        self.centre.lerp_(mean.detach(), _CENTRE_RATE)
        # As in batch normalisation, the gradient must know of the centring, or it would push the mean on.
        vectors = vectors - self.centre - (mean - mean.detach())
        self.bank[usages] = vectors.detach()
        return self._of_definitions(usages, vectors), self._of_pairs(usages, vectors, random)

    def _projected(self, vectors: torch.Tensor, head: torch.Tensor) -> torch.Tensor:
        return functional.normalize(vectors / self.deviation @ head, dim=-1)

    def _of_definitions(self, usages: list[int], vectors: torch.Tensor) -> torch.Tensor:
        own = [self._definitions[self._words[usage]] for usage in usages]
        sizes = [len(definitions) for definitions in own]
        given = torch.cat(own).to(vectors.device)
        definitions = given @ self.of_definitions + (self.network(given) if self.network else 0)
        owners = torch.arange(len(usages)).repeat_interleave(torch.tensor(sizes))
        cosines = (self._projected(vectors, self.of_usages)[owners] * functional.normalize(definitions)).sum(
            1
        )
        logits = torch.nn.utils.rnn.pad_sequence(
            list((_DEFINITION_SCALE * cosines).split(sizes)), batch_first=True, padding_value=-torch.inf
        )
        senses = torch.tensor(self._senses[usages], device=vectors.device)
        return (functional.cross_entropy(logits, senses, reduction="none") * self.weights[usages]).mean()

    def _of_pairs(
        self, usages: list[int], vectors: torch.Tensor, random: np.random.Generator
    ) -> torch.Tensor:
        """Every pair in one sense should have a higher cosine than every pair in two, of whatever word."""
        projected = self._projected(vectors, self.lens)
        cosines, weights = [], []
        for is_same in (True, False):
            pairs = [
                (at, row) for at, usage in enumerate(usages) for row in self._partners(usage, is_same, random)
            ]
            if not pairs:
                return vectors.new_zeros(())
            places, partners = map(list, zip(*pairs, strict=True))
            cosines.append((projected[places] * self._projected(self.bank[partners], self.lens)).sum(1))
            weights.append(self.weights[usages][places])
        same, different = cosines
        losses = functional.softplus(_PAIR_SCALE * (different[None, :] - same[:, None]))
        return weights[0] @ losses @ weights[1] / (weights[0].sum() * weights[1].sum())

    def _partners(self, usage: int, is_same: bool, random: np.random.Generator) -> list[int]:
        if not self._is_paired[usage]:
            return []
        rows = self._rows[self._words[usage]]
        rows = rows[((self._senses[rows] == self._senses[usage]) == is_same) & (rows != usage)]
        return random.permutation(rows)[:_PARTNERS].tolist()


def _parameter(projection: np.ndarray) -> torch.nn.Parameter:
    """With columns of length 1 on average, so that one learning rate suits every head."""
    scaled = projection / np.sqrt((projection**2).sum(axis=0).mean())
    return torch.nn.Parameter(torch.tensor(scaled, dtype=torch.float32))


def _silent_network(inputs: int, outputs: int) -> torch.nn.Module:
    """It gives zeros until it is trained."""
    last = torch.nn.Linear(4 * inputs, outputs, bias=False)
    torch.nn.init.zeros_(last.weight)
    return torch.nn.Sequential(torch.nn.Linear(inputs, 4 * inputs), torch.nn.GELU(), last)

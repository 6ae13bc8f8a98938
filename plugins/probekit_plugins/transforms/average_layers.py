"""The mean of the last few layers that the run keeps."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from probekit import option
from probekit.protocols import Array, Layer


@dataclass
class AverageLayers:
    last: int = option(4, "How many layers, from the top. If there are fewer, all are used.", ge=1)

    fit_on = "nothing"

    def relabel(self, layers: Sequence[Layer]) -> list[Layer]:
        kept = list(layers[-self.last :])
        if len(kept) == 1:
            return kept
        in_a_row = isinstance(kept[0], int) and kept == list(range(kept[0], kept[0] + len(kept)))
        return [f"{kept[0]} to {kept[-1]}" if in_a_row else " and ".join(map(str, kept))]

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        return lambda given: given[:, -self.last :].mean(axis=1, keepdims=True)

"""The control words of a word list, which measure drift. A word's do not depend on the other words.

They take most of a run's encoding. So in running text a pilot sample comes first, and the rest is encoded
only for words whose verdict is close.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from probekit.meaning.change.drift import LEAST_CONTROLS, nearest_in_frequency
from probekit.meaning.change.samples import Sample

#: Of this many frequent words, a word gets the half nearest in frequency.
_CONTROLS = 80
#: Per group.
_USAGES_IN_THE_PILOT = 12


@dataclass(frozen=True)
class Controls:
    #: Spread evenly over the commonest words, the rarest first.
    samples: Mapping[str, Sample]
    #: How many a word is compared with.
    neighbours: int = _CONTROLS // 2

    @staticmethod
    def among(commonest: Mapping[str, Sample]) -> "Controls":
        by_frequency = sorted(commonest, key=lambda word: (commonest[word].frequency, word))
        count = min(_CONTROLS, len(by_frequency))
        spread = (by_frequency[step * len(by_frequency) // count] for step in range(count))
        return Controls({word: commonest[word] for word in spread})

    def pilot(self) -> "Controls | None":
        """Every other word, with fewer usages. None if that would be too few words."""
        halved = list(self.samples.items())[::2]
        samples = {word: sample.cut_to(_USAGES_IN_THE_PILOT) for word, sample in halved}
        return Controls(samples, self.neighbours // 2) if len(samples) >= LEAST_CONTROLS else None

    def of(self, asked: Iterable[Sample]) -> dict[str, Sample]:
        frequencies = [sample.frequency for sample in self.samples.values()]
        needed: set[int] = set()
        for sample in asked:
            needed.update(nearest_in_frequency(frequencies, sample.frequency, self.neighbours))
        return {word: sample for at, (word, sample) in enumerate(self.samples.items()) if at in needed}

"""The random order in which a word's usages are checked. It lets a sample count only for its own text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from statistics import mode

import numpy as np

from probekit.analysis.sampling import lot
from probekit.meaning.tagging import Place, place_of
from probekit.notes import note
from probekit.points import Array
from probekit.readers.checks import Check, check_of
from probekit.usage import Usage

#: A user's own sample is not trusted if chance would give one as uneven less often than this.
_IMPLAUSIBLE = 1e-4
#: A later version may find this share more or fewer usages in the same text.
_REREAD = 0.05


@dataclass(frozen=True)
class Draw:
    seed: int
    #: For each usage, an exponential draw that depends on its sentence alone.
    keys: Array
    #: The usages that were checked because they were drawn at random.
    at_random: set[Place]

    @staticmethod
    def of(word: str, usages: Sequence[Usage], inventory: Sequence[Usage], seed: int) -> "Draw":
        """A sample that has been begun keeps its seed."""
        checks = {place_of(row): check for row in inventory if (check := check_of(row))}
        first = _drawn_otherwise(word, usages, checks, _are_renumbered(usages, inventory), seed)
        seeds = {place: check.seed for place, check in checks.items() if check.seed is not None}
        seed = mode(seeds.values()) if seeds else seed
        places = list(map(place_of, usages))
        keys = -np.log(np.array([lot(seed, "sample", *place) + 0.5 for place in places]) / 2**64)
        # Negative keys sort first, and the new draws then continue that sample.
        keys[[place in first for place in places]] *= -1
        return Draw(seed, keys, first | {place for place in seeds if seeds[place] == seed})


def _drawn_otherwise(
    word: str, usages: Sequence[Usage], checks: Mapping[Place, Check], are_renumbered: bool, seed: int
) -> set[Place]:
    """The usages that were not drawn by these keys, but are a random sample of this text all the same."""
    sample: set[Place] = set()
    own = {place for place, check in checks.items() if check.kind == "own sample"}
    if own and own <= set(map(place_of, usages)) and _could_be_random(own, usages):
        note(f"The rows of {word} that are marked 'random' are trusted to be a sample of this whole text.")
        sample |= own
    stored = {place for place, check in checks.items() if check.kind == "sample by id"}
    if stored and are_renumbered:
        # The draw cannot be repeated. It counts if this is still the text that it was drawn from.
        is_as_large = all(abs(checks[place].population / len(usages) - 1) <= _REREAD for place in stored)
        if is_as_large and stored <= set(map(place_of, usages)) and _could_be_random(stored, usages):
            note(f"The sample of {word} from version 0.2 is trusted to have been answered in order.")
            sample |= stored
    elif stored:
        by_id = sorted(usages, key=lambda usage: lot(seed, "check", usage.id, usage.text, usage.start))
        drawn = {place for place, check in checks.items() if check.kind != "chosen"}
        sample |= set(takewhile(drawn.__contains__, map(place_of, by_id)))
    if others := (own | stored) - sample:
        note(
            f"{len(others):,} rows of {word} that are marked as random do not correct the shares: they were "
            "drawn from another text or a part, with another --seed, or after a skipped usage."
        )
    return sample


def _are_renumbered(usages: Sequence[Usage], inventory: Sequence[Usage]) -> bool:
    """Whether a row of a sample by id is in this text under another id."""
    rows = [row for row in inventory if (check := check_of(row)) and check.kind == "sample by id"]
    ids = {(place_of(usage), usage.id) for usage in usages} if rows else set()
    places = {place for place, _ in ids}
    return any(place_of(row) in places and (place_of(row), row.id) not in ids for row in rows)


def _could_be_random(sample: set[Place], usages: Sequence[Usage]) -> bool:
    """Not if it bunches in one stretch of the text, or misses a large group, such as a period."""
    from scipy.stats import kstest

    positions = [at for at, usage in enumerate(usages) if place_of(usage) in sample]
    reached = {item for at in positions for item in usages[at].meta.items()}
    missed = Counter(item for usage in usages for item in usage.meta.items() if item not in reached)
    chance_of_missing = (1 - max(missed.values(), default=0) / len(usages)) ** len(sample)
    evenness = kstest((np.array(positions) + 0.5) / len(usages), "uniform").pvalue
    return bool(min(chance_of_missing, evenness) >= _IMPLAUSIBLE)

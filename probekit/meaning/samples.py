"""Drawing each word's usages evenly from the groups, and telling which share a document."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import lgamma, log
from statistics import median_low

from probekit.analysis.copies import lot_of
from probekit.analysis.frames import source_of
from probekit.analysis.sampling import lot
from probekit.meaning.groups import Settled
from probekit.protocols import Found
from probekit.readers.where import no_such_column
from probekit.study import MAX_USAGES_PER_WORD
from probekit.usage import Usage

LEAST_USAGES = 10
#: With fewer ways to deal the documents out, no p-value could be small.
_LEAST_ARRANGEMENTS, _LEAST_DOCUMENTS = 200, 3
_DOCUMENT_COLUMNS = ("document", "doc_id", "document_id", "doc", "file", "filename")
_AUTHOR_COLUMNS = ("author", "speaker", "speaker_id", "who", "user")
_PLACE_IN_A_FILE = re.compile(r", (sentence|line|paragraph|at) [\d:]+$")


@dataclass(frozen=True)
class Sample:
    """One word."""

    #: By group, in order. A group with too few is missing.
    usages: Mapping[str, Sequence[Usage]]
    #: By group: how often the word occurs, and in how many distinct sentences up to the limit.
    found: Mapping[str, int]
    distinct: Mapping[str, int]
    forms: Mapping[str, int]

    @staticmethod
    def of(hits: Mapping[Hashable, Found], groups: Settled, limit: int, seed: int) -> "Sample":
        drawn: dict[str, dict[int, Usage]] = {name: {} for name in groups.in_order}
        found, forms = Counter[str](), Counter[str]()
        for key, group_hits in hits.items():
            if (name := groups.names.get(key)) in drawn:
                drawn[name] |= {lot_of(seed, usage): usage for usage in group_hits.usages}
                found[name] += sum(group_hits.forms.values())
                forms.update(group_hits.forms)
        enough = {name: by_lot for name, by_lot in drawn.items() if len(by_lot) >= LEAST_USAGES}
        # With two groups that is the smaller one. With many, one thin group does not starve the rest.
        size = (
            min(median_low(map(len, enough.values())), limit, MAX_USAGES_PER_WORD // len(enough))
            if enough
            else 0
        )
        usages = {
            name: [by_lot[ticket] for ticket in sorted(by_lot)[::-1][:size]]
            for name, by_lot in enough.items()
        }
        return Sample(
            usages, found, {name: len(by_lot) for name, by_lot in drawn.items()}, dict(forms.most_common())
        )

    @property
    def all(self) -> list[Usage]:
        return [usage for usages in self.usages.values() for usage in usages]

    @property
    def frequency(self) -> int:
        return sum(self.found.values())

    def only(self, is_kept: Callable[[Usage], bool]) -> "Sample":
        return replace(
            self, usages={name: list(filter(is_kept, usages)) for name, usages in self.usages.items()}
        )

    @property
    def can_be_compared(self) -> bool:
        return len(self.usages) > 1


@dataclass(frozen=True)
class Documents:
    """What is permuted as a whole."""

    column: str | None
    #: Whether the usages were found in text, so that a column `source` is the user's and names no place.
    is_text: bool
    are_enough: bool = True
    #: The column that names who wrote or said a usage.
    author: str | None = None

    @staticmethod
    def among(
        samples: Sequence[Sample], column: str | None, author: str | None, is_text: bool
    ) -> "Documents":
        keys = {key for sample in samples for usage in sample.all for key in usage.meta}
        if column and (column := column.strip().lower()) not in keys:
            raise no_such_column("--document", column, keys)
        if author and (author := author.strip().lower()) not in keys:
            raise no_such_column("--author", author, keys)
        author = author or next((name for name in _AUTHOR_COLUMNS if name in keys), None)
        usual = next((name for name in _DOCUMENT_COLUMNS[: 1 if is_text else None] if name in keys), None)
        documents, groups_of = Documents(column or usual, is_text), defaultdict[Hashable, set[str]](set)
        for sample in samples:
            for group, usages in sample.usages.items():
                for usage in usages:
                    groups_of[documents.of(usage)].add(group)
        whole = Counter(
            group for groups in groups_of.values() if len(groups) == 1 for group in groups
        ).values()
        arrangements = lgamma(sum(whole) + 1) - sum(lgamma(size + 1) for size in whole)
        arrangements += sum(lgamma(len(groups) + 1) for groups in groups_of.values())
        sizes = Counter(group for groups in groups_of.values() for group in groups).values()
        # One document against many can be dealt out in many ways, and still shows no spread in its group.
        is_lopsided = len(sizes) == 2 and min(sizes) < _LEAST_DOCUMENTS
        are_enough = arrangements >= log(_LEAST_ARRANGEMENTS) and len(groups_of) >= _LEAST_DOCUMENTS
        return Documents(documents.column, is_text, are_enough and not is_lopsided, author)

    def of(self, usage: Usage) -> Hashable:
        if not self.are_enough:
            return usage.text
        place = usage.source if self.is_text else source_of(usage)
        if named := self.column and usage.meta.get(self.column):
            # A format's ids may start again in each file.
            return (place.rpartition(", ")[0] if self.is_text and self.column == "document" else "", named)
        is_a_row = not self.is_text and place == usage.source
        return usage.text if is_a_row else _PLACE_IN_A_FILE.sub("", place)

    def describe(self, usage: Usage) -> str:
        """Its document, in words."""
        if (document := self.of(usage)) == usage.text:
            return f"one sentence, “{usage.text:.60}…”"
        return f"one document, {document[1] if isinstance(document, tuple) else document}"

    def is_held_out(self, usage: Usage, seed: int) -> bool:
        """Half of the documents are, so that a word can be confirmed on others than it was found in."""
        return bool(lot(seed, "held out", self.of(usage)) % 2)

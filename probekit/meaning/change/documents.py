"""Telling which usages share a document. Those are alike, so a test takes each document as a whole."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, lgamma

from probekit.analysis.sampling import lot
from probekit.meaning.change.samples import Sample
from probekit.meaning.change.verdicts import STRICT_ALPHA
from probekit.readers.where import no_such_column
from probekit.usage import Usage

_LEAST_DOCUMENTS = 3
_DOCUMENT_COLUMNS = ("document", "doc_id", "document_id", "doc", "file", "filename")
_AUTHOR_COLUMNS = ("author", "speaker", "speaker_id", "who", "user")
_PLACE_IN_A_FILE = re.compile(r", (sentence|line|paragraph|at) [\d:]*$")


@dataclass(frozen=True)
class Documents:
    #: The column that names a usage's document.
    column: str | None
    #: Whether the usages were found in text, so that a column `source` is the user's and names no place.
    is_text: bool
    #: The smallest p that permuting them could give.
    least_p: float = 0.0
    #: The column that names who wrote or said a usage.
    author: str | None = None
    #: Whether the input names none, so that each sentence counts as one.
    are_sentences: bool = False

    @property
    def are_enough(self) -> bool:
        """If not, sentences are permuted, which is no test of the groups."""
        return self.least_p <= STRICT_ALPHA

    @staticmethod
    def in_text(column: str | None) -> "Documents":
        return Documents((column or _DOCUMENT_COLUMNS[0]).strip().lower(), is_text=True)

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
        usual = next((name for name in _DOCUMENT_COLUMNS if name in keys), None)
        documents = Documents.in_text(column) if is_text else Documents(column or usual, is_text)
        groups_of = defaultdict[Hashable, set[str]](set)
        for sample in samples:
            for usage, group in sample.group_of.items():
                groups_of[documents.of(usage)].add(group)
        return replace(
            documents,
            least_p=_least_p(groups_of.values()),
            author=author,
            are_sentences=not any(documents.at(u.meta, u.source) for sample in samples for u in sample.all),
        )

    def at(self, meta: Mapping[str, str], source: str) -> Hashable | None:
        """The document of a text with this metadata and source. A row of a usages file may name none."""
        place = source if self.is_text else meta.get("source")
        if named := self.column and meta.get(self.column):
            # A format's ids may start again in each file.
            return (source.rpartition(", ")[0] if self.is_text and self.column == "document" else "", named)
        return _PLACE_IN_A_FILE.sub("", place) if place else None

    def of(self, usage: Usage) -> Hashable:
        """A sentence with no known document counts as one."""
        return self.at(usage.meta, usage.source) or usage.text

    def permuted(self, usage: Usage) -> Hashable:
        return self.of(usage) if self.are_enough else usage.text

    def is_held_out(self, usage: Usage, seed: int) -> bool:
        """Half of the documents are, so that a word can be confirmed on others than it was found in."""
        return bool(lot(seed, "held out", self.of(usage)) % 2)


def _least_p(documents: Collection[Collection[str]]) -> float:
    """Each document is given as the groups that it has usages in."""
    whole = Counter(group for groups in documents if len(groups) == 1 for group in groups).values()
    log_arrangements = lgamma(sum(whole) + 1) - sum(lgamma(size + 1) for size in whole)
    log_arrangements += sum(lgamma(len(groups) + 1) for groups in documents)
    sizes = Counter(group for groups in documents for group in groups).values()
    # One document against many can be dealt out in many ways, and still shows no spread in its group.
    is_lopsided = len(sizes) == 2 and min(sizes) < _LEAST_DOCUMENTS
    if is_lopsided or len(documents) < _LEAST_DOCUMENTS:
        return 1.0
    # An arrangement scores the same as its mirror image.
    return 2 * exp(-log_arrangements)

"""Which usages share a document. They are not independent, so the permutation test moves whole documents."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import exp, lgamma

from probekit.analysis.sampling import lot
from probekit.meaning.change.constants import STRICT_ALPHA
from probekit.meaning.change.samples import Sample
from probekit.readers.usages import origin_from_label
from probekit.readers.where import no_such_column
from probekit.usage import TextOrigin, Usage

_LEAST_DOCUMENTS = 3
_DOCUMENT_COLUMNS = ("document", "doc_id", "document_id", "doc", "file", "filename")
_AUTHOR_COLUMNS = ("author", "speaker", "speaker_id", "who", "user")


@dataclass(frozen=True)
class Documents:
    #: The column that names a usage's document.
    column: str | None
    #: Whether the usages were found in text, so that a column `source` is the user's and names no place.
    is_text: bool
    #: The smallest p-value that a permutation test over these documents can give.
    least_p: float = 0.0
    #: The column that names who wrote or said a usage.
    author: str | None = None
    #: Whether the input names no documents, so that each sentence counts as one.
    are_sentences: bool = False

    @property
    def are_enough(self) -> bool:
        """With too few documents, sentences are permuted, which is not a valid test of the groups."""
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
            are_sentences=not any(documents._named(usage) for sample in samples for usage in sample.all),
        )

    def at(self, meta: Mapping[str, str], origin: TextOrigin) -> Hashable | None:
        """The document of a text with this metadata and origin. A row of a usages file may name none."""
        if named := self.column and meta.get(self.column):
            # A format's ids may start again in each file.
            return (origin.file if self.is_text and self.column == "document" else "", named)
        return origin.document or None

    def origin_of(self, usage: Usage) -> TextOrigin:
        return usage.origin or origin_from_label(
            usage.source if self.is_text else usage.meta.get("source", "")
        )

    def of(self, usage: Usage) -> Hashable:
        """A sentence with no known document counts as one."""
        return self._named(usage) or usage.text

    def _named(self, usage: Usage) -> Hashable | None:
        return self.at(usage.meta, self.origin_of(usage))

    def permuted(self, usage: Usage) -> Hashable:
        return self.of(usage) if self.are_enough else usage.text

    def is_held_out(self, usage: Usage, seed: int) -> bool:
        """Half of the documents are held out, to confirm a change that screening found in the rest."""
        return bool(lot(seed, "held out", self.of(usage)) % 2)


def _least_p(documents: Collection[Collection[str]]) -> float:
    """Each document is given as the groups that it has usages in."""
    whole = Counter(group for groups in documents if len(groups) == 1 for group in groups).values()
    log_arrangements = lgamma(sum(whole) + 1) - sum(lgamma(size + 1) for size in whole)
    log_arrangements += sum(lgamma(len(groups) + 1) for groups in documents)
    sizes = Counter(group for groups in documents for group in groups).values()
    # One document against many allows many permutations, but shows no variance within its group.
    is_lopsided = len(sizes) == 2 and min(sizes) < _LEAST_DOCUMENTS
    if is_lopsided or len(documents) < _LEAST_DOCUMENTS:
        return 1.0
    # An arrangement scores the same as its mirror image.
    return 2 * exp(-log_arrangements)

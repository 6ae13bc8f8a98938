"""Dictionary entries: shares, examples and collocations, and their exports."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.entries.articles import HOW_TO_READ, TERMS, collocate_lists
    from probekit.meaning.entries.collocates import Collocation, collocations
    from probekit.meaning.entries.word_entries import Entries
else:
    __getattr__, __all__ = public_names(__name__)

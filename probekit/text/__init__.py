"""Finding words in users' files. Nothing here knows an encoder, a sense or a report."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.text.folders import choose_files
    from probekit.text.formats.choosing import recognised
    from probekit.text.formats.passages import Passage, Reading, SentenceBuilder, Word
    from probekit.text.formats.start import Start
    from probekit.text.metadata import JoinedTable, NamePattern
    from probekit.text.scan.content_words import content_words
    from probekit.text.scan.grammar import Grammar
    from probekit.text.scan.search import Search
    from probekit.text.scan.stream import Stream
    from probekit.text.sentences import Layout, read_sentences, text_files
else:
    __getattr__, __all__ = public_names(__name__)

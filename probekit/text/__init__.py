"""Finding words in users' files. Nothing here knows an encoder, a sense or a report."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.text.formats.conllu import conllu_passage
    from probekit.text.formats.passages import Passage, Reading, SentenceBuilder, Word
    from probekit.text.formats.start import Start
    from probekit.text.scan.scanner import Scanner
    from probekit.text.sentences import read_sentences, text_files
else:
    __getattr__, __all__ = public_names(__name__)

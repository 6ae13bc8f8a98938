"""The options of an experiment that reads an inventory."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from probekit import Named, Notes, ProbekitError, Provenance, note, open_senses, option
from probekit.meaning import Examples
from probekit.present.wording import listed
from probekit.protocols import Corpus
from probekit.readers.search import names_its_words, words_asked


@dataclass(kw_only=True)
class InventoryOptions:
    encoding: str = option("utf-8", "The encoding of the user's files.")
    senses_encoding: str | None = option(None, "The inventory's encoding, if it is not the text's.")

    _read = Provenance()

    def examples_in(self, path: Path, corpus: Named[Corpus], words: Sequence[str]) -> Examples:
        self._read = Provenance(files=[path] if isinstance(path, Path) and path.is_file() else [])
        # The corpus gives its notes later, when it is read in full.
        with Notes().collecting():
            asked = words_asked(corpus, words, self.encoding)
        try:
            examples = open_senses(path, asked, self.senses_encoding or self.encoding, corpus.traits.language)
        except ProbekitError as error:
            # The reader suggests --encoding, which would also change how the text is read.
            raise type(error)(str(error).replace(" --encoding", " --senses-encoding")) from None
        named = asked if asked and (words or names_its_words(corpus)) else ()
        if lacking := [word for word in named if not examples.has(word)]:
            note(f"{examples.name} has no senses for {listed(lacking, 20)}.")
        return examples

    def provenance(self) -> Provenance:
        return self._read

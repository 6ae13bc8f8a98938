"""Wiktextract's JSON Lines (Ylonen, 2022)."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from probekit import ProbekitError, note
from probekit.protocols import Definition, Entry
from probekit.readers.json_tables import json_lines
from probekit.readers.tables import bounded_lines
from probekit.system.files import open_text
from probekit_plugins.citations import cited
from probekit_plugins.lexicons.dictionaries.files import DictionaryFile

_MAX_LINE_CHARACTERS = 50_000_000


class Kaikki(DictionaryFile):
    citations = cited("ylonen2022")

    def recognises(self, start: str) -> bool:
        first = start.lstrip().partition("\n")[0]
        return first.startswith("{") and bool(re.search(r'"(?:glosses|lang_code|head_templates)":', first))

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        with open_text(self.path) as stream:
            for number, row in json_lines(self.path, bounded_lines(stream, self.path, _MAX_LINE_CHARACTERS)):
                word = row.get("word")
                if not (
                    isinstance(word, str) and is_wanted(word) and self.is_in(row.get("lang_code"), language)
                ):
                    continue
                if row.get("pos") == "name":
                    note(f"Entries of {self.path.name} for proper names are not used.")
                    continue
                try:
                    senses = [_definition(sense) for sense in row.get("senses", ()) if not _is_a_form(sense)]
                except (AttributeError, TypeError, ValueError) as error:
                    raise ProbekitError(
                        f"{self.path}, row {number}, is no Wiktextract entry: {error}."
                    ) from None
                yield Entry(word, row.get("pos"), senses)


def _is_a_form(sense: Mapping[str, Any]) -> bool:
    """As "plural of bank" is, which is no sense."""
    return "form_of" in sense or "form-of" in sense.get("tags", ())


def _definition(sense: Mapping[str, Any]) -> Definition:
    """Its glosses run from the parent sense's to its own."""
    examples = [example for example in sense.get("examples", ()) if example.get("text")]
    bold = {example["text"]: example.get("bold_text_offsets") for example in examples}
    spans = {text: (int(offsets[0][0]), int(offsets[0][1])) for text, offsets in bold.items() if offsets}
    synonyms = [synonym["word"] for synonym in sense.get("synonyms", ()) if synonym.get("word")]
    return Definition("", " ".join(sense.get("glosses", ())), list(bold), synonyms, spans=spans)

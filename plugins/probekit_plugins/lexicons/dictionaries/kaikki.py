"""Wiktextract's JSON Lines (Ylonen, 2022)."""

import re
from collections.abc import Callable, Iterator

from pydantic import BaseModel

from probekit import note
from probekit.protocols import Definition, Entry, Quotation
from probekit.readers import json_lines
from probekit.readers.tables import bounded_lines
from probekit.system.files import open_text
from probekit_plugins.citations import cited
from probekit_plugins.lexicons.dictionaries.files import DictionaryFile, validated

_MAX_LINE_CHARACTERS = 50_000_000


class _Example(BaseModel):
    text: str = ""
    bold_text_offsets: list[tuple[int, int]] = []


class _Synonym(BaseModel):
    word: str = ""


class _Sense(BaseModel):
    #: The parent senses' glosses, and then its own.
    glosses: list[str] = []
    examples: list[_Example] = []
    synonyms: list[_Synonym] = []
    tags: list[str] = []
    form_of: object = None


class _Entry(BaseModel):
    word: str
    lang_code: str | None = None
    pos: str | None = None
    senses: list[_Sense] = []


class Kaikki(DictionaryFile):
    citations = cited("ylonen2022")

    def recognises(self, start: str) -> bool:
        keys = set(re.findall(r'"(\w+)"\s*:', start))
        # A table may have some of these as columns. A whole dump may start with many redirects.
        has_an_entry = keys & {"lang_code", "glosses"} and keys & {"senses", "head_templates", "forms"}
        has_only_redirects = keys - {"pos"} == {"title", "redirect"}
        return start.lstrip().startswith("{") and bool(has_an_entry or has_only_redirects)

    def entries(self, is_wanted: Callable[[str], bool], language: str | None) -> Iterator[Entry]:
        with open_text(self.path) as stream:
            for number, row in json_lines(self.path, bounded_lines(stream, self.path, _MAX_LINE_CHARACTERS)):
                is_no_entry = not row.keys() & {"word", "senses"} or "redirect" in row
                if is_no_entry or (isinstance(word := row.get("word"), str) and not is_wanted(word)):
                    continue
                entry = validated(_Entry, row, f"{self.path}, row {number}, is not a Wiktextract entry")
                if not self.is_in(entry.lang_code, language):
                    continue
                if entry.pos == "name":
                    note(f"Entries of {self.path.name} for proper names are not used.")
                    continue
                # "Plural of bank" is not a sense.
                senses = [
                    sense for sense in entry.senses if not sense.form_of and "form-of" not in sense.tags
                ]
                yield Entry(entry.word, entry.pos, list(map(_definition, senses)))


def _definition(sense: _Sense) -> Definition:
    quotations = [Quotation(each.text, each.bold_text_offsets) for each in sense.examples if each.text]
    synonyms = [synonym.word for synonym in sense.synonyms if synonym.word]
    return Definition("", " ".join(sense.glosses), synonyms=synonyms, quotations=quotations)

"""The user's running text, in any format."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import probekit
from probekit import Named, Provenance, Usage
from probekit.language.census import Census
from probekit.protocols import Analyser, Found, GroupOf
from probekit.readers.search import FoundByGroup, ungrouped
from probekit.text import Scanner, TextOptions
from probekit.tokens import language_code

_USAGES_OF_A_WORD = 200


@dataclass
class RunningText(TextOptions):
    def __post_init__(self) -> None:
        self.language = self.language and language_code(self.language)
        self.format = self.format.strip().lower()
        if isinstance(self.analyser, str):
            self.analyser = probekit.build("analyser", self.analyser)
        self._scanner = Scanner(self, probekit.build_all("format"), _parser_for)

    def usages(self) -> list[Usage]:
        """Up to 200 usages of each word. Experiments that know how many they want call `search`."""
        return [usage for found in self.search(None, _USAGES_OF_A_WORD, 0).values() for usage in found.usages]

    def search(self, words: Sequence[str] | None, limit: int, seed: int) -> Mapping[str, Found]:
        return ungrouped(self._scanner.sample(words, limit, seed))

    def search_by(
        self, words: Sequence[str] | None, limit: int, seed: int, group_of: GroupOf | None, frequent: int
    ) -> FoundByGroup:
        return self._scanner.sample(words, limit, seed, group_of, frequent)

    def every_usage(self, words: Sequence[str] | None) -> Iterator[Usage]:
        return self._scanner.every_usage(words)

    def background_texts(self) -> list[str]:
        return self._scanner.background_texts()

    def take_census(self) -> Census:
        self._scanner.census = Census(self.language)
        return self._scanner.census

    def provenance(self) -> Provenance:
        return self._scanner.provenance


def _parser_for(language: str) -> Named[Analyser]:
    return probekit.build("analyser", f"spacy:{language}")

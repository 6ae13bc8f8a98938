"""What can be said of groups of a word's usages: a name for each, and a definition."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from probekit import defaults
from probekit.components import Named, option
from probekit.errors import Unavailable
from probekit.meaning.method import Method
from probekit.meaning.naming import definitions, substitutes
from probekit.meaning.naming.definitions import Match, Senses
from probekit.meaning.naming.sense_names import gives_a_name, names
from probekit.meaning.space import Space
from probekit.notes import note
from probekit.protocols import Defines, Definition
from probekit.readers.entries import looked_up
from probekit.study import Vectors
from probekit.tokens import language_code

Details = dict[str, Any]


@dataclass(kw_only=True)
class Describer(Method):
    substitutes: bool = option(True, "Name senses by the encoder's substitutes, if it gives any.")
    dictionary: Named[Defines] | None = option(defaults.DICTIONARY, "With a lens, it defines the senses.")

    def describe(
        self, words: Mapping[str, Senses], vectors: Vectors, space: Space, language: str | None, seed: int
    ) -> dict[str, list[Details]]:
        """For each sense, whose most typical usages come first: any `name` and `definition`."""
        entries, matches = {}, {}
        if self.dictionary and (space.lens or (self.substitutes and vectors.encoder.traits.substitutes)):
            try:
                entries = _entries(words, self.dictionary.component, language)
                matches = definitions.best(words, entries, vectors, space, language) if space.lens else {}
            except Unavailable as error:
                note(f"Senses get no definitions. {error}")
        nearest: dict[str, Sequence[Match | None]] = {
            word: matches.get(word) or [None] * len(senses) for word, senses in words.items()
        }
        # Each usage's substitutes take a pass through the model, so a sense that has a name goes without.
        unnamed = {
            word: [
                usages
                for usages, match in zip(senses, nearest[word], strict=True)
                if not gives_a_name(match, nearest[word])
            ]
            for word, senses in words.items()
        }
        is_wanted = self.substitutes and any(unnamed.values())
        offered = substitutes.distinctive(vectors, unnamed, language, seed) if is_wanted else {}
        described = {}
        for word, senses in words.items():
            its_substitutes = [offered.get(usages[0], {}) for usages in senses]
            named = names(senses, nearest[word], its_substitutes, entries.get(word, ()), language)
            described[word] = [
                _details(name, match, bool(offered)) for name, match in zip(named, nearest[word], strict=True)
            ]
        return described


def _entries(
    words: Mapping[str, Senses], dictionary: Defines, language: str | None
) -> dict[str, list[Definition]]:
    code = language and language_code(language)
    return {word: looked_up(dictionary, *senses[0][0].headword, code) for word, senses in words.items()}


def _details(name: str, match: Match | None, has_substitutes: bool) -> Details:
    if match and match.is_confident:
        return {
            "name": name,
            "definition": match.definition.text,
            "definition_key": match.definition.key,
            "definition_confidence": match.chance,
        }
    # With nothing to draw on but a phrase, the context words say more.
    details: Details = {"name": name} if has_substitutes else {}
    return details | ({"definition_confidence": match.chance} if match else {})

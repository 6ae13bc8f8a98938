"""Parallel sentences, each language's tagged with a dictionary of its own (Martelli et al., 2021)."""

import html
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from probekit import ProbekitError, Provenance, Usage, option
from probekit.gold import Answers
from probekit.language.parts_of_speech import word_class
from probekit.protocols import Definition
from probekit.system.files import open_text
from probekit.text import SentenceBuilder, Word
from probekit_plugins.benchmark_datasets import ELEXIS_WSD
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus

_UNTAGGED = (None, "non-content-word")


@dataclass
class ElexisWsd(StoredCorpus):
    """Only ambiguous usages are kept: their word has several definitions, and one is right."""

    lang: str = option(doc="A language code: en, es, it or nl, or another whose files you have put there.")

    citations = cited("martelli2021elexis")

    @property
    def language(self) -> str:
        return self.lang

    def answers(self) -> Answers:
        definitions = {usage.key: self._dictionary[usage.word, usage.pos] for usage in self._usages}
        right = {usage.id: frozenset([str(usage.sense)]) for usage in self._usages}
        return Answers(right, {word: senses[0].key for word, senses in definitions.items()}, definitions)

    def provenance(self) -> Provenance:
        return Provenance(files=self._files, dropped=self._dropped, version="Martelli et al. (2021)")

    def _file(self, folder: str, ending: str) -> Path:
        self._files.append(path := ELEXIS_WSD.require(f"{folder}/elexis-wsd-{self.lang}_{ending}"))
        return path

    @cached_property
    def _dictionary(self) -> dict[tuple[str, str | None], list[Definition]]:
        senses: dict[tuple[str, str | None], list[Definition]] = defaultdict(list)
        with open_text(path := self._file("sense_inventories", "sense-inventory.tsv")) as stream:
            for number, line in enumerate(stream, 1):
                if len(cells := line.rstrip("\r\n").split("\t")) != 4:
                    raise ProbekitError(f"{path}, line {number}, is damaged. Get elexis-wsd again.")
                lemma, tag, key, text = cells
                if text.strip():
                    senses[lemma, word_class(tag)].append(Definition(key, html.unescape(text).strip()))
        return dict(senses)

    def _read_usages(self) -> list[Usage]:
        from conllu import parse_incr
        from conllu.exceptions import ParseException

        usages = []
        with open_text(path := self._file("corpora", "corpus.conllu")) as stream:
            try:
                tagged = [usage for sentence in parse_incr(stream) for usage in _tagged(sentence)]
            except (ParseException, KeyError) as error:
                raise ProbekitError(f"{path} is damaged ({error!r}). Get elexis-wsd again.") from None
        for usage in tagged:
            keys = [definition.key for definition in self._dictionary.get((usage.word, usage.pos), ())]
            if usage.sense not in keys:
                self._dropped["usages whose sense has no definition under their lemma"] += 1
            elif len(keys) == 1:
                self._dropped["usages of words with one definition"] += 1
            else:
                usages.append(usage)
        return usages


def _tagged(sentence: Any) -> Iterator[Usage]:
    words = [token for token in sentence if isinstance(token["id"], int)]
    passage = _built(sentence, words).passage({}, "", linked=True)
    for word, token in zip(words, passage.tokens or (), strict=True):
        if (sense := (word["misc"] or {}).get("WSD")) not in _UNTAGGED:
            name = f"{sentence.metadata['sent_id']}.{word['id']}"
            pos = word_class(word["upos"])
            yield Usage(word["lemma"], passage.texts[0], token.start, token.end, name, pos, sense)


def _built(tokens: Sequence[Any], words: Sequence[Any]) -> SentenceBuilder:
    """An id such as 4-5 is one written form for two words, as Italian "del" is."""
    built = SentenceBuilder()
    for token in tokens:
        first, last = token["id"][::2] if isinstance(token["id"], tuple) else (token["id"], token["id"])
        if first == len(built) + 1:
            built.add(token["form"], [Word(word["form"]) for word in words[first - 1 : last]])
            built.spaced = (token["misc"] or {}).get("SpaceAfter") != "No"
    return built

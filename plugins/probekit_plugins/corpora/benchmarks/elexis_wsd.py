"""Parallel sentences, each language's tagged with a dictionary of its own (Martelli et al., 2021)."""

import html
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from probekit import ProbekitError, Usage, option
from probekit.gold import Answers
from probekit.language import word_class
from probekit.protocols import Definition
from probekit.system.files import open_text
from probekit.text import conllu_passage
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS

_UNTAGGED = (None, "non-content-word")


@dataclass
class ElexisWsd(StoredCorpus):
    """Only ambiguous usages are kept: their word has several definitions, and one is right."""

    lang: str = option(doc="A language code: en, es, it or nl, or another whose files you have put there.")

    version = "Martelli et al. (2021)"
    citations = cited("martelli2021elexis")

    @property
    def language(self) -> str:
        return self.lang

    def answers(self) -> Answers:
        definitions = {usage.key: self._dictionary[usage.word, usage.pos] for usage in self._usages}
        right = {usage.id: frozenset([str(usage.sense)]) for usage in self._usages}
        return Answers(right, {word: senses[0].key for word, senses in definitions.items()}, definitions)

    @cached_property
    def _dictionary(self) -> dict[tuple[str, str | None], list[Definition]]:
        senses: dict[tuple[str, str | None], list[Definition]] = defaultdict(list)
        path = DATASETS["elexis-wsd"].require(f"sense_inventories/elexis-wsd-{self.lang}_sense-inventory.tsv")
        for _, (lemma, tag, key, text) in self._lines(path, 4):
            if text.strip():
                senses[lemma, word_class(tag)].append(Definition(key, html.unescape(text).strip()))
        return dict(senses)

    def _read_usages(self) -> list[Usage]:
        from conllu import parse_incr
        from conllu.exceptions import ParseException

        usages = []
        path = DATASETS["elexis-wsd"].require(f"corpora/elexis-wsd-{self.lang}_corpus.conllu")
        with open_text(self._recorded(path)) as stream:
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
    passage = conllu_passage(sentence, text="", meta={}, place="")
    for word, token in zip(words, passage.tokens or (), strict=True):
        if (sense := (word["misc"] or {}).get("WSD")) not in _UNTAGGED:
            name = f"{sentence.metadata['sent_id']}.{word['id']}"
            pos = word_class(word["upos"])
            yield Usage(word["lemma"], passage.texts[0], token.start, token.end, name, pos, sense)

"""The sentence pools that Garí Soler and Apidianaki (2021) released."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from probekit import ProbekitError, Unavailable, Usage, option
from probekit.protocols import Words
from probekit.tokens import token_span
from probekit_plugins.citations import cited
from probekit_plugins.corpora.stored import StoredCorpus
from probekit_plugins.datasets import DATASETS
from probekit_plugins.plain_pickle import load_plain


@dataclass
class MonoPoly(StoredCorpus):
    language: Literal["en", "fr", "es", "el"] = option(doc="The language of the pools.")

    credit = "These are the pools that Garí Soler and Apidianaki (2021) released."

    @property
    def citations(self) -> tuple[str, ...]:
        return cited("garisoler2021", "miller1993" if self.language == "en" else "dellibovi2017")

    def pools(self) -> Mapping[str, Words]:
        return self._pools

    def bands(self) -> Mapping[str, Mapping[str, Words]]:
        return self._bands

    def _read_usages(self) -> Iterable[Usage]:
        """Each distinct usage of the mono and poly pools."""
        return dict.fromkeys(u for words in self._pools.values() for pool in words.values() for u in pool)

    @cached_property
    def _pools(self) -> dict[str, Words]:
        pools = self._read("mono_poly", depth=1)
        return {"mono" if name == "monosemous" else name: words for name, words in pools.items()}

    @cached_property
    def _bands(self) -> dict[str, dict[str, Words]]:
        try:
            return self._read("polysemy_bands", depth=2)
        except Unavailable as error:
            other = " Or build English bands with --corpus semcor." if self.language == "en" else ""
            raise Unavailable(f"{error}{other}") from None

    def _read(self, kind: str, depth: int) -> Any:
        source = "semcor" if self.language == "en" else "eurosense"
        path = DATASETS["monopoly"].require(f"{kind}_{source}_experiments_data_{self.language}.pkl")
        try:
            return _convert(load_plain(self._recorded(path)), depth, {})
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise ProbekitError(f"{path} is not laid out as Mono-Poly's pools are: {error!r}") from None


def _convert(node: Any, depth: int, ids: dict[tuple[str, int, str], str]) -> Any:
    if depth:
        return {name: _convert(child, depth - 1, ids) for name, child in node.items()}
    words = {}
    for name, records in node.items():
        lemma, pos = name.rsplit("_", 1)
        words[f"{lemma}.{pos}"] = [_usage(lemma, pos, record, ids) for record in records]
    return words


def _usage(lemma: str, pos: str, record: Mapping[str, Any], ids: dict[tuple[str, int, str], str]) -> Usage:
    text, position = record["sentence"], record["position"]
    span = token_span(text, position)
    if span is None or text[span[0] : span[1]] != record["word"]:
        raise ValueError(f"'{record['word']}' is not token {position} of {text!r}")
    sense = record.get("sense_id") or f"{lemma}%{record['lexsn']}"
    return Usage(lemma, text, *span, ids.setdefault((text, position, sense), str(len(ids) + 1)), pos, sense)

"""A dictionary entry for each word: its senses with their shares, examples and collocations, and its gaps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit.analysis.frames import tidy, usage_table
from probekit.components import Named
from probekit.language.census import Census
from probekit.meaning.entries import shares
from probekit.meaning.entries.collocates import Collocation, collocations
from probekit.meaning.entries.good_examples import good_examples
from probekit.meaning.tags import WordTags
from probekit.protocols import Corpus
from probekit.readers.dating import Dating
from probekit.usage import Usage


@dataclass(frozen=True)
class Sense:
    name: str
    definition: str
    is_a_gap: bool
    #: The cells of `shares.SHARE`.
    share: Mapping[str, Any]
    #: The surest first.
    usages: Sequence[Usage]
    examples: Sequence[Usage]
    collocations: Sequence[Collocation]
    first_date: str | None


@dataclass(frozen=True)
class Entries:
    """By word, its senses and then its gaps."""

    words: Mapping[str, Sequence[Sense]]
    #: By word, the usages that are in neither.
    others: Mapping[str, Sequence[Usage]]
    shares: pd.DataFrame
    shares_by: pd.DataFrame
    #: For each of its rows, the usages that it counts.
    counted: Sequence[Sequence[Usage]]
    census: Census

    @staticmethod
    def of(
        words: Sequence[WordTags], corpus: Named[Corpus], census: Census | None, by: Sequence[str], seed: int
    ) -> "Entries":
        """With no `census` of the corpus, words are counted in these usages' texts."""
        texts = (usage.text for tags in words for usage in tags.usages)
        census = census or Census.of_excerpts(texts, corpus.traits.language)
        overall = shares.overall(words, census, seed)
        by_word = {word: rows.to_dict("records")[:-1] for word, rows in overall.groupby("word")}
        values = corpus.traits.provenance().values
        dating = Dating.shown_by((usage for tags in words for usage in tags.usages), values, census.language)
        senses = {
            tags.word: _senses(
                tags, [*by_word[tags.word], *shares.of_gaps(tags, census, seed)], census, dating
            )
            for tags in words
        }
        others = {
            tags.word: [tags.usages[at] for at in tags.members(len(tags.names) + len(tags.gaps))]
            for tags in words
        }
        by_metadata, counted = shares.by_metadata(words, by, values, census, seed)
        return Entries(senses, others, overall, by_metadata, counted, census)

    def tables(self) -> dict[str, pd.DataFrame]:
        every = [(word, sense) for word, senses in self.words.items() for sense in senses]
        examples = [(word, sense, usage) for word, sense in every for usage in sense.examples]
        keys = pd.DataFrame(
            [_keys(word, sense) for word, sense, _ in examples], columns=["word", "sense", "gap"]
        )
        table = usage_table(
            [usage for *_, usage in examples],
            ["corpus", "encoder"],
            sense=list(keys.sense),
            gap=list(keys.gap),
        )
        rows = (_keys(word, sense) | found.as_row() for word, sense in every for found in sense.collocations)
        return {
            "shares": self.shares,
            "shares_by": self.shares_by,
            "examples": table.assign(word=list(keys.word)),
            "collocations": tidy(
                rows, ["word", "sense", "gap", "relation", "collocate", "count", "log_dice", "ids"]
            ),
        }

    def gaps(self) -> pd.DataFrame:
        rows = (
            {**gap.share, "first_date": gap.first_date, "definition": gap.definition or None}
            | {"example": gap.examples[0].text if gap.examples else None}
            for senses in self.words.values()
            for gap in senses
            if gap.is_a_gap
        )
        return tidy(rows, ["word", "gap", *shares.SHARE, "first_date", "definition", "example"])


def _senses(tags: WordTags, rows: Sequence[Mapping[Any, Any]], census: Census, dating: Dating) -> list[Sense]:
    senses = []
    for number, (name, row) in enumerate(zip((*tags.names, *tags.gaps), rows, strict=True)):
        members = tags.members(number)
        usages = [tags.usages[at] for at in members]
        sense = Sense(
            name,
            tags.definitions.get(name, ""),
            number >= len(tags.names),
            row,
            usages,
            good_examples(usages, tags.sureness[members].tolist(), census.language),
            collocations(usages, census, tags.weight),
            dating.span(usages)[0],
        )
        senses.append(sense)
    return senses


def _keys(word: str, sense: Sense) -> dict[str, Any]:
    return {"word": word, "gap" if sense.is_a_gap else "sense": sense.name}

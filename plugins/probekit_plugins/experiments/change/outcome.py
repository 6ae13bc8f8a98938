"""What one encoder shows of one corpus, and its tables."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from probekit import Usage
from probekit.analysis.frames import tidy, usage_table
from probekit.language.census import Census
from probekit.meaning.change import Documents, Drift, Placed, Sample, Settled
from probekit.meaning.change import comparer as change
from probekit.meaning.entries import Collocation, collocations
from probekit.readers.dating import Dating


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, str]
    groups: Settled
    documents: Documents
    ranking: pd.DataFrame
    #: For the words that were compared.
    words: Mapping[str, change.Scored]
    samples: Mapping[str, Sample]
    drift: Drift
    screened: pd.DataFrame
    trends: pd.DataFrame
    census: Census
    dating: Dating

    @cached_property
    def collocations(self) -> dict[str, list[list[Collocation]]]:
        """By word, those of each side."""
        found: dict[str, list[list[Collocation]]] = {}
        for word, scored in self.words.items():
            sample, found[word] = self.samples[word], []
            for side in scored.story.sides:
                count = sum(sample.found[group] for group in {sample.group_of[usage] for usage in side})
                found[word].append(collocations(side, self.census, count / len(side)))
        return found

    def fates(self, word: str) -> Iterator[dict[str, Any]]:
        """Each sense's, with its first and last dates in the sample. It is empty unless the word differs."""
        story = self.words[word].story
        differs = self.ranking.differs[self.ranking.word == word].item()
        for row in story.fates:
            first, last = self.dating.span(usage for usage, _, sense in story.usages if sense == row["sense"])
            fate = row["fate"] if differs else None
            yield {"word": word, **row, "fate": fate, "first_date": first, "last_date": last}

    def tables(self, seed: int) -> dict[str, pd.DataFrame]:
        stories = {word: self.words[word].story for word in self.ranking.word if word in self.words}
        shares = ({"word": word} | row for word, story in stories.items() for row in story.shares)
        fates = (row for word in stories for row in self.fates(word))
        telling = [placed for story in stories.values() for side in story.sentences for placed in side]
        return {
            "change": self.ranking,
            "shares": tidy(shares, ["word", "sense", "group", "share", "low", "high", "usages"]),
            "fates": tidy(fates, ["word", "sense", "first_share", "second_share", "fate"]),
            "sentences": _usages(telling),
            "senses": _usages(
                [placed for story in stories.values() for placed in self._by_date(story.usages)]
            ),
            "collocations": tidy(
                self._collocation_rows(), ["word", "group", "relation", "collocate", "count"]
            ),
            "trends": self.trends,
            "screened": self.screened.drop(columns="p"),
            "confounds": change.confounds(self.ranking, seed),
        }

    def _by_date(self, usages: Sequence[Placed]) -> list[Placed]:
        placed: dict[Usage, Placed] = {row[0]: row for row in usages}
        return [placed[usage] for usage in self.dating.in_order(placed)]

    def _collocation_rows(self) -> Iterator[dict[str, Any]]:
        for word, sides in self.collocations.items():
            for side, of_side in zip(("first", "second"), sides, strict=False):
                keys = {"word": word, "group": self.words[word].row[side]}
                yield from (keys | found.as_row() for found in of_side)


def _usages(rows: Sequence[Placed]) -> pd.DataFrame:
    usages, groups, senses = [row[0] for row in rows], [row[1] for row in rows], [row[2] for row in rows]
    return usage_table(usages, ["corpus", "encoder"], sense=senses, group=groups)

"""A dictionary entry for each word: its senses with their shares, examples and collocations, and its gaps."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import nan

import pandas as pd

from probekit.analysis.frames import tidy, usage_table
from probekit.components import Named
from probekit.language.census import Census
from probekit.meaning.entries import shares
from probekit.meaning.entries.collocates import SET_PHRASE, Collocation, collocations
from probekit.meaning.entries.good_examples import sense_examples
from probekit.meaning.entries.shares import ByMetadata, Cut, Share
from probekit.meaning.naming import Phrase, set_phrases
from probekit.meaning.tagging import ATYPICAL, Attestation, Dates, attest, with_word
from probekit.meaning.tags import UNCHECKED, WordTags
from probekit.present.wording import percent
from probekit.protocols import Corpus
from probekit.readers.dating import Dating
from probekit.readers.examples import Examples
from probekit.usage import Usage


@dataclass(frozen=True)
class Sense:
    name: str
    definition: str
    is_a_gap: bool
    share: Share
    #: The most confident first.
    usages: Sequence[Usage]
    #: The best of the inventory's examples, and then usages whose sense nobody has checked.
    checked_examples: Sequence[Usage]
    unchecked_examples: Sequence[Usage]
    #: Each with those of its usages that have this sense.
    set_phrases: Sequence[Phrase]
    collocations: Sequence[Collocation]
    first_usage: Attestation | None
    is_first_usage_checked: bool

    @property
    def examples(self) -> list[Usage]:
        return [*self.checked_examples, *self.unchecked_examples]

    @property
    def label(self) -> str:
        """An id such as 2 or bank%1:17:01:: tells a reader nothing, so the definition's start is added."""
        if not self.definition or not any(map(str.isdigit, self.name)):
            return f"“{self.name}”"
        opening = self.definition.split()
        return f"{self.name} (“{' '.join(opening[:6])}{'…' if opening[6:] else ''}”)"


@dataclass(frozen=True)
class Entries:
    """By word, its senses and then its gaps."""

    words: Mapping[str, Sequence[Sense]]
    #: By word, the usages that are in no sense and no gap.
    others: Mapping[str, Sequence[Usage]]
    shares: pd.DataFrame
    by_metadata: ByMetadata
    census: Census
    #: What the usages were tagged with. Induced senses have none.
    inventory: Examples | None

    @staticmethod
    def of(
        words: Sequence[WordTags],
        corpus: Named[Corpus],
        census: Census | None,
        by: Sequence[str],
        seed: int,
        inventory: Examples | None = None,
        cut: Cut | None = None,
        date_clusters: Callable[[Dating], tuple[Dates, Dates]] | None = None,
    ) -> "Entries":
        """With no `census` of the corpus, words are counted in these usages' texts."""
        texts = (usage.text for tags in words for usage in tags.usages)
        census = census or Census.of_excerpts(texts, corpus.traits.language)
        values = corpus.traits.provenance().values
        dating = Dating.shown_by((usage for tags in words for usage in tags.usages), values, census.language)
        first_usages = date_clusters(dating)[0] if date_clusters else _first_usages(words, dating)
        senses, others, rows = {}, {}, []
        for tags in words:
            of_senses = shares.of_senses(tags, census)
            rows += shares.as_rows(tags, of_senses)
            every_share = [*of_senses[:-1], *shares.of_gaps(tags, census)]
            own = _own_examples(tags, inventory) if inventory else {}
            phrases = set_phrases(tags.usages, census.language)
            senses[tags.word] = [
                _sense(tags, number, share, own, phrases, census, first_usages)
                for number, share in enumerate(every_share)
            ]
            others[tags.word] = [tags.usages[at] for at in tags.members(len(every_share))]
        by_metadata = shares.by_metadata(words, by, values, census, cut)
        overall = tidy(rows, ["word", "sense", *Share._fields])
        return Entries(senses, others, overall, by_metadata, census, inventory)

    @property
    def shares_by(self) -> pd.DataFrame:
        return self.by_metadata.table

    @property
    def drafts(self) -> list[str]:
        return list(self.shares.word[self.shares.share_status == "draft"].unique())

    def with_status(self, table: pd.DataFrame) -> pd.DataFrame:
        """Each row says whether its word is a draft."""
        statuses = dict(zip(self.shares.word, self.shares.share_status, strict=True))
        return table.assign(share_status=[statuses.get(word) for word in table.word])

    def tables(self) -> dict[str, pd.DataFrame]:
        examples: list[Usage] = []
        example_keys, checked, collocates = [], [], []
        for word, senses in self.words.items():
            for sense in senses:
                keys = {"word": word, "gap" if sense.is_a_gap else "sense": sense.name}
                examples += sense.examples
                example_keys += [keys] * len(sense.examples)
                checked += [usage in sense.checked_examples for usage in sense.examples]
                phrases = [Collocation(SET_PHRASE, own.text, own.usages, nan) for own in sense.set_phrases]
                collocates += [keys | found.as_row() for found in (*phrases, *sense.collocations)]
        named = pd.DataFrame(example_keys, columns=["word", "sense", "gap"])
        table = usage_table(
            examples, ["corpus", "encoder"], sense=list(named.sense), gap=list(named.gap), checked=checked
        )
        return {
            "shares": self.shares,
            "shares_by": self.shares_by,
            "examples": self.with_status(table.assign(word=list(named.word))),
            "collocations": self.with_status(
                tidy(collocates, [*named, "relation", "collocate", "count", "log_dice", "ids"])
            ),
        }

    def gaps(self) -> pd.DataFrame:
        rows = []
        for word, senses in self.words.items():
            for gap in (sense for sense in senses if sense.is_a_gap):
                example = gap.examples[0].text if gap.examples else None
                first_date = gap.first_usage and gap.first_usage.date
                rows.append((word, gap.name, *gap.share, first_date, gap.definition or None, example))
        columns = ["word", "gap", *Share._fields, "first_date", "definition", "example"]
        return pd.DataFrame(rows, columns=columns)

    def in_brief(self, word: str) -> list[str]:
        """The name and share of each sense that has usages, the commonest first."""
        used = sorted((s for s in self.words[word] if s.usages), key=lambda sense: -sense.share.share)
        parts = [f"{'the gap ' if s.is_a_gap else ''}{s.label} {percent(s.share.share)}" for s in used]
        if parts and self.others[word]:
            rest = max(1 - sum(sense.share.share for sense in self.words[word]), 0)
            parts.append(f"no sense {percent(rest)}")
        return parts


def _own_examples(tags: WordTags, inventory: Examples) -> dict[int, list[Usage]]:
    """The inventory's examples of each sense, by its number."""
    headwords, by_name = inventory.words_for(tags.usages[0]), defaultdict(list)
    for headword in headwords:
        for usage in inventory.labelled(headword):
            by_name[with_word(headword, str(usage.sense)) if headwords[1:] else usage.sense].append(usage)
    return {number: by_name[name] for number, name in enumerate(tags.names)}


def _first_usages(words: Sequence[WordTags], dating: Dating) -> dict[tuple[str, str], Attestation]:
    """By word and sense. Every usage has a tag, so there is nothing further to search."""
    found = {}
    for tags in words:
        is_checked = tags.tagged.labels != UNCHECKED
        for number, name in enumerate([*tags.names, *tags.gaps]):
            members = tags.members(number)
            typical = members[: len(members) - int(ATYPICAL * len(members))]
            # An atypical usage dates nothing, but may be the doubtful one.
            confidences = {tags.usages[at]: 0.0 for at in members}
            confidences |= {tags.usages[at]: tags.tagged.chances[at, number] for at in typical}
            checked = {tags.usages[at]: 1.0 for at in members if is_checked[at]}
            if first := attest(confidences | checked, dating, checked=checked):
                found[tags.word, name] = first
    return found


def _sense(
    tags: WordTags,
    number: int,
    share: Share,
    own: Mapping[int, Sequence[Usage]],
    phrases: Sequence[Phrase],
    census: Census,
    first_usages: Mapping[tuple[str, str], Attestation],
) -> Sense:
    name = [*tags.names, *tags.gaps][number]
    usages = [tags.usages[at] for at in tags.members(number)]
    checked = [tags.usages[at] for at in tags.members(number) if tags.tagged.labels[at] != UNCHECKED]
    first = first_usages.get((tags.word, name))
    return Sense(
        name,
        tags.definitions.get(name, ""),
        number >= len(tags.names),
        share,
        usages,
        *sense_examples(tags, number, own.get(number), census.language),
        list(_phrases_of(set(usages), phrases)),
        collocations(usages, census, tags.weight),
        first,
        first is not None and first.usage in checked and not tags.are_clusters,
    )


def _phrases_of(sense: set[Usage], phrases: Sequence[Phrase]) -> Iterator[Phrase]:
    """A set phrase stands under each sense that has a third of its usages, and at least three."""
    for phrase in phrases:
        own = [usage for usage in phrase.usages if usage in sense]
        if len(own) >= max(len(phrase.usages) / 3, 3):
            yield replace(phrase, usages=own)

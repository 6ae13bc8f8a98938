"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import pandas as pd

from probekit import Named, Plan, ProbekitError, Result, Study, method, note, option
from probekit.analysis.frames import metadata_columns
from probekit.analysis.sampling import usages_in
from probekit.analysis.standings import Measure, standings
from probekit.language import Census
from probekit.meaning import Entries, Inducer, WordSenses
from probekit.meaning.entries import HOW_ENTRIES_WERE_MADE, check_by_columns
from probekit.meaning.space import Space, changed_layers
from probekit.meaning.tagging import date_senses
from probekit.present import account
from probekit.present.answers import with_item_scores
from probekit.present.citing import mention
from probekit.present.wording import count_of, listed
from probekit.protocols import Corpus, Encoder, Searchable, Words
from probekit.readers.search import find_words
from probekit.study import MAX_USAGES_PER_WORD, Vectors
from probekit_plugins.citations import cited
from probekit_plugins.experiments.senses import report
from probekit_plugins.experiments.senses.tables import USAGE_COLUMNS, Outcome, entry_tables, tables

_USAGES_FROM_TEXT = 100


@dataclass(frozen=True)
class _Details:
    words: Words
    found: pd.DataFrame
    #: Each word's frequency in the corpus. `words` may hold only a sample.
    counts: Mapping[str, int]
    census: Census | None


@dataclass
class InduceSenses:
    inducer: Inducer = method(Inducer)
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None, "The most usages of a word. Default: 100 from text, or else all.", ge=1, le=MAX_USAGES_PER_WORD
    )
    by: Sequence[str] = option((), "A column to give the shares by. By default, those with a few values.")

    may_cite = cited("hubert1985", "rychly2008", "kilgarriff2008")

    uses_lenses = allows_bfloat16 = True
    retired: ClassVar = {"substitutes": "Senses are named by their phrases."}

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.inducer.check_encoder(encoder)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.inducer.check_lens()
        searched = isinstance(corpus.component, Searchable)
        limit = self.usages or (_USAGES_FROM_TEXT if searched else MAX_USAGES_PER_WORD)
        census = corpus.traits.take_census()
        found = find_words(corpus.component, self.words, limit, seed)
        counts = {word: sum(hits.forms.values()) for word, hits in found.items()}
        if not searched and not self.usages:
            _check_sizes(counts)
        words = {word: hits.usages for word, hits in found.items() if hits.usages}
        search, usages = account(corpus, found, words, 1), usages_in(words)
        if cut := sum(len(hits.usages) == limit < sum(hits.forms.values()) for hits in found.values()):
            note(f"For {count_of(cut, 'word')}, a random sample of {limit} usages is used (--usages).")
        for key, column in metadata_columns(usages, USAGE_COLUMNS).items():
            if key not in (column, "source"):
                note(f"The input's column '{key}' is renamed '{column}' in the table senses.")
        check_by_columns(self.by, usages)
        details = _Details(words, search.table, counts, census)
        later = self.inducer.later(corpus, seed)
        return Plan(usages, details, compares_words=True, previews=search.previews, later=later)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        most = max(len(usages) for study in studies for usages in study.details.words.values())
        has_gold = any(usage.sense for study in studies for usage in usages_in(study.details.words))
        scored = " Clusters were compared with the gold senses by the adjusted Rand index [@hubert1985]."
        return (
            f"{self.inducer.space_in_words(studies)} Up to {most:,} usages of each word were clustered by "
            f"{mention(self.inducer.clusterer)}, and each cluster's stability was measured on "
            f"{self.inducer.resamples} resamples. The senses' shares are a draft, as nobody checked the "
            f"clusters. {HOW_ENTRIES_WERE_MADE}{scored if has_gold else ''}"
        )

    def induce(
        self, study: Study[_Details], vectors: Vectors, space: Space | None = None
    ) -> dict[str, WordSenses]:
        space = space or self.inducer.space_of(study.corpus, vectors, study.seed)
        induced = self.inducer.induce(study.details.words, study.corpus, vectors, space, study.seed)
        note(*changed_layers(vectors))
        return induced

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        outcomes, seed = [], studies[0].seed
        for study in studies:
            words = study.details.words
            with_gold = {word: usages for word, usages in words.items() if any(u.sense for u in usages)}
            unscored = self.inducer.seen_by_a_lens(study, with_gold)
            for vectors in study.encoders:
                space = self.inducer.space_of(study.corpus, vectors, seed)
                induced = self.induce(study, vectors, space)
                entries = self._entries(study, induced, vectors, space)
                outcomes.append(Outcome(study.keys(vectors), induced, entries, unscored))
        frames = tables(outcomes, seed)
        frames["found"] = pd.concat([study.details.found for study in studies], ignore_index=True)
        frames |= entry_tables(outcomes)
        result = report.result(frames, outcomes, self.inducer.clusterer.options.get("threshold"), seed)
        scored = frames["words"].assign(value=frames["words"].ari)
        measure = Measure("ARI with the gold senses", chance=0)
        return with_item_scores(result, standings(scored, measure, [], seed))

    def _entries(
        self, study: Study[_Details], induced: Mapping[str, WordSenses], vectors: Vectors, space: Space
    ) -> Entries:
        counts = study.details.counts
        words = [found.as_tags(word, counts[word]) for word, found in induced.items() if found.senses]
        clusters = {word: found.clusters for word, found in induced.items()}
        search = partial(date_senses, clusters, study.corpus, vectors, space)
        census = study.details.census
        return Entries.of(words, study.corpus, census, self.by, study.seed, date_clusters=search)


def _check_sizes(counts: Mapping[str, int]) -> None:
    if too_many := [f"{word} ({count:,})" for word, count in counts.items() if count > MAX_USAGES_PER_WORD]:
        raise ProbekitError(
            f"At most {MAX_USAGES_PER_WORD:,} usages of a word can be clustered, and there are more of "
            f"{listed(too_many)}. Take a sample, as with --usages 500."
        )

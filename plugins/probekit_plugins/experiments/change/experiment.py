"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from probekit import Named, Plan, ProbekitError, Result, Study, Unavailable, note, option
from probekit.gold import HasChange
from probekit.meaning import Comparer, Examples, Inducer, InventoryTagger
from probekit.meaning.change import score_all
from probekit.meaning.groups import Grouping, Settled
from probekit.meaning.samples import LEAST_USAGES, Documents, Sample
from probekit.meaning.space import changed_layers
from probekit.notes import Notes, with_notes
from probekit.present import found
from probekit.present.wording import count_of, listed
from probekit.protocols import Corpus, Defines, Metric, Searchable
from probekit.readers.dates import Order
from probekit.readers.search import find_by_group, names_its_words
from probekit.results import Table
from probekit.study import MAX_USAGES_PER_WORD, Vectors
from probekit_plugins.experiments.change import account, report
from probekit_plugins.experiments.inventory_options import InventoryOptions

#: The corpus-wide shift is taken from at least so many words, and those that are added get fewer usages.
_WORDS_FOR_SHIFT, _USAGES_FOR_SHIFT = 15, 40


@dataclass(frozen=True)
class _Details:
    groups: Settled
    samples: Mapping[str, Sample]
    #: Other frequent words, which only measure the corpus-wide shift.
    controls: Mapping[str, Sample]
    documents: Documents
    examples: Examples | None
    found: pd.DataFrame


@dataclass
class Change(Inducer, InventoryOptions):
    by: str | None = option(None, "The column that gives the groups. By default, each input is one.")
    cut: Sequence[str | int | float] = option(
        (), "A year or date at which a period starts, or a unit such as decade."
    )
    dates: Order | None = option(None, "Whether 01/02/1999 has the day first, or the month.")
    order: Sequence[str] = option(
        (), "The groups as a series, such as early,middle,late. Dates and numbers need none."
    )
    document: str | None = option(None, "The column that names a usage's document, if the format does not.")
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    frequent: int = option(100, "With no word list, how many words to take from text.", ge=1)
    usages: int = option(
        100, "The most usages of a word in a group.", ge=LEAST_USAGES, le=MAX_USAGES_PER_WORD // 2
    )
    metric: Named[Metric] = option(
        "centroid-distance", "Between two groups of usages. See `probekit list metrics`."
    )
    permutations: int = option(
        4999, "The most for a word. The least p is one over this plus one.", ge=19, le=10**6
    )
    senses: Path | None = option(None, "An inventory to tag with, in place of inducing senses.")
    resamples: int = option(0, "How many resamples measure each sense's stability.", ge=0, le=1000)
    dictionary: Named[Defines] | None = option(None, "With a lens, it defines the senses.")

    def __post_init__(self) -> None:
        if not self.metric.traits.needs_clustering:
            raise ProbekitError(
                f"The metric {self.metric.label} compares no groups. See `probekit list metrics`."
            )
        if self.cut and not self.by:
            raise ProbekitError("--cut needs --by, to name the column of dates.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.check_lens()
        examples = self.examples_in(self.senses, corpus, self.words) if self.senses else None
        is_text, words = isinstance(corpus.component, Searchable), self.words
        if examples and is_text and not words and not names_its_words(corpus):
            words = examples.to_search_for()
        groups, samples = self._sampled(corpus, words, self.usages, seed)
        if is_text and not words and not names_its_words(corpus):
            samples = _frequent_everywhere(samples, groups, self.frequent)
            note(
                f"Of the commonest lemmas, the {len(samples)} that are most frequent in their rarest group "
                "are taken."
            )
        table = account.table(corpus.label, samples, groups)
        compared = {word: sample for word, sample in samples.items() if sample.can_be_compared}
        if not compared:
            lack = (
                f"No word has {LEAST_USAGES} usages in each of two groups. Give more text, or fewer groups "
                "(--cut)."
            )
            raise Unavailable(with_notes(lack, *corpus.traits.provenance().notes))
        controls = self._controls(corpus, compared, groups, seed) if words or names_its_words(corpus) else {}
        documents = Documents.among(list(compared.values()), self.document, is_text)
        usages = [usage for sample in (*compared.values(), *controls.values()) for usage in sample.all]
        texts = [usage.text for usage in usages[:: len(usages) // 300 + 1]]
        found.check_language(texts, corpus.traits.language)
        details = _Details(groups, compared, controls, documents, examples, table)
        previews = [Table(f"The groups in {corpus.label}", account.by_group(table))]
        usages += examples.usages() if examples else []
        return Plan(usages, details, compares_words=True, previews=previews, later=self.later(corpus, seed))

    def _sampled(
        self,
        corpus: Named[Corpus],
        words: Sequence[str],
        limit: int,
        seed: int,
        known: Settled | None = None,
    ) -> tuple[Settled, dict[str, Sample]]:
        paths = corpus.options.get("path")
        inputs, by = list(paths) if isinstance(paths, list | tuple) else [], self.by
        if not by and len(inputs) < 2:
            if not (isinstance(corpus.component, HasChange) and (gold := corpus.component.change())):
                raise Unavailable(
                    "Name the column that gives the groups with --by, or give an input for each group."
                )
            by = gold.by
        grouping = Grouping(by, list(map(str, self.cut)), self.dates, inputs, corpus.traits.language)
        hits = find_by_group(corpus, words, limit, seed, grouping.key, self.frequent)
        groups = grouping.settle()
        if known:
            groups = Settled(groups.names, known.in_order, known.are_ordered)
        elif len(groups.in_order) == 1:
            raise Unavailable(f"Every usage is in one group, '{groups.in_order[0]}'. Check --by and --cut.")
        elif self.order:
            groups = groups.as_series(self.order)
        if lost := sum(sum(by_group[None].forms.values()) for by_group in hits.values() if None in by_group):
            what = (
                f"{'date' if self.cut else 'value'} under '{by}'{grouping.unread()}"
                if by
                else "input of their own"
            )
            note(f"Left out {count_of(lost, 'usage')} with no {what}.")
        return groups, {word: Sample.of(by_group, groups, limit, seed) for word, by_group in hits.items()}

    def _controls(
        self, corpus: Named[Corpus], asked: Mapping[str, Sample], groups: Settled, seed: int
    ) -> dict[str, Sample]:
        if (lacking := _WORDS_FOR_SHIFT - len(asked)) < 1:
            return {}
        # A fresh one, so that this search does not replace the notes of the first.
        unasked = corpus.but() if corpus.factory else corpus
        if names_its_words(corpus):
            unasked = corpus.but(words=(), word_list=None)
        try:
            with Notes().collecting():
                _, samples = self._sampled(unasked, (), min(self.usages, _USAGES_FOR_SHIFT), seed, groups)
        except ProbekitError:
            # A fault in text that holds none of the words asked for must not stop the run.
            return {}
        lemmas = {sample.all[0].headword[0].lower() for sample in asked.values()}
        others = {
            w: s
            for w, s in samples.items()
            if s.can_be_compared and s.all[0].headword[0].lower() not in lemmas
        }
        return _frequent_everywhere(others, groups, lacking)

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        outcomes = [self._outcome(study, vectors) for study in studies for vectors in study.encoders]
        table = pd.concat([study.details.found for study in studies], ignore_index=True)
        return report.result(outcomes, table, self.metric, studies[0].seed)

    def _outcome(self, study: Study[_Details], vectors: Vectors) -> report.Outcome:
        details = study.details
        space = self.space_of(study.corpus, vectors, study.seed)
        samples = {**details.samples, **details.controls}
        # A control needs senses only if the metric reads them.
        needed = samples if self.metric.traits.reads_senses else details.samples
        clusters = {}
        if details.examples:
            tagger = InventoryTagger(details.examples, vectors, space)
            clusters = {word: tagger.clusters(sample.all) for word, sample in needed.items()}
            if lacking := [word for word in details.samples if not clusters[word]]:
                note(f"The inventory lacks {listed(lacking)}, whose senses are induced.")
        if untagged := {word: sample.all for word, sample in needed.items() if not clusters.get(word)}:
            induced = self.induce(untagged, study.corpus, vectors, space, study.seed)
            clusters |= {word: senses.clusters for word, senses in induced.items()}
        comparer = Comparer(
            self.metric, space, details.groups, details.documents, self.permutations, study.seed
        )
        scored = score_all(comparer, vectors, study.workers, samples, clusters)
        asked = {word: scored[word] for word in details.samples}
        controls = [scored[word] for word in details.controls]
        warnings = changed_layers(vectors)
        return report.Outcome(
            study.keys(vectors), details.groups, details.documents, asked, controls, warnings
        )


def _frequent_everywhere(samples: Mapping[str, Sample], groups: Settled, count: int) -> dict[str, Sample]:
    def rarest(word: str) -> tuple[int, int, str]:
        counts = [samples[word].found.get(group, 0) for group in groups.in_order]
        return -min(counts, default=0), -sum(counts), word

    return {word: samples[word] for word in sorted(samples, key=rarest)[:count]}

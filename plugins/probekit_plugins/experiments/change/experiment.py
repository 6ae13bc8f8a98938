"""The options, the plan and the run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from probekit import Named, Plan, ProbekitError, Provenance, Result, Study, Unavailable, method, note, option
from probekit.language.census import Census
from probekit.meaning import Comparer, Examples, Inducer, InventoryTagger
from probekit.meaning.change import (
    ALPHA,
    CONTROLS_OF_A_WORD,
    LEAST_USAGES,
    STRICT_ALPHA,
    Documents,
    HeldVectors,
    Sampler,
    Samples,
    SamplingOptions,
    controls_for,
    trends,
)
from probekit.meaning.change import comparer as change
from probekit.meaning.space import changed_layers
from probekit.notes import with_notes
from probekit.present import found
from probekit.present.citing import code, mention
from probekit.present.wording import listed
from probekit.protocols import Corpus, Encoder, Metric, Searchable
from probekit.readers.search import names_its_words
from probekit.results import Cluster, Table
from probekit.study import Vectors
from probekit_plugins.citations import cited
from probekit_plugins.experiments.change import account, report
from probekit_plugins.experiments.change.outcome import Outcome
from probekit_plugins.experiments.inventory_options import InventoryOptions

#: A word is screened on so many usages in a group, and only a candidate gets them all.
_USAGES_TO_SCREEN = 50
#: Screening measures every word, so each can be set against more of like frequency.
_CONTROLS_OF_A_SCREENED_WORD = 100


@dataclass(frozen=True)
class _Details:
    sampler: Sampler
    #: All the words that were looked for, and those of them with enough usages.
    every: Samples
    compared: Samples
    #: Whether the words are a text's own, and whether they are so many that they are screened first.
    is_a_vocabulary: bool
    are_screened: bool
    #: Other words, which only measure the drift.
    controls: Samples
    documents: Documents
    examples: Examples | None
    found: pd.DataFrame


@dataclass
class DetectChange(SamplingOptions):
    inducer: Inducer = method(Inducer, resamples=0, dictionary=None)
    inventory: InventoryOptions = method(InventoryOptions)
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    candidates: int = option(30, "How many of the screened words are compared in full.", ge=1)
    metric: Named[Metric] = option(
        "prototype-distance", "Between two groups of usages. See `probekit list metrics`."
    )
    permutations: int = option(
        4999, "For each word. One that needs a smaller p, among so many words, gets more.", ge=19, le=10**6
    )
    senses: Path | None = option(None, "An inventory or dictionary to tag with, in place of inducing senses.")

    may_cite = cited("benjamini1995", "rychly2008")

    def __post_init__(self) -> None:
        if not self.metric.traits.needs_clustering:
            raise ProbekitError(
                f"The metric {self.metric.label} compares no groups. See `probekit list metrics`."
            )
        if self.cut and not self.by:
            raise ProbekitError("--cut needs --by, to name the column of dates.")

    uses_lenses = True

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.inducer.check_encoder(encoder)

    def provenance(self) -> Provenance:
        return self.inventory.provenance()

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.inducer.check_lens()
        examples = self.inventory.examples_in(self.senses, corpus, self.words) if self.senses else None
        is_text, words = isinstance(corpus.component, Searchable), self.words
        if examples and is_text and not words and not names_its_words(corpus):
            words = examples.to_search_for()
        is_a_vocabulary = is_text and not words and not names_its_words(corpus)
        sampler = Sampler(self, corpus, seed)
        every = sampler.first(words, min(self.usages, _USAGES_TO_SCREEN) if is_a_vocabulary else self.usages)
        compared = {word: sample for word, sample in every.items() if sample.can_be_compared}
        are_screened = is_a_vocabulary and len(compared) > self.candidates
        if is_a_vocabulary and compared and not are_screened:
            every |= (compared := sampler.again(list(compared), self.usages))
        table = account.table(corpus.label, every, sampler.groups, names_words=not is_a_vocabulary)
        if not compared:
            lack = (
                f"No word has {LEAST_USAGES} usages in each of two groups. Give more text, or fewer groups "
                "(--cut)."
            )
            raise Unavailable(with_notes(lack, *corpus.traits.provenance().notes))
        commonest = {} if are_screened else sampler.commonest()
        controls = controls_for(compared, commonest)
        seen = [*compared.values(), *commonest.values()]
        documents = Documents.among(seen, self.document, self.author, is_text)
        usages = [usage for sample in (*compared.values(), *controls.values()) for usage in sample.all]
        found.check_language(
            [usage.text for usage in usages[:: len(usages) // 300 + 1]], corpus.traits.language
        )
        return Plan(
            [*([] if are_screened else usages), *(examples.usages() if examples else [])],
            _Details(
                sampler, every, compared, is_a_vocabulary, are_screened, controls, documents, examples, table
            ),
            compares_words=True,
            previews=[Table(f"The groups in {corpus.label}", account.by_group(table))],
            later=self.inducer.later(corpus, seed),
            streamed=usages if are_screened else (),
        )

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        details = studies[0].details
        groups = listed(map(code, details.sampler.groups.in_order), 100)
        screened = (
            f"We screened {len(details.compared):,} words on {_USAGES_TO_SCREEN} usages a group, and tested "
            f"the {self.candidates} that stood out most. "
        )
        units = "sentences" if details.documents.are_sentences else "whole documents"
        tested = (
            f"{self.permutations:,} permutations of {units} gave p, or fewer where it was large, and "
            f"more where the number of words needed them. A change needed p of at most {STRICT_ALPHA}, and q "
            f"under {ALPHA} after @benjamini1995. "
        )
        untested = "There were too few documents for a test of significance. "
        senses = (
            "were given by an inventory"
            if self.senses
            else f"were induced by {mention(self.inducer.clusterer)}"
        )
        return (
            f"{self.inducer.space_in_words(studies)} {screened if details.are_screened else ''}For each "
            f"word we compared up to {self.usages} usages from each of {groups}, by {mention(self.metric)}. "
            f"{tested if details.documents.are_enough else untested}A verdict set the word against the "
            f"ordinary drift between the groups. Senses {senses}, and collocates were ranked by logDice "
            "[@rychly2008]."
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        outcomes = []
        for study in studies:
            rates = self._trends(study.details)
            outcomes += [self._outcome(study, vectors, rates) for vectors in study.encoders]
        table = pd.concat([study.details.found for study in studies], ignore_index=True)
        return report.result(outcomes, table, self.metric, studies[0].seed)

    def _outcome(self, study: Study[_Details], vectors: Vectors, rates: pd.DataFrame) -> Outcome:
        details, language = study.details, study.corpus.traits.language
        sampler, keys = details.sampler, study.keys(vectors)
        note(*changed_layers(vectors))
        space = self.inducer.space_of(study.corpus, vectors, study.seed)
        comparer = Comparer(
            self.metric, space, sampler.groups, details.documents, self.permutations, study.seed, language
        )
        samples = details.compared
        if details.are_screened:
            held = HeldVectors(vectors, space)
            vectors = held.vectors
            comparer, samples, screened = self._candidates(study, held, replace(comparer, space=held.space))
            drift = change.drift_of(screened, True, _CONTROLS_OF_A_SCREENED_WORD)
        else:
            controls = change.screen_all(comparer, vectors, study.workers, details.controls)
            drift = change.drift_of(controls, details.documents.is_text, CONTROLS_OF_A_WORD)
            screened = controls[:0]
        # A screened word with no p counts as a test that failed.
        other_p = list(screened.p[~screened.word.isin(list(samples))].fillna(1))
        clusters = self._senses(study, samples, vectors, comparer)
        scored = change.score_all(comparer, vectors, study.workers, samples, clusters, other_p)
        rows = [word.row for word in scored.values()]
        if not details.is_a_vocabulary:
            rows += [account.too_few(word, s) for word, s in details.every.items() if word not in scored]
        ranking = change.ranking(rows, drift, other_p, details.documents.are_enough)
        texts = (usage.text for sample in samples.values() for usage in sample.all)
        return Outcome(
            keys,
            sampler.groups,
            details.documents,
            ranking,
            scored,
            samples,
            drift,
            screened,
            rates,
            sampler.census or Census.of_excerpts(texts, language),
            sampler.dating(samples),
        )

    def _candidates(
        self, study: Study[_Details], held: HeldVectors, comparer: Comparer
    ) -> tuple[Comparer, Samples, pd.DataFrame]:
        """Screens every word, and gives a comparer and full samples for those that stand out most."""
        words = study.details.compared
        halved = {word for word, sample in words.items() if comparer.can_confirm(sample)}
        seen = {
            word: comparer.half(s, is_held_out=False) if word in halved else s for word, s in words.items()
        }
        # The other half of a word costs no further pass, as its sentences are encoded for other words.
        held.add((usage for sample in words.values() for usage in sample.all), study.corpus.label)
        screened = change.screen_all(comparer, held.vectors, study.workers, seen)
        drift = change.drift_of(screened, True, _CONTROLS_OF_A_SCREENED_WORD)
        screened["drift"] = screened.frequency.map(drift.level)
        screened = screened.loc[(screened.least - screened.drift).sort_values(ascending=False).index]
        samples = study.details.sampler.again(list(screened.word[: self.candidates]), self.usages)
        held.add((usage for sample in samples.values() for usage in sample.all), "the candidates")
        to_confirm = {
            word for word, sample in samples.items() if word in halved and comparer.can_confirm(sample)
        }
        return replace(comparer, to_confirm=to_confirm), samples, screened.reset_index(drop=True)

    def _senses(
        self, study: Study[_Details], samples: Samples, vectors: Vectors, comparer: Comparer
    ) -> Mapping[str, Sequence[Cluster]]:
        clusters = {}
        if examples := study.details.examples:
            tagger = InventoryTagger(examples, vectors, comparer.space)
            clusters = {word: tagger.clusters(sample.all) for word, sample in samples.items()}
            if lacking := [word for word in samples if not clusters[word]]:
                note(f"The inventory lacks {listed(lacking)}, whose senses are induced.")
        if untagged := {word: sample.all for word, sample in samples.items() if not clusters.get(word)}:
            induced = self.inducer.induce(untagged, study.corpus, vectors, comparer.space, study.seed)
            clusters |= {word: senses.clusters for word, senses in induced.items()}
        return clusters

    def _trends(self, details: _Details) -> pd.DataFrame:
        sampler = details.sampler
        has_two_sides = sampler.groups.are_ordered or len(sampler.groups.in_order) == 2
        if has_two_sides and details.documents.are_enough and (text := sampler.whole_text()):
            return trends.trends(details.every, text, sampler.dating(details.compared))
        return pd.DataFrame(columns=trends.COLUMNS)

"""The options, the plan and the run."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import pandas as pd

from probekit import Named, Plan, ProbekitError, Result, Study, Unavailable, method, note, option, protocols
from probekit.analysis import UNSCALED, Scale, depths, frequencies, sense_counts
from probekit.analysis.frames import tidy
from probekit.analysis.sampling import choose_usages, usages_in
from probekit.defaults import CLUSTERER
from probekit.meaning.space import SpaceOptions
from probekit.present import account, caveats
from probekit.present.answers import with_item_scores
from probekit.present.citing import mention
from probekit.present.wording import listed
from probekit.protocols import Clusterer, Corpus, CountsSenses, Encoder, Found, KnowsFrequency, Metric, Words
from probekit.readers.search import find_words
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.experiments.rank import agreement, measure, predictor, report

_DEFAULT_USAGES, _MIN_USAGES = 20, 5


@dataclass(frozen=True)
class _Details:
    words: Words
    found: pd.DataFrame
    frequencies: Mapping[str, float]
    counts: Mapping[str, float] | None


@dataclass
class Rank:
    spaces: SpaceOptions = method(SpaceOptions)
    words: Sequence[str] = option((), "Only these words. By default, the corpus's own.")
    usages: int | None = option(
        None, "Usages of every word. Default: 20, or fewer if many lack them.", ge=3, le=MAX_USAGES_PER_WORD
    )
    reference: Named[CountsSenses] | None = option(
        None, "Sense counts to compare with: wordnet, omw, or a file."
    )
    fit: bool = option(False, "Also fit a predictor on the reference counts.")
    frequencies: Named[KnowsFrequency] | None = option(None, "By default, the counts in running text.")
    fallback_frequencies: Named[KnowsFrequency] = option("wordfreq", "For a corpus that is not running text.")
    senses: Named[Clusterer] = option(CLUSTERER, "Estimates the number of senses.")
    clusterer: Named[Clusterer] = option("agglomerative", "Makes the split whose clusterability is measured.")
    metric: Named[Metric] = option("silhouette", "Measures clusterability.")

    def __post_init__(self) -> None:
        if self.fit and not self.reference:
            raise ProbekitError(
                "A predictor needs counts to fit on. Add --reference wordnet, or --reference FILE."
            )

    uses_lenses = allows_bfloat16 = True

    def check_encoder(self, encoder: Named[Encoder]) -> None:
        self.spaces.check_encoder(encoder)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        self.spaces.check_lens()
        searched, most = isinstance(corpus.component, protocols.Searchable), self.usages or _DEFAULT_USAGES
        found = find_words(corpus.component, self.words, most if searched else MAX_USAGES_PER_WORD, seed)
        size = self.usages or _common_size([len(hits.usages) for hits in found.values()])
        words = {
            w: choose_usages(hits.usages, size, seed) for w, hits in found.items() if len(hits.usages) >= size
        }
        search, usages = account(corpus, found, words, size), usages_in(words)
        if size < most:
            note(f"Many words have fewer than {most} usages, so each gets {size} (--usages).")
        frequencies = self._frequencies(corpus, {word: found[word] for word in words})
        counts = None
        if self.reference:
            lookup = sense_counts(corpus, usages, self.reference)
            counts = lookup.values
            note(coverage := caveats.of_lookup("Reference counts", lookup))
            if self.fit and not (len(counts) >= predictor.MIN_WORDS and len(words) <= predictor.MAX_WORDS):
                raise ProbekitError(
                    f"A predictor needs reference counts for at least {predictor.MIN_WORDS} words, and "
                    f"takes at most {predictor.MAX_WORDS:,} words. {coverage}"
                )
        details = _Details(words, search.table, frequencies, counts)
        later = self.spaces.later(corpus, seed)
        return Plan(
            usages, details, compares_words=True, background=True, previews=search.previews, later=later
        )

    def _frequencies(self, corpus: Named[Corpus], found: Mapping[str, Found]) -> Mapping[str, float]:
        if not self.frequencies and isinstance(corpus.component, protocols.Searchable):
            note("Frequency is the count in the text.")
            return {word: sum(hits.forms.values()) for word, hits in found.items()}
        examples = [hits.usages[0] for hits in found.values()]
        try:
            lookup = frequencies(corpus, examples, [self.frequencies or self.fallback_frequencies])
        except Unavailable as error:
            if self.frequencies:
                raise
            note(str(error))
            return {}
        note(caveats.of_lookup("Frequencies", lookup))
        return lookup.values

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        sizes = sorted({len(usages) for study in studies for usages in study.details.words.values()})
        fitted = (
            " Kernel ridge regression predicted the reference counts, with "
            f"{predictor.FOLDS}-fold cross-validation over lemmas."
        )
        return (
            f"Each word had a random sample of {listed(sizes)} usages, and its polysemy score rises with "
            f"how much their vectors vary. {self.spaces.space_in_words(studies)} Senses were counted by "
            f"{mention(self.senses)}. Clusterability is {mention(self.metric)} of the split by "
            f"{mention(self.clusterer)}.{fitted if self.fit else ''}"
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        rankings, judged, measures, lists, has_lens = [], [], [], [], []
        for study in studies:
            details = study.details
            seen = set() if details.counts is None else self.spaces.seen_by_a_lens(study, details.words)
            for vectors in study.encoders:
                background, relative = vectors.background(), depths(vectors.layers, vectors.all_layers[-1])
                space = self.spaces.space_of(study.corpus, vectors, study.seed)
                components = self.senses, self.clusterer, self.metric
                scale = UNSCALED if self.spaces.space == "raw" else Scale.of(background.vectors)
                scorer = measure.Scorer(scale, space, relative, *components, study.seed)
                has_lens.append(bool(space.lens))
                scored = vectors.map(scorer, details.words, "Scoring")
                ranking = measure.ranking(study.keys(vectors), scored, details.frequencies)
                if details.counts is not None:
                    ranking["reference"] = ranking.word.map(details.counts)
                if self.fit:
                    ranking = measure.with_predictions(ranking, scored, study)
                rankings.append(ranking.sort_values("polysemy", ascending=False, kind="stable"))
                judged.append(_without_reference(rankings[-1], seen))
                measures += [study.keys(vectors) | row for row in agreement.measures(judged[-1], study.seed)]
                lists.append(report.word_list(rankings[-1], scored))
                used = partial(measure.layers_used, vectors.all_layers[-1], self.fit)
                note(*caveats.of_layers(vectors, used))
        agreed = tidy(measures, ["corpus", "encoder", "measure", "value", "low", "high", "words", "p"])
        found = pd.concat([study.details.found for study in studies], ignore_index=True)
        tables = {"ranking": pd.concat(rankings, ignore_index=True), "agreement": agreed, "words": found}
        result = report.result(tables, lists, set(has_lens), self.metric.label)
        return with_item_scores(
            result, agreement.against_reference(pd.concat(judged, ignore_index=True), studies[0].seed)
        )


def _without_reference(ranking: pd.DataFrame, words: Collection[str]) -> pd.DataFrame:
    return ranking.assign(reference=ranking.reference.mask(ranking.word.isin(words))) if words else ranking


def _common_size(sizes: Sequence[int]) -> int:
    """The default, or else a sample size that keeps two thirds of the words, and those just short of it."""
    workable = sorted(size for size in sizes if size >= _MIN_USAGES) or [_MIN_USAGES]
    common = workable[len(workable) // 3]
    close = min(size for size in workable if size >= 0.75 * common)
    return _DEFAULT_USAGES if common >= _DEFAULT_USAGES else close

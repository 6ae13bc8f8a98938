"""The whole method, from a corpus to each word's verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from probekit import defaults
from probekit.components import Named, method, option
from probekit.errors import ProbekitError
from probekit.language.census import Census
from probekit.meaning.change import screening
from probekit.meaning.change.comparer import Comparer, Scored
from probekit.meaning.change.comparison import Comparison
from probekit.meaning.change.constants import ALPHA, STRICT_ALPHA
from probekit.meaning.change.sampler import SamplingOptions
from probekit.meaning.change.samples import LEAST_USAGES, Sample
from probekit.meaning.change.screening import Candidates
from probekit.meaning.change.selection import Selection
from probekit.meaning.change.stories import SenseFate, Story
from probekit.meaning.change.verdicts import WordChange, judge
from probekit.meaning.entries import Collocation, collocations
from probekit.meaning.induction import Inducer
from probekit.meaning.method import Method
from probekit.meaning.space import changed_layers
from probekit.meaning.tagging import Attestation, InventoryTagger, date_senses
from probekit.notes import note
from probekit.present.wording import listed
from probekit.protocols import Corpus, Metric
from probekit.readers.dating import Dating
from probekit.readers.examples import Examples
from probekit.results import Cluster
from probekit.study import Vectors, Workers
from probekit.system import progress

#: A p-value is imprecise if fewer permutations than this reached the score.
_FEW_PERMUTATIONS = 10
Clusters = Mapping[str, Sequence[Cluster]]


@dataclass(frozen=True)
class Changes:
    """What one encoder shows of one corpus."""

    selection: Selection
    candidates: Candidates
    #: The most changed first.
    words: Sequence[WordChange]
    clusters: Clusters
    #: For the words that have a score, in that order.
    stories: Mapping[str, Story]
    dating: Dating
    #: By word and sense, for the words that differ.
    first_usages: Mapping[tuple[str, str], Attestation]
    last_usages: Mapping[tuple[str, str], Attestation]
    #: The words whose senses are an inventory's. Nobody checked those tags, so the shares are a draft.
    tagged: Sequence[str] = ()

    @property
    def keys(self) -> dict[str, str]:
        return {"corpus": self.selection.corpus.label, "encoder": self.candidates.vectors.label}

    def fates_of(self, word: WordChange) -> list[SenseFate]:
        """Among many words and senses some share moves by chance, so only a word that differs has fates."""
        senses = self.stories[word.word].fates if word.word in self.stories else []
        return senses if word.differs else [sense._replace(fate=None) for sense in senses]

    def mixed(self, word: WordChange) -> list[str]:
        """The clusters whose own usages differ between the sides beyond drift, and so may merge senses."""
        senses = [] if word.word in self.tagged else self.fates_of(word)
        return [sense.sense for sense in senses if sense.excess > word.small]

    def attested(self, word: WordChange, sense: str, last: bool) -> Attestation | None:
        """A mixed cluster has no dates, as they may be those of another sense than its name suggests."""
        usages = self.last_usages if last else self.first_usages
        return None if sense in self.mixed(word) else usages.get((word.word, sense))

    @cached_property
    def collocations(self) -> dict[str, list[list[Collocation]]]:
        """By word, those of each side."""
        samples, language = self.candidates.samples, self.selection.corpus.traits.language
        texts = (usage.text for sample in samples.values() for usage in sample.all)
        census = self.selection.sampler.census or Census.of_excerpts(texts, language)
        found: dict[str, list[list[Collocation]]] = {word: [] for word in self.stories}
        for word, story in self.stories.items():
            sample = samples[word]
            for side in story.sides:
                count = sum(sample.found[group] for group in {sample.group_of[usage] for usage in side})
                found[word].append(collocations(side, census, count / len(side)))
        return found


@dataclass(kw_only=True)
class ChangeDetector(SamplingOptions, Method):
    """`select` samples a corpus. Given the vectors of those usages, `detect` judges each word."""

    inducer: Inducer = method(Inducer, resamples=0, dictionary=None)
    metric: Named[Metric] = option(defaults.CHANGE_METRIC, "Between two groups. See `probekit list metrics`.")
    permutations: int = option(4999, "For each word. More are run where q needs them.", ge=19, le=10**6)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.metric.traits.needs_clustering:
            raise ProbekitError(f"{self.metric.label} compares no groups. See `probekit list metrics`.")
        if self.cut and not self.by:
            raise ProbekitError("--cut needs --by, to name the column of dates.")

    def select(self, corpus: Named[Corpus], words: Sequence[str], seed: int) -> Selection:
        return Selection(self, corpus, words, seed)

    def detect(
        self, selection: Selection, vectors: Vectors, workers: Workers, inventory: Examples | None = None
    ) -> Changes:
        """Senses are induced for the words that the inventory lacks."""
        corpus, seed, language = selection.corpus, selection.seed, selection.corpus.traits.language
        note(*changed_layers(vectors))
        space = self.inducer.space_of(corpus, vectors, seed)
        comparer = Comparer(
            self.metric, space, selection.groups, selection.documents, self.permutations, seed, language
        )
        if selection.is_screened:
            chosen = screening.best_words(selection, comparer, vectors, workers, self.candidates, self.usages)
        else:
            chosen = screening.all_words(selection, comparer, vectors, workers)
        tagged = _tagged(chosen, inventory) if inventory else {}
        clusters = dict(tagged)
        if untagged := {word: sample.all for word, sample in chosen.samples.items() if word not in tagged}:
            if inventory:
                note(f"The inventory lacks {listed(untagged)}, whose senses are induced.")
            induced = self.inducer.induce(untagged, corpus, chosen.vectors, chosen.comparer.space, seed)
            clusters |= {word: senses.clusters for word, senses in induced.items()}
        scored = compare_all(chosen, clusters, workers)
        rows = [each.row for each in scored.values()]
        if not selection.is_a_vocabulary:
            rows += [_too_few(word, sample) for word, sample in selection.every.items() if word not in scored]
        words = judge(rows, chosen.drift, chosen.other_p)
        if selection.pilot:
            words = screening.after_the_pilot(words, selection, chosen, workers)
        ranked = (scored[each.word] for each in words if each.word in scored)
        stories = {row.word: story for row, story in ranked if story}
        dating = selection.sampler.dating(chosen.samples)
        to_date = {each.word: clusters[each.word] for each in words if each.differs}
        if selection.is_screened:
            vectors = vectors.of_others([u for word in to_date for u in chosen.samples[word].all], "samples")
        first, last = date_senses(to_date, corpus, vectors, space, dating, with_last=True)
        return Changes(selection, chosen, words, clusters, stories, dating, first, last, list(tagged))


def _tagged(chosen: Candidates, inventory: Examples) -> Clusters:
    tagger = InventoryTagger(inventory, chosen.vectors, chosen.comparer.space)
    return {word: found for word, sample in chosen.samples.items() if (found := tagger.clusters(sample.all))}


def compare_all(chosen: Candidates, clusters: Clusters, workers: Workers) -> dict[str, Scored]:
    """A word is permuted further if only the number of permutations may keep it from being significant."""
    comparer, samples, vectors = chosen.comparer, chosen.samples, chosen.vectors

    def compare(words: Sequence[str], permutations: int) -> dict[str, Scored]:
        items = ((word, samples[word], clusters[word], vectors.read(samples[word].all)) for word in words)
        results = workers.map(replace(comparer, permutations=permutations), items, len(words))
        tracked = progress.track(results, f"Comparing groups ({vectors.label})", len(words))
        return dict(zip(words, tracked, strict=True))

    scored = compare(list(samples), comparer.permutations)
    judged = judge([each.row for each in scored.values()], chosen.drift, chosen.other_p)
    precise_p = _FEW_PERMUTATIONS / comparer.permutations
    again = [
        each.word for each in judged if min(each.score.p, each.p_senses) < precise_p and not each.differs
    ]
    needed = round(_FEW_PERMUTATIONS / min(STRICT_ALPHA, ALPHA / (len(judged) + len(chosen.other_p))))
    if again and needed > comparer.permutations:
        scored |= compare(again, needed)
    return scored


def _too_few(word: str, sample: Sample) -> Comparison:
    counts = listed((f"{count} in {group}" for group, count in sample.distinct.items()), 4)
    why = f"It needs {LEAST_USAGES} distinct usages in each of two groups, and has {counts}."
    return Comparison(word, 0, sample.frequency, why_no_score=why)

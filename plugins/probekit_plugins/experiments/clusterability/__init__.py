"""Word sense clusterability: section 7 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from pydantic import PositiveInt

from probekit import Judgments, Named, Plan, Result, Study, Unavailable, Usage, option
from probekit.protocols import Clusterer, Corpus, HasJudgments, Metric, Words
from probekit.results import WordEntry, count_of
from probekit.sampling import by_word, choose, sample_words
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.experiments.clusterability import correlate, gold, presentation
from probekit_plugins.experiments.clusterability.scoring import Scorer, column
from probekit_plugins.experiments.common.frames import tidy
from probekit_plugins.experiments.common.layers import typical_layer
from probekit_plugins.experiments.common.words import only, sense_sizes


@dataclass(frozen=True)
class _Details:
    words: Words
    judgments: Judgments | None


@dataclass
class Clusterability:
    clusterers: Sequence[Named[Clusterer]] = option(
        ("kmeans", "agglomerative"), "The last one gives the report's list of words.", min_length=1
    )
    metrics: Sequence[Named[Metric]] = option(
        ("silhouette", "variance-ratio", "separability"),
        "The first one orders the report's words.",
        min_length=1,
    )
    words: Sequence[str] = option((), "Only these words. By default all, or a sample of max_words.")
    max_words: int = option(500, "The most words from one corpus.", ge=1)
    max_usages: int = option(200, "The most usages of one word.", ge=3, le=MAX_USAGES_PER_WORD)
    smaller: Mapping[str, tuple[PositiveInt, PositiveInt]] = option(
        {}, "Lower limits for some corpora, as { CORPUS = [words, usages] }."
    )

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        limits = self.smaller.get(corpus.name, (self.max_words, self.max_usages))
        most_words, most_usages = min(limits[0], self.max_words), min(limits[1], self.max_usages)
        # One more than the limit shows which words are cut.
        available = sample_words(corpus.component, most_usages + 1, seed)
        if not available:
            raise Unavailable("It has no usages.")
        judgments = corpus.component.judgments() if isinstance(corpus.component, HasJudgments) else None
        chosen = (
            only(available, self.words, corpus.label) if self.words else _sample(available, most_words, seed)
        )
        words = by_word((usage for group in chosen.values() for usage in group), most_usages, seed)
        notes = []
        if len(words) < len(available) and not self.words:
            notes.append(
                f"The recipe's limit keeps a seeded sample of {len(words)} of its {len(available):,} words."
            )
        if cut := sum(len(usages) > most_usages for usages in chosen.values()):
            notes.append(
                f"The recipe's limit cuts {count_of(cut, 'word')} to a sample of {most_usages} usages."
            )
        usages = [usage for group in words.values() for usage in group]
        return Plan(
            usages, _Details(words, judgments if judgments and judgments.by_word else None), notes=notes
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        scores: list[dict[str, Any]] = []
        golds: list[dict[str, Any]] = []
        lists: dict[tuple[str, str], tuple[Any, list[WordEntry]]] = {}
        for study in studies:
            words, judgments, corpus = (
                study.details.words,
                study.details.judgments,
                {"corpus": study.corpus.label},
            )
            for vectors in study.encoders:
                layer = typical_layer(vectors.layers)
                scorer = Scorer(self.clusterers, self.metrics, study.seed)
                results = vectors.map(partial(scorer.of_vectors, shown_layer=layer), words, "Clustering")
                for word, (rows, _) in results.items():
                    scores += [study.keys(vectors) | {"word": word} | row for row in rows]
                entries = presentation.word_entries(results, layer, self.clusterers[-1], self.metrics[0])
                lists[study.corpus.label, vectors.label] = layer, entries
            for word, usages in words.items() if judgments else ():
                assert judgments
                own = judgments.by_word.get(word, ())
                golds.append(corpus | {"word": word} | gold.measures(own, judgments.scale))
                rows = Scorer(self.clusterers, self.metrics, study.seed).of_judgments(
                    usages, own, judgments.scale
                )
                scores += [corpus | {"encoder": gold.ENCODER, "word": word} | row for row in rows]
        keys = ["corpus", "encoder", "layer", "clusterer", "word", "k"]
        metrics = ["silhouette", "variance_ratio", "separability", *map(column, self.metrics)]
        table = tidy(scores, [*keys, *metrics, "usages", "noise", "ari", "b_cubed", "reason"])
        gold_table = tidy(golds, ["corpus", "word", *gold.COLUMNS.values(), "reason"])
        seed = studies[0].seed
        correlations, best = correlate.with_gold(table, gold_table, self.metrics, seed)
        tables = {
            "clusterability": table,
            "correlations": correlations,
            "best_layers": best,
            "gold": gold_table,
            "by_layer": correlate.means_by_layer(table, self.metrics, seed),
        }
        return presentation.result(tables, lists, studies, self.clusterers, self.metrics)


def _sample(available: dict[str, list[Usage]], count: int, seed: int) -> dict[str, list[Usage]]:
    """If there are too many words, those with two attested senses come first, then the well attested."""

    def promise(usages: list[Usage]) -> tuple[bool, int]:
        return sum(size > 1 for size in sense_sizes(usages).values()) > 1, min(len(usages), 20)

    chosen: list[str] = []
    promises = {word: promise(usages) for word, usages in available.items()}
    for level in sorted(set(promises.values()), reverse=True):
        chosen += choose([word for word in available if promises[word] == level], count - len(chosen), seed)
    return {word: available[word] for word in sorted(chosen)}

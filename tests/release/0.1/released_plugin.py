"""The plugin that made this folder's results and cache, with a component of every kind."""

import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import probekit
from probekit import tuning
from probekit.analysis import agreement, sampling, stats
from probekit.present.wording import count_of
from probekit.protocols import Clusterer, CountsSenses, Metric
from probekit.results import Section, Table
from probekit.study import fit_on
from probekit.system.files import digest
from probekit.tokens import occurrences


def draw(*keys):
    return np.random.default_rng(zlib.crc32(digest(keys).encode())).normal(size=(2, 4))


class Shores:
    language = "en"

    def usages(self):
        for word, pos in (("bank", "n"), ("café", None)):
            for number in range(6):
                text = f'It\'s the "{word}" of {"river" if number % 2 else "town"} {number}.'
                substitutes = (("side", 1), (f"edge{number % 2}", number + 1))
                span = occurrences(word, text)[0]
                yield probekit.Usage(
                    word, text, *span, str(number), pos, str(number % 2), substitutes, "here"
                )


@dataclass
class Drawn:
    """Its three settings of `sees` are the three ways in which a vector is filed in the cache."""

    sees: str = probekit.option("usage", "What a vector depends on.")

    def __post_init__(self):
        self.span_only = self.sees == "span"
        self.scope = "word" if self.sees == "word" else None

    def layers(self):
        return [0, 1]

    def fingerprint(self):
        return "1"

    def encode(self, usages, runtime):
        return np.array([draw(usage.text) + 4 * draw("river" in usage.text) for usage in usages])


class Width:
    needs_vectors = False

    def measure(self, points, clustering):
        return float(points.distances().max())


@dataclass
class Near:
    reach: float = probekit.option(1.0, "How far from the first usage its cluster goes.", gt=0)

    def search_space(self):
        return {"reach": tuning.Range(0.5, 9.0)}

    def cluster(self, points, seed):
        return probekit.Clustering(points.distances()[0] > self.reach)


class Doubled:
    fit_on = "nothing"

    def fit(self, vectors):
        return lambda given: 2 * given


class Letters:
    def source(self, language):
        return "letters"

    def sense_count(self, word, pos, language):
        return len(word)


@dataclass
class Survey:
    metric: probekit.Named[Metric] = probekit.option("width", "What is measured.")
    clusterer: probekit.Named[Clusterer] = probekit.option("near", "What is scored.")
    lexicon: probekit.Named[CountsSenses] = probekit.option("letters", "Sense counts.")

    def plan(self, corpus, seed):
        words = sampling.sample_words(corpus.component, 6, seed)
        return probekit.Plan([usage for usages in words.values() for usage in usages], words)

    def run(self, studies):
        rows = []
        for study in studies:
            for vectors in study.encoders:
                for word, usages in study.details.items():
                    layer, points = list(vectors.read(usages).by_layer())[-1]
                    labels = self.clusterer.but(reach=12.0).component.cluster(points, study.seed).labels
                    rows.append(
                        study.keys(vectors)
                        | {"word": word, "layer": layer, "fit_on": fit_on(vectors.transforms[0])}
                        | {"width": self.metric.component.measure(points, None)}
                        | {"senses": self.lexicon.component.sense_count(word, None, "en")}
                        | {"ari": agreement.adjusted_rand([usage.sense for usage in usages], labels)}
                    )
        table = pd.DataFrame(rows)
        finding = (
            f"The mean width over {count_of(len(table), 'row')} is {stats.mean(table.width, 0).value:.3f}."
        )
        return probekit.Result(
            "Survey", [finding], {"survey": table}, [Section("All", [Table("Rows", table)])]
        )


@probekit.hookimpl
def probekit_components():
    factories = (Shores, Drawn, Width, Near, Doubled, Letters, Survey)
    kinds = ("corpus", "encoder", "metric", "clusterer", "transform", "lexicon", "experiment")
    return [
        probekit.Component(k, made.__name__.lower(), made) for k, made in zip(kinds, factories, strict=True)
    ]


@probekit.hookimpl
def probekit_recipes():
    return [Path(__file__).with_name("recipe.toml")]


@probekit.hookimpl
def probekit_commands(app):
    @app.command()
    def survey():
        print(probekit.run("recipe.toml").findings[0])

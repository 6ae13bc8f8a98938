"""Every built-in component, by address, so that listing them imports none."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any

from probekit import Component, hookimpl
from probekit.components import Kind
from probekit.datasets import Dataset
from probekit_plugins import datasets


def _component(kind: Kind, name: str, address: str, summary: str, **details: Any) -> Component:
    package = "corpora" if kind == "corpus" else f"{kind}s"
    return Component(kind, name, f"probekit_plugins.{package}.{address}", summary, **details)


def _preset(name: str, model: str, summary: str, **defaults: Any) -> Component:
    return _component(
        "encoder", name, "huggingface:HuggingFaceEncoder", summary,
        defaults={"model": model, **defaults}, needs=f"{model} from Hugging Face, which downloads on first use",
    )  # fmt: skip


# fmt: off
_CORPORA = [
    _component("corpus", "semcor-sample", "semcor_sample:SemCorSample", "A small bundled extract of SemCor"),
    _component("corpus", "semcor", "semcor:SemCor", "SemCor 3.0, tagged with WordNet senses",
               needs="`probekit data get semcor`, or SemCor on NLTK's path"),
    _component("corpus", "usim", "usim:Usim", "Usim: graded similarity between usages of a word",
               argument="folder", defaults={"folder": None}, needs="`probekit data get usim` or `usim-means`; `lexsub` for substitutes"),
    _component("corpus", "wug", "wug:WordUsageGraphs", "Word usage graphs, such as DWUG", argument="folder",
               needs="a folder with data/WORD/uses.csv, such as `probekit data get dwug_en` gives"),
    _component("corpus", "file", "file:UsagesFile", "Your own usages, in CSV, TSV, JSON Lines or Parquet",
               argument="path", needs="the columns word and text; optionally start, end, id, pos and sense"),
    _component("corpus", "monopoly", "monopoly:MonoPoly", "The Mono-Poly paper's own sentence pools",
               argument="language", needs="`probekit data get monopoly`"),
]

_ENCODERS = [
    _component("encoder", "hf", "huggingface:HuggingFaceEncoder", "Any Hugging Face encoder or decoder model",
               argument="model", needs="a model id, which downloads on first use, or a folder"),
    _preset("bert", "google-bert/bert-base-uncased", "BERT base, uncased", languages=("en",)),
    _preset("bert-cased", "google-bert/bert-base-cased", "BERT base, cased", languages=("en",)),
    _preset("mbert", "google-bert/bert-base-multilingual-cased", "Multilingual BERT, cased"),
    _preset("flaubert", "flaubert/flaubert_base_uncased", "FlauBERT base, uncased, for French",
            languages=("fr",), lowercase=True),
    _preset("beto", "dccuchile/bert-base-spanish-wwm-uncased", "BETO, uncased, for Spanish",
            languages=("es",), lowercase=True),
    _preset("greek-bert", "nlpaueb/bert-base-greek-uncased-v1", "Greek BERT, uncased and without accents",
            languages=("el",), lowercase=True, strip_accents=True),
]

_METRICS = [
    _component("metric", "silhouette", "silhouette:Silhouette", "How much nearer usages are to their own cluster"),
    _component("metric", "variance-ratio", "variance_ratio:VarianceRatio", "Variance between clusters over variance within"),
    _component("metric", "separability", "separability:Separability", "The loss at k clusters over the loss at k - 1"),
]

_CLUSTERERS = [
    _component("clusterer", "kmeans", "kmeans:KMeans", "k-means, with k chosen by silhouette"),
    _component("clusterer", "agglomerative", "agglomerative:Agglomerative", "A linkage tree, cut where the silhouette is best"),
    _component("clusterer", "ward", "agglomerative:Agglomerative", "Ward's linkage, cut where the silhouette is best",
               defaults={"linkage": "ward", "distance": "euclidean"}),
]

_OTHERS = [
    _component("experiment", "clusterability", "clusterability:Clusterability", "How cleanly each word's usages split into senses"),
]
# fmt: on


@hookimpl
def probekit_components() -> Iterable[Component]:
    return [*_CORPORA, *_ENCODERS, *_METRICS, *_CLUSTERERS, *_OTHERS]


@hookimpl
def probekit_recipes() -> Iterable[Path]:
    return sorted(Path(str(files("probekit_recipes"))).glob("*.toml"))


@hookimpl
def probekit_datasets() -> Iterable[Dataset]:
    return datasets.ALL

"""Every optional attribute and method of a component, with its type and what its absence means."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from probekit.usage import Provenance

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """Both ends are included. With two integers, only integers are tried."""

    low: float
    high: float
    log: bool = False


#: For each option that can be tuned, a range or a list of choices.
SearchSpace = Mapping[str, Range | Sequence[Any]]


class _Trait(Generic[T]):
    """Read on each use, since a component's property may be slow or may change."""

    def __init__(self, default: T) -> None:
        self._default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, traits: "Traits | None", owner: type) -> T:
        return getattr(traits and traits.component, self._name, self._default)


@dataclass(frozen=True)
class Traits:
    component: object

    #: Corpus, encoder or lexicon: what the report should say of it. It is called after the run.
    provenance = _Trait[Callable[[], Provenance]](Provenance)
    #: Encoder or lexicon: given whether it may download, raises `Unavailable` if files are missing.
    prepare = _Trait[Callable[[bool], None]](lambda download: None)
    #: Corpus: an ISO 639 code.
    language = _Trait[str | None](None)
    #: Encoder: changes with the weights or the code, and loads no model. Without it nothing is cached.
    fingerprint = _Trait[Callable[[], str | None]](lambda: None)
    #: Encoder: the languages that it is meant for, if not all.
    languages = _Trait[Sequence[str]](())
    #: Encoder: "word" if its vectors compare only within a word.
    scope = _Trait[Literal["word"] | None](None)
    #: Encoder: whether a vector depends on the text and offsets alone, so that more usages share it.
    span_only = _Trait(False)
    #: Encoder: whether it takes in every part of a gapped target.
    reads_rest = _Trait(False)
    #: Metric or clusterer: false if distances are enough.
    needs_vectors = _Trait(True)
    #: Metric: whether it measures a clustering.
    needs_clustering = _Trait(False)
    #: Metric: -1 if a lower value means more clusterable.
    direction = _Trait(1)
    #: Clusterer: the fewest usages that it can cluster.
    min_usages = _Trait(3)
    #: Clusterer: what tuning may try.
    search_space = _Trait[Callable[[], SearchSpace]](dict)
    #: Transform: whose vectors it learns from.
    fit_on = _Trait[Literal["word", "background", "nothing"]]("word")
    #: Transform: the layers' labels afterwards, if it merges layers.
    relabel = _Trait[Callable[[Sequence[int | str]], Sequence[int | str]] | None](None)
    #: Lexicon: whether it may list a name such as `attack_nn` itself, which then wins over the lemma.
    lists_names = _Trait(False)
    #: Experiment: false if it reads no vectors.
    uses_encoders = _Trait(True)

"""Every optional attribute and method of a component, with its type and what its absence means."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from probekit.usage import DOCUMENT_COLUMNS, Provenance, Usage

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """Both ends are included. With two integers, only integers are tried."""

    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Footprint:
    """What an encoder needs at least, in one precision."""

    #: A vector's dimensions, and the bytes that each takes in the cache.
    width: int
    value_bytes: int
    #: The weights, on the device.
    weight_bytes: int
    #: Main memory, if the model is first built there.
    loading_bytes: int = 0


#: For each option that can be tuned, a range or a list of choices.
SearchSpace = Mapping[str, Range | Sequence[Any]]
#: Given usages, a `Runtime`, and how many layers of each read are wanted, an `Encoded` for each read.
EncodeReads = Callable[[Sequence[Usage], Any, Mapping[str, int]], Mapping[str, Any]]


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

    #: Any kind that reads files: what the report should say of it. It is called after the run.
    provenance = _Trait[Callable[[], Provenance]](Provenance)
    #: Any kind: BibTeX entries for the methods, data or models that it uses.
    citations = _Trait[Sequence[str]](())
    #: Analyser, encoder or lexicon: given whether it may download, raises `Unavailable` if files are missing.
    prepare = _Trait[Callable[[bool], None]](lambda download: None)
    #: Corpus: an ISO 639 code.
    language = _Trait[str | None](None)
    #: Corpus: true for an extract that only shows the method.
    is_sample = _Trait(False)
    #: Corpus: true if published figures count every copy of a usage, so that experiments do too.
    keeps_copies = _Trait(False)
    #: Corpus: given a usage, the document that it is from, if that is known.
    document_of = _Trait[Callable[[Usage], str | None]](
        lambda usage: next(filter(None, map(usage.meta.get, DOCUMENT_COLUMNS)), None)
    )
    #: Corpus: `usages()` one at a time, for a corpus that need not fit in memory.
    streamed = _Trait[Callable[[], Iterable[Usage]] | None](None)
    #: Corpus: as `search`, with a sample for each group. See `probekit.readers.search.find_by_group`.
    search_by = _Trait[Callable[..., Mapping[str, Mapping[Any, Any]]] | None](None)
    #: Corpus: a `probekit.language.census.Census`, which its next search fills.
    take_census = _Trait[Callable[[], Any]](lambda: None)
    #: Format: the suffixes for which `fits` is always asked, and those that it reads without asking.
    suffixes = _Trait[Sequence[str]](())
    own_suffixes = _Trait[Sequence[str]](())
    #: Format: which of the options "columns" and "text_column" it reads.
    reads_options = _Trait[Sequence[str]](())
    #: Format: true if it takes whatever the formats before it refuse, and so also an empty file.
    is_fallback = _Trait(False)
    #: Format: given a file, the table of metadata that comes with it, if there is one.
    metadata_beside = _Trait[Callable[[Path], Path | None]](lambda path: None)
    #: Format: given the first rows of a DataFrame, whether it reads them in place of a column of text.
    fits_rows = _Trait[Callable[[Sequence[Any]], bool]](lambda rows: False)
    #: Analyser: false if it analyses each space-separated piece alone, knowing only if it opens a sentence.
    reads_context = _Trait(True)
    #: Analyser: whether it links particles to their verbs.
    links_particles = _Trait(False)
    #: Analyser: given lemmas and a language, a test that passes any space-separated piece that might hold
    #: one of them. A sentence in which no piece passes is not analysed.
    screen = _Trait[Callable[[Collection[str], str | None], Callable[[str], bool]] | None](None)
    #: Analyser: as `screen`, but the test takes many texts of any length, and gives an array. It may be None.
    sieve = _Trait[Callable[[Collection[str], str | None], Any]](lambda lemmas, language: None)
    #: Analyser: given some sentences of a text and their language, what a search of it should warn of.
    weakness = _Trait[Callable[[Sequence[str], str | None], str | None]](lambda texts, language: None)
    #: Encoder: changes with the weights or the code, and loads no model. Without it nothing is cached.
    fingerprint = _Trait[Callable[[], str | None]](lambda: None)
    #: Analyser or encoder: the languages that it is meant for, if not all.
    languages = _Trait[Sequence[str]](())
    #: Encoder: how many weights it has, found without loading it.
    parameter_count = _Trait[Callable[[], int | None]](lambda: None)
    #: Encoder: the branch, tag or commit of its model that was asked for.
    revision = _Trait[str | None](None)
    #: Encoder: what its vectors are read from, as its option `read` names it, and which head if it is one.
    read = _Trait("residual")
    head = _Trait[int | None](None)
    #: Encoder: how many attention heads a layer has, found without loading it.
    head_count = _Trait[Callable[[], int | None]](lambda: None)
    #: Encoder: several reads from one pass. Encoders of a run that differ only in `read` then share it.
    encode_reads = _Trait[EncodeReads | None](None)
    #: Encoder: given a precision, what it needs, found without loading it.
    footprint = _Trait[Callable[[str], Footprint | None]](lambda precision: None)
    #: Encoder: whether bfloat16 leaves its results as they are, so that the precision "auto" may choose it.
    suits_bfloat16 = _Trait[Callable[[], bool]](lambda: False)
    #: Encoder: true if it chooses its own devices, so that it must not get a process for each card.
    places_itself = _Trait(False)
    #: Encoder: "word" if its vectors compare only within a word.
    scope = _Trait[Literal["word"] | None](None)
    #: Encoder: whether a vector depends on the text and offsets alone, so that more usages share it.
    span_only = _Trait(False)
    #: Encoder: whether it takes in every part of a gapped target.
    reads_rest = _Trait(False)
    #: Encoder: what the user should know of a usage's vector, if that can be told with no model. Not cached.
    caveat = _Trait[Callable[[Usage], str | None]](lambda usage: None)
    #: Encoder: what a lens is tied to. Unlike the fingerprint, it stays the same when a library is upgraded.
    weights_hash = _Trait[Callable[[], str | None]](lambda: None)
    #: Encoder: what a usage's vector is, in a few words of Markdown for `methods.md`.
    vector_in_words = _Trait("")
    #: Encoder: given a seed, an encoder of the same architecture with random weights.
    untrained = _Trait[Callable[[int], Any] | None](None)
    #: Encoder: given a usage, some `probekit.Patch`es and a `Runtime`, the `probekit.Losses` of its context.
    #: As a property, it may raise `Unavailable` to say why this encoder cannot be patched.
    intervene = _Trait[Callable[[Usage, Sequence[Any], Any], Any] | None](None)
    #: Encoder: lens files that come with it. One that was fitted on its weights is its default.
    lenses = _Trait[Callable[[], Iterable[Path]]](tuple)
    #: Metric or clusterer: false if distances are enough.
    needs_vectors = _Trait(True)
    #: Metric: whether it measures a clustering.
    needs_clustering = _Trait(False)
    #: Metric: given points, a `probekit.meaning.change.Distance`, which measures many splits at once.
    of_splits = _Trait[Callable[[Any], Callable[[Any, Any], Any]] | None](None)
    #: Metric: whether a point's dimensions are senses, with 1 for its own and 0 for the others.
    reads_senses = _Trait(False)
    #: Metric: -1 if a lower value means more clusterable.
    direction = _Trait(1)
    #: Metric: true if it rises as usages differ more, and false if it falls.
    is_a_spread = _Trait[bool | None](None)
    #: Clusterer: the fewest usages that it can cluster.
    min_usages = _Trait(3)
    #: Clusterer: what tuning may try.
    search_space = _Trait[Callable[[], SearchSpace]](dict)
    #: Clusterer: given points, a seed and values of its option `threshold`, a clustering for each at once.
    at_thresholds = _Trait[Callable[[Any, int, Sequence[float]], Sequence[Any]] | None](None)
    #: Transform: given the encoder and its layers' labels, the transform to use in this one's place.
    for_encoder = _Trait[Callable[[Any, Sequence[int | str]], Any] | None](None)
    #: Transform: given a corpus's usages and language, what a reader of scores on them should know.
    remarks = _Trait[Callable[[Sequence[Usage], str | None], Sequence[str]]](lambda usages, language: ())
    #: Transform: the `probekit.meaning.space.Lens` that it applies, if it is one.
    lens = _Trait[Any](None)
    #: Transform: whose vectors it learns from.
    fit_on = _Trait[Literal["word", "background", "nothing"]]("word")
    #: Transform: the layers' labels afterwards, if it merges layers.
    relabel = _Trait[Callable[[Sequence[int | str]], Sequence[int | str]] | None](None)
    #: Lexicon: whether it may list a name such as `attack_nn` itself, which then wins over the lemma.
    lists_names = _Trait(False)
    #: Experiment: raises if its options do not suit an encoder. It is called before anything is encoded.
    check_encoder = _Trait[Callable[[Any], None]](lambda encoder: None)
    #: Any kind: options that it no longer has, each with what became of it. Stored recipes may name them.
    retired = _Trait[Mapping[str, str]]({})
    #: Experiment: given its studies, what it did with them, in Markdown sentences for `methods.md`.
    methods_paragraph = _Trait[Callable[[Sequence[Any]], str] | None](None)
    #: Experiment: BibTeX entries that are listed only if that text cites their keys, as in [@key].
    may_cite = _Trait[Sequence[str]](())
    #: Experiment: how many runs with shuffled labels are averaged, since one can be lucky.
    control_shuffles = _Trait(5)
    #: Experiment: whether it takes an encoder's own lens, which its controls cannot have.
    uses_lenses = _Trait(False)
    #: Experiment: given its result, and its controls' by kind and encoder, the result with their curves.
    draw_controls = _Trait[Callable[[Any, Any], Any]](lambda result, controls: result)
    #: Experiment: true if the default precision is "auto", and not float32.
    allows_bfloat16 = _Trait(False)
    #: Experiment: false if it reads no vectors.
    uses_encoders = _Trait(True)

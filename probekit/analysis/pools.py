"""Mono-Poly's sentence pools: a corpus's own, or built from its sense tags in one pass."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, zip_longest

from probekit.analysis.lexicons import Lookup, sense_counts
from probekit.analysis.sampling import Reservoir, choose, lot
from probekit.components import Named, option
from probekit.errors import ProbekitError, Unavailable
from probekit.protocols import Corpus, CountsSenses, HasPools, Words
from probekit.study import MAX_USAGES_PER_WORD
from probekit.usage import Usage

POLY_POOLS = ("poly-same", "poly-rand", "poly-bal")
POOLS = ("mono", *POLY_POOLS)
POLY_BANDS = ("low", "mid", "high")
BANDS = ("mono", *POLY_BANDS)


@dataclass(frozen=True)
class Pools:
    #: Words by pool, with as many poly words as mono ones.
    by_pool: Mapping[str, Words]
    #: Words by poly pool and band. Every pool's `mono` band is the mono pool. Empty if there are none.
    by_band: Mapping[str, Mapping[str, Words]]
    why_no_bands: str = ""
    #: For pools that were built: the sense counts, and each band's words before any sampling.
    counts: Lookup | None = None
    sizes: Mapping[str, int] = field(default_factory=dict)
    sampled_to: int | None = None

    def require_bands(self) -> Mapping[str, Mapping[str, Words]]:
        if not self.by_band:
            raise Unavailable(self.why_no_bands)
        return self.by_band


@dataclass
class PoolOptions:
    """The options of every experiment on pools. Ready-made pools are used as they are."""

    pool_size: int = option(10, "Usages in a pool.", ge=2, le=MAX_USAGES_PER_WORD)
    band_edges: tuple[int, int] = option((3, 6), "The most senses in the low band, and in the mid band.")
    max_tokens: int = option(100, "Longer sentences are left out.", ge=1)
    sense_counts: Named[CountsSenses] | None = option(None, "A lexicon. By default the corpus's own.")
    fallback_counts: Named[CountsSenses] | None = option(None, "For a corpus with no sense counts.")
    attested: bool = option(False, "Count the senses that are tagged in the corpus, and use no lexicon.")
    max_words: int | None = option(None, "A random sample of this many words for each pool or band.", ge=1)

    def __post_init__(self) -> None:
        if not 2 <= self.band_edges[0] < self.band_edges[1]:
            raise ProbekitError("band_edges must rise and start from 2 or more, as [3, 6] does.")

    def pools_of(self, corpus: Named[Corpus], seed: int) -> Pools:
        source = corpus.component
        pools = _ready_made(source) if isinstance(source, HasPools) else self._build(corpus, seed)
        if self.max_words is None:
            return pools

        def cut(groups: Mapping[str, Words]) -> dict[str, Words]:
            return {
                name: {word: words[word] for word in choose(words, self.max_words, seed, "subset")}
                for name, words in groups.items()
            }

        by_band = {pool: cut(bands) for pool, bands in pools.by_band.items()}
        return replace(pools, by_pool=cut(pools.by_pool), by_band=by_band, sampled_to=self.max_words)

    def _build(self, corpus: Named[Corpus], seed: int) -> Pools:
        draws = _draw(corpus.component.usages(), self.pool_size, self.max_tokens, seed)
        if not draws:
            raise Unavailable(f"No word has the {self.pool_size} sense-tagged usages that a pool needs.")
        if self.attested:
            tagged = {word: len(draw.same) for word, draw in draws.items()}
            lookup = Lookup(tagged, "the senses tagged in the corpus", len(draws))
        else:
            examples = [draw.random.shuffled()[0] for draw in draws.values()]
            lookup = sense_counts(corpus, examples, self.sense_counts, self.fallback_counts)
        counts, source = lookup.values, lookup.source
        # The order is random, because the paper's classifiers split each class as it stands.
        order = sorted(draws.keys() & counts.keys(), key=lambda word: lot(seed, "order", word))
        mono = {w: draws[w].random.shuffled() for w in order if counts[w] == 1 and len(draws[w].same) == 1}
        poly = {w: pools for w in order if counts[w] > 1 and (pools := draws[w].poly_pools(seed, w))}
        if not mono or not poly:
            raise Unavailable(
                f"The corpus gives {len(mono)} mono and {len(poly)} poly words, with sense counts from "
                f"{source}. A mono word needs {self.pool_size} usages. A poly word needs as many of one "
                "sense, and a second sense. Lower experiment.pool_size, or set experiment.sense_counts or "
                "experiment.attested."
            )
        size = min(len(mono), len(poly))
        by_pool: dict[str, Words] = {"mono": dict(list(mono.items())[:size])}
        by_band: dict[str, dict[str, Words]] = {}
        bands = {word: POLY_BANDS[sum(counts[word] > edge for edge in self.band_edges)] for word in poly}
        for pool in POLY_POOLS:
            by_pool[pool] = {word: poly[word][pool] for word in list(poly)[:size]}
            by_band[pool] = {"mono": mono} | {
                band: {word: poly[word][pool] for word in poly if bands[word] == band} for band in POLY_BANDS
            }
        sizes = {band: len(words) for band, words in by_band["poly-rand"].items()}
        return Pools(by_pool, by_band, counts=lookup, sizes=sizes)


def _ready_made(corpus: HasPools) -> Pools:
    by_pool = {pool: corpus.pools()[pool] for pool in POOLS}
    try:
        bands = corpus.bands()
    except Unavailable as error:
        return Pools(by_pool, {}, why_no_bands=f"Its polysemy bands are missing: {error}")
    by_band = {
        pool: {"mono": by_pool["mono"]} | {b: bands[pool][b] for b in POLY_BANDS} for pool in POLY_POOLS
    }
    return Pools(by_pool, by_band)


@dataclass
class _Draw:
    """All that is kept of one word: a random sample, and two independent ones of each sense."""

    random: Reservoir[Usage]
    same: dict[str, Reservoir[Usage]] = field(default_factory=dict)
    balanced: dict[str, Reservoir[Usage]] = field(default_factory=dict)

    def poly_pools(self, seed: int, word: str) -> dict[str, list[Usage]] | None:
        size = self.random.size or 0
        senses = sorted(self.same, key=lambda sense: lot(seed, word, sense))
        full = [sense for sense in senses if self.same[sense].offered >= size]
        if len(senses) < 2 or not full:
            return None
        in_turn = chain.from_iterable(zip_longest(*(self.balanced[sense].shuffled() for sense in senses)))
        return {
            "poly-same": self.same[choose(full, 1, seed, "same")[0]].shuffled(),
            "poly-rand": self.random.shuffled(),
            "poly-bal": [usage for usage in in_turn if usage][:size],
        }


def _draw(usages: Iterable[Usage], size: int, max_tokens: int, seed: int) -> dict[str, _Draw]:
    draws: dict[str, _Draw] = defaultdict(lambda: _Draw(Reservoir(size)))
    for usage in usages:
        if not usage.sense or len(usage.text.split()) > max_tokens:
            continue
        draw, key = draws[usage.key], lot(seed, usage.text, usage.start)
        if usage.sense not in draw.same:
            draw.same[usage.sense], draw.balanced[usage.sense] = Reservoir(size), Reservoir(size)
        draw.random.offer_once(key, usage)
        draw.same[usage.sense].offer_once(lot(key, "same"), usage)
        draw.balanced[usage.sense].offer_once(lot(key, "balanced"), usage)
    return {word: draw for word, draw in draws.items() if draw.random.offered >= size}

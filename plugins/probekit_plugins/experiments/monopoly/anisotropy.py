"""How alike unrelated words are: section 4.2 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, Usage, method, note
from probekit.analysis import at_typical_layer, frames, measures, stats
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import generator, usages_in
from probekit.analysis.standings import Measure, standings
from probekit.present import caveats
from probekit.present.answers import HOW_TESTED, with_comparison, with_prefixes
from probekit.present.citing import mention
from probekit.present.plots import panels
from probekit.present.wording import described
from probekit.protocols import Corpus, Words
from probekit.results import Figure, Section
from probekit_plugins.citations import cited
from probekit_plugins.experiments.monopoly.options import Similarity, pools_in_words

_QUESTION = "How alike are the vectors of unrelated words?"
_CAPTION = (
    "RandSim, the mean cosine of two random usages of different words, and how far SelfSim in poly-rand is "
    "above it (Garí Soler and Apidianaki, 2021, Figure 6). A high RandSim means that vectors crowd into "
    "a narrow cone."
)


@dataclass
class Anisotropy:
    pools: PoolOptions = method(PoolOptions, fallback_counts="wordnet")
    similarity: Similarity = method(Similarity)

    citations = cited("garisoler2021")
    may_cite = cited("ethayarajh2019")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[dict[str, Words]]:
        pools = self.pools.pools_of(corpus, seed)
        sources = pools.by_band.get("poly-rand") or {p: pools.by_pool[p] for p in ("mono", "poly-rand")}
        pairs = _random_pairs([usages for words in sources.values() for usages in words.values()], seed)
        groups, notes = {"selfsim": pools.by_pool["poly-rand"], "randsim": pairs}, caveats.of_pools(pools)
        if not pools.by_band:
            notes.append("It has no polysemy bands, so random pairs come from its mono and poly pools.")
        return Plan(usages_in(*groups.values()), groups, compares_words=True, notes=notes)

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            f"{pools_in_words(self.pools, studies)} Following @ethayarajh2019, we paired each word with a "
            f"random other lemma, and measured {mention(self.similarity.metric)} between one random usage of "
            "each (RandSim), at each layer. We compared that with the same measure within a word's poly-rand "
            f"pool. Each encoder's score is its RandSim five sixths of the way up its layers. {HOW_TESTED}"
        )

    def run(self, studies: Sequence[Study[dict[str, Words]]]) -> Result:
        metric, seed = self.similarity.metric, studies[0].seed
        words = pd.concat(measures.per_word(s, metric, "value", s.details, ["group"]) for s in studies)
        table = _means_and_gap(words, seed)
        summary = at_typical_layer(table)
        findings = []
        for prefix, keys, rows in with_prefixes(summary, "layer"):
            random, gap = (rows[rows.measure == measure].iloc[0] for measure in ("randsim", "difference"))
            findings.append(
                f"{prefix}At layer {keys['layer']}, unrelated words have a similarity of "
                f"{described(random, 'value')}. The gap from that up to usages of one word is "
                f"{described(gap, 'value')}."
            )
        note(*caveats.of_gaps(words))
        plots = [
            panel
            for measure, label in (("randsim", "RandSim"), ("difference", "SelfSim minus RandSim"))
            for panel in panels(table[table.measure == measure], "value", label, "encoder", per=["corpus"])
        ]
        sections = [Section("Similarity of random words", [Figure("anisotropy", _CAPTION, plots)])]
        pairs = words[words.group == "randsim"]
        result = Result("Anisotropy", findings, {"anisotropy": table}, sections, summary, question=_QUESTION)
        typical = standings(at_typical_layer(pairs), Measure("RandSim", "level"), [], seed)
        return with_comparison(result, typical, seed)


def _means_and_gap(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    rows = []
    for key, group_rows in frames.grouped(words, frames.KEYS):
        same, random = (group_rows.value[group_rows.group == group] for group in ("selfsim", "randsim"))
        estimates = stats.mean(random, seed), stats.mean(same, seed), stats.difference(same, random, seed)
        for measure, estimate in zip(("randsim", "selfsim", "difference"), estimates, strict=True):
            rows.append(key | {"measure": measure} | frames.estimated("value", estimate))
    return frames.tidy(rows)


def _random_pairs(words: Sequence[Sequence[Usage]], seed: int) -> Words:
    """As many pairs as words: each word is paired with a random word of another lemma."""
    if len({usages[0].headword.lemma for usages in words}) < 2:
        raise Unavailable("Random pairs need two different words.")
    random, pairs = generator(seed, "pairs"), {}
    for first in words:
        second = first
        while second[0].headword.lemma == first[0].headword.lemma:
            second = words[int(random.integers(len(words)))]
        pairs[f"{first[0].key} and {second[0].key}"] = [
            side[int(random.integers(len(side)))] for side in (first, second)
        ]
    return pairs

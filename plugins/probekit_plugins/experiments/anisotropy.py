"""How alike unrelated words are: section 4.2 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, Usage, option, stats
from probekit.protocols import Corpus, Metric, Words
from probekit.results import Figure, Section
from probekit.sampling import generator
from probekit_plugins.experiments.common import encoders, measuring
from probekit_plugins.experiments.common.frames import described, estimated, panels, tidy
from probekit_plugins.experiments.common.layers import at_typical_layer
from probekit_plugins.experiments.common.pools import PoolOptions, usages_in

Groups = dict[tuple[str, ...], Words]


@dataclass
class Anisotropy(PoolOptions):
    metric: Named[Metric] = option("selfsim", "The similarity within a pool, and of a pair of words.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[Groups]:
        measuring.check_stands_alone(self.metric)
        pools = self.pools_of(corpus, seed)
        sources = pools.by_band.get("poly-rand") or {p: pools.by_pool[p] for p in ("mono", "poly-rand")}
        pairs = _random_pairs([usages for words in sources.values() for usages in words.values()], seed)
        groups: Groups = {("selfsim",): pools.by_pool["poly-rand"], ("randsim",): pairs}
        fewer = (
            [] if pools.by_band else ["Its bands are not here, so pairs come from its mono and poly pools."]
        )
        return Plan(usages_in(*groups.values()), groups, compares_words=True, notes=[*pools.notes, *fewer])

    def run(self, studies: Sequence[Study[Groups]]) -> Result:
        frames, comparisons, rows = [], [], []
        for study in studies:
            own = pd.concat(
                measuring.per_word(study, vectors, self.metric, study.details, ["group"])
                for vectors in study.encoders
            )
            frames.append(own)
            contrast = encoders.mean_difference(study.seed)
            comparisons += list(
                encoders.paired(study, own[own.group == "randsim"], "selfsim", "RandSim", contrast)
            )
        for keys, part in pd.concat(frames).groupby(["corpus", "encoder", "layer"], sort=False):
            same, random = (part[part.group == group].selfsim for group in ("selfsim", "randsim"))
            estimates = {
                "randsim": stats.mean(random, studies[0].seed),
                "selfsim": stats.mean(same, studies[0].seed),
                "difference": stats.difference(same, random, studies[0].seed),
            }
            start = dict(zip(("corpus", "encoder", "layer"), keys, strict=True))
            rows += [
                start | {"measure": name} | estimated("value", value) for name, value in estimates.items()
            ]
        table = tidy(rows)
        randsim, difference = (table[table.measure == measure] for measure in ("randsim", "difference"))
        summary = at_typical_layer(table)
        findings = [
            f"On {corpus}, with {encoder} at layer {layer}, unrelated words have a similarity of "
            f"{described(own.iloc[0], 'value')}. The gap from that up to usages of one word is "
            f"{described(own.iloc[2], 'value')}."
            for (corpus, encoder, layer), own in summary.groupby(["corpus", "encoder", "layer"], sort=False)
        ]
        caption = (
            "RandSim, the mean cosine of two random usages of different words, and how far SelfSim in "
            "poly-rand is above it (the paper's Figure 6). A high RandSim means that vectors crowd into a "
            "narrow cone."
        )
        plots = [
            *panels(randsim, "value", "RandSim", "encoder", per=["corpus"]),
            *panels(difference, "value", "SelfSim minus RandSim", "encoder", per=["corpus"]),
        ]
        compared = encoders.Comparison.of(comparisons)
        sections = [
            Section("Similarity of random words", [Figure("anisotropy", caption, plots)]),
            *compared.sections,
        ]
        tables = {"anisotropy": table, **compared.tables}
        return Result(
            "Anisotropy",
            [*findings, *compared.findings, *measuring.gaps(pd.concat(frames))],
            tables,
            sections,
            summary,
        )


def _random_pairs(words: Sequence[Sequence[Usage]], seed: int) -> Words:
    """As many pairs as words: each word meets a random one with another lemma."""
    if len({usages[0].word for usages in words}) < 2:
        raise Unavailable("Random pairs need two different words.")
    random, pairs = generator(seed, "pairs"), {}
    for first in words:
        second = first
        while second[0].word == first[0].word:
            second = words[int(random.integers(len(words)))]
        pairs[f"{first[0].key} and {second[0].key}"] = [
            side[int(random.integers(len(side)))] for side in (first, second)
        ]
    return pairs

"""A word's variance against its number of senses: Figure 4 of Yenicelik, Schmidt and Kilcher (2020)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, Usage, option, stats
from probekit.protocols import Corpus, CountsSenses, Metric, Words
from probekit.results import Block, Figure, Panel, Section, Series, Table
from probekit.sampling import by_word, choose, sample_words
from probekit.study import MAX_USAGES_PER_WORD
from probekit_plugins.experiments.common import measuring
from probekit_plugins.experiments.common.frames import described, estimated, tidy
from probekit_plugins.experiments.common.pools import sense_counts, usages_in


@dataclass(frozen=True)
class _Details:
    samples: Mapping[tuple[str, ...], Words]
    counts: Mapping[str, int]


@dataclass
class VarianceBySenses:
    metric: Named[Metric] = option(
        "variance", "What is measured on each word, and put in the variance column."
    )
    sense_counts: Named[CountsSenses] | None = option(None, "By default the corpus's own, or else wordnet.")
    max_words: int = option(200, "A seeded sample of this many words.", ge=3)
    min_usages: int = option(10, "Rarer words are left out.", ge=2)
    max_usages: int = option(500, "The most usages of one word.", ge=2, le=MAX_USAGES_PER_WORD)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        measuring.check_stands_alone(self.metric)
        available = sample_words(corpus.component, self.max_usages, seed)
        examples: dict[str, Usage] = {
            w: own[0] for w, own in available.items() if len(own) >= self.min_usages
        }
        counts, source = sense_counts(corpus, examples, self.sense_counts)
        words = {
            word: available[word] for word in choose(sorted(examples.keys() & counts), self.max_words, seed)
        }
        if len(words) < 3:
            raise Unavailable(
                f"It has fewer than three words with {self.min_usages} usages and a count in {source}."
            )
        samples: dict[tuple[str, ...], Words] = {
            ("all",): words,
            ("equal",): by_word(usages_in(words), self.min_usages, seed),
        }
        note = (
            f"{len(words)} of its {len(examples):,} frequent enough words are used, with sense counts from "
            f"{source}."
        )
        return Plan(
            usages_in(words),
            _Details(samples, counts),
            layers=[-1],
            allows_word_transforms=False,
            notes=[note],
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        frames = []
        for study in studies:
            for vectors in study.encoders:
                frame = measuring.per_word(
                    study, vectors, self.metric, study.details.samples, ["sample"], "variance"
                )
                frames.append(frame.assign(senses=frame.word.map(study.details.counts)))
        words = pd.concat(frames, ignore_index=True)
        keys = ["corpus", "encoder", "layer", "sample"]
        rows, plots = [], []
        for group, own in words.groupby(keys, sort=False):
            rho = stats.spearman(own.variance, own.senses, studies[0].seed)
            rows.append(dict(zip(keys, group, strict=True)) | estimated("rho", rho) | {"p": rho.p})
            if group[3] == "all":
                title, dots = (
                    f"{group[0]} · {group[1]} · layer {group[2]}",
                    Series("", own.senses, own.variance, style="points"),
                )
                plots.append(Panel(title, "Senses in the dictionary", self.metric.label, [dots], log_x=True))
        correlations = tidy(rows)
        findings = [
            f"On {corpus}, with {encoder} at layer {layer}, the correlation of a word's {self.metric.label} "
            f"with its number of senses is {described(own.iloc[0], 'rho')} over {own.words.max()} words. "
            f"With at most {self.min_usages} usages of every word, it is {described(own.iloc[1], 'rho')}."
            for (corpus, encoder, layer), own in correlations.groupby(keys[:3], sort=False)
        ]
        caption = (
            "Spearman's rho. A standard deviation from few usages comes out low, and words with few senses "
            "are rare, so the sample 'equal' gives every word the same number."
        )
        blocks: list[Block] = [
            Figure("variance", "Each dot is a word (the paper's Figure 4).", plots),
            Table(caption, correlations),
        ]
        tables = {"variance": words, "correlations": correlations}
        findings += measuring.gaps(words)
        return Result(
            "Variance and polysemy", findings, tables, [Section("Variance by senses", blocks)], correlations
        )

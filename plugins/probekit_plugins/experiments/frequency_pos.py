"""SelfSim by frequency and part of speech: section 5 of Garí Soler and Apidianaki (2021)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from probekit import Named, Plan, Result, Study, option
from probekit.protocols import Corpus, Metric, Words
from probekit.results import Figure, Section, Table
from probekit.sampling import choose
from probekit_plugins.experiments.common import encoders, measuring, significance
from probekit_plugins.experiments.common.frames import panels, tidy
from probekit_plugins.experiments.common.frequencies import FrequencyOptions
from probekit_plugins.experiments.common.layers import at_typical_layer
from probekit_plugins.experiments.common.pools import BANDS, usages_in

_QUARTILES = ("1 (rarest)", "2", "3", "4 (commonest)")
#: What each balanced setting controls for.
_SETTINGS = {"FREQ-bal": "quartile", "POS-bal": "pos"}
# The paper's Table 2: words in each band, by quartile and by part of speech.
_PUBLISHED = {
    "en": (40, 99, 62, 39, 198, 45, 64, 7),
    "fr": (17, 43, 67, 38, 171, 32, 29, 9),
    "es": (12, 39, 58, 48, 167, 22, 40, 0),
    "el": (13, 41, 70, 42),
}


@dataclass(frozen=True)
class _Details:
    bands: dict[tuple[str, ...], Words]
    #: A row for each word: its band, pos, frequency and quartile, and whether each setting keeps it.
    words: pd.DataFrame


@dataclass
class FrequencyPos(FrequencyOptions):
    metric: Named[Metric] = option("selfsim", "What is measured on each pool, and put in the selfsim column.")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        measuring.check_stands_alone(self.metric)
        pools = self.pools_of(corpus, seed)
        bands = pools.require_bands()["poly-rand"]
        usages = usages_in(*bands.values())
        frequencies, note = self.frequencies_of(corpus, usages)
        words = pd.DataFrame(
            {
                "corpus": corpus.label,
                "band": band,
                "word": word,
                "pos": pool[0].pos,
                "frequency": frequencies.get(word),
            }
            for band, members in bands.items()
            for word, pool in members.items()
        )
        # Upper edges are inclusive.
        quartiles = np.searchsorted(words.frequency.quantile([0.25, 0.5, 0.75]), words.frequency.fillna(0))
        words["quartile"] = pd.Series(np.array(_QUARTILES)[quartiles]).where(words.frequency.notna())
        notes = [*pools.notes, note]
        for setting, factor in _SETTINGS.items():
            words[setting] = _balanced(words, factor, seed) & (words[factor].nunique() > 1)
            if not words[setting].any():
                notes.append(
                    f"There is no {setting}: its words have one {factor}, or none that every band has."
                )
        return Plan(
            usages,
            _Details({(band,): members for band, members in bands.items()}, words),
            notes=notes,
            allows_word_transforms=False,
        )

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        seed, label = studies[0].seed, self.metric.label
        facts = pd.concat(study.details.words for study in studies)
        words = pd.concat(
            measuring.per_word(study, vectors, self.metric, study.details.bands, ["band"])
            for study in studies
            for vectors in study.encoders
        ).merge(facts, on=["corpus", "band", "word"])
        by_frequency = measuring.means(words.sort_values("quartile", kind="stable"), ["quartile"], seed)
        by_pos = measuring.means(words, ["pos"], seed)
        kept = pd.concat(words[words[setting]].assign(setting=setting) for setting in _SETTINGS)
        balanced = measuring.means(kept, ["setting", "band"], seed)
        tests = pd.concat(
            significance.corrected(
                list(significance.between(words[words[s]], "band", significance.BAND_STEPS)), s
            )
            for s in _SETTINGS
        ).reset_index(drop=True)
        composition, sizes = _composition(facts), _table_2(studies)
        findings = [
            f"On {corpus}, with {encoder}, in bands balanced for "
            f"{'frequency' if setting == 'FREQ-bal' else 'part of speech'} ({rows.words.max()} words each), "
            f"the order {significance.where_ordered(rows, 'band', BANDS)}."
            for (corpus, encoder, setting), rows in balanced.groupby(
                ["corpus", "encoder", "setting"], sort=False
            )
        ] or ["The bands share too few words to be balanced."]
        compared = encoders.separation(studies, words[words["FREQ-bal"]], "band", "low", "high")
        shares = panels(
            composition,
            "share",
            "Share of the band",
            "group",
            x="band",
            per=("corpus", "factor"),
            style="bars",
        )
        groups = [
            *panels(by_frequency, "selfsim", label, "quartile"),
            *panels(by_pos, "selfsim", label, "pos"),
        ]
        settings = panels(balanced, "selfsim", label, "band", per=("corpus", "encoder", "setting"))
        sections = [
            Section(
                "Bands after balancing",
                [
                    Figure(
                        "balanced",
                        "Mean SelfSim in the balanced bands, with 95% intervals (Figure 9).",
                        settings,
                    ),
                    significance.overview(tests),
                    Table(
                        "Words in each band after balancing, beside the paper's for the language (Table 2).",
                        sizes,
                    ),
                ],
            ),
            Section(
                "Frequency and part of speech",
                [
                    Figure(
                        "composition",
                        "What the bands hold, by frequency quartile and part of speech (Figure 7).",
                        shares,
                    ),
                    Figure(
                        "by-group",
                        "Mean SelfSim by frequency quartile and by part of speech (Figure 8).",
                        groups,
                    ),
                ],
            ),
            *compared.sections,
        ]
        tables = {
            "balanced": balanced,
            "tests": tests,
            "balanced_sizes": sizes,
            "composition": composition,
            "by_frequency": by_frequency,
            "by_pos": by_pos,
            "words": words,
            **compared.tables,
        }
        findings += [*compared.findings, *measuring.gaps(words)]
        return Result("Frequency and part of speech", findings, tables, sections, at_typical_layer(balanced))


def _balanced(words: pd.DataFrame, factor: str, seed: int) -> pd.Series:
    """For each quartile or part of speech, every band keeps as many words as the poorest has."""
    kept: list[str] = []
    for _, rows in words.groupby(factor):
        members = [rows[rows.band == band].word for band in words.band.unique()]
        kept += [word for own in members for word in choose(own, min(map(len, members)), seed, factor)]
    return words.word.isin(kept)


def _composition(facts: pd.DataFrame) -> pd.DataFrame:
    return tidy(
        {
            "corpus": corpus,
            "factor": factor,
            "band": band,
            "group": group,
            "words": count,
            "share": count / len(rows),
        }
        for factor in _SETTINGS.values()
        for (corpus, band), rows in facts.groupby(["corpus", "band"], sort=False)
        for group, count in rows[factor].value_counts().sort_index().items()
    )


def _table_2(studies: Sequence[Study[_Details]]) -> pd.DataFrame:
    rows = []
    for study in studies:
        words = study.details.words
        counts = _PUBLISHED.get(getattr(study.corpus.component, "language", ""), ())
        published = dict(zip((*_QUARTILES, *"nvar"), counts, strict=False))
        for setting, factor in _SETTINGS.items():
            for group, own in words.groupby(factor) if words[setting].any() else ():
                size = int(own[setting].sum()) // words.band.nunique()
                keys = {"corpus": study.corpus.label, "setting": setting, "group": group}
                rows.append(keys | {"words": size, "published_words": published.get(group)})
    return tidy(rows, ["corpus", "setting", "group", "words", "published_words"])

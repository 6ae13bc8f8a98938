"""Balancing the bands, and SelfSim within them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probekit import Study
from probekit.analysis.frames import grouped, means, tidy
from probekit.analysis.sampling import choose
from probekit.protocols import Words
from probekit_plugins.experiments.monopoly.significance import BAND_STEPS, between, corrected
from probekit_plugins.experiments.published import PUBLISHED

#: What each balanced setting controls for.
SETTINGS = {"FREQ-bal": "quartile", "POS-bal": "pos"}
_QUARTILES = ("1 (rarest)", "2", "3", "4 (commonest)")


@dataclass(frozen=True)
class Bands:
    members: Mapping[str, Words]
    #: A row for each word: its band, pos, frequency and quartile, and whether each setting keeps it.
    words: pd.DataFrame

    @staticmethod
    def of(corpus: str, members: Mapping[str, Words], frequencies: Mapping[str, float], seed: int) -> "Bands":
        words = pd.DataFrame(
            {"corpus": corpus, "band": band, "word": word, "pos": usages[0].headword.pos}
            for band in members
            for word, usages in members[band].items()
        )
        words["frequency"] = words.word.map(frequencies)
        # Upper edges are inclusive.
        quartiles = np.searchsorted(words.frequency.quantile([0.25, 0.5, 0.75]), words.frequency.fillna(0))
        words["quartile"] = pd.Series(np.array(_QUARTILES)[quartiles]).where(words.frequency.notna())
        for setting, factor in SETTINGS.items():
            words[setting] = _balanced(words, factor, seed) & (words[factor].nunique() > 1)
        return Bands(members, words)


def _balanced(words: pd.DataFrame, factor: str, seed: int) -> pd.Series:
    """For each quartile or part of speech, every band keeps as many words as the smallest has."""
    kept: list[str] = []
    for _, rows in words.groupby(factor):
        members = [rows[rows.band == band].word for band in words.band.unique()]
        for band_words in members:
            kept += choose(band_words, min(map(len, members)), seed, factor)
    return words.word.isin(kept)


def tables(studies: Sequence[Study[Bands]], words: pd.DataFrame) -> dict[str, pd.DataFrame]:
    seed, facts = studies[0].seed, pd.concat(study.details.words for study in studies)
    kept = {setting: words[words[setting]].assign(setting=setting) for setting in SETTINGS}
    tests = (
        corrected(between(group_words, "selfsim", "band", BAND_STEPS), name)
        for name, group_words in kept.items()
    )
    composition = (
        {"factor": factor, **key, "group": group, "words": count, "share": count / len(rows)}
        for factor in SETTINGS.values()
        for key, rows in grouped(facts, ["corpus", "band"])
        for group, count in rows[factor].value_counts().sort_index().items()
    )
    return {
        "balanced": means(pd.concat(kept.values()), "selfsim", ["setting", "band"], seed),
        "tests": pd.concat(tests, ignore_index=True),
        "balanced_sizes": tidy(_table_2(studies), ["corpus", "setting", "group", "words", "published_words"]),
        "composition": tidy(composition, ["corpus"]),
        "by_frequency": means(words.sort_values("quartile", kind="stable"), "selfsim", ["quartile"], seed),
        "by_pos": means(words, "selfsim", ["pos"], seed),
        "words": words,
    }


def _table_2(studies: Sequence[Study[Bands]]) -> Iterator[dict[str, Any]]:
    for study in studies:
        words = study.details.words
        published = PUBLISHED["garisoler2021"]["table_2"].get(study.corpus.traits.language, {})
        for setting, factor in SETTINGS.items():
            if not words[setting].any():
                continue
            for group, rows in words.groupby(factor):
                size = int(rows[setting].sum()) // words.band.nunique()
                keys = {"corpus": study.corpus.label, "setting": setting, "group": group}
                yield keys | {"words": size, "published_words": published.get(group)}

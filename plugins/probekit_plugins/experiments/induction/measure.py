"""Sense induction's scores over words, and each contest's winner."""

from collections.abc import Mapping, Sequence

import pandas as pd

from probekit.analysis import stats
from probekit.analysis.frames import estimated, grouped, matching, tidy
from probekit.analysis.standings import Measure, Standing, standings
from probekit_plugins.experiments.induction.contest import Outcome

CONTEST = ["corpus", "encoder", "word_set"]
ENTRY = ["pipeline", "clusterer", "settings"]


def tables(outcomes: Sequence[Outcome], reference: Sequence[str], seed: int) -> dict[str, pd.DataFrame]:
    rows = (row for outcome in outcomes for row in outcome.words)
    words = tidy(rows, [*CONTEST, *ENTRY, "split", "word", "k", "noise", "ari", "b_cubed", "reason"])
    tried = (
        {**outcome.keys, "trial": number, "ari": trial.score, "failure": trial.failure}
        | {"options": ", ".join(f"{name} = {value!r}" for name, value in trial.options.items())}
        for outcome in outcomes
        for number, trial in enumerate(outcome.trials)
    )
    trials = tidy(tried, [*CONTEST, *ENTRY[:-1], "trial", "ari", "failure", "options"])
    scores = _over_words(words, seed)
    best = _winners(scores, words, reference, seed)
    return {"induction": scores, "best": best, "words": words, "trials": trials}


def _over_words(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    """A word on which the clusterer failed counts as 0, and never as a success."""
    rows = []
    for key, entry_rows in grouped(words, [*CONTEST, *ENTRY, "split"]):
        b_cubed = stats.mean(entry_rows.b_cubed.fillna(0), seed).within(0, 1)
        rows.append(
            key
            | estimated("ari", stats.mean(entry_rows.ari.fillna(0), seed).within(-1, 1))
            | {"b_cubed": b_cubed.value, "b_cubed_low": b_cubed.low, "b_cubed_high": b_cubed.high}
            | {"clusters": entry_rows.k.astype(float).mean(), "noise": entry_rows.noise.mean()}
            | {"failed": int(entry_rows.ari.isna().sum())}
        )
    return tidy(rows, ["corpus", "encoder", "clusterer", "split", "ari", "low", "high", "words"])


def _winners(scores: pd.DataFrame, words: pd.DataFrame, reference: Sequence[str], seed: int) -> pd.DataFrame:
    """Each contest's best entry on the dev words, against the reference on the test words."""
    rows = []
    for contest, dev in grouped(scores[(scores.split == "dev") & (scores.failed < scores.words)], CONTEST):
        entry = dev.loc[dev.ari.idxmax(), ENTRY]
        test = dict(list(matching(words, **contest, split="test").groupby(ENTRY).ari))
        ours = test[tuple(entry)]
        row = contest | dict(entry) | {"dev_ari": dev.ari.max(), "test_ari": ours.fillna(0).mean()}
        row["failed"] = int(ours.isna().sum())
        if (baseline := test.get((*reference, "default"))) is not None:
            gain = stats.paired_difference(ours.fillna(0), baseline.fillna(0), seed)
            row["reference_ari"] = baseline.fillna(0).mean()
            row |= estimated("difference", gain) | {"p": gain.p}
        rows.append(row)
    return tidy(rows, [*CONTEST, *ENTRY, "dev_ari", "test_ari", "reference_ari", "difference", "low", "high"])


def winners_words(tables: Mapping[str, pd.DataFrame], seed: int) -> list[Standing]:
    """Each contest's winner, on each test word."""
    tested = matching(tables["words"], split="test").merge(tables["best"][[*CONTEST, *ENTRY]])
    found = []
    for name, rows in tested.groupby("word_set", sort=False):
        measure = Measure(f"ARI on the {name} test words", chance=0, is_fitted=True)
        found += standings(rows.assign(value=rows.ari.fillna(0)), measure, [], seed)
    return found

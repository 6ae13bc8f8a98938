"""The ranking report."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from probekit import Result, note
from probekit.analysis.frames import matching
from probekit.present import found
from probekit.present.wording import count_of, described, listed
from probekit.results import Figure, Panel, Section, Series, Table, WordEntry, WordList
from probekit_plugins.experiments.rank import agreement
from probekit_plugins.experiments.rank.measure import Scored

_COLUMNS = ["word", "usages", "polysemy", "low", "high", "clusterability", "senses"]
_LEAST_TO_EXPLAIN = 6
#: By whether there is a lens.
_POLYSEMY = {
    True: "Through a lens, polysemy is the log of how much a word's usages vary, and 0 for a typical sense.",
    False: "With no lens, polysemy is higher for words whose usages vary more and share less.",
}
_MEANING = (
    "Words whose intervals overlap are not clearly ordered. The score compares only within one corpus and "
    "encoder. Clusterability is the silhouette of the best split, and senses counts the sample's clusters."
)
_NO_AGREEMENT = "It needs several words with different frequencies, or reference counts (--reference)."


def word_list(ranking: pd.DataFrame, scored: Mapping[str, Scored]) -> WordList:
    entries = []
    for word in ranking.word:
        row = scored[word].row
        parts = [f"polysemy {row['polysemy']:z.2f}" if "polysemy" in row else f"no score: {row['reason']}"]
        parts += [count_of(row["senses"], "sense")] if "senses" in row else []
        entries.append(WordEntry(word, " · ".join(parts), scored[word].clusters))
    keys = {"corpus": ranking.corpus[0], "encoder": ranking.encoder[0]}
    return WordList("{corpus}, with {encoder}. Open a word to read it.".format(**keys), entries, keys)


def result(
    tables: Mapping[str, pd.DataFrame],
    lists: Sequence[WordList],
    has_lens: set[bool],
) -> Result:
    ranking, measures = tables["ranking"], tables["agreement"]
    findings, plots = [], []
    groups = ranking.groupby(["corpus", "encoder"], sort=False)
    for (corpus, encoder), rows in groups:
        by_measure = matching(measures, corpus=corpus, encoder=encoder).set_index("measure")
        prefix = f"{corpus}, {encoder}: " if len(groups) > 1 else ""
        findings += [prefix + finding for finding in _findings(rows, by_measure)]
        for column, label in (("frequency", "Frequency"), ("reference", "Senses in the reference")):
            dots = rows[rows[column] > 0].dropna(subset="polysemy") if column in rows else rows[:0]
            if len(dots):
                series = Series("", dots[column], dots.polysemy, style="points", names=list(dots.word))
                title = f"{prefix}Against {label.lower()}"
                plots.append(Panel(title, label, "Polysemy", [series], log_x=True))
    keys = ["corpus", "encoder"] if len(groups) > 1 else []
    extra = [column for column in ("frequency", "reference", "predicted_senses") if column in ranking]
    method = "Spearman's rho, or an accuracy, with 95% intervals. A predictor is scored on unseen lemmas."
    agreed = Table(method, measures.drop(columns=[] if keys else ["corpus", "encoder"]))
    meaning = " ".join([*(_POLYSEMY[encoder] for encoder in sorted(has_lens)), _MEANING])
    sections = [
        Section("Ranking", [Table(meaning, ranking[[*keys, *_COLUMNS, *extra]])]),
        Section("What else the score follows", [Figure("polysemy", "Each dot is a word.", plots), agreed]),
        Section("Words and their usages", lists),
        found.section(tables["words"]),
    ]
    summary, empty = ranking[[*keys, *_COLUMNS]], {"agreement": _NO_AGREEMENT}
    return Result(
        "Words ranked by polysemy",
        findings,
        tables,
        sections,
        summary,
        why_empty=empty,
        question="Which words are most polysemous?",
    )


def _findings(rows: pd.DataFrame, measures: pd.DataFrame) -> Iterator[str]:
    scored = rows.dropna(subset="polysemy")
    if ends := min(5, len(scored) // 2):
        yield (
            f"Of {count_of(len(scored), 'word')}, {listed(scored.word[:ends])} score{'s' * (ends == 1)} "
            f"highest for polysemy, and {listed(scored.word[::-1][:ends])} lowest."
        )
    elif len(scored):
        yield f"{scored.word.iloc[0]} scores {described(scored.iloc[0], 'polysemy')}, with no other word."
    for reason, words in rows[rows.polysemy.isna()].groupby("reason").word:
        note(f"There is no score for {listed(words)}, as {reason}.")
    for reason, words in scored.groupby("reason").word:
        note(f"There is no number of senses for {listed(words)}, as {reason}.")
    in_words = {name: described(row, "value") for name, row in measures.iterrows()}
    if agreement.WITH_FREQUENCY in in_words and measures.words[agreement.WITH_FREQUENCY] >= _LEAST_TO_EXPLAIN:
        row = measures.loc[agreement.WITH_FREQUENCY]
        trend = (
            "tend to score higher"
            if row.low > 0
            else "tend to score lower"
            if row.high < 0
            else "do not clearly score higher"
        )
        yield f"Frequent words {trend}: rho with frequency is {in_words[agreement.WITH_FREQUENCY]}."
    elif ends:
        note("Too few words differ in frequency to say how much of the ranking it explains.")
    if agreement.WITH_REFERENCE in in_words:
        yield (
            f"Over {count_of(int(measures.words[agreement.WITH_REFERENCE]), 'word')}, the score agrees with "
            f"the reference counts at rho {in_words[agreement.WITH_REFERENCE]}"
            + (
                f", and frequency at {in_words[agreement.BASELINE]}."
                if agreement.BASELINE in in_words
                else "."
            )
        )
    elif "reference" in rows:
        yield "Too few words have different reference counts to measure agreement."
    if agreement.FITTED in in_words:
        yield (
            f"The fitted predictor reaches rho {in_words[agreement.FITTED]} on lemmas that it has not seen, "
            f"and tells one sense from several with an accuracy of {in_words[agreement.ACCURACY]}, "
            "where always "
            f"guessing the commoner gives {measures.value[agreement.MAJORITY]:.2f}."
        )

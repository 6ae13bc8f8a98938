"""How a corpus favours a dictionary's first senses: Figure 3 of Yenicelik, Schmidt and Kilcher (2020)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, option
from probekit.analysis import sense_counts
from probekit.analysis.sampling import distinct_usages
from probekit.protocols import Corpus, CountsSenses, HasSenseNumbers
from probekit.results import Figure, Panel, Section, Series
from probekit_plugins.citations import cited

_LINES = {
    "usages": "Tagged usages",
    "if_even": "Tagged usages, if a word's senses were used evenly",
    "dictionary": "The dictionary's senses of the same words",
}


@dataclass
class SenseBias:
    sense_counts: Named[CountsSenses] | None = option(None, "A lexicon. By default the corpus's own.")
    fallback_counts: Named[CountsSenses] | None = option("wordnet", "For a corpus with no counts.")

    uses_encoders = False

    citations = cited("yenicelik2020")

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[pd.DataFrame]:
        if not isinstance(corpus.component, HasSenseNumbers):
            raise Unavailable("It does not number its senses as a dictionary does. SemCor and its sample do.")
        numbers = corpus.component.sense_numbers()
        tagged = [usage for usage in distinct_usages(corpus.component) if usage.sense in numbers]
        lookup = sense_counts(corpus, tagged, self.sense_counts, self.fallback_counts)
        counts, source = lookup.values, lookup.source
        tagged = [usage for usage in tagged if usage.key in counts]
        if not tagged:
            raise Unavailable(f"None of its words is in {source}.")
        used = Counter(numbers[usage.sense or ""] for usage in tagged)
        ranks = np.arange(1, max(*used, *counts.values()) + 1)
        frequencies = Counter(usage.key for usage in tagged)
        sizes = np.array([counts[word] for word in frequencies])
        exists = sizes[:, None] >= ranks
        table = pd.DataFrame(
            {
                "corpus": corpus.label,
                "sense_number": ranks,
                "usages": [used[rank] for rank in ranks.tolist()],
                "if_even": np.array(list(frequencies.values())) / sizes @ exists,
                "dictionary": exists.sum(axis=0),
            }
        )
        for column in _LINES:
            table[f"{column}_cumulative"] = table[column].cumsum() / table[column].sum()
        return Plan((), table, notes=[f"Sense counts are from {source}."])

    def methods_paragraph(self, studies: Sequence[Study[Any]]) -> str:
        return (
            "We counted the tagged usages with each sense number, and compared that with an even use of "
            "each word's senses, and with the dictionary's senses of the same words."
        )

    def run(self, studies: Sequence[Study[pd.DataFrame]]) -> Result:
        findings, plots = [], []
        for study in studies:
            table, first = study.details, study.details.iloc[0]
            findings.append(
                f"In {study.corpus.label}, {first.usages_cumulative:.0%} of {table.usages.sum():,} tagged "
                "usages have their word's first sense. Even use of the senses would give "
                f"{first.if_even_cumulative:.0%}, and first senses are {first.dictionary_cumulative:.0%} of "
                "these words' senses in the dictionary."
            )
            series = [
                Series(label, table.sense_number, table[f"{name}_cumulative"])
                for name, label in _LINES.items()
            ]
            plots.append(Panel(study.corpus.label, "Sense number", "Cumulative share", series, log_x=True))
        caption = (
            "The share of usages, and of dictionary senses, up to each sense number (Yenicelik et al., "
            "2020, Figure 3). WordNet numbers a word's senses by their frequency in SemCor, so some of this "
            "bias is there by construction."
        )
        whole = pd.concat([study.details for study in studies], ignore_index=True)
        summary = whole[whole.sense_number <= 5][
            ["corpus", "sense_number", "usages", "usages_cumulative", "dictionary_cumulative"]
        ]
        sections = [Section("Sense numbers", [Figure("sense-bias", caption, plots)])]
        question = "How much does the corpus favour each word's first sense?"
        return Result(
            "Bias towards first senses", findings, {"sense_bias": whole}, sections, summary, question=question
        )

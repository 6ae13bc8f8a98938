"""The report on frequency and part of speech."""

from collections.abc import Mapping

import pandas as pd

from probekit import Result
from probekit.analysis.layers import at_typical_layer
from probekit.analysis.pools import BANDS
from probekit.present import caveats
from probekit.present.plots import panels
from probekit.present.significance import overview, where_ordered
from probekit.results import Block, Figure, Section, Table


def result(tables: Mapping[str, pd.DataFrame], metric: str) -> Result:
    balanced, per = tables["balanced"], ["corpus", "encoder", "setting"]
    findings = [
        f"On {corpus}, with {encoder}, in bands balanced for "
        f"{'frequency' if setting == 'FREQ-bal' else 'part of speech'} ({rows.words.max()} words each), "
        f"the order {where_ordered(rows, 'selfsim', 'band', BANDS)}."
        for (corpus, encoder, setting), rows in balanced.groupby(per, sort=False)
    ] or ["The bands share too few words to be balanced."]
    settings = panels(balanced, "selfsim", metric, "band", per=per)
    made_of, where = tables["composition"], ("corpus", "factor")
    shares = panels(made_of, "share", "Share of the band", "group", x="band", per=where, style="bars")
    groups = panels(tables["by_frequency"], "selfsim", metric, "quartile")
    groups += panels(tables["by_pos"], "selfsim", metric, "pos")
    sizes = "Words in each band after balancing, beside the paper's for the language (Table 2)."
    after: list[Block] = [
        Figure("balanced", "Mean SelfSim in the balanced bands, with 95% intervals (Figure 9).", settings),
        overview(tables["tests"]),
        Table(sizes, tables["balanced_sizes"]),
    ]
    before = [
        Figure("composition", "What the bands hold, by frequency and part of speech (Figure 7).", shares),
        Figure("by-group", "Mean SelfSim by frequency quartile and by part of speech (Figure 8).", groups),
    ]
    sections = [Section("Bands after balancing", after), Section("Frequency and part of speech", before)]
    findings += caveats.of_gaps(tables["words"])
    return Result("Frequency and part of speech", findings, tables, sections, at_typical_layer(balanced))

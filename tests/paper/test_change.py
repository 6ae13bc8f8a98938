"""The figures that the docs give for `change`. Its choices were made on DWUG DE."""

from dataclasses import replace

import pandas as pd
import pytest

import probekit
from probekit.analysis import stats
from probekit.analysis.correlations import spearman
from probekit.analysis.sampling import by_word, choose, lot

pytestmark = pytest.mark.paper
#: Names change no number, and would add to the encoding.
UNNAMED = {"set": {"experiment.substitutes": False}}
METRICS = ("centroid-distance", "mean-distance", "neighbour-distance", "sense-divergence")


@pytest.mark.parametrize(
    ("name", "language", "rho"),
    [("dwug_de", "de", 0.86), ("dwug_en", "en", 0.64), ("nordiachange", "nb", 0.46)],
)
def test_graded_change(shared, name, language, rho):
    gold, found = probekit.build("corpus", f"wug:{name}").component.change().degrees, []
    for metric in METRICS:
        table = probekit.change(f"wug:{name}", language=language, metric=metric, **UNNAMED).tables["change"]
        found.append(spearman(table.change, table.word.map(gold), 0))
        print(f"\n{name}, {metric}: {found[-1]}, on {found[-1].n} words")
    assert found[0].value == pytest.approx(rho, abs=0.01)


@pytest.fixture
def words(semcor):
    """SemCor's 100 commonest words, which have about 200 usages or more."""
    every = by_word(semcor[1], None, 0)
    frequent = sorted(every, key=lambda word: -len(every[word]))[:100]
    return {
        word: [replace(u, meta={"document": u.id.partition(".")[0]}) for u in every[word]]
        for word in frequent
    }


def run(usages, **options):
    return probekit.change(usages, by="side", **options, **UNNAMED).tables


def on_side(usage, side):
    return replace(usage, meta={**usage.meta, "own": usage.id, "side": "ab"[side]})


@pytest.mark.parametrize("unit", ["usage", "document"])
def test_groups_that_do_not_differ(words, unit):
    kept = [
        usage for own in by_word((u for own in words.values() for u in own), 200, 0).values() for usage in own
    ]
    alarms = []
    for draw in range(6):
        usages = [on_side(u, lot(draw, u.id if unit == "usage" else u.meta["document"]) % 2) for u in kept]
        alarms += list(run(usages)["change"].p < 0.05)
    print(f"\nAt random by {unit}: {stats.proportion(sum(alarms), len(alarms))}, of {len(alarms)}")
    assert 0.03 <= sum(alarms) / len(alarms) <= 0.07


@pytest.mark.parametrize(
    ("unit", "space", "least"), [("usage", "lens", 1), ("usage", "standardised", 5), ("document", "lens", 3)]
)
def test_planted_changes(words, unit, space, least):
    samples = by_word((usage for own in words.values() for usage in own), 200, 0)
    changed, usages = choose([word for word, own in samples.items() if len(own) == 200], 10, "changed"), []
    for word, own in samples.items():
        own = sorted(own, key=lambda usage: lot(usage.id if unit == "usage" else usage.meta["document"]))
        if word in changed:
            alike = [
                other for other in samples if other != word and other[-1] == word[-1] and other not in changed
            ]
            (donor,) = choose(alike, 1, word)
            for at, usage in enumerate(choose(samples[donor], 30, word), 1):
                text = usage.text[: usage.start] + own[0].word + usage.text[usage.end :]
                end, meta = usage.start + len(own[0].word), {**usage.meta, "planted": "yes"}
                own[-at] = replace(usage, word=own[0].word, text=text, end=end, sense=None, meta=meta)
        usages += [on_side(usage, at >= len(own) // 2) for at, usage in enumerate(own)]
    tables = run(usages, space=space, document="document" if unit == "document" else "own")
    top = tables["change"].head(15)
    found = top[top.word.isin(changed) & (top.q < 0.05)]
    senses = tables["senses"].merge(tables["fates"], how="left", on=["word", "sense"])
    senses = senses[senses.word.isin(changed)].assign(gained=lambda own: own.fate == "gained")
    is_planted = senses.planted == "yes"
    recall = senses.gained[is_planted].groupby(senses.word).mean()
    precision = is_planted[senses.gained].groupby(senses.word).mean()
    print(
        f"\nBy {unit}, {space}: {len(found)} of 10 "
        f"found\n{pd.DataFrame({'recall': recall, 'precision': precision}).round(2)}"
    )
    assert len(found) >= least

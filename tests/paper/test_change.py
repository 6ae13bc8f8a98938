"""The figures that the docs give for `change`. Its default and its thresholds were chosen on these sets."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import probekit
from probekit.analysis import stats
from probekit.analysis.correlations import spearman
from probekit.analysis.sampling import by_word, choose, lot
from probekit.meaning.change import WordChange

pytestmark = [pytest.mark.paper, pytest.mark.usefixtures("quickest_precision")]
LANGUAGES = {"dwug_de": "de", "dwug_en": "en", "nordiachange": "nb"}
SEEDS = range(3)


def change_in(name, *words, **options):
    run = probekit.change(f"wug:{name}", *words, language=LANGUAGES[name], **options)
    return run.tables["change"].set_index("word")


def gold_of(shared, name):
    (path,) = (shared / "data" / name).glob("**/stats/opt/stats_groupings.*")
    return pd.read_csv(path, sep="\t", index_col="lemma")


def rho(table, degrees):
    both = pd.concat([table.change, degrees], axis=1).dropna()
    return spearman(both.iloc[:, 0], both.iloc[:, 1], 0)


def semeval_degrees(shared):
    path = shared / "data/semeval2020/task2/english_pos.txt"
    return pd.read_csv(path, sep="\t", header=None, index_col=0)[1]


@pytest.mark.parametrize(("name", "least"), [("dwug_de", 0.83), ("dwug_en", 0.62), ("nordiachange", 0.62)])
def test_graded_change(shared, name, least):
    degrees = gold_of(shared, name).change_graded
    for metric in ("centroid-distance", "mean-distance", "prototype-distance"):
        table = change_in(name, metric=metric)
        found = rho(table, degrees)
        print(f"\n{name}, {metric}: {found}, on {found.n} words")
        if name == "dwug_en":
            print(f"With SemEval's gold: {rho(table, semeval_degrees(shared))}")
    for usages in (25, 10):
        values = [rho(change_in(name, usages=usages, seed=seed), degrees).value for seed in SEEDS]
        print(f"\n{name}, {usages} usages: {np.mean(values):.2f}, of {np.round(values, 2)}")
    assert found.value >= least


@pytest.mark.parametrize("name", LANGUAGES)
def test_verdicts_against_the_gold(shared, name):
    table = change_in(name).join(gold_of(shared, name), how="inner").sort_values("change_graded")
    is_changed = table.verdict == "changed"
    least, most = is_changed.head(len(table) // 3), is_changed.tail(len(table) // 4)
    print(
        f"\n{name}: changed for {least.sum()} of the {len(least)} that changed least, and {most.sum()} of "
        f"the {len(most)} that changed most. F1 {f1_score(table.change_binary, is_changed):.2f}. "
        f"{table.verdict.value_counts().to_dict()}"
    )
    assert least.mean() <= 0.15 and most.mean() > least.mean()


@pytest.mark.parametrize("seed", range(5))
def test_five_words_from_few_usages(shared, seed):
    words = ["plane_nn", "graft_nn", "record_nn", "chairman_nn", "tree_nn"]
    verdicts = change_in("dwug_en", words, usages=25, seed=seed).verdict
    print(f"\nSeed {seed}: {verdicts.to_dict()}")
    assert verdicts.plane_nn == verdicts.graft_nn == "changed"
    assert "changed" not in (verdicts.chairman_nn, verdicts.tree_nn)


def judged(first, gold):
    """A sense is taken to be the gold cluster that most of its sampled usages are in."""
    dates = {(usage.word, usage.sense): usage.meta["date"] for usage in gold[::-1]}
    senses = {(usage.word, usage.text, usage.meta["date"]): usage.sense for usage in gold}
    for word, meant, text, date in first:
        # The annotators left some usages undecided.
        if found := senses[word, text, date]:
            yield {"right": found == meant, "late": int(date) - int(dates[word, meant])}


@pytest.mark.parametrize("usages", [30, 100])
@pytest.mark.parametrize("name", ["dwug_de", "dwug_en"])
def test_first_dates(name, usages, monkeypatch):
    """The rule was chosen on DWUG DE. Here every word is dated, whether or not it differs."""
    monkeypatch.setattr(WordChange, "differs", property(lambda word: word.has_excess))
    corpus = probekit.build("corpus", f"wug:{name}").component
    gold = sorted(corpus.usages(), key=lambda usage: usage.meta["date"])
    options = {"language": LANGUAGES[name], "usages": usages, "set": {"experiment.permutations": 19}}
    tables = probekit.change(f"wug:{name}", **options).tables
    sample = tables["senses"].dropna(subset="sense").astype({"date": str})
    of_id = {(usage.word, usage.id): usage.sense for usage in gold}
    sample["gold"] = [of_id[key] for key in zip(sample.word, sample.id, strict=True)]
    by_sense = sample.dropna(subset="gold").groupby(["word", "sense"])
    meant = by_sense.gold.agg(lambda own: own.mode()[0]).rename("meant").reset_index()
    sampled = sample.drop_duplicates(["word", "sense"]).merge(meant)
    searched = tables["fates"].dropna(subset="first_date").merge(meant)
    purity = by_sense.gold.agg(lambda own: own.value_counts(normalize=True).max()).mean()
    print(f"\n{name}, {usages}: {len(searched)} of {len(sampled)} senses dated, of purity {purity:.2f}")
    firsts = (
        sampled[["word", "meant", "text", "date"]],
        searched[["word", "meant", "first_text", "first_date"]],
    )
    before, after = (pd.DataFrame(judged(first.to_numpy(), gold)) for first in firsts)
    for label, own in (("First in the sample", before), ("First clear usage", after)):
        print(
            f"{label}: right {own.right.mean():.2f}, too early {(own.late < 0).mean():.2f}, exact "
            f"{(own.late == 0).mean():.2f}, over ten years late {(own.late > 10).mean():.2f}, "
            f"mean years late {own.late.clip(0).mean():.1f}"
        )
    assert (after.late < 0).mean() <= (before.late < 0).mean()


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
    return probekit.change(usages, by="side", order="a,b", **options).tables


def on_side(usage, side):
    return replace(usage, meta={**usage.meta, "own": usage.id, "side": "ab"[side]})


@pytest.mark.parametrize("unit", ["usage", "document"])
def test_groups_that_do_not_differ(words, unit):
    kept = [
        usage for own in by_word((u for own in words.values() for u in own), 200, 0).values() for usage in own
    ]
    tables = []
    for draw in SEEDS:
        usages = [on_side(u, lot(draw, u.id if unit == "usage" else u.meta["document"]) % 2) for u in kept]
        tables.append(run(usages)["change"])
    table = pd.concat(tables)
    alarms, changed = (table.p < 0.05).sum(), (table.verdict == "changed").sum()
    print(f"\nAt random by {unit}: {changed} of {len(table)} changed; {stats.proportion(alarms, len(table))}")
    for is_polysemous, half in table.groupby(table.polysemy > table.polysemy.median()):
        print(f"More polysemous: {is_polysemous}", half[["change", "excess"]].mean().round(3).to_dict())
    assert changed / len(table) <= 0.02 and 0.02 <= alarms / len(table) <= 0.08


@pytest.mark.parametrize(("unit", "space", "least"), [("usage", "lens", 5), ("document", "lens", 4)])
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
    called = tables["change"].query("verdict == 'changed'")
    found = called[called.word.isin(changed)]
    senses = tables["senses"].merge(tables["fates"], how="left", on=["word", "sense"])
    senses = senses[senses.word.isin(changed)].assign(gained=lambda own: own.fate == "gained")
    is_planted = senses.planted == "yes"
    recall = senses.gained[is_planted].groupby(senses.word).mean()
    precision = is_planted[senses.gained].groupby(senses.word).mean()
    print(
        f"\nBy {unit}, {space}: {len(found)} of 10 found, and {len(called) - len(found)} others"
        f"\n{pd.DataFrame({'recall': recall, 'precision': precision}).round(2)}"
    )
    assert len(found) >= least


def test_the_pilot_on_semcor_s_genres(semcor, monkeypatch):
    """The pilot's size and margin were chosen on other corpora. Brown's files from k on are fiction."""
    sentences = {usage.id.rpartition(".")[0]: usage.text for usage in semcor[1]}
    table = pd.DataFrame(
        {"document": [key.partition(".")[0] for key in sentences], "text": sentences.values()}
    )
    table = table.groupby("document", as_index=False).agg({"text": "\n\n".join})
    table["genre"] = np.where(table.document.str[3] >= "k", "fiction", "other prose")
    nouns = by_word((usage for usage in semcor[1] if usage.pos == "n"), None, 0).values()
    words = choose([usages[0].word for usages in nouns if len(usages) >= 80], 40, 0)

    def verdicts():
        run = probekit.change(table, words, by="genre", usages=25)
        return run.tables["change"].set_index("word").query("verdict != 'too few'").sort_index()

    piloted = verdicts()
    monkeypatch.setattr("probekit.meaning.change.controls.Controls.pilot", lambda self: None)
    full = verdicts()
    print(f"\nThe pilot alone settled {(piloted.drift != full.drift).sum()} of {len(full)} words")
    print(pd.crosstab(piloted.verdict, full.verdict))
    assert (piloted.verdict == full.verdict).mean() >= 0.95

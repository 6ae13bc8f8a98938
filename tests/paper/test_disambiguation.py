"""The figures that the docs give for definitions as senses, on sets that no choice was made on."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, f1_score

import probekit
from probekit.analysis import stats
from probekit.analysis.sampling import lot
from probekit.gold import Answers
from probekit.meaning.space import lens_for, write_lens
from support import Given

pytestmark = [pytest.mark.paper, pytest.mark.usefixtures("quickest_precision")]
SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
UNNAMED = {"set": {"experiment.substitutes": False, "experiment.dictionary": None}}


def all_words(label, is_kept):
    """The five sets as one, whose ids start with their set's name."""
    usages, right, first = [], {}, {}
    for name in SETS:
        corpus = probekit.build("corpus", f"wsd:{name}").component
        answers = corpus.answers()
        usages += filter(is_kept, (replace(usage, id=name + usage.id) for usage in corpus.usages()))
        right |= {name + key: senses for key, senses in answers.right.items()}
        first |= answers.first
    corpus = Given(usages, "en")
    corpus.answers = lambda: Answers(right, first)
    return {"name": corpus, "label": label}


@pytest.mark.parametrize(("examples", "expected"), [("semcor", [0.755, 0.684]), ("none", [0.731, 0.642])])
def test_all_words(shared, tmp_path, examples, expected):
    """As supervised systems are scored: on every lemma, including those that they met in SemCor."""
    lens = lens_for(probekit.build("encoder", "bert"), None)
    seen = lens.lemmas
    write_lens(replace(lens, lemmas=frozenset()), tmp_path / "any-lemma.lens")
    corpora = [
        all_words("all five", lambda usage: True),
        all_words("semeval2007", lambda usage: usage.id.startswith("semeval2007")),
        all_words("lemmas that the map saw", lambda usage: usage.word in seen),
    ]
    settings = {} if examples == "semcor" else {"experiment.examples": Given([])}
    settings["experiment.spaces"] = {"lens": [f"lens:{tmp_path / 'any-lemma.lens'}"]}
    tables = probekit.benchmark("bert", corpora, set=settings).tables
    for name in ("leaderboard", "references"):
        print(f"\n{tables[name][['corpus', 'score', 'low', 'high', 'items']].round(3)}")
    assert list(tables["leaderboard"].score[:2]) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(("language", "accuracy"), [("en", 0.6), ("it", 0.54), ("es", 0.56), ("nl", 0.55)])
def test_definitions_alone_in_shuffled_order(shared, language, accuracy):
    corpus = probekit.build("corpus", f"elexis-wsd:{language}").component
    usages = [usage for usage in corpus.usages() if int(usage.id.partition(".")[0]) <= 500]
    definitions, words = corpus.answers().definitions, {usage.key: usage for usage in usages}
    rows = [(u.word, u.pos, sense.key, sense.text) for key, u in words.items() for sense in definitions[key]]
    dictionary = pd.DataFrame(sorted(rows, key=lot), columns=["word", "pos", "sense", "definition"])
    tags = probekit.tag(usages, dictionary, language=language, **UNNAMED).tables["tags"].set_index("id")
    table = pd.DataFrame([(u.key, tags.sense.get(u.id) == u.sense, len(definitions[u.key])) for u in usages])
    words, right, choices = (table[column] for column in table)
    estimate = stats.proportion_in_clusters(right.to_numpy(), words.factorize()[0])
    print(
        f"\n{language}: {len(right)} usages, {estimate}, "
        f"chance {np.mean(1 / choices):.3f}; up to 12 senses {right[choices <= 12].mean():.3f}, chance "
        f"{np.mean(1 / choices[choices <= 12]):.3f}; no sense {tags.sense.isna().mean():.3f}"
    )
    assert right.mean() == pytest.approx(accuracy, abs=0.015)


def axolotl_scores(table, old_senses):
    """As the task's scorer has them: means over words."""
    aris, f1s = [], []
    for word, rows in table.groupby("word"):
        aris.append(adjusted_rand_score(rows.gold, rows.answer))
        if known := old_senses.get(word):
            old = rows[rows.gold.isin(known)]
            answers = old.answer.where(old.answer.isin(known), "novel")
            with warnings.catch_warnings(action="ignore"):
                f1s.append(
                    f1_score(old.gold, answers, average="macro")
                    if len(old)
                    else not rows.answer.isin(known).any()
                )
    return round(float(np.mean(aris)), 3), round(float(np.mean(f1s)), 3)


def test_axolotl(shared):
    old, new = (
        probekit.build("corpus", "axolotl:fi", period=when).component.usages() for when in ("old", "new")
    )
    rows = [(u.word, u.sense, u.meta["gloss"], u.text, u.start, u.end) for u in old]
    inventory = pd.DataFrame(rows, columns=["word", "sense", "definition", "text", "start", "end"])
    inventory["definition"] = inventory.groupby("sense").definition.transform("first")
    tags = probekit.tag(new, inventory, language="fi", **UNNAMED).tables["tags"].set_index("id")
    table = pd.DataFrame([(u.word, u.id, u.sense) for u in new], columns=["word", "id", "gold"])
    old_senses = inventory.groupby("word").sense.agg(set).to_dict()
    ours = table.assign(
        answer=table.id.map(tags.sense.fillna(tags.gap).fillna(tags.nearest_sense)).fillna("new")
    )
    commonest = table.assign(
        answer=table.word.map(inventory.groupby("word").sense.agg(lambda s: s.mode()[0])).fillna("new")
    )
    found, trivial = axolotl_scores(ours, old_senses), axolotl_scores(commonest, old_senses)
    print(f"\nARI and F1: {found}; always the commonest old sense: {trivial}")
    assert trivial[0] == pytest.approx(0.596, abs=0.001) and found == pytest.approx((0.532, 0.645), abs=0.015)

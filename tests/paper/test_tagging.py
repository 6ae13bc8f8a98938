"""The figures that the docs give for `tag`, on words that no choice was made on."""

import os
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit.analysis import stats
from probekit.analysis.sampling import by_word, choose, choose_usages, usages_in
from probekit_plugins.experiments.induction.word_sets import hashed_split

pytestmark = [pytest.mark.paper, pytest.mark.usefixtures("quickest_precision")]
DRAWS, CHECKED = 3, 30
#: Names change no number.
UNNAMED = {"set": {"experiment.substitutes": False, "experiment.dictionary": None}}


class Trial:
    """A set's words that have two senses of five usages, with the usages and definitions of those senses."""

    def __init__(self, usages, language, define):
        self.language, self.words = language, {}
        for word, own in by_word([usage for usage in usages if usage.sense], None, 0).items():
            counts = Counter(usage.sense for usage in own)
            if len(senses := sorted(sense for sense, count in counts.items() if count >= 5)) > 1:
                self.words[word] = {sense: [u for u in own if u.sense == sense] for sense in senses}
        self.definitions = {
            word: define(next(iter(senses.values()))[0]) for word, senses in self.words.items()
        }
        # This fills the cache, which `tag` reads but does not write.
        probekit.embed(
            [usage for senses in self.words.values() for usage in usages_in(senses)], language=language
        )

    def run(self, each, draw, defined=False, leaves_one_out=False, checked=0):
        """The tables, in which `tags` has the `gold` sense and whether that `is_known` to the inventory."""
        rows, others, known = [], [], set()
        for word, senses in self.words.items():
            senses = {sense: usages for sense, usages in senses.items() if len(usages) >= each + 2}
            if len(senses) < 2:
                continue
            kept = set(senses) - set(choose(senses, int(leaves_one_out), draw, word))
            examples = [usage for sense in sorted(kept) for usage in choose_usages(senses[sense], each, draw)]
            seen = {(usage.text, usage.start) for usage in examples}
            others += (
                rest := [usage for usage in usages_in(senses) if (usage.text, usage.start) not in seen]
            )
            for usages, mark in (
                (examples, ""),
                (choose_usages(rest, checked, draw + 100) if checked else [], "random"),
            ):
                rows += [(word, u.sense, "", u.text, u.start, u.end, mark) for u in usages]
            rows += [(word, sense, self.definitions[word][sense]) for sense in sorted(kept) if defined]
            known |= {(word, sense) for sense in kept}
        columns = ["word", "sense", "definition", "text", "start", "end", "checked"]
        inventory = pd.DataFrame(dict(zip(columns, row, strict=False)) for row in rows)
        tables = dict(probekit.tag(others, inventory, language=self.language, **UNNAMED).tables)
        gold = {"gold": [u.sense for u in others], "is_known": [(u.key, u.sense) in known for u in others]}
        return tables | {"tags": tables["tags"].assign(draw=draw, **gold)}

    def runs(self, each, **options):
        draws = DRAWS if each or options.get("checked") or options.get("leaves_one_out") else 1
        return [self.run(each, draw, **options) for draw in range(draws)]


@pytest.fixture
def trial(request, shared):
    if request.param == "semcor":
        wordnet = probekit.build("lexicon", "wordnet").component
        words = hashed_split(request.getfixturevalue("semcor")[1], 80, 50, 10, 100, 0).test
        return Trial(
            usages_in(words),
            "en",
            lambda u: {d.key: d.text for d in wordnet.definitions(u.word, u.pos, "en")[0]},
        )

    def define(usage):
        table = pd.read_csv(
            Path(os.environ["PROBEKIT_DATA"], "dwug_de_sense/data", usage.word, "senses.csv"), sep="\t"
        )
        return dict(zip(table.identifier_sense, table.description_sense, strict=True))

    return Trial(
        probekit.build("corpus", "wug:dwug_de_sense", language="de").component.usages(), "de", define
    )


def accuracy(name, runs):
    tags = pd.concat([tables["tags"] for tables in runs], ignore_index=True)
    right = tags.sense == tags.gold
    commonest = tags.gold == tags.groupby("word").gold.transform(lambda own: own.mode()[0])
    mean = stats.mean(right.groupby(tags.word).mean(), 0)
    gaps = (tags.confidence - right).groupby((tags.confidence * 10).clip(upper=9).dropna().astype(int)).sum()
    firsts = [
        tables["examples"]
        .dropna(subset="sense")
        .drop_duplicates(["word", "sense"])
        .merge(tables["tags"][["word", "id", "gold"]])
        for tables in runs
    ]
    first = pd.concat(firsts)
    figures = {
        "commonest": commonest.groupby(tags.word).mean().mean(),
        "doubtful": tags.doubtful.mean(),
        "error": 1 - right.mean(),
        "error outside doubt": 1 - right[~tags.doubtful].mean(),
        "calibration": gaps.abs().sum() / len(tags),
        "first example": (first.sense == first.gold).mean(),
        "false gap": tags.gap.notna().groupby([tags.draw, tags.word]).any().mean(),
    }
    print(f"\n{name}: {mean.n} words, accuracy {mean}; {pd.Series(figures).round(3).to_dict()}")
    return mean.value


def coverage(name, runs):
    """Of the gold share among the tagged usages."""
    frames = []
    for tables in runs:
        gold = tables["tags"].groupby("word").gold.value_counts(normalize=True).rename_axis(["word", "sense"])
        frames.append(tables["shares"].join(gold.rename("gold"), on=["word", "sense"], how="inner"))
    shares = pd.concat(frames)
    held = ((shares.low <= shares.gold) & (shares.gold <= shares.high)).mean()
    alone = [stats.proportion(round(share * CHECKED), CHECKED) for share in shares.gold]
    print(
        f"{name}: held {held:.3f}, width {(shares.high - shares.low).mean():.3f}, error "
        f"{(shares.share - shares.gold).abs().mean():.3f}; "
        f"{CHECKED} alone {np.mean([s.high - s.low for s in alone]):.3f}"
    )
    return held


def gaps_found(name, runs):
    """A sense comes back if it makes up most of some gap."""
    tags = pd.concat([tables["tags"] for tables in runs], ignore_index=True)
    is_it = (~tags.is_known).groupby([tags.draw, tags.word, tags.gap]).mean() > 0.5
    found = stats.proportion(is_it.groupby(["draw", "word"]).any().sum(), len(tags.groupby(["draw", "word"])))
    print(
        f"{name}: comes back {found}; its usages with no sense {tags.sense[~tags.is_known].isna().mean():.2f}"
    )
    return found.value


@pytest.mark.parametrize(
    ("trial", "accuracies", "gaps"),
    [
        ("semcor", (0.54, 0.6, 0.63, 0.66, 0.76), 0.27),
        ("dwug_de_sense", (0.64, 0.78, 0.79, 0.81, 0.91), 0.55),
    ],
    indirect=["trial"],
)
def test_tagging(trial, accuracies, gaps):
    inventories = {
        "Definitions": (0, True),
        "1": (1, False),
        "Both": (1, True),
        "3": (3, False),
        "10": (10, False),
    }
    runs = {name: trial.runs(each, defined=defined) for name, (each, defined) in inventories.items()}
    found = [accuracy(name, its_runs) for name, its_runs in runs.items()]
    held, back = [], []
    for name in ("Definitions", "3"):
        each, defined = inventories[name]
        held.append(coverage(f"{name}, unchecked", runs[name]))
        held.append(coverage(f"{name}, checked", trial.runs(each, defined=defined, checked=CHECKED)))
        back.append(gaps_found(name, trial.runs(each, defined=defined, leaves_one_out=True)))
    assert (
        found == pytest.approx(accuracies, abs=0.015)
        and min(held) >= 0.9
        and back[1] == pytest.approx(gaps, abs=0.03)
    )

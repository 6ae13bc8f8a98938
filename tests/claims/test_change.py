"""Changed, stable, gained, lost and turns: each where it is false, and where it is true."""

import re
from functools import cache
from itertools import product
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Usage
from probekit.meaning import Space
from probekit.meaning.change import Comparer, ranking
from probekit.meaning.change.comparison import Comparison, Score
from probekit.meaning.change.detector import compare_all
from probekit.meaning.change.documents import Documents
from probekit.meaning.change.drift import Drift
from probekit.meaning.change.groups import Settled
from probekit.meaning.change.samples import Sample
from probekit.meaning.change.screening import Candidates
from probekit.protocols import Found
from probekit.results import Cluster
from probekit.study import WordVectors
from samples import MONEY, RIVER, bank_usages
from support import Bag, noise

DOCUMENTS = 40
QUICK = {"encoder": Bag(), "language": "de", "set": {"experiment.permutations": 199}}
IN_ONE_PROCESS = SimpleNamespace(map=lambda function, items, count: map(function, items))


@cache
def direction(*keys):
    return noise(keys, 16)


class Topics:
    """A usage lies near its word, its document's topic, and the sense that its text names."""

    label = "topics"

    def layers(self):
        return [0]

    def encode(self, usages, runtime):
        return np.array([[self._vector(usage.word, *usage.text.split()[2:])] for usage in usages])

    def _vector(self, word, sense, document, number, *_):
        own = direction(word, sense) + 0.6 * direction(word, document)
        return direction(word) + own + 0.6 * noise((word, document, number), 16)

    def read(self, usages):
        return WordVectors(usages, self.encode(usages, None), [0])


def verdicts(words, seed, periods=2, others=0, author_of=None, are_ordered=True, permutations=399):
    """`words` gives each one's sense in a document. `others` are further words that did not change."""
    names = [str(period) for period in range(periods)]
    groups = Settled({name: name for name in names}, names, are_ordered)
    samples, clusters = {}, {}
    for word, sense_in in words.items():
        usages = {name: [] for name in names}
        for document, number in product(range(DOCUMENTS), range(2)):
            sense = sense_in(document)
            meta = {"document": str(document), "author": str(author_of(document)) if author_of else ""}
            text = f"The {word} s{sense} d{seed}x{document} n{number}"
            usage = Usage(word, text, 4, 4 + len(word), sense=f"s{sense}", meta=meta)
            usages[names[document * periods // DOCUMENTS]].append(usage)
        hits = {name: Found(own, {word: len(own)}) for name, own in usages.items()}
        samples[word] = sample = Sample.of(hits, groups, 100, seed)
        senses = sorted({usage.sense for usage in sample.all})
        clusters[word] = [Cluster(s, [u for u in sample.all if u.sense == s], sense=s) for s in senses]
    metric = probekit.build("metric", "prototype-distance")
    documents = Documents("document", False, ["author"]).among(list(samples.values()))
    comparer = Comparer(metric, Space(), groups, documents, permutations, seed)
    other_p = np.random.default_rng(seed).random(others).tolist()
    screened = [Comparison("other", 80, 80, Score(p=p)) for p in other_p]
    # With no drift to pass, only the test stands between a word and `changed`.
    no_drift = Drift([80] * 20, [0.0] * 20, True, 20)
    candidates = Candidates(samples, comparer, Topics(), no_drift, screened)
    scored = compare_all(candidates, clusters, IN_ONE_PROCESS)
    rows = [word.row for word in scored.values()]
    return ranking(rows, no_drift, other_p, documents.give_p).set_index("word")


def in_bursts(key):
    """A rare sense, which takes over the documents that have it."""
    return lambda document: int(noise((key, document), 1)[0] > 1)


@pytest.mark.parametrize("periods", [2, 4])
def test_documents_split_at_random_show_no_change_and_no_story(periods):
    runs = [verdicts({f"w{n}": in_bursts((seed, n)) for n in range(4)}, seed, periods) for seed in range(12)]
    table = pd.concat(runs)
    assert (table.verdict == "changed").sum() <= 1 and (table.p < 0.05).mean() < 0.12
    assert table[["gained", "lost"]].notna().any(axis=1).sum() <= 1


def test_a_word_that_changed_is_never_stable_and_turns_where_it_did():
    words = {"bank": lambda document: int(document >= 30)}
    table = pd.concat(verdicts(words, seed, periods=4) for seed in range(5))
    assert set(table.verdict) == {"changed"} and set(table.turn) == {"3"}
    assert set(table.gained) == {"s1"} and set(table.lost) == {"s0"}


def test_one_changed_word_is_found_among_3000():
    # The two tests of a word, of vectors and of senses, each take 600,000 permutations.
    table = verdicts({"bank": lambda document: int(document >= 20)}, 0, others=2999)
    assert table.verdict["bank"] == "changed" and table.p["bank"] < 0.05 / 3000


def habits(key, documents_each):
    """Each author keeps to one of three senses."""
    return lambda document: noise((key, document // documents_each), 3).argmax()


@pytest.mark.parametrize("documents_each", [5, 2])
def test_authors_dealt_at_random_show_no_change(documents_each):
    words = {f"w{n}": habits(n, documents_each) for n in range(24)}
    table = verdicts(words, 0, author_of=lambda document: document // documents_each)
    assert "changed" not in set(table.verdict) and (table.p < 0.05).sum() <= 3
    assert table.p.isna().all() == (documents_each == 5)


@pytest.mark.parametrize(
    ("author_of", "periods", "verdict"),
    [
        (lambda document: document // 2, 2, "changed"),
        (lambda document: document % 20, 2, "changed"),
        (lambda document: "Smith", 2, "changed"),
        (lambda document: "Smith" if document >= 20 else document, 2, "unclear"),
        (lambda document: "Smith" if document >= 20 else "Smith's father", 2, "unclear"),
        (lambda document: "Smith" if document >= 30 else document, 4, "unclear"),
    ],
)
def test_many_authors_can_show_a_change_and_one_author_s_period_cannot(author_of, periods, verdict):
    words = {"bank": lambda document: int(document >= DOCUMENTS - DOCUMENTS // periods)}
    bank = verdicts(words, 0, periods, author_of=author_of).iloc[0]
    assert bank.verdict == verdict and ("one author, Smith" in bank.reason) == (verdict == "unclear")


def by_period(*senses, **options):
    words = {"bank": lambda document: senses[document * len(senses) // DOCUMENTS]}
    return verdicts(words, 0, len(senses), **options).iloc[0]


def test_a_word_is_not_stable_if_one_period_differs():
    blip = by_period(0, 0, 0, 1, 0, 0, 0, 0)
    assert blip.verdict != "stable" and ("in 3 " in blip.reason or blip.second == "3")


@pytest.mark.parametrize(
    ("senses", "are_ordered", "sides"),
    [
        ((0, 1, 1, 0), True, {"0 and 3", "1 … 2"}),
        ((0, 1, 0, 1), True, {"0 and 2", "1 and 3"}),
        ((0, 0, 1, 1), False, {"0 and 1", "2 and 3"}),
    ],
)
def test_groups_with_no_direction_differ_but_gain_and_lose_nothing(senses, are_ordered, sides):
    bank = by_period(*senses, are_ordered=are_ordered)
    assert bank.verdict == "changed" and {bank["first"], bank.second} == sides
    assert bank[["turn", "gained", "lost"]].isna().all()


def test_an_even_rise_and_two_equal_steps_have_no_turn():
    rising = {f"w{n}": lambda document: int(document % 10 < 3.3 * (document // 10)) for n in range(5)}
    table = verdicts(rising, 0, periods=4)
    assert "changed" in set(table.verdict) and table.turn.isna().all()
    steps = by_period(0, 1, 1, 2)
    assert steps.verdict == "changed" and pd.isna(steps.turn) and "s1" not in f"{steps.gained}{steps.lost}"


def speeches(words, changed=()):
    """Made-up words, of which the first are the commonest."""
    names = ["".join(letters) + "ox" for letters in product("bdgklmnprt", "aeiou", "bdgklmnprt", "aeiouy")]
    rows = []
    for document in range(DOCUMENTS):
        lines = [
            f"The {word} s{int(at in changed and document >= 20)} d{document} n{number}"
            for at, word in enumerate(names[:words])
            for number in range(1 + (at < words // 3) + (document < at % 40))
        ]
        rows.append({"text": " .\n".join(lines), "year": 1950 + document})
    return pd.DataFrame(rows), names[:words]


class InText(Topics):
    def encode(self, usages, runtime):
        # The background sample has every word of a sentence.
        return np.array([[self._vector(*usage.text.split()[1:])] for usage in usages])


def run_on(text, *words):
    options = {"encoder": InText(), "space": "raw", "set": {"experiment.calibrate": False}}
    options |= {"candidates": 5}
    return probekit.change(text, *words, by="year", cut=1970, **options)


@pytest.mark.parametrize("words", [60, pytest.param(3000, marks=pytest.mark.paper)])
def test_screening_a_text_finds_the_one_word_that_changed(words):
    text, names = speeches(words, changed=[7])
    run = run_on(text)
    # The commonest words are counted in a sample of the sentences, which misses a few of the rarest.
    assert 0.99 * words <= len(run.tables["screened"]) <= words and run.tables["trends"].empty
    assert list(run.tables["change"].query("verdict == 'changed'").word) == [names[7]]


def test_too_few_documents_for_so_many_words_are_named_as_the_cause():
    text, names = speeches(30, changed=[7])
    twelve = text.groupby(text.index * 12 // DOCUMENTS).agg({"text": " .\n".join, "year": "min"})
    screened, asked = run_on(twelve), run_on(twelve, names[7])
    assert "changed" not in set(screened.tables["change"].verdict) and "30 tests" in screened.findings[-1]
    assert asked.tables["change"].verdict[0] == "changed" and "few documents" not in asked.findings[-1]


def test_a_verdict_does_not_depend_on_the_other_words_asked_for():
    text, names = speeches(50, changed=[7])
    asked = (names[7:8], [names[7], *names[20::10]])
    alone, together = (
        run_on(text, words).tables["change"].set_index("word").loc[names[7]] for words in asked
    )
    same = ["verdict", "reason", "excess", "drift", "shift", "p"]
    assert alone[same].tolist() == together[same].tolist() and alone.drift != 0.07


def test_the_pilot_gives_the_full_controls_verdicts_and_only_a_close_word_needs_those(monkeypatch):
    text, names = speeches(90, changed=[7])

    def outcome():
        run = run_on(text, [names[7], names[8], names[60]])
        encoded = {each["corpus"]: each["usages"] for each in run.record["encodings"]}
        return run.tables["change"].set_index("word").sort_index(), encoded

    piloted, few = outcome()
    monkeypatch.setattr("probekit.meaning.change.verdicts._PILOT_ERROR", 1e6)
    all_close, both = outcome()
    monkeypatch.setattr("probekit.meaning.change.controls.Controls.pilot", lambda self: None)
    full, many = outcome()
    assert list(piloted.verdict) == list(all_close.verdict) == list(full.verdict)
    assert set(full.verdict) == {"changed", "stable"}
    assert "more controls" in both and "more controls" not in few
    assert sum(few.values()) < sum(many.values()) / 2
    assert all_close.drift[names[7]] == full.drift[names[7]] != piloted.drift[names[7]]


def test_each_word_has_its_own_span_and_thin_periods_are_pooled():
    counts = {"union": {1780: 2, 1810: 12, 1820: 12, 1880: 12, 2020: 3}, "bank": {1780: 12, 2020: 12}}
    counts["bank"] |= dict.fromkeys(range(1900, 1950, 10), 5)
    rows = [
        row
        for word, by_year in counts.items()
        for year, count in by_year.items()
        for row in bank_usages(
            MONEY if word == "bank" and year > 1910 else RIVER, count, year, word, year=year
        )
    ]
    options = {"by": "year", "cut": "decade", **QUICK}
    run = probekit.change(pd.DataFrame(rows), **options)
    table = run.tables["change"].set_index("word")
    assert table.span.to_dict() == {"bank": "1780s … 2020s", "union": "1810s … 1880s"}
    for word, first, last in (("union", "1810s", "1880s"), ("bank", "1780s", "2020s")):
        assert re.search(rf"{word} \([^)]*{first}[^)]*{last}", run.findings[0])
    groups = run.tables["shares"].query("word == 'bank'").group.unique()
    assert list(groups) == ["1780s", "1900s … 1910s", "1920s … 1940s", "2020s"]
    assert table.loc["bank", ["first", "second"]].tolist() == ["1780s … 1910s", "1920s … 2020s"]
    answer = probekit.change(pd.DataFrame(rows), "union", **options).findings[0]
    assert "1810s" in answer and "1880s" in answer and "1780s" not in answer and "2020s" not in answer


def dated(word, topic, years, each):
    return [row for year in years for row in bank_usages(topic, each, year, word, year=year)]


def test_a_span_is_what_the_word_s_usages_cover_and_a_turn_lies_between_two_periods():
    rows = dated("bank", RIVER, range(1945, 1955), 4) + dated("cell", RIVER, (1800, 2018), 12)
    table = probekit.change(pd.DataFrame(rows), by="year", cut=1950, **QUICK).tables["change"]
    assert table.set_index("word").span["bank"] == "1945 to 1954"
    rows = (
        dated("cell", RIVER, [1780], 1) + dated("cell", RIVER, [1990], 9) + dated("cell", RIVER, [2000], 20)
    )
    rows += dated("bank", RIVER, (1810, 1820), 15) + dated("bank", MONEY, (1980, 1990), 15)
    run = probekit.change(pd.DataFrame(rows), by="year", cut="decade", **QUICK)
    assert "1780" not in run.findings[0] and "turns between '1820s' and '1980s'" in run.findings[1]


@pytest.mark.parametrize("column", ["document", "doc_id", "filename"])
def test_the_rows_of_one_document_are_not_tested_as_many(column):
    """One document a side differs by its topic, however many rows it fills."""
    rows = [*bank_usages(RIVER, 20, year="1900"), *bank_usages(MONEY, 20, year="2000")]
    table = pd.DataFrame({"text": row["text"], "year": row["year"], column: row["year"]} for row in rows)
    (row,) = probekit.change(table, "bank", by="year", **QUICK).tables["change"].itertuples()
    assert pd.isna(row.p) and row.documents == 2

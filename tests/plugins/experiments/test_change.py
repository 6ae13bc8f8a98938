from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import false_discovery_control, spearmanr

import probekit
from probekit import ProbekitError
from probekit.gold import Change
from probekit.meaning.change import CONSTANTS
from probekit.readers.usages import read_usages
from samples import KITCHEN, MONEY, RIVER, bank_inventory, bank_usages
from support import Bag, Given, noise

STEADY = ["kettle", "lamp", "table", "window", "garden"]
QUICK = {"experiment.permutations": 199}


def period(topics, seed, words=STEADY, each=12, **cells):
    rows = [row for topic in topics for row in bank_usages(topic, 2 * each // len(topics), seed, **cells)]
    return rows + [row for word in words for row in bank_usages(KITCHEN, each, seed, word, **cells)]


def dated(*dates, words=()):
    """bank gains a sense in the second half."""
    topics = [[RIVER, MONEY] if 2 * at >= len(dates) else [RIVER] for at in range(len(dates))]
    return pd.DataFrame(
        [row for at, date in enumerate(dates) for row in period(topics[at], at, words, date=date)]
    )


def change(inputs, *words, **options):
    # German needs no bundled sample to be encoded.
    return probekit.change(inputs, *words, **{"encoder": Bag(), "language": "de", "set": QUICK} | options)


def groups(inputs, **options):
    return list(change(inputs, by="date", **options).tables["shares"].group.unique())


def test_the_word_that_changed_comes_first_with_its_new_sense():
    run = change(dated(1950, 2000, words=STEADY), by="Date", language="en", split=0.5, out="out")
    table, shares = run.tables["change"], run.tables["shares"].query("word == 'bank'")
    assert list(table.columns[:7]) == ["word", "change", "low", "high", "p", "q", "usages"]
    assert (
        table.word[0] == "bank" and table.change[0] > table.high[1] and table.q[0] < 0.05 < table.q[1:].min()
    )
    assert list(table.q) == pytest.approx(false_discovery_control(table.p))
    assert list(table.verdict[:2]) == ["changed", "stable"] and "Changed" in run.findings[0]
    assert set(table.drift) == {CONSTANTS.default_drift} and "0.07" in " ".join(run.findings)
    assert shares[["group", "share", "usages"]].values.tolist() == [
        ["1950", 1, 24],
        ["2000", 0.5, 12],
        ["1950", 0, 0],
        ["2000", 0.5, 12],
    ]
    assert (
        table.gained[0] == shares.sense.iloc[-1] and table.gained[1:].isna().all() and table.lost.isna().all()
    )
    telling = run.tables["sentences"].query("word == 'bank' and group == '2000'")
    assert (
        len(telling) == 3
        and all(text.split()[2] in MONEY for text in telling.text)
        and set(telling.date) == {"2000"}
    )
    assert len(list(run.report.parent.glob("figures/*.svg"))) == 7


def test_the_order_of_the_rows_changes_nothing():
    usages = dated(1950, 2000).assign(id=range(48))
    first, second = (change(own, by="date").tables for own in (usages, usages[::-1]))
    assert first["change"].equals(second["change"]) and first["shares"].equals(second["shares"])


def test_a_series_turns_and_other_groups_stand_apart():
    series = change(dated("9", "10", "11", "12"), by="date").tables["change"].iloc[0]
    assert series[["turn", "first", "second"]].tolist() == ["11", "9 … 10", "11 … 12"]
    apart = change(dated("news", "Novels", "law"), by="date").tables["change"].iloc[0]
    assert pd.isna(apart.turn) and pd.isna(apart.gained) and apart.second == "law"
    run = change(dated("early", "middle", "late", "now"), by="date", order="Early, middle,late,now,soon")
    assert run.tables["change"].turn[0] == "late" and "'soon'" in " ".join(run.notes)


@pytest.mark.parametrize(
    ("dates", "options", "expected"),
    [
        (["1989-12-31", "1 Jan 1990"], {"cut": 1990}, ["1989", "1990"]),
        (["1955", "March 1961", "31.12.1999"], {"cut": "Decades"}, ["1950s", "1960s", "1990s"]),
        (["1900", "1950.0", "1990s"], {"cut": "1980, 1940"}, ["1900", "1950", "1990 to 1999"]),
        (["01/02/1999", "01/02/2005"], {"cut": 2000}, ["1999", "2005"]),
        (["02/03/1999", "01/13/1999", "04/01/1999"], {"cut": "month"}, ["1999-01", "1999-02", "1999-04"]),
        (["02/03/1999", "04/01/1999"], {"cut": "month", "dates": "dmy"}, ["1999-01", "1999-03"]),
        (["1999-03-01", "1999-02"], {"cut": "1999-03-01"}, ["1999-02-01 to 1999-02-28", "1999-03-01"]),
        (["May 1999", "April 1999", "1999-05"], {}, ["April 1999", "1999-05"]),
        (["1950", "0000-00-00", "1960", "9999", "31/12/9999"], {"cut": "decade"}, ["1950s", "1960s"]),
        (["-200", "45", "150"], {"cut": "century"}, ["-200s", "0s", "100s"]),
        (["0045", "1945"], {"cut": 1000}, ["45", "1945"]),
        (["0", "3", "12"], {"cut": 4}, ["0 to 3", "12"]),
        (["Labour", "LABOUR ", "tory"], {}, ["LABOUR", "tory"]),
    ],
)
def test_groups(dates, options, expected):
    assert groups(dated(*dates), **options) == expected


@pytest.mark.parametrize(
    ("dates", "options", "fault"),
    [
        (
            ["02/03/1999", "04/01/1999"],
            {"cut": "month"},
            "'02/03/1999' under 'date' is ambiguous.*--dates dmy",
        ),
        (["02/03/1999", "04/01/1999", "2001"], {}, "ambiguous"),
        (["02/03/1999", "13/01/1999", "01/13/1999"], {"cut": "month"}, "It has both"),
        (["1999", "2001"], {"cut": "1999-06-01"}, "'1999' under 'date' lies partly"),
        (["1999", "01/02/03"], {"cut": 2000}, "row 24: '01/02/03' under 'date' is no date"),
        (["1950", "1960"], {"cut": 2000}, "Every usage is in one group, '1950 to 1960'"),
        (["1950", "1960"], {"cut": "01/02/1955"}, "--cut 01/02/1955 is ambiguous"),
        (["1950", "95", "1990"], {"cut": 1980}, "'95' under 'date' is ambiguous as a year"),
        (["1950", "-1", "1990"], {"cut": "decade"}, "'-1' under 'date' is ambiguous"),
        (["95", "03"], {"cut": "decade"}, "ambiguous as a year"),
        (["1950", "1990"], {"cut": "1960-1980"}, "spans several years"),
        (["early", "late"], {"order": ["early", "lat"]}, "lacks 'late'"),
        (["1950", "1960"], {"cut": "soon"}, "is no date"),
        (["1950", "1960"], {"by": "dtae"}, "no column 'dtae'. Did you mean 'date'"),
        (["1950", "1960"], {"by": None}, "with --by, or give an input for each"),
        (["1950", "1960"], {"metric": "selfsim"}, "compares no groups"),
        (["1950", "1960"], {"document": "book"}, "no column 'book'"),
    ],
)
def test_mistakes_are_named(dates, options, fault):
    with pytest.raises(ProbekitError, match=fault):
        change(dated(*dates), **{"by": "date"} | options)


def test_samples_are_even_and_what_is_left_out_is_listed():
    rows = (
        bank_usages(RIVER, 60, date="1950")
        + bank_usages(RIVER, 15, 1, date="1960")
        + bank_usages(RIVER, 9, 2, date="1970")
    )
    rows += bank_usages(RIVER, 4, 3, date="n.d.") + bank_usages(KITCHEN, 30, word="kettle", date="1950")
    run = change(pd.DataFrame(rows), ["bank", "kettle", "absent"], by="date", cut="decade")
    found = run.tables["found"].set_index("word")
    assert found.loc["bank", ["found", "usages"]].values.tolist() == [[60, 15], [15, 15], [9, 0]]
    verdicts = run.tables["change"].set_index("word")
    assert list(verdicts.verdict.items())[1:] == [("absent", "too few"), ("kettle", "too few")]
    assert "has 30 in 1950s, 0 in 1960s" in verdicts.reason["kettle"]
    for told in ("bank in 1970s (9)", "Not compared", "Not found: absent", "4 usages with no date", "'n.d.'"):
        assert told in " ".join(run.notes)


def write_files(tmp_path, files):
    for name, topics, seed in (("old", [RIVER], 0), ("new", [RIVER, MONEY], 1)):
        (tmp_path / name).mkdir()
        lines = [f"{row['text']}." for row in period(topics, seed)]
        for number in range(files):
            (tmp_path / name / f"{1900 + 100 * seed + number}.txt").write_text(
                "\n".join(lines[number::files])
            )


@pytest.mark.parametrize(("files", "documents"), [(6, 12), (1, 2)])
def test_inputs_are_groups_and_their_files_are_permuted_if_there_are_enough(tmp_path, files, documents):
    write_files(tmp_path, files)
    run = change(["old", "new"], "bank", language="en")
    assert run.tables["change"].loc[0, ["first", "second", "documents"]].tolist() == ["old", "new", documents]
    assert ("too few documents" in " ".join(run.findings)) == (files == 1)
    assert run.tables["change"][["p", "q"]].isna().all(axis=None) == (files == 1)
    assert run.tables["change"].verdict[0] == "changed"
    assert ("chance" in run.tables["change"].reason[0]) == (files > 1)
    assert ("these texts" in run.findings[0]) == (files == 1)


def test_text_with_no_word_list_from_the_command_line(cli, tmp_path, tiny_bert):
    write_files(tmp_path, 6)
    (tmp_path / "new" / "2050.txt").write_text("\n".join(f"A modem hums in room {n}." for n in range(99)))
    flags = ["--name-pattern", "{year}", "--by", "year", "--cut", "1950", "--set", "experiment.candidates=3"]
    cli("change", ".", *flags, "--encoder", f"hf:{tiny_bert}", "--metric", "sense-divergence", "--out", "out")
    table = pd.read_csv("out/tables/change.csv")
    assert len(table) == 3 < len(pd.read_csv("out/tables/screened.csv")) and table.documents.max() <= 12


def test_documents_are_rows_or_a_column_s_values():
    usages = dated(1950, 2000).assign(book=[at // 4 for at in range(48)])
    joined = usages.groupby(["date", "book"]).text.agg(". ".join).reset_index()
    for inputs, options in ((usages, {"document": "book"}), (joined, {"language": "en"})):
        assert change(inputs, "bank", by="date", **options).tables["change"].documents[0] == 12


def test_senses_may_come_from_an_inventory():
    run = change(
        dated(1950, 2000, words=["kettle"]), by="date", senses=pd.DataFrame(bank_inventory()), language="en"
    )
    assert run.tables["change"].gained[0] == "money" and "kettle" in " ".join(run.notes)
    for name in ("change", "shares", "fates"):
        assert run.tables[name].groupby("word").draft.all().to_dict() == {"bank": True, "kettle": False}
    run.save("out")
    assert "draft" in run.findings[1] and "draft" in Path("out/methods.md").read_text()
    assert all("draft" in path.read_text().lower() for path in Path("out").glob("**/shares.tex"))


def test_the_benchmark_scores_as_the_command_does_and_confounds_match_scipy():
    words = [f"word{letter}" for letter in "abcdefghijkl"]
    rows = [
        row
        for at, word in enumerate(words)
        for topic, count, date in (
            (RIVER, 14, "1"),
            (RIVER, 14 - at, "2"),
            (MONEY, at, "2"),
            (RIVER, 3 * at % 7, "1"),
        )
        for row in bank_usages(topic, count, f"{date}{count}", word, date=date)
    ]
    usages = read_usages(rows)
    run = change(usages, by="date", space="raw")
    table, confounds = run.tables["change"], run.tables["confounds"].set_index("by")
    for name in ("frequency", "polysemy"):
        assert confounds.rho[name] == pytest.approx(spearmanr(table.change, table[name])[0])
    sampled = set(run.tables["senses"].text)
    corpus = Given(usage for usage in usages if usage.text in sampled)
    corpus.change = lambda: Change({word: float(noise(word, 1)[0]) for word in words}, "date")
    same = {"experiment.change_evens_forms": True}
    scores = probekit.benchmark(Bag(), corpus, space="raw", set=same).tables["benchmark"]
    assert scores.score.iloc[-1] == pytest.approx(
        spearmanr(table.change, table.word.map(corpus.change().degrees))[0]
    )


def test_retweets_are_no_change_and_a_group_with_no_usage_is_listed():
    posts = [{"text": f"RT @user{n}: the pot bank stove https://t.co/{n}", "year": "2"} for n in range(40)]
    rows = [*bank_usages(RIVER, 30, year="1"), *bank_usages(RIVER, 30, 2, year="2"), *posts]
    documents = pd.DataFrame([*rows, {"text": "Nothing.", "year": "3"}])[["text", "year"]]
    for inputs in (documents, documents[:-1].assign(word="bank")):
        run = change(inputs, "bank", by="year", language="en")
        assert run.tables["senses"].text.str.startswith("RT").sum() <= 1 and run.tables["change"].q[0] > 0.05
    found = change(documents, "bank", by="year", language="en", out="out").tables["found"]
    assert dict(zip(found.group, found.found, strict=True)) == {"1": 30, "2": 70, "3": 0}

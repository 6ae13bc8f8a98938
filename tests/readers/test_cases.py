"""The usages files, word lists and word usage graphs in cases/."""

import unicodedata

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probekit
import probekit.testing
from probekit import ProbekitError, Usage
from probekit.engine.encoding.composing import composed
from probekit.readers.word_lists import read_targets
from support import CASES, Bag, Oracle


def read(path, **options):
    corpus = probekit.build(
        "corpus", f"{'wug' if (CASES / path).is_dir() else 'file'}:{CASES / path}", **options
    )
    return corpus.component.usages(), corpus.component.provenance()


def one_row(tmp_path, name, row):
    lines = (CASES / name).read_text(encoding="utf-8").splitlines()
    (tmp_path / name).write_text(f"{lines[0]}\n{lines[row]}\n", encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "row", "message"),
    [
        ("utf-16-offsets.csv", 1, "10:14.*UTF-16"),
        ("utf-16-offsets.csv", 2, "8:11.*UTF-16"),
        ("utf-16-offsets.csv", 3, "4:11.*UTF-16"),
        ("byte-offsets-el.csv", 1, "8:11.*bytes"),
        ("byte-offsets-zh.csv", 1, "2:4.*bytes"),
        ("phrase-from-1.csv", 1, "4:13.*from 1"),
        ("inside-a-word.csv", 2, "part of another word"),
    ],
)
def test_a_row_that_points_elsewhere_is_an_error(tmp_path, name, row, message):
    with pytest.raises(ProbekitError, match=f"row 2.*{message}"):
        read(one_row(tmp_path, name, row))


@pytest.mark.parametrize(
    ("name", "row", "form"),
    [
        ("utf-16-offsets.csv", 4, "bank"),
        ("inside-a-word.csv", 1, "京都"),
        ("inflected-no-offsets.csv", 1, "banks"),
    ],
)
def test_a_sound_row_gets_no_note(tmp_path, name, row, form):
    [usage], told = read(one_row(tmp_path, name, row))
    assert usage.form == form and not told.notes


@given(st.text("aé🎉銀 ", max_size=12), st.sampled_from([("utf-8", 1), ("utf-16-le", 2)]), st.booleans())
def test_miscounted_offsets_never_pass_in_silence(before, unit, from_one):
    text, (codec, width) = f"{before} the banks shut early today, and stayed shut all week.", unit
    start = len(text[: len(before) + 5].encode(codec)) // width + from_one
    row = {"word": "bank", "text": text, "start": start, "end": start + 5}
    if start == len(before) + 5:
        assert not probekit.embed([row], Bag()).input_notes
    else:
        with pytest.raises(ProbekitError, match=f"is at {len(before) + 5}:"):
            probekit.embed([row], Bag())


def test_parts_of_compounds_are_kept_with_a_note():
    usages, told = read("compound-parts.csv", language="fi")
    assert [usage.form for usage in usages] == ["kirjan", "kirja", "wettä", "ihmis"]
    assert "'wettä' for 'vesi' (compound-parts.csv, row 4)" in told.notes[0]


def test_another_word_gets_a_note_and_a_name_with_a_tag_does_not():
    rows = [{"word": word, "text": "She added salt.", "start": 4, "end": 9} for word in ("add_v", "salt")]
    [note] = probekit.embed(rows, Bag()).input_notes
    assert "in 1 of the usages" in note and "'added' for 'salt'" in note


def test_stray_quotes_do_not_swallow_rows():
    with pytest.raises(ProbekitError, match="row 2: a quotation opens here"):
        read("stray-quotes.csv")


@pytest.mark.parametrize(("language", "words"), [("en", {"bank"}), (None, {"bank", "Bank"})])
def test_words_that_differ_in_case(language, words):
    usages, told = read("word-case.csv", language=language)
    assert {usage.word for usage in usages} == words and "differ only in letter case" in told.notes[0]


def test_r_s_missing_values():
    usages, _ = read("missing-from-r.csv")
    assert [(usage.key, usage.sense) for usage in usages] == [("bank", None), ("bank.n", "money")]
    assert probekit.find([{"word": "NA", "text": "NA is here."}]).word[0] == "NA"


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("list-double-spaced.txt", ["die Bank", "der Zug"]),
        ("list-case.txt", ["Essen", "essen"]),
        ("list-hashtag.txt", ["bank", "#metoo"]),
    ],
)
def test_a_list_loses_no_entry(tmp_path, name, words):
    (tmp_path / "t.txt").write_text("Hier ist die Bank und der Zug. Das Essen essen wir, #metoo.")
    corpus = probekit.build("corpus", "text:t.txt", language="de", word_list=CASES / name).component
    assert list(corpus.search(None, 5, 0)) == words
    assert all(hits.usages for hits in corpus.search(None, 5, 0).values())


def test_a_list_says_what_it_skips(tmp_path):
    (tmp_path / "w.csv").write_text("My words:\nword,pos,gloss\nbank,NA,shore\nBank,,\n")
    (tmp_path / "u.csv").write_text("word,text\nbank,The bank is shut today.\n")
    (tmp_path / "t.txt").write_text("The bank shut.")
    for source in ("t.txt", "u.csv"):
        notes = " ".join(
            *(c["notes"] for c in probekit.senses(source, "w.csv", encoder=Bag()).record["corpora"].values())
        )
        assert "'My words:'" in notes and "not used: gloss" in notes


def test_a_curly_apostrophe():
    assert len(probekit.find(CASES / "curly-apostrophe.txt", "aujourd'hui", language="fr")) == 2


def test_workbooks_of_usages_and_words():
    with pd.ExcelWriter("u.xlsx") as book:
        pd.DataFrame({"about": ["My data"]}).to_excel(book, sheet_name="Cover", index=False)
        row = {
            "Word": "bank",
            "Text": 'A "bank",\nhere.',
            "Start": 3,
            "End": 7,
            "day": pd.Timestamp("2001-02-03"),
        }
        pd.DataFrame([row]).to_excel(book, sheet_name="Data", index=False)
    pd.DataFrame(["ice cream, cold", "bank"]).to_excel("w.xlsx", index=False, header=False)
    corpus = probekit.build("corpus", "file:u.xlsx").component
    [usage] = corpus.usages()
    assert (usage.text, usage.form, usage.meta) == (row["Text"], "bank", {"day": "2001-02-03"})
    assert "'Data' is read, and not 'Cover'" in corpus.provenance().notes[0]
    assert [target.word for target in read_targets(corpus.path[0].with_name("w.xlsx"))] == [
        "ice cream, cold",
        "bank",
    ]


def test_nfc_and_nfd_share_a_vector_and_a_cache_entry():
    encoder = Oracle(fingerprint="1")
    encoder.span_only = True
    vectors = probekit.embed(CASES / "decomposed.csv", encoder).vectors
    assert np.array_equal(vectors[:6], vectors[6:]) and len(encoder.seen) == 6
    table = probekit.senses(CASES / "decomposed.csv", language="de", encoder=Bag()).tables["senses"]
    assert {u.text[u.start : u.end] for u in table.itertuples()} == {"Brücke", "Bru\u0308cke"}


@given(st.text("aü한 e\u0301", max_size=8), st.sampled_from(["été", "한글", "x"]), st.text("é .", max_size=4))
def test_composing_keeps_the_target(before, word, after):
    parts = [unicodedata.normalize("NFD", part) for part in (f"{before} ", word, after)]
    usage = Usage(word, "".join(parts), len(parts[0]), len(parts[0] + parts[1]))
    assert composed(usage).form == word and composed(composed(usage)) == composed(usage)


def test_bert_s_blind_spots_are_named_even_from_the_cache(cli, downloaded):
    for _ in range(2):
        told = cli(
            "embed", CASES / "unknown-token.csv", "--encoder", downloaded("bert"), "--out", "v.npz"
        ).err
        assert "2 usages ('🔥' and '💀'), the target holds a piece that is not" in told
        told = cli("embed", CASES / "stripped-accents.csv", "--out", "v.npz").err
        assert "2 usages ('résumé' and 'rosé'), this model strips accents" in told


def test_word_usage_graphs_with_odd_spans():
    usages, told = read("wug-several-spans")
    assert [u.form for u in usages] == ["kirja", "Kirja", "kirjan"] and "2 rows with several" in told.notes[0]
    assert len(read("wug-tsv")[0]) == 3
    usages, told = read("wug-empty-span")
    assert [u.id for u in usages] == ["a", "c"] and told.dropped == {"usages with no span": 1}


@pytest.mark.parametrize(
    ("folder", "usages", "with_senses", "judgments"),
    # The data sets' own counts, less what is said to be left out.
    [
        ("nordiachange", 875, 875 - 47, 14_419),
        ("rudsi", 840 - 13, None, 5992),
        ("dwug_de_sense", 1200, 1200 - 83, 0),
    ],
)
def test_word_usage_graphs_as_they_are_shipped(shared, folder, usages, with_senses, judgments):
    corpus = probekit.build("corpus", f"wug:{folder}").component
    senses = sum(bool(usage.sense) for usage in corpus.usages())
    assert len(corpus.usages()) == usages and (
        senses == with_senses if with_senses else senses >= usages - 10
    )
    kept = sum(map(len, corpus.judgments().by_word.values()))
    lost = sum(count for what, count in corpus.provenance().dropped.items() if "judgments" in what)
    assert kept + lost == judgments and kept >= 0.85 * judgments
    probekit.testing.CorpusChecks.run(corpus)

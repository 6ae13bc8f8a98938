import csv
import gzip
import json

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import probekit
from probekit import ProbekitError
from probekit.readers.usages import read_usages
from probekit.readers.word_lists import read_targets
from probekit.system import files, packed

CLEAN = 'word,text,start,end\nBank,"Die Bank, die steht.",4,8\nschön,Es ist schön,7,12\n'
EXPECTED = [("Bank", "Die Bank, die steht.", 4, 8), ("schön", "Es ist schön", 7, 12)]


def read(tmp_path, content, name="usages.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(content.encode(encoding))
    return [(u.word, u.text, u.start, u.end) for u in read_usages(tmp_path / name, encoding)]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        'word, text, start, end\nBank, "Die Bank, die steht.", 4E+00, 8\nschön, Es ist schön, 7, 1.2E+01\n',
        "sep=;\nWORD; Text ;Start;END\nBank;Die Bank, die steht.;4;8\n;;;\nschön;Es ist schön;7,0;12,0\n",
        "My usages, March\n\n" + CLEAN + "\n,,,\n",
        "text\tword\tnote\nDie Bank, die steht.\tBank\t\nEs ist schön\tschön\tx\n",
        CLEAN.replace("end\n", "end,,\n").replace(",8\n", ",8.0,,\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    assert read(tmp_path, content) == EXPECTED


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_another_encoding_must_be_named(tmp_path, encoding):
    assert read(tmp_path, CLEAN, encoding=encoding) == EXPECTED
    with pytest.raises(ProbekitError, match="--encoding"):
        read_usages(tmp_path / "usages.csv")


def test_every_format_gives_the_same_usages(tmp_path):
    frame = pd.DataFrame(EXPECTED, columns=["word", "text", "start", "end"])
    frame.to_parquet(tmp_path / "u.parquet")
    frame.to_json(tmp_path / "u.jsonl", orient="records", lines=True)
    frame.to_csv(tmp_path / "u.tsv", sep="\t", index=False)
    (tmp_path / "u.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    for source in (*tmp_path.glob("u.*"), frame, frame.to_dict("records")):
        assert [(u.word, u.text, u.start, u.end) for u in read_usages(source)] == EXPECTED


def test_quotes_in_a_script_s_tsv_are_text(tmp_path):
    content = 'word\ttext\tstart\tend\nbank\t"My bank," he said\t4\t8\nbank\tThe bank"\t4\t8\n'
    assert [text for _, text, _, _ in read(tmp_path, content, "u.tsv")] == ['"My bank," he said', 'The bank"']


def test_a_compound_s_last_part_is_no_shift(tmp_path):
    assert read(tmp_path, "word,text,start,end\nBank,Die Parkbänke,8,13\n") == [
        ("Bank", "Die Parkbänke", 8, 13)
    ]


def test_words_that_look_like_missing_values(tmp_path):
    words = ["null", "nan", "NA", "true", "None"]
    rows = read(tmp_path, "word,text\n" + "".join(f"{word},{word}\n" for word in words))
    assert [row[:2] for row in rows] == [(word, word) for word in words]


def test_a_lone_word_is_found_whole_and_with_its_accents(tmp_path):
    rows = read(
        tmp_path, "word,text\nbank,Das Bankett in der Bank\nschon,schön ist es schon\nCafé,Im Cafe\u0301\n"
    )
    assert [(start, end) for _, _, start, end in rows] == [(19, 23), (13, 18), (3, 8)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Bank,Die Bank steht vor der Bank.,,", "occurs twice"),
        ("Bank,Das Bankett,,", "does not occur"),
        ("Bank,Die Bank,4,30", "outside the text"),
        ("Bank,Die Bank,-1,3", "outside the text"),
        ("Bank,Die Bank,4,4", "are empty"),
        ("Bank,Die Bank,3,4", "only white space"),
        ("Bank,Die Bank,4,", "both 'start' and 'end'"),
        ("Bank,Die Bank,4.5,8", "whole number"),
        ("Bank,Die Bank steht,5,9", "is at 4:8"),
        ("Bank,Die Bank steht,4,7", "is at 4:8"),
        ("go,He went to town,4,8", "cuts a word"),
        ("go,He went to town,3,6", "cuts a word"),
        ("Bank,Die Bank, die dort steht", "run on into"),
        ("Bank,äöü äöü Bank steht dort,14,18", "is at 8:12"),
        ("Bank,Die Bank, die,4,8", "more cells"),
        ('Bank,"Die Bank,4,8', "quotes"),
        (",Die Bank,4,8", "'word' is empty"),
        (f"Bank,Bank {'x' * 100_000},0,4", "over the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_named(tmp_path, row, message):
    with pytest.raises(ProbekitError, match=rf"usages.csv, row 4.*{message}"):
        read(tmp_path, f"{CLEAN}{row}\n")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("u.csv", "lemma,sentence\na,a\n", "no header row"),
        ("u.csv", "word,text,Word\na,a,b\n", "appears twice"),
        ("u.csv", "word,text\n", "no usages"),
        ("u.csv", "word,text,id\na,a,1\na,a b,1\n", "already has a usage"),
        ("u.jsonl", json.dumps([1]), "list of JSON objects"),
        ("u.jsonl", json.dumps({"word": "a", "txt": "a"}), "no 'text'"),
        ("u.parquet", "word,text", "Parquet"),
        ("u.xlsx", "PK", "Save it as"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, name, content, message):
    with pytest.raises(ProbekitError, match=message):
        read(tmp_path, content, name)


@given(before=st.text("ab,;\t\"' \né😀", max_size=12), separator=st.sampled_from(",;"))
def test_any_quoted_text_comes_back_as_written(tmp_path, before, separator):
    text = f"{before} bank {before}"
    with (tmp_path / "u.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=separator).writerows([["word", "text"], ["bank", text]])
    (usage,) = read_usages(tmp_path / "u.csv")
    assert (usage.text, usage.form) == (text, "bank")


@pytest.mark.parametrize(
    ("content", "use"),
    [
        ("word\ttext\nbank\ta bank\n", read_usages),
        ("word\tforms\nbank\tbanks\n", read_targets),
        ("bank\ncell\n", read_targets),
        ("bank\t3\n", lambda path: probekit.build("lexicon", f"counts:{path}").component.source("en")),
    ],
)
def test_a_table_is_opened_once(tmp_path, monkeypatch, content, use):
    (tmp_path / "t.tsv").write_text(content)
    opened = []
    monkeypatch.setattr(files, "open_bytes", lambda path: opened.append(path) or packed.open_bytes(path))
    assert use(tmp_path / "t.tsv") and len(opened) == 1


def test_a_sense_has_one_spelling():
    senses = ["big money", "Big  Money", "big money", "river", "(None of these)"]
    pd.DataFrame({"word": "bank", "text": "A bank.", "sense": senses}).to_csv("u.csv")
    corpus = probekit.build("corpus", "file:u.csv").component
    assert [usage.sense for usage in corpus.usages()] == ["big money"] * 3 + ["river", None]
    assert "'Big  Money' of bank is taken as 'big money'" in " ".join(corpus.provenance().notes)

import gzip
import json
import shutil
from collections import Counter

import pandas as pd
import pytest

import probekit
import samples
from probekit import ProbekitError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
EXPECTED = [("The banks shut.", 4, "1961"), ("We bank here.", 3, "1999"), ("A bank!", 2, "1999")]


def rows(table):
    return list(zip(table.text, table.start, table.year, strict=True))


def write(name, content):
    with open(name, "w", encoding="utf-8") as stream:  # noqa: PTH123
        stream.write(content)
    return name


@pytest.mark.parametrize("format", ["documents", "conllu", "vertical", "tei"])
def test_every_format_gives_the_same_usages_by_suffix_by_name_and_gzipped(tmp_path, format):
    path = samples.formats(tmp_path)[format]
    packed = path.with_name(f"{path.name}.gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    renamed = shutil.copy(path, "plain.tsv" if format == "documents" else "plain.txt")
    for source in (path, packed, f"{format}:{renamed}"):
        assert rows(probekit.find(source, "bank")) == EXPECTED
    assert rows(probekit.find(path, "bank", where="YEAR = 1999")) == EXPECTED[1:]
    if format != "documents":
        assert rows(probekit.find(path, "bank.n")) == EXPECTED[::2]


@pytest.mark.parametrize("kind", ["tsv", "jsonl", "parquet", "xlsx", "DataFrame"])
def test_documents_in_every_kind_of_table(tmp_path, kind):
    frame = pd.read_csv(samples.formats(tmp_path)["documents"])
    frame.to_csv("d.tsv", sep="\t", index=False)
    frame.to_json("d.jsonl", orient="records", lines=True)
    frame.to_parquet("d.parquet")
    frame.to_excel("d.xlsx", index=False, startrow=2)
    found = probekit.find(frame if kind == "DataFrame" else f"d.{kind}", "bank")
    assert rows(found) == EXPECTED and list(found.meta_id) == ["a", "b", "b"]
    assert "'id' is written as 'meta_id'" in " ".join(found.attrs["notes"])


def test_parlamint_s_four_files_agree(shared):
    stem = shared / "data" / "parlamint" / "ParlaMint-GB_2017-09-07-commons"
    words = ["have", "agreement", "member state"]
    found = {end: probekit.find(f"{stem}{end}", words) for end in (".conllu", ".vert", ".ana.xml", ".xml")}
    gold = found[".conllu"]
    lemmas = Counter(line.split("\t")[2] for line in stem.with_suffix(".conllu").open() if line[0].isdigit())
    assert gold.word.value_counts().to_dict() == {w: lemmas[w.split()[0]] for w in words}
    for table in found.values():
        assert table[["word", "text", "start", "document"]].equals(
            gold[["word", "text", "start", "document"]]
        )
        assert set(table.date) == {"2017-09-07"}
    assert list(gold.speaker_party) == list(found[".vert"].speaker_party)
    assert list(gold.speaker_id) == list(found[".xml"].who)
    with pytest.raises(ProbekitError, match="several formats"):
        probekit.find(stem.parent, "have")


@pytest.mark.parametrize(
    ("treebank", "word", "tag"), [("en_ewt", "run.v", "VERB"), ("fr_gsd", "fait.n", "NOUN")]
)
def test_a_treebank_s_own_lemmas_and_tags_are_used(shared, treebank, word, tag):
    path = shared / "data" / "ud" / f"{treebank}-ud-dev.conllu"
    lines = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    found = probekit.find(path, word, language=treebank[:2])
    assert [u.text[u.start : u.end] for u in found.itertuples()] == [
        cells[1] for cells in lines if cells[2:4] == [word[:-2], tag]
    ]


def test_a_treebank_s_particles(shared):
    path = shared / "data" / "ud" / "de_gsd-ud-dev.conllu"
    forms = probekit.find(path, ["anbieten", "bieten"], language="de").attrs["forms"]
    assert any(form.endswith(" … an") for form in forms["anbieten"])
    plain = probekit.find(path, "bieten", language="de")
    assert len(plain) and not plain.text.str.endswith(" an.").any()


def test_one_form_for_two_words_and_a_word_that_is_not_written():
    lines = ["1-2 du _ _", "1 de de ADP", "2 le le DET", "3 pain pain NOUN", "3.1 pain pain NOUN"]
    write("a.conllu", "".join(line.replace(" ", "\t") + "\t_" * 6 + "\n" for line in lines))
    found = probekit.find("a.conllu", ["le", "pain"], language="fr")
    assert list(zip(found.text, found.start, found.end, strict=True)) == [
        ("du pain", 0, 2),
        ("du pain", 3, 7),
    ]


@pytest.mark.parametrize(
    ("header", "line", "options"),
    [
        ("", "{form}\t{tag}\t{lemma}", {}),
        ("", "{form}\t{lemma}\t{tag}", {}),
        ("", "{form}\t{tag}\t{lemma}-x", {}),
        ("", "{form}\t{tag}", {}),
        ("<!-- #vrt positional-attributes: word ref pos lemma -->\n", "{form}\t1\t{tag}\t{lemma}", {}),
        ("", "{form}\t{form}\t{lemma}\t{tag}", {"columns": ["word", "norm", "lemma", "pos"]}),
    ],
)
def test_the_columns_of_vertical_text(header, line, options):
    tokens = "She/she/PP gave/give/VVD it/it/PP up/up/RP &amp;/&amp;/CC ran/run/VVD runs/run/NNS ././SENT"
    lines = [line.format(form=f, lemma=m, tag=t) for f, m, t in (own.split("/") for own in tokens.split())]
    found = probekit.find(write("a.vrt", header + "\n".join(lines)), ["give up", "run.v"], **options)
    assert found.attrs["forms"] == {"give up": {"gave … up": 1}, "run.v": {"ran": 1}}
    assert set(found.text) == {"She gave it up & ran runs ."}


def test_plain_tei_as_editions_have_it():
    header = """<teiHeader><fileDesc><titleStmt><title>The bank</title><author>A. N.</author></titleStmt>
    <publicationStmt><date when="2020"/></publicationStmt>
    <sourceDesc><bibl><date>1790</date></bibl></sourceDesc>
    </fileDesc><particDesc><person xml:id="ann"><sex value="F"/></person></particDesc></teiHeader>"""
    body = """<div type="letter"><head>A bank</head>
    <p>On the <hi>river</hi><note>A bank.</note> ba<lb break="no"/>nk
    we <choice><sic>satt</sic><corr>sat</corr></choice>.</p>
    <sp who="#ann"><l>The bank</l><l>is shut.</l></sp></div>"""
    text = (
        f'<?xml version="1.0" encoding="ISO-8859-1"?><TEI>{header}<text>{body}<p>Café bank.</p></text></TEI>'
    )
    with open("a.xml", "w", encoding="latin-1") as stream:  # noqa: PTH123
        stream.write(text)
    found = probekit.find("a.xml", "bank")
    assert list(found.text) == ["On the river bank we sat.", "The bank is shut.", "Café bank."]
    assert set(found.date) == {"1790"} and found.speaker_sex[1] == "F" and found.div_type[0] == "letter"
    assert "Left out 1 <note> elements." in found.attrs["notes"]


def test_tei_reads_no_other_file():
    write("other.txt", "A bank elsewhere.")
    write(
        "a.xml", '<!DOCTYPE TEI [<!ENTITY x SYSTEM "other.txt">]><TEI><text><p>A bank. &x;</p></text></TEI>'
    )
    found = probekit.find("a.xml", "bank")
    assert list(found.text) == ["A bank."] and "other.txt" in " ".join(found.attrs["notes"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.conllu", "# text = x\n1 bank bank NOUN\n", "line 2: CoNLL-U has 10 tab-separated"),
        ("a.xml", "<TEI><text><p>A bank</text></TEI>", "not well-formed XML.*line 1"),
        ("a.vert", "This is prose.\nIt has no tabs.\nNor a bank.\n", "not vertical text"),
        ("a.csv", "id,n\n1,bank\n", "no column of prose. Name one with --text-column: id and n"),
        ("a.pdf", "A bank.", "not plain text"),
    ],
)
def test_a_bad_file_is_explained(name, content, message):
    with pytest.raises(ProbekitError, match=message):
        probekit.find(write(name, content), "bank")


def test_a_bad_byte_s_place_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"A bank.\n" * 30_000 + b"Caf\xe9 bank.\n")
    with pytest.raises(ProbekitError, match=r"a.txt .*line 30001 has the byte 0xE9, at offset 240003"):
        probekit.find("a.txt", "bank")


@pytest.fixture
def speeches(tmp_path):
    (tmp_path / "speeches").mkdir()
    for name in ("1961-Kennedy", "1965-Johnson", "notes"):
        (tmp_path / "speeches" / f"{name}.txt").write_text("The bank is shut. The bank is shut.")
    return "speeches"


def test_metadata_from_file_names_and_a_joined_table(speeches):
    write("speeches/about.csv", "File;Party\n1961-Kennedy.txt;D\n1965-johnson;D\n1969-Nixon.txt;R\n")
    found = probekit.find(speeches, "bank", name_pattern="{year}-{who}.txt", metadata="speeches/about.csv")
    assert found[["year", "who", "party"]].dropna().drop_duplicates().to_numpy().tolist() == [
        ["1961", "Kennedy", "D"],
        ["1965", "Johnson", "D"],
    ]
    notes = " ".join(found.attrs["notes"])
    assert (
        "no metadata: notes.txt" in notes
        and "no single row for notes.txt" in notes
        and "1 row for no" in notes
    )


def test_a_table_joined_by_document_id(tmp_path):
    write("about.jsonl", json.dumps({"id": "b", "year": 2000, "kind": "x"}))
    found = probekit.find(
        samples.formats(tmp_path)["vertical"], "bank", metadata="about.jsonl", where={"kind": "x"}
    )
    assert rows(found) == EXPECTED[1:] and set(found.table_year) == {"2000"}


def test_a_sample_counts_a_repeated_sentence_once_and_keeps_its_metadata(speeches):
    assert len(probekit.find(speeches, "bank")) == 6
    sample = probekit.find(speeches, "bank", usages=5, name_pattern="{year}-*", where=["year=1965"])
    assert list(sample.year) == ["1965"] and sample.attrs["forms"] == {"bank": {"bank": 2}}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"where": "year=1961"}, "no column 'year'. It has no metadata"),
        ({"where": "yaer=1961", "name_pattern": "{year}-*"}, "Did you mean 'year'"),
        ({"where": "year=1962", "name_pattern": "{year}-*"}, "nothing has year=1962"),
        ({"where": "year>=1961"}, "write COLUMN=VALUE"),
        ({"name_pattern": "{year}_{who}"}, "No file's name fits"),
        ({"columns": ["word"]}, "for vertical text"),
        ({"analyser": "spacy:xx_no_such_model"}, "spaCy has no model"),
    ],
)
def test_no_part_of_a_request_is_ignored(speeches, options, message):
    with pytest.raises(ProbekitError, match=message):
        probekit.find(speeches, "bank", **options)


@pytest.mark.parametrize(
    "body",
    [
        "<byline>By me</byline><dateline>harbour</dateline>",
        "<u>the<pause/>harbour</u>",
        "<p>the har¬<lb/>bour</p>",
        '<p>the har<pc force="weak">-</pc><lb/>bour</p>',
        "<p>the <c>H</c>arbour</p>",
        '<p><w>the</w> har<lb break="no"/>bour<pc>.</pc></p>',
        "<p>a <choice><unclear>harbour</unclear><unclear>arbour</unclear></choice></p>",
        "<p>a <choice><orig>harbour</orig></choice></p>",
    ],
)
def test_tei_keeps_words_whole_and_apart(body):
    assert len(probekit.find(write("a.xml", f"<TEI><text>{body}</text></TEI>"), "harbour")) == 1


def test_markup_that_is_not_tei():
    assert list(probekit.find(write("a.xml", "<c><s><w>The</w><w>bank</w></s></c>"), "bank").text) == [
        "The bank"
    ]
    assert (
        len(
            set(
                probekit.find(write("a.txt", '<doc id="1">\nThe bank fell\nA bank rose\n</doc>'), "bank").text
            )
        )
        == 2
    )


def test_treebanks_own_ways_with_compounds_and_comments():
    lines = ["# who = A", "1 belt op_bellen VERB _ _ 0 root", "2 op op ADP _ _ 1 compound:prt", ""]
    lines += [
        "# sent_id = 2",
        "# who = B",
        "1 opgebeld op_bellen VERB _ _ 0 root",
        "",
        "1 opbellen _ VERB _ _ 0 root",
    ]
    write(
        "a.txt", "\n".join(own.replace(" ", "\t") + "\t_\t_" if own[:1].isdigit() else own for own in lines)
    )
    found = probekit.find("a.txt", "opbellen", language="nl")
    assert list(found.text) == ["belt op", "opgebeld", "opbellen"] and list(found.who.fillna("")) == [
        "A",
        "B",
        "",
    ]


def test_a_file_is_joined_only_to_its_own_row(tmp_path):
    for name in ("talk.txt", "talk.2.txt"):
        write(name, "A bank.")
    found = probekit.find(["talk.txt", "talk.2.txt"], "bank", metadata=write("m.csv", "file,party\ntalk,D\n"))
    assert list(found.party.fillna("")) == ["D", ""]
    write("m.csv", "doc_id,party\n7,D\n")
    assert list(
        probekit.find(write("d.csv", "doc_id,text\n7,A bank.\n"), "bank", metadata="m.csv").party
    ) == ["D"]


@pytest.mark.parametrize(
    "line", ["5,92%, or 90 voters, went to the bank.", "1,200 people went to the bank at once."]
)
def test_a_sentence_that_opens_with_a_number_is_no_table(tmp_path, line):
    (tmp_path / "text.txt").write_text(line)
    assert list(probekit.find("text.txt", "bank").text) == [line]

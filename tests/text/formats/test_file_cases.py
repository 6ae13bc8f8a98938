"""Every file of cases/files, and siblings from other tools and languages."""

# A sample file reads best on one line.
# ruff: noqa: E501

import bz2
import gzip
import io
import json
import lzma
import os
import random
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from support import CASES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ROWS = [
    json.loads(line) for line in (CASES / "files" / "cases.jsonl").read_text(encoding="utf-8").splitlines()
]


def found(name, content, word="bank", **options):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return probekit.find(name, word, **options)


def marked(table):
    return [f"{u.text[: u.start]}«{u.text[u.start : u.end]}»{u.text[u.end :]}" for u in table.itertuples()]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["name"])
def test_a_case(cli, row):
    said = cli("find", CASES / "files" / row["file"], *row["args"], "--out", "found.csv")
    table = pd.read_csv("found.csv", dtype=str).astype({"start": int, "end": int})
    assert [u.text[u.start : u.end] for u in table.itertuples()] == row["expect"]
    assert not [part for part in row.get("must_not_contain", ()) if part in " ".join(table.text)]
    assert {column: list(table[column]) for column in row.get("meta", ())} == row.get("meta", {})
    assert "Read as " in str(said)


SRT = "1\n00:00:01,000 --> 00:00:02,000\n{}\n\n2\n00:00:02,000 --> 00:00:03,000\n{}\n"
SIBLINGS = [
    # Concordances.
    ("concordance", "a.csv", "No.;Date;ContextBefore;Hit;ContextAfter\n1;1950;The bank by the;bank;is shut.\n",
     ["The bank by the «bank» is shut."]),
    ("concordance", "a.txt", "1\tby the old river\tbank\tin the sun\ta.txt\n2\twe went to a\tbank\tfor a loan\tb.txt\n",
     ["by the old river «bank» in the sun", "we went to a «bank» for a loan"]),
    ("concordance", "a.tsv", "Pivot\tContexte gauche\tKWIC\tContexte droit\nx\tIt rained. The\t<<< bank >>>\tshut. We\n",
     ["The «bank» shut."]),
    ("concordance", "a.csv", 'docname,from,to,pre,keyword,post,pattern\nt1,3,3,"Well , the",bank,is shut,bank\n',
     ["Well , the «bank» is shut"]),
    # Tables.
    ("documents", "a.csv", "id,title,body\n1,Bank news,The bank by the river is shut for good today.\n",
     ["The «bank» by the river is shut for good today."]),
    ("documents", "a.txt", "year,text\n1999,The bank shut.\n2000,\"Well, a bank.\"\n", ["The «bank» shut.", "Well, a «bank»."]),
    ("documents", "a.txt", "Ann:\tI saw the bank there.\nBob:\tIt is not shut now.\nAnn:\tOh, that is good.\n",
     ["I saw the «bank» there."]),
    ("documents", "a.txt", '{"body": "The bank &amp;amp; I agree."}\n{"body": "[deleted]"}\n', ["The «bank» & I agree."]),
    ("documents", "a.jsonl", '{"text": "By the ba…", "extended_tweet": {"full_text": "By the bank."}}\n', ["By the «bank»."]),
    ("documents", "a.json", '{"data": [{"text": "A <b>bank</b>.<br>Next"}], "count": 1}', ["A «bank»."]),
    ("documents", "a.json", '{"text": {"0": "A bank."}, "year": {"0": 1999}}', ["A «bank»."]),
    # Tokens.
    ("vertical", "a.txt", "The\tDT\tthe\nbanks\tNNS\tbank\nshut\tVVD\tshut\n.\tSENT\t.\n", ["The «banks» shut ."]),
    ("vertical", "a.txt", "The\nbank\nshut\n.\nIt\nfell\n.\n", ["The «bank» shut ."]),
    ("vertical", "a.txt", "The DT B-NP\nbank NN I-NP\nshut VBD B-VP\n\nIt PRP B-NP\n", ["The «bank» shut"]),
    ("vertical", "a.tsv", "id\tword\tpos\tlemma\n1\tA\tDT\ta\n2\tbank\tNN\tbank\n3\tshut\tVBD\tshut\n", ["A «bank» shut"]),
    ("vertical", "a.txt", "7\t1\tThe\tthe\tat\n7\t2\tbank\tbank\tnn1\n7\t3\t@\t@\tii\n7\t4\tfell\tfall\tvvd\n", ["The «bank»"]),
    ("vertical", "a.txt", "The;the;at\nbanks;bank;nn2\nshut;shut;vvd\n", ["The «banks» shut"]),
    ("vertical", "a.txt", "at\tthe\tThe\nnn2\tbank\tbanks\nvvd\tshut\tshut\n.\t.\t.\npp\tit\tIt\nvvd\tfall\tfell\n", ["The «banks» shut ."]),
    ("numbered", "a.txt", "My corpus\n\n1\tA bank.\n2\tIt fell.\n3\tOh.\n", ["A «bank»."]),
    ("documents", "a.txt", "7;The old bank is shut.\n9;It fell down today.\n", ["The old «bank» is shut."]),
    ("tagged", "a.txt", "\n\tThe/at bank/nn-tl fell/vbd 1/2/cd ./.\n", ["The «bank» fell 1/2 ."]),
    ("tagged", "a.txt", "<s>\nThe_AT banks_NN2\nshut_VVD ._.\n</s>\n", ["The «banks» shut ."]),
    ("tagged", "a.txt", "The_DT_the banks_NNS_bank shut_VBD_shut ._SENT_.\n", ["The «banks» shut ."]),
    # Marked text.
    ("coha", "a.txt", "##400 <p> A bank @ @ @ @ @ @ @ @ @ @ fell . @!HOST Yes .\n", ["A «bank»"]),
    ("numbered", "a.txt", "1. The bank shut.\n2. It fell.\n3. A bank rose.\n", ["The «bank» shut.", "A «bank» rose."]),
    ("numbered", "a.txt", '1\t"A bank, he said.\n2\tIt fell."\n', ['"A «bank», he said.']),
    ("gutenberg", "a.txt", "A bank.\n***START OF THIS PROJECT GUTENBERG EBOOK X***\n\nProduced by A. bank\n\nThe bank.\n\n"
     "End of Project Gutenberg's X, a bank\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\nA bank.", ["The «bank»."]),
    # Subtitles.
    ("subtitles", "a.txt", SRT.format("- Where?\n- [sighs] By the...", "...bank."), ["By the «bank»."]),
    ("subtitles", "a.srt", SRT.format("The bank!", "The bank!"), ["The «bank»!"] * 2),
    ("subtitles", "a.srt", SRT.format("we saw\nthe bank", "the bank\nfall down"), ["we saw the «bank» fall down"]),
    ("subtitles", "a.vtt", "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>A bank &amp; I.\n\nNOTE a bank\n\nbank-2\n"
     "00:03.000 --> 00:04.000\nYes.\n", ["A «bank» & I."]),
    ("subtitles", "a.sbv", "0:00:01.000,0:00:02.000\nBy the\n\n0:00:02.000,0:00:03.000\nbank.\n", ["By the «bank»."]),
    # Markup.
    ("xml", "a.xml", "<r><t><x>The</x> <y>bank</y> shut<fn>A bank.</fn>.</t><t>It fell</t></r>", ["The «bank» shut."]),
    ("xml", "a.xml", "<r><item><title>A bank</title><body>The bank &amp; I &lt;b&gt;met&lt;/b&gt;.</body></item></r>",
     ["The «bank» & I met."]),
    ("html", "a.html", "<nav><a>bank</a></nav><p>The <x-y>river</x-y> <ins>bank</ins> fell.<p>Next", ["The river «bank» fell."]),
    ("html", "a.html", '<p>A bank<sup><a href="#1">1</a></sup> fell.', ["A «bank» 1 fell."]),
    ("xml", "a.xml", "<c><l><left>By the</left><kwic>bank</kwic><right>or bank.</right></l></c>", ["By the «bank» or bank."]),
    ("concordance", "a.txt", "# query: bank\ndoc#1 | a bank or <coll> bank </coll> fell\ndoc#2 | the < bank > rose\n", ["a bank or «bank» fell", "the «bank» rose"]),
    ("concordance", "a.txt", "1\te went to the bank, or that bank\ta\n2\tbank, or that bank was shut so h\ta\n3\tn a big river bank and ate his l\tb\n",
     ["e went to the «bank» , or that bank", "bank, or that «bank» was shut so h", "n a big river «bank» and ate his l"]),
    ("documents", "a.csv", "text,left,centre,right\nShe sat on the bank.,0.1,0.2,0.7\n", ["She sat on the «bank»."]),
    ("documents", "a.tsv", "year\ttext\n1\t1990\tA bank.\n2\t1991\tOh.\n", ["A «bank»."]),
    ("documents", "a.js", 'window.YTD.tweets.part0 = [{"tweet": {"full_text": "Look, the bank fell."}}]', ["Look, the «bank» fell."]),
    ("documents", "a.jsonl", '{"text": ["The ", {"text": "bank"}, " at https://a.org/bank/x @bank"]}', ["The «bank» at https://a.org/bank/x @bank"]),
    ("tagged", "a.txt", "The/at bank's/nn$ door/nn fell/vbd ./.\n", ["The «bank»'s door fell ."]),
    ("subtitles", "a.srt", SRT.format("Ann Lee: I saw the", "Ann Lee: bank today."), ["I saw the «bank» today."]),
    ("subtitles", "a.ass", "[Script Info]\nScriptType: v4.00+\n[V4+ Styles]\n[Events]\nFormat: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text\n"
     "Dialogue: 0,0:00:01.00,0:00:02.00,Default,,0,0,0,,By the\\Nbank.\n", ["By the «bank»."]),
    ("plain", "a.txt", "12 men left the bank.\n40 men came.\n", ["12 men left the «bank»."]),
    # Prose that only looks like something else.
    ("plain", "a.txt", "Dear Sir, dear Madam\n\nThe bank, I fear, is shut.\n\nYours, Ann\n", ["The «bank», I fear, is shut."]),
    ("plain", "a.txt", "\tThe bank is shut now.\n\tWe all go home today.\n", ["The «bank» is shut now."]),
    ("plain", "a.txt", "and/or he/she bank/shop in/out\n", ["and/or he/she «bank»/shop in/out"]),
    ("plain", "a.txt", "1914 saw a bank fall.\n1918 saw it rise.\n", ["1914 saw a «bank» fall."]),
    ("plain", "a.txt", "A bank if x < 5 and R&D; y > 2.", ["A «bank» if x < 5 and R&D; y > 2."]),
]  # fmt: skip


@pytest.mark.parametrize(("format", "name", "content", "expected"), SIBLINGS)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_sibling(format, name, content, expected, newline):
    table = found(name, content.replace("\n", newline))
    assert marked(table) == expected and table.attrs["formats"] == {format: [name]}
    assert marked(probekit.find(name, "bank", format=format)) == expected


def test_a_concordance_in_a_workbook_and_in_chinese():
    rows = {"左": ["他去了"], "中": ["银行"], "右": ["取钱。"], "year": [1999]}
    pd.DataFrame(rows).to_excel("a.xlsx", index=False, startrow=2)
    table = probekit.find("a.xlsx", "银行", language="zh")
    assert marked(table) == ["他去了«银行»取钱。"] and list(table.year) == ["1999"]


def test_the_user_overrules_the_format_and_the_column():
    assert marked(found("a.txt", "1\tA bank.\n2\tIt fell.\n", format="plain")) == ["1 A «bank»."]
    both = "question,answer\nWhere is the bank today?,The bank is over there.\n"
    with pytest.raises(ProbekitError, match=r"prose in several columns.*--text-column: answer"):
        found("a.csv", both)
    assert marked(found("a.csv", both, text_column="Answer")) == ["The «bank» is over there."]
    with pytest.raises(ProbekitError, match="Did you mean 'answer'"):
        found("a.csv", both, text_column="anwser")


def test_a_table_of_tokens_does_not_count_a_sentence_for_each():
    words = ["The", "old", "bank", "is", "shut", "for", "good", "now"]
    with pytest.raises(ProbekitError, match="table of tokens"):
        found("a.csv", "sentence,token\n" + "".join(f"{' '.join(words)},{word}\n" for word in words))


def test_a_lexical_sample_s_answer_is_for_its_target():
    content = """<corpus><instance id="1"><answer senseid="shore"/><context>A bank lent it.
    We sat on the <head>bank</head>.</context></instance></corpus>"""
    table = found("a.xml", content)
    assert marked(table) == ["A «bank» lent it.", "We sat on the «bank»."]
    assert list(table.answer_senseid.fillna("")) == ["", "shore"]


def test_a_large_xml_file_keeps_each_record_s_fields():
    records = (f"<rec><t>The <i>bank</i> is number {n}.</t><n>{n}</n></rec>" for n in range(6000))
    table = found("a.xml", f"<all><lang>en</lang>{''.join(records)}</all>")
    assert list(table.text) == [f"The bank is number {n}." for n in table.n] and len(table) == 6000
    assert set(table.lang) == {"en"}


def test_a_word_file_s_tables_and_tracked_changes():
    import docx
    from docx.oxml import parse_xml

    document = docx.Document()
    document.add_table(1, 1).cell(0, 0).text = "A bank."
    space = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    paragraph = document.add_paragraph("The ")._p
    paragraph.append(parse_xml(f"<w:del {space}><w:r><w:delText>shop</w:delText></w:r></w:del>"))
    paragraph.append(parse_xml(f"<w:ins {space}><w:r><w:t>bank.</w:t></w:r></w:ins>"))
    document.save("a.docx")
    assert marked(probekit.find("a.docx", "bank")) == ["A «bank».", "The «bank»."]
    with pytest.raises(ProbekitError, match="cannot be read as a Word file"):
        found("b.docx", "A bank.")


def archive(name, files):
    if name.endswith(".zip"):
        with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as packed:
            for own, content in files.items():
                packed.writestr(own, content)
        return name
    with tarfile.open(name, f"w:{name.partition('.tar')[2][1:]}") as packed:
        for own, content in files.items():
            entry = tarfile.TarInfo(own)
            entry.size = len(content)
            packed.addfile(entry, io.BytesIO(content))
    return name


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.bz2", "a.tar.xz"])
def test_an_archive_is_a_folder_and_is_never_unpacked(name):
    files = {
        "c/1900.txt": b"A bank.",
        "c/1950.txt.gz": gzip.compress(b"The bank."),
        "../2000.txt": b"My bank.",
        "README": b"No bank.",
        "__MACOSX/c/._1900.txt": b"\0",
    }
    before = {*Path().rglob("*"), Path(archive(name, files))}
    table = probekit.find(name, "bank", name_pattern="{year}")
    assert dict(zip(table.year, table.text, strict=True)) == {
        "1900": "A bank.", "1950": "The bank.", "2000": "My bank."
    }  # fmt: skip
    assert f"{name}/c/1900.txt, paragraph 1" in set(table.source) and set(Path().rglob("*")) == before


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_usages_are_written_and_read_in_each_compression(suffix):
    table = found("a.txt", "A bank.", out=f"found.csv.{suffix}")
    assert b"text,start" not in Path(f"found.csv.{suffix}").read_bytes()[:20]
    assert marked(probekit.find(f"found.csv.{suffix}")) == marked(table)


@pytest.mark.parametrize("name", ["a.xlsx.gz", "a.parquet.gz", "a.xml.gz", "a.txt.gz", "a.docx.gz"])
def test_what_unpacks_too_far_is_refused(name):
    with pytest.raises(ProbekitError, match="unpacks to over the limit"):
        found(name, gzip.compress(b"a" * 2**20) * 300)


@pytest.mark.parametrize(("suffix", "pack"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_file_that_is_cut_short_is_refused(suffix, pack):
    with pytest.raises(ProbekitError, match="cannot be read"):
        found(f"a.txt.{suffix}", pack.compress(b"A bank. " * 5000)[:-12])


def test_each_file_of_a_folder_is_read_in_its_own_encoding():
    generator, texts = random.Random(0), {}
    Path("c").mkdir()
    for number, encoding in enumerate(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"] * 4):
        texts[number] = f"A bank {''.join(generator.choices('éüñßàç', k=5))}x."
        Path(f"c/{number:02}.txt").write_bytes(texts[number].encode(encoding))
    assert list(probekit.find("c", "bank", encoding="cp1252").text) == list(texts.values())


def test_a_name_that_is_no_utf_8():
    table = found(os.fsdecode(b"c/caf\xe9.txt"), "A bank.", out="found.csv")
    assert list(table.source) == list(pd.read_csv("found.csv").source) == ["caf\\xe9.txt, paragraph 1"]

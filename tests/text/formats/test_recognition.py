"""A file is read rightly or refused, and a folder's text is read whole and once."""

# A sample file reads best on one line.
# ruff: noqa: E501

import bz2
import gzip
import io
import json
import lzma
import random
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest

import probekit
from probekit import ProbekitError
from support import CASES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SAID = "We sat on the bank of the river until the evening came."
WORDS = SAID.split()


def save(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def texts(name, content, word="bank", **options):
    save({name: content})
    return list(probekit.find(name, word, **options).text)


def each(template):
    return "".join(template.format(word) for word in WORDS)


def zipped(files):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def equiv(text, index=0):
    return f'<TextEquiv index="{index}"><Unicode>{text}</Unicode></TextEquiv>'


def page(regions):
    return f'<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15"><Page>{regions}</Page></PcGts>'


def eaf(*tiers):
    annotation = "<ANNOTATION><A><ANNOTATION_VALUE>{}</ANNOTATION_VALUE></A></ANNOTATION>"
    inner = (
        f"<TIER {attributes}>{''.join(map(annotation.format, values))}</TIER>" for attributes, values in tiers
    )
    return f"<ANNOTATION_DOCUMENT>{''.join(inner)}</ANNOTATION_DOCUMENT>"


UNKNOWN = {
    "alto.xml": "<alto><Description><note>Scanned by the bank</note></Description>" + each('<String CONTENT="{}"/>') + "</alto>",
    "attributes.xml": "<corpus><head>Made for the bank</head><s>" + each('<t word="{}"/>') + "</s></corpus>",
    "rows.xml": f'<posts><row Id="1" Body="{SAID}" /></posts>',
    "abbyy.xml": "<document><line>" + "".join(f"<charParams>{letter}</charParams>" for letter in SAID) + "</line></document>",
    "levels.xml": f"<doc><s><t>{SAID}</t>" + each("<w><t>{}</t></w>") + "</s></doc>",
    "stand-off.xml": f"<doc><raw>{SAID * 900}</raw><tokens>" + each("<token>{}</token>") * 900 + "</tokens></doc>",
    "lemmas.xml": "<root><sentence>" + each("<token><word>{0}</word><lemma>{0}</lemma></token>") + "</sentence></root>",
    "normalised.xml": f'<doc><text type="orig">{SAID.replace("v", "u")}</text><text type="norm">{SAID}</text></doc>',
    "a.flextext": f'<document><phrase><item type="txt">{SAID}</item>' + each('<word><item type="txt">{}</item></word>') + "</phrase></document>",
    "a.tmx": f'<tmx><tu><tuv xml:lang="en"><seg>{SAID}</seg></tuv><tuv xml:lang="de"><seg>Die Bank ist zu.</seg></tuv></tu></tmx>',
    "a.exb": f"<basic-transcription><tier><event>{SAID}</event></tier></basic-transcription>",
    "a.TextGrid": f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n2\n"{SAID}"\n"bank"\n',
    "toolbox.txt": f"\\ref\t1\n\\tx\t{SAID}\n\\mb\t{SAID}\n\\ft\t{SAID}\n",
    "rtf.txt": f"{{\\rtf1\\ansi {SAID}\\par}}",
    "pdf.txt": f"%PDF-1.4\n({SAID}) Tj\n",
    "Inbox": f"From ann@example.org Mon Jan  1 2001\nSubject: bank\n\n{SAID}\n> {SAID}\n",
    "mail.txt": f"From: ann@example.org\nSubject: bank\nMIME-Version: 1.0\n\n{SAID}\n",
    "references.txt": f"% Mine\n@book{{bank,\n title = {{{SAID}}}}}\n",
    "paper.ltx": f"\\documentclass{{article}}\n{SAID} % bank\n",
    "trees.txt": "(S (NP (DT The) (NN bank)) (VP (VBD shut)))\n",
    "spans.a1": "T1 Org 4 8 bank\nT2 Org 14 18 bank\n",
    "a.epub": zipped({"a.html": SAID}),
    "a.odt": zipped({"content.xml": SAID}),
    "a.sav": random.Random(0).randbytes(2000) + SAID.encode(),
}  # fmt: skip


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_kind_is_refused_with_the_formats(name):
    with pytest.raises(ProbekitError, match=rf"{name}.*conllu, documents"):
        texts(name, UNKNOWN[name])


def test_the_user_may_insist():
    assert texts("a.tmx", UNKNOWN["a.tmx"], format="xml", where="lang=en") == [SAID]


KNOWN = [
    ("a.xml", f'<!DOCTYPE r [\n<!ENTITY b "bank">\n<!ELEMENT r ANY>]>\n<r><p>{SAID.replace("bank", "&b;")}</p></r>', [SAID]),
    ("a.xml", page("<TextRegion><TextLine>" + each(f"<Word>{equiv('{}')}</Word>") + f"{equiv('A bank.', 1)}{equiv(SAID)}</TextLine>{equiv(SAID)}</TextRegion>"), [SAID]),
    ("a.xml", page("<TextRegion><TextLine>" + each(f"<Word>{equiv('{}')}</Word>") + "</TextLine></TextRegion>"), [SAID]),
    ("a.xml", page(f"<TextRegion><TextRegion><TextLine/>{equiv(SAID)}</TextRegion>{equiv(SAID)}</TextRegion>"), [SAID]),
    ("a.xml", page(f"<TableRegion><TableCell><TextLine>{equiv(SAID)}</TextLine></TableCell></TableRegion>"), [SAID]),
    ("a.xml", f"<TEI><text><u>{SAID}</u><spanGrp><span>{SAID}</span></spanGrp></text></TEI>", [SAID]),
    ("a.xml", eaf(('TIER_ID="A"', [SAID]), ('TIER_ID="B"', ["the bank"]), ('TIER_ID="w" PARENT_REF="A"', WORDS)), [SAID, "the bank"]),
    ("a.hocr", "<html><p>" + each("<span class='ocrx_word'>{}</span>") + "</p></html>", [SAID]),
    ("a.cha", "@Comment:\tbank\n*CHI:\t&-um (a)bout 0the bant [: bank] [*] (.)\n\txxx [= a bank] &=points:bank . \x151_2\x15\n%com:\ta\n\tbank\n", ["about bank ."]),
    ("a.txt", "@Begin\n*MOT:\t<a big> [//] the ba:nk@c +...\n@End\n", ["a big the bank"]),
    ("a.en", SAID, [SAID]),
    ("a.conll", "-DOCSTART- -X- -X- O\n\nThe DT B-NP O\nbank NN I-NP O\nshut VBD B-VP O\n. . O O\n", ["The bank shut ."]),
    ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nThe bank had\n500\n\n2\n00:00:09,000 --> 00:00:10,000\nA bank in\n1984\n", ["The bank had 500", "A bank in 1984"]),
    ("a.vtt", (CASES / "files" / "year.vtt").read_text(), ["The bank is shut.", "We robbed the bank in 1984", "The bank had 500"]),
    # Stories with figures.
    ("1234", "THE BANK BUYS 51,000 TONNES\n  The bank bought some 51,000 tonnes of wheat.\n", ["THE BANK BUYS 51,000 TONNES", "The bank bought some 51,000 tonnes of wheat."]),
    ("a.txt", f"{SAID}\n\nItem\tNow\nNet income per share\t12\nSales of all kinds\t14\n", [SAID]),
    # Headings that are no concordance's.
    ("a.csv", f"left,text,right\n10,{SAID},90\n", [SAID]),
    ("a.csv", f"before_tax,kind,afternoon,body\nlow,a,yes,{SAID}\n", [SAID]),
    ("a.csv", f"text,place,kind,reply\n{SAID},far from the town,walk,and so did we\n", [SAID]),
    ("a.jsonl", lines({"body": SAID, "user": {"bio": "I like to go out"}, "lang": "en", "place": {"name": "far from the town"}}), [SAID]),
    # Titles.
    ("a.jsonl", lines({"title": "My bank", "selftext": "[removed]"}), ["My bank"]),
    ("a.jsonl", lines({"title": "A bank for sale", "text": None}, {"title": "Hello", "text": SAID}), ["A bank for sale", SAID]),
    ("a.csv", f"Headline,Body\nA bank for sale,{SAID}\n", ["A bank for sale", SAID]),
    ("a.csv", f"title,body\nThe bank and I,{SAID}\nThe bank and I,It rained all day.\n", [SAID]),
    # Lists in one object.
    ("a.json", json.dumps({"name": "mine", "a": [{"text": SAID}], "b": ["We saw a bank."]}), [SAID, "We saw a bank."]),
    ("a.json", json.dumps({"text": [SAID], "about": [{"year": 1999}]}), [SAID]),
    ("a.json", json.dumps({"posts": [{"text": SAID}], "users": [{"name": "bank"}, {"name": "Ann"}]}), [SAID]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content", "expected"), KNOWN, ids=range(len(KNOWN)))
def test_a_known_kind_is_read_once(name, content, expected):
    assert texts(name, content) == expected


@pytest.mark.parametrize(
    "tiers",
    [
        [('TIER_ID="A"', [SAID]), ('TIER_ID="words"', WORDS)],
        [('TIER_ID="ref"', ["story.001"]), ('TIER_ID="tx" PARENT_REF="ref"', [SAID])],
    ],
)
def test_elan_asks_where_the_tier_of_speech_is_in_doubt(tiers):
    with pytest.raises(ProbekitError, match="Export the tier"):
        texts("a.eaf", eaf(*tiers))


def test_chat_drops_no_line_that_is_on_no_tier():
    with pytest.raises(ProbekitError, match=r"'bank \.' is on no tier"):
        texts("a.cha", "*CHI:\tby the\nbank .\n")


@pytest.mark.parametrize("name", ["links.csv", "left-right.csv"])
def test_parts_of_headings_make_no_concordance(name):
    path = CASES / "files" / name
    assert list(probekit.find(path, "bank").text) == list(pd.read_csv(path).text)


@pytest.mark.parametrize("cell", [WORDS, [WORDS, ["Yes"]], [{"text": word} for word in WORDS]])
def test_a_list_of_tokens_is_a_sentence(cell):
    frame = pd.DataFrame({"tokens": [cell]})
    frame.to_parquet("a.parquet")
    for source in (frame, "a.parquet", pd.read_parquet("a.parquet")):
        assert list(probekit.find(source, "bank", text_column="tokens").text) == [SAID]


def test_a_list_of_tokens_that_was_printed_into_a_cell():
    assert texts("a.csv", f'id,tokens\n1,"{WORDS}"\n', text_column="tokens") == [SAID]


@pytest.mark.parametrize("row", [str, lambda text: {"text": text}])
def test_each_list_of_an_object_is_read_with_its_key(row):
    save({"a.json": json.dumps({"y1990": [row(SAID)], "y2020": [row("The bank is shut.")]})})
    assert list(probekit.find("a.json", "bank").key) == ["y1990", "y2020"]


def test_lists_of_different_kinds_are_refused():
    with pytest.raises(ProbekitError, match="posts, comments"):
        texts("a.json", json.dumps({"posts": [{"text": SAID}], "comments": [{"body": SAID}]}))


def test_json_past_its_limit_is_refused_unread():
    with Path("a.json").open("wb") as stream:
        stream.write(b"[" + b'{"text": "A bank."},\n' * 200_000)
        stream.truncate(501_000_000)
    with pytest.raises(ProbekitError, match="500 MB"):
        probekit.find("a.json", "bank")


def test_feather_and_a_dataset_with_splits():
    table = pa.table({"text": [SAID]})
    table.to_pandas().to_feather("a.feather")
    assert list(probekit.find("a.feather", "bank").text) == [SAID]
    with pa.ipc.new_stream(stream := io.BytesIO(), table.schema) as writer:
        writer.write(table)
    save({"d/dataset_dict.json": '{"splits": ["train", "test"]}', "d/test/cache-1a.arrow": stream.getvalue()})
    for split in ("train", "test"):
        about = '{"description": "All about the bank."}'
        save({f"d/{split}/data-0.arrow": stream.getvalue(), f"d/{split}/dataset_info.json": about})
    assert list(probekit.find("d", "bank", name_pattern="{split}/*").split) == ["test", "train"]


def test_all_of_a_folder_s_text_is_read_and_nothing_else():
    save({
        "c/a.txt": SAID,
        "c/a.html": "<p>The bank raised its rate on Monday, as all had expected.</p>",
        "c/a.csv": "id,body\n1,My bank charges a fee for every cheque that I write.\n",
        "c/more.zip": zipped({"b.txt": "Willows grew along the bank of the little stream."}),
        "c/index.csv": "file,summary\na.txt,A day on the bank of a river\n",
        "c/a.json": '{"title": "A day on the bank of a river"}',
        "c/counts.tsv": "form\tn\nbank\t3\n",
        "c/scan.pdf": "%PDF bank",
        "c/empty.xml": "",
        "c/topics.txt": "c/a.txt bank\nb.txt bank\nscan.pdf bank\n",
    })  # fmt: skip
    for _ in range(2):
        table = probekit.find("c", "bank", out="c/hits.csv")
        assert [source.partition(",")[0] for source in table.source] == [
            "c/a.csv", "c/a.html", "c/a.txt", "c/more.zip/b.txt"
        ]  # fmt: skip
    assert len(probekit.find("c", "bank", text_column="body")) == 4


@pytest.mark.parametrize(
    "twin",
    [
        {"c/web/one.html": f"<h1>One</h1><p>{SAID}</p>"},
        {"c/all.csv": f"text\n{SAID}\nThe bank raised its rate on Monday.\n"},
        {"c/a.vert": "\n".join(WORDS)},
    ],
)
def test_one_text_in_two_formats_is_a_question(twin):
    save({"c/a.txt": SAID} | twin)
    with pytest.raises(ProbekitError, match=r"one text.*--format"):
        probekit.find("c", "bank")
    assert list(probekit.find("c", "bank", format="plain").text) == [SAID]


def test_tagged_files_beside_untagged_ones():
    tagged = "The/at bank/nn fell/vbd ./.\nWe/ppss bank/vb here/rb ./.\n"
    save({"c/ca01": tagged, "c/CONTENTS": "They bank on a bank."})
    assert len(probekit.find("c", "bank.v")) == 1
    save({"c/notes": "They bank on a bank."})
    assert len(probekit.find("c", "bank", format="tagged")) == 2


@pytest.mark.parametrize("others", [{}, {"c/b.xml": f"<r><p>{SAID}</p></r>"}])
def test_a_folder_of_an_unknown_kind_is_refused(others):
    save({"c/a.xml": UNKNOWN["alto.xml"]} | others)
    with pytest.raises(ProbekitError, match=r"a\.xml.*conllu"):
        probekit.find("c", "bank")


def test_all_that_word_shows():
    import docx
    from docx.opc.packuri import PackURI
    from docx.opc.part import Part
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    assert len(probekit.find(CASES / "files" / "wrappers.docx", "Boston")) == 6
    run = '<w:r><w:t xml:space="preserve">{}</w:t></w:r>'.format
    box = f"<w:txbxContent><w:p>{run('A bank in a box.')}</w:p></w:txbxContent>"
    inside = (
        f"{run('The ')}<w:r><w:instrText>REF bank</w:instrText></w:r><w:moveFrom>{run('bank ')}</w:moveFrom>"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t>bank</w:t></w:r>"
        f'<w:r><mc:AlternateContent xmlns:mc="mc"><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></w:r>'
        f"<w:customXml><w:moveTo>{run('bank.')}</w:moveTo></w:customXml>"
    )
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('A bank below.')}</w:p></w:footnote></w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), "application/xml", notes.encode())
    document.part.relate_to(part, docx.opc.constants.RELATIONSHIP_TYPE.FOOTNOTES)
    document.save("a.docx")
    assert list(probekit.find("a.docx", "bank").text) == ["The bank.", "A bank in a box.", "A bank below."]


def tar():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for number in range(10):
            entry = tarfile.TarInfo(f"{number}.txt")
            entry.size = len(SAID)
            archive.addfile(entry, io.BytesIO(SAID.encode()))
    return packed.getvalue()


def overwritten(content, at, by=b"damage"):
    return content[:at] + by + content[at + len(by) :]


def damaged():
    whole, text = tar(), SAID.encode()
    with pa.CompressedOutputStream(zstd := pa.BufferOutputStream(), "zstd") as stream:
        stream.write(text * 20_000)
    return {
        "at-a-header.tar": whole[:4096],
        "in-a-header.tar": whole[:4200],
        "in-a-file.tar": whole[:4620],
        "header.tar": overwritten(whole, 4096),
        "blanked.tar": overwritten(whole, 4096, bytes(512)),
        "short-inside.tar.gz": gzip.compress(whole[:4096]),
        "short.tar.gz": gzip.compress(whole)[:-6],
        "short.zip": zipped({"a.txt": SAID})[:-30],
        "content.zip": overwritten(zipped({"a.txt": SAID}), 70),
        "short.txt.zst": zstd.getvalue().to_pybytes()[:-4],
        "second.txt.gz": gzip.compress(text) + overwritten(gzip.compress(text), 0),
        "second.txt.bz2": bz2.compress(text) + overwritten(bz2.compress(text), 20),
        "second.txt.xz": lzma.compress(text) + overwritten(lzma.compress(text), 20),
    }


@pytest.mark.parametrize("name", damaged())
def test_a_damaged_archive_is_refused(name):
    with pytest.raises(ProbekitError, match=f"{name}.* cannot be read"):
        texts(name, damaged()[name])

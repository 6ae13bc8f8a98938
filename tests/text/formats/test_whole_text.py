"""No text is lost or counted twice through links, nesting, notes or the breaks of print."""

# A sample file reads best on one line.
# ruff: noqa: E501

import json
from pathlib import Path

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import probekit
from probekit import ProbekitError

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ONE, TWO, THREE = (
    "The old harbour was full of ships that winter.",
    "We walked down to the harbour after the rain.",
    "Nobody could remember a harbour so quiet.",
)
WHOLE = "We came to the harbour at dawn."


def save(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
    return name


def texts(path, **options):
    return list(probekit.find(path, "harbour", **options).text)


def tei(body, more=""):
    return f"<TEI><text><body>{body}</body></text>{more}</TEI>"


def word_file(*paragraphs):
    document = docx.Document()
    for at, inside in enumerate(paragraphs):
        document.element.body.insert(at, parse_xml(f"<w:p {nsdecls('w')}>{inside}</w:p>"))
    document.save("a.docx")
    return "a.docx"


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_links_are_followed_and_each_file_is_read_once():
    save("c/old/a.txt", ONE)
    save("elsewhere/b.txt", TWO)
    save("outside.txt", THREE)
    links = {"c/more": "../elsewhere", "c/latest": "old", "c/a.txt": "old/a.txt", "c/up": "..", "elsewhere/back": "../c", "c/gone": "gone"}  # fmt: skip
    for link, target in links.items():
        Path(link).symlink_to(target)
    found = probekit.find("c", "harbour")
    assert list(found.source) == ["c/more/b.txt, paragraph 1", "c/old/a.txt, paragraph 1"]
    assert "gone is a link to nothing" in " ".join(found.attrs["notes"])


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ([{"text": ONE, "replies": [{"text": TWO, "replies": [{"Text": THREE}]}]}], [ONE, TWO, THREE]),
        ({"title": "A winter", "text": ONE, "comments": [{"text": TWO}]}, [ONE, TWO]),
        ([{"body": ONE, "replies": {"data": {"children": [{"data": {"body": TWO}}]}}}], [ONE, TWO]),
        ([{"thread": 1, "posts": [{"text": ONE}, {"text": TWO}]}], [ONE, TWO]),
        ({"1990": {"letters": [ONE]}, "2020": {"letters": [TWO]}, "other": [THREE]}, [ONE, TWO, THREE]),
        ({"segments": [{"start": 0, "end": 2, "text": ONE, "words": [{"word": "harbour"}]}], "word_segments": [{"word": "harbour"}]}, [ONE]),
        ({"segments": [{"start": 0.5, "end": 2.25, "text": ONE}]}, [ONE]),
        # These only repeat the text, or are no prose.
        ({"text": f"{ONE} {TWO}", "segments": [{"text": ONE}, {"text": f" {TWO}"}]}, [ONE, TWO]),
        ([{"text": ONE, "entities": [{"text": "old harbour"}], "user": {"tags": [{"text": "Harbour"}]}}], [ONE]),
    ],
)  # fmt: skip
def test_nested_prose_is_read_once(content, expected):
    assert texts(save("a.json", content)) == expected


def test_a_reply_has_its_own_metadata_and_inherits_the_rest():
    save(
        "a.jsonl", {"forum": "sea", "author": "Ann", "text": ONE, "replies": [{"author": "Bob", "text": TWO}]}
    )
    found = probekit.find("a.jsonl", "harbour", where="forum=sea")
    assert list(found.author) == ["Ann", "Bob"] and "replies" not in found


def test_nested_prose_of_another_kind_is_named():
    found = probekit.find(save("a.jsonl", {"text": ONE, "comments": [{"body": TWO}]}), "harbour")
    assert list(found.text) == [ONE] and "'comments' is not read" in " ".join(found.attrs["notes"])


def test_one_text_in_two_lists_is_refused():
    with pytest.raises(ProbekitError, match="paragraphs and sentences"):
        texts(
            save(
                "a.json",
                {"paragraphs": [{"text": f"{ONE} {TWO}"}], "sentences": [{"text": ONE}, {"text": TWO}]},
            )
        )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.xml", tei(f"<entry><form><orth>harbour</orth></form><sense><cit><quote>{TWO}</quote></cit></sense></entry>")),
        ("d.lift", f"<lift><entry><sense><example><form><text>{TWO}</text></form></example></sense></entry></lift>"),
        ("d.xml", f"<LexicalResource><Lexicon><Synset><Example>{TWO}</Example></Synset></Lexicon></LexicalResource>"),
        ("d.xml", f"<entry><headword>harbour</headword><sense><example><text>{TWO}</text></example></sense></entry>"),
        ("d.json", {"entries": [{"headword": "harbour", "senses": [{"examples": [{"text": TWO}]}]}]}),
    ],
)  # fmt: skip
def test_a_dictionary_is_no_part_of_a_folder_s_text(name, content):
    save("c/a.xml", tei(f"<p>{ONE}</p>"))
    save(f"c/{name}", content)
    assert texts("c") == [ONE]


ITEM = "<item><description>{0}</description><content:encoded><![CDATA[<p>{0}</p><p>{1}</p>]]></content:encoded></item>"
PAGE = "<surface><line>We came to the har-</line><line>bour at dawn.</line></surface>"
MARKED = [
    ("a.xml", f"<rss>{ITEM.format(ONE, TWO)}{ITEM.format(THREE, 'It rained on all the days of that week.')}</rss>", [ONE, TWO, THREE]),
    # Notes and their numbers.
    ("a.xml", tei('<p>A harbour<ref type="noteAnchor">a</ref> lay there.</p>'), ["A harbour a lay there."]),
    ("a.xml", tei('<p>A harbour<hi rend="sup">2</hi>, we said.</p>'), ["A harbour 2, we said."]),
    ("a.xml", tei('<p><hi rend="superscript">2</hi>Harbour of the 1<hi rend="sup">st</hi>.</p>'), ["2 Harbour of the 1st."]),
    ("a.xml", tei("<p>We came to the harbour<note>A note.</note>at dawn.</p>"), [WHOLE]),
    ("a.xml", tei("<p>We came to the har<note>A note.</note>bour at dawn<note>More.</note>.</p>"), [WHOLE]),
    ("a.xml", "<r><p>We came to the harbour<fn>A note.</fn>at dawn.</p></r>", [WHOLE]),
    # Broken words.
    ("a.xml", tei("<p>We came to the har∣bour at dawn.</p>"), [WHOLE]),
    ("a.xml", tei("<p>We came to the har-</p><pb/><p>bour at dawn.</p>"), [WHOLE]),
    ("a.xml", tei('<u who="A">We came to the har-</u><u who="B">bour is no harbour.</u>'), ["bour is no harbour."]),
    ("a.xml", tei("", f"<sourceDoc>{PAGE}</sourceDoc>"), [WHOLE]),
    ("a.xml", tei(f"<p>{WHOLE}</p>", f"<sourceDoc>{PAGE}</sourceDoc>"), [WHOLE]),
    ("a.xml", '<par><line y="1"><f>We came to the har-</f></line><line y="2"><f>bour at dawn.</f></line></par>', [WHOLE]),
    ("a.txt", "We came to the har-\n\n12\n\nbour at dawn.\n", [WHOLE]),
    ("a.txt", "We came to the har-\n[Pg 12]\nbour at dawn.\n", [WHOLE]),
    ("a.html", '<p>We came to the har<span class="pagenum">[Pg 12]</span>bour<span class="pagenum">13</span>at dawn.</p>', [WHOLE]),
    ("a.html", "<p>We came to the har-</p><p>bour at dawn.</p>", [WHOLE]),
    ("a.csv", "year,text\n1900,We came to the_x000D_harbour at dawn.\n", [WHOLE]),
    # Hidden text.
    ("a.html", f'<div hidden><div>{TWO}</div>{TWO}</div><p style="display: none">{THREE}</p><p>{ONE}</p>', [ONE]),
    ("a.html", f'<body hidden><input hidden><img style="display:none"><ul><li hidden>{TWO}<li>{ONE}<li hidden>{TWO}</ul>{THREE}', [ONE, THREE]),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content", "expected"), MARKED, ids=range(len(MARKED)))
def test_marked_text(name, content, expected):
    assert texts(save(name, content)) == expected


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        ([run("A harbour") + run("1", '<w:vertAlign w:val="superscript"/>') + run(" lay there.")], "A harbour 1 lay there."),
        ([run("We came to the har-") + "<w:r><w:br/></w:r>" + run("bour at dawn.")], WHOLE),
        ([run("We came to the har-"), "", run("bour at dawn.")], WHOLE),
        (['<w:pPr><w:framePr w:dropCap="drop"/></w:pPr>' + run("H"), run("arbours froze.")], "Harbours froze."),
    ],
)  # fmt: skip
def test_a_word_file_s_words_are_whole(paragraphs, expected):
    assert texts(word_file(*paragraphs)) == [expected]


def test_a_word_file_with_embedded_text_is_refused():
    with pytest.raises(ProbekitError, match="embedded file"):
        texts(word_file(run(ONE), "<w:altChunk/>"))


def test_conllu_with_faulty_ids_loses_no_word():
    tokens = [("1-2", "At"), ("1", "a"), ("3", "t"), ("4", "our"), ("4", "harbour")]
    assert texts(save("a.conllu", "".join(f"{id}\t{form}" + "\t_" * 8 + "\n" for id, form in tokens))) == [
        "At our harbour"
    ]


TIER = '<TIER TIER_ID="{}"><ANNOTATION_VALUE>{}</ANNOTATION_VALUE></TIER>'
REGION = '<TextRegion id="{}"><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextRegion>'
TOKENS = '<{0} id="{1}">\nThe\tDT\nharbour\tNN\n{1}\tVBD\n.\tSENT\n</{0}>\n'
DOCUMENTS = [
    ("a.cha", f"@Begin\n*CHI:\t{ONE}\n*MOT:\t{TWO}\n", 1),
    ("a.eaf", f"<ANNOTATION_DOCUMENT>{TIER.format('A', ONE)}{TIER.format('B', TWO)}</ANNOTATION_DOCUMENT>", 1),
    ("a.xml", f"<PcGts><Page>{REGION.format('r1', ONE)}{REGION.format('r2', TWO)}</Page></PcGts>", 1),
    ("a.srt", f"1\n00:00:01,000 --> 00:00:02,000\n{ONE}\n\n2\n00:00:09,000 --> 00:00:10,000\n{TWO}\n", 1),
    ("a.xml", tei(f'<u xml:id="u1">{ONE}</u><sp xml:id="s1"><p>{TWO}</p></sp>'), 1),
    ("a.xml", f'<r><turn id="1">{ONE}</turn><turn id="2">{TWO}</turn></r>', 1),
    ("a.vrt", TOKENS.format("u", "froze") + TOKENS.format("u", "shut"), 1),
    ("a.csv", "left,node,right\nby the old,harbour,in the sun\nwe saw a,harbour,far away\n", 1),
    ("a.json", [{"start": 0.5, "end": 2, "text": ONE}, {"start": 2.5, "end": 4, "text": TWO}], 1),
    ("a.json", [{"text": ONE, "replies": [{"text": TWO}]}], 1),
    ("a.csv", "file,left,node,right\nx,by the old,harbour,in the sun\ny,we saw a,harbour,far away\n", 2),
    ("a.csv", f"year,text\n1,{ONE}\n2,{TWO}\n", 2),
    ("a.xml", f'<r><article id="1">{ONE}</article><article id="2">{TWO}</article></r>', 2),
    ("a.vrt", TOKENS.format("doc", "froze") + TOKENS.format("doc", "shut"), 2),
]  # fmt: skip


@pytest.mark.parametrize(("name", "content", "count"), DOCUMENTS, ids=range(len(DOCUMENTS)))
def test_the_file_is_the_document_unless_it_names_its_documents(name, content, count):
    probekit.find(save(name, content), "harbour", out="found.csv")
    for corpus in (probekit.corpus_of(name).but(words=["harbour"]), probekit.corpus_of("found.csv")):
        documents = [
            usage.meta.get("document") or usage.origin.document for usage in corpus.component.usages()
        ]
        assert (len(documents), len(set(documents))) == (2, count)


def test_two_saved_files_may_have_the_same_ids():
    for name, text in (("old", ONE), ("new", ONE.replace("winter", "summer"))):
        probekit.find(save(f"{name}/a.txt", text), "harbour", out=f"{name}.csv")
    usages = probekit.corpus_of(["old.csv", "new.csv"]).component.usages()
    assert len({usage.id for usage in usages}) == len(usages) == 2

"""Dictionaries as tables, and in each format's own published files."""

import gzip
import json
import tracemalloc
from pathlib import Path

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from probekit.notes import Notes
from probekit.readers import inventory
from probekit.usage import Gloss
from support import ROOT

CLEAN = "word,sense,definition,example\nbank,1,land by a river,Two banks fell.\nbank,2,a lender,\n"


def opened(path, words=None, language="en"):
    """By word and sense: its definition, and its examples' forms. Then the notes."""
    with Notes().collecting() as notes:
        examples = probekit.open_senses(Path(path), words, "utf-8", language)
    senses = {}
    for row in examples.rows:
        senses.setdefault((row.key, row.sense), []).append(
            row.definition if isinstance(row, Gloss) else row.form
        )
    return senses, " ".join(notes)


def typed(text, name="d.csv", **options):
    Path(name).write_text(text, encoding="utf-8")
    return opened(name, **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "My dictionary\n\nWord;Sense;Definition;Examples\n"
        "bank;1;land by a river;Two banks fell.\n;2;a lender;NA\n",
        "word\tsense\tdefinition\texample 1\texample 2\n"
        "bank\t1\tland by a river\t\tTwo banks fell.\nbank\t2\ta lender\n",
        "word,sense,definition,text\nbank,1,land by a river,\nbank,2,a lender,\nbank,1,,Two banks fell.\n",
        "word,sense,definition,text\nbank,1,land by a river,Two banks fell.\nbank,2,a lender,\n",
        '{"word": "bank", "sense": 1, "definition": "land by a river", "examples": ["Two banks fell."]}\n'
        '{"word": "bank", "sense": 2, "definition": "a lender"}\n',
    ],
)
def test_a_table_as_people_type_it(text):
    assert typed(text)[0] == {("bank", "1"): ["land by a river", "banks"], ("bank", "2"): ["a lender"]}


def test_examples_are_searched_and_those_without_the_word_are_told():
    senses, notes = typed("word,definition,examples\nbank,a lender,A bank is a bank. | Rob a ~. | A shop.\n")
    assert (
        senses == {("bank", "a lender"): ["a lender", "bank", "bank"]}
        and "(1 in all), such as 'A shop.'" in notes
    )


def test_parts_of_speech_are_kept_only_if_all_of_a_word_s_are_understood():
    rows = "bank,Noun,1,a lender\nbank,v.,1,to tilt\nbanco,sustantivo,1,asiento\nbanco,verbo,1,yo banco\n"
    expected = [("bank.n", "1"), ("bank.v", "1"), ("banco", "sustantivo 1"), ("banco", "verbo 1")]
    assert list(typed(f"word,pos,sense,definition\n{rows}")[0]) == expected


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("bank,1,a shore\nbank,1,a lender\n", "row 3: bank already has a sense '1'"),
        ("bank,1,a shore\nbank,2,\n", "row 3: the sense '2' of bank has no definition and no example"),
        ("bank,1,a shore\nbank,,\n", "row 3: 'bank' has no sense and no definition"),
        ("plant,1,a factory\n", "no senses for any of the words asked for"),
        (",1,a shore\n", "'word' is empty"),
    ],
)
def test_a_table_s_faults_are_named(rows, fault):
    with pytest.raises(ProbekitError, match=fault):
        typed(f"word,sense,definition\n{rows}", words=["bank"])


def test_a_large_dictionary_needs_its_words_named(monkeypatch):
    monkeypatch.setattr(inventory, "MAX_WORDS_UNASKED", 1)
    with pytest.raises(ProbekitError, match="Name those to tag"):
        typed(CLEAN + "plant,1,a factory,\n")
    assert list(opened("d.csv", ["Plant"])[0]) == [("plant", "1")]


@pytest.fixture
def formats(shared):
    return shared / "formats" / "dictionaries"


def test_wordnet(shared):
    senses, _ = opened("WordNet", ["bank"])
    assert [sum(word == name for word, _ in senses) for name in ("bank.n", "bank.v")] == [10, 8]
    assert senses["bank.n", "bank%1:17:01::"][0].startswith("sloping land")
    with pytest.raises(ProbekitError, match="name the words"):
        opened("wordnet")


def test_kaikki(formats):
    path = formats / "kaikki" / "fr-fr-extract.jsonl"
    senses, _ = opened(path, ["manger", "arrive"], "fr")
    assert {word for word, _ in senses} == {"manger.v"} and len(senses) == 11
    assert senses["manger.v", "1"][:3] == [
        "Mâcher et avaler un aliment dans le but de se nourrir.",
        "Mangez",
        "en mangeant",
    ]
    Path("packed.gz").write_bytes(gzip.compress((formats / "kaikki" / "de-en-extract.jsonl").read_bytes()))
    assert list(opened("packed.gz", ["Base"], "de")[0]) == [("Base.n", number) for number in "123"]
    with pytest.raises(ProbekitError, match="for the language 'fr' are not used"):
        opened(path, ["manger"])


def test_lift(formats):
    senses, _ = opened(formats / "lift" / "subsenses.lift")
    assert list(senses) == [("opon.n", f"opon_{name}") for name in ("1a", "1b", "2")]
    assert senses["opon.n", "opon_1b"] == ["ancestor, descendent"]
    assert ["B Word"] in opened(formats / "lift" / "AllFLExFields.lift", language="th")[0].values()
    assert len(opened(formats / "lift" / "sample.0.13.lift")[0]) == 12


def test_tei_lex0(formats):
    senses, notes = opened(formats / "tei_lex0" / "examples.xml")
    assert senses["aid", "ED.aid_n.2"] == ["thing which helps you to do something", "aids"]
    assert senses["in aid of", "ED.aid_n.1.in_aid_of.1"] == ["in order to help", "in aid of", "in aid of"]
    assert senses["aid", "aid.1"] == ["aider; assister; secourir"] and "no definition and no example" in notes


@pytest.mark.parametrize("suffix", ["json", "xml"])
def test_dmlex(formats, suffix):
    assert opened(formats / "dmlex" / f"0.{suffix}")[0] == {
        ("abandon.v", "abandon-verb-1"): ["to suddenly leave a place or a person", "abandoned", "Abandon"],
        ("abandon.v", "abandon-verb-2"): ["to stop supporting an idea", "abandoned"],
    }
    for number in range(1, 8):
        with pytest.raises(ProbekitError, match="has no senses for any word"):
            opened(formats / "dmlex" / f"{number}.{suffix}")


def test_wn_lmf(formats):
    senses, _ = opened(formats / "wn_lmf" / "mini-lmf-1.0.xml", ["information"])
    assert senses == {
        ("information.n", "test-en-information-n-0001-01"): ["something that informs", "information"]
    }


def lift(entries):
    form = "<entry><lexical-unit><form><text>{}</text></form></lexical-unit>{}</entry>"
    sense = '<sense id="{}"><gloss><text>a gloss</text></gloss></sense>'
    return (
        f"<lift>{''.join(form.format(word, ''.join(map(sense.format, ids))) for word, ids in entries)}</lift>"
    )


def test_a_damaged_file_or_a_repeated_id_is_named():
    for text, fault in (
        (lift([("bank", "ab")])[:-9], "not well-formed XML"),
        (lift([("bank", "aa")]), "two senses 'a' of bank"),
        ("<lift>" + "<a>" * 200, "nests its elements"),
        ('{"langCode": "en", "entries": [{"headword": "bank", "senses": [', "not valid DMLex"),
        ('{"word": "bank", "lang_code": "en", "senses": [1]}\n', "row 1, is not a Wiktextract"),
    ):
        with pytest.raises(ProbekitError, match=fault):
            typed(text, "dictionary")


@pytest.mark.parametrize("format", ["lift", "dmlex", "kaikki", "table"])
def test_memory_does_not_follow_the_dictionary(format):
    def peak(count):
        words = [*(f"w{number}" for number in range(count)), "bank"]
        sense = {"definitions": [{"text": "a gloss"}], "glosses": ["a gloss"]}
        text = {
            "lift": lambda: lift((word, "a") for word in words),
            "dmlex": lambda: json.dumps(
                {"entries": [{"headword": word, "senses": [sense]} for word in words]}
            ),
            "kaikki": lambda: "\n".join(json.dumps({"word": word, "senses": [sense]}) for word in words),
            "table": lambda: pd.DataFrame({"word": words, "definition": "a gloss"}).to_csv(index=False),
        }
        Path("large").write_text(text[format]())
        tracemalloc.start()
        assert len(opened("large", ["bank"])[0]) == 1
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    peak(1)
    assert peak(6000) < peak(3000) + 100_000


CASES = ROOT / "tests/cases/dictionaries"
FIRM, SIDE = "a firm that keeps money", "the side of a river"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("freedict.tei", {("spring", "1"): ["printemps"], ("spring", "2"): ["ressort"]}),
        (
            "related-entries.xml",
            {
                ("bank", "1"): ["a firm"],
                ("bank holiday", "1"): ["a public holiday"],
                ("break the bank", "1"): ["cost too much"],
            },
        ),
        ("two-languages.xml", {("gift", "1"): ["present"]}),
        ("one-indicator.json", {("bank", "b1"): ["a firm"], ("bank", "b2"): ["its building"]}),
        ("redirect.jsonl", {("bank.n", "1"): ["a firm"], ("bank.n", "2"): ["river side"]}),
        ("headings.csv", {("bank.n", "1"): [FIRM], ("bank.n", "2"): [SIDE]}),
        ("example-heading.csv", {("bank", "1"): [FIRM, "bank"], ("bank", "2"): [SIDE, "bank"]}),
        ("homographs.csv", {("bank", "money"): [FIRM], ("bank", "river"): [SIDE]}),
        ("more-examples.csv", {("bank", "1"): [FIRM, "bank", "bank"], ("bank", "2"): [SIDE, "bank"]}),
    ],
)
def test_a_case(name, expected):
    assert opened(CASES / name)[0] == expected


def in_format(format, entries):
    """A dictionary of (word, language, definition). DMLex has one language, which is the first entry's."""

    def joined(template):
        return "".join(template.format(*entry, at=at) for at, entry in enumerate(entries))

    objects = [{"headword": word, "senses": [{"definitions": [{"text": text}]}]} for word, _, text in entries]
    return {
        "table": "Lemma,Language,Meaning\n" + joined("{0},{1},{2}\n"),
        "jsonl": joined('{{"headword": "{0}", "lang_code": "{1}", "definition": "{2}"}}\n'),
        "kaikki": joined('{{"word": "{0}", "lang_code": "{1}", "senses": [{{"glosses": ["{2}"]}}]}}\n'),
        "tei": "<TEI>{}</TEI>".format(
            joined('<div xml:lang="{1}"><entry><form><orth>{0}</orth></form><def>{2}</def></entry></div>')
        ),
        "lift": "<lift>{}</lift>".format(
            joined(
                '<entry><lexical-unit><form lang="{1}"><text>{0}</text></form></lexical-unit>'
                '<sense><gloss lang="en"><text>{2}</text></gloss></sense></entry>'
            )
        ),
        "lmf": "<LexicalResource>{}</LexicalResource>".format(
            joined(
                '<Lexicon language="{1}"><LexicalEntry><Lemma writtenForm="{0}"/><Sense synset="s{at}"/>'
                '</LexicalEntry><Synset id="s{at}"><Definition>{2}</Definition></Synset></Lexicon>'
            )
        ),
        "dmlex.json": json.dumps({"entries": objects, "langCode": entries[0][1]}),
        "dmlex.xml": '<lexicographicResource langCode="{}">{}</lexicographicResource>'.format(
            entries[0][1],
            joined(
                "<entry><headword>{0}</headword><sense><definition><text>{2}</text></definition></sense></entry>"
            ),
        ),
    }[format]


FORMATS = ["table", "jsonl", "kaikki", "tei", "lift", "lmf", "dmlex.json", "dmlex.xml"]


def defined(text, **options):
    return [(word, definition) for (word, _), (definition, *_) in typed(text, "d", **options)[0].items()]


@pytest.mark.parametrize("format", FORMATS)
def test_the_entry_s_language_counts(format):
    for code in ("de", "deu", "de-CH", "German"):
        text = in_format(format, [("Gift", code, "poison")])
        assert defined(text, language="de") == [("Gift", "poison")]
        with pytest.raises(ProbekitError, match=f"language '{code}' are not used"):
            typed(text, "d", words=["gift"])
    assert defined(in_format(format, [("gift", "und", "present")])) == [("gift", "present")]
    if not format.startswith("dmlex"):
        both = in_format(format, [("Gift", "de", "poison"), ("gift", "eng", "present")])
        assert defined(both) == [("gift", "present")]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("words", [None, ["bank"]])
def test_homographs_are_one_word_in_each_format(format, words):
    text = in_format(format, [("bank¹", "en", "firm"), (" bank² ", "en", "side")])
    assert defined(text, words=words) == [("bank", "firm"), ("bank", "side")]


@pytest.mark.parametrize(
    "pair",
    ["¹go ²go", "go₁ go₂", "go1 go2", "go~1 go~2", "go~(1) go~(2)", "go[1] go[2]", "go#1 go#2", "go_1 go_2",
     "go~I go~II", "1.~go 2.~go", "1go 2go", "go.1 go.2"],
)  # fmt: skip
def test_homograph_numbers_in_any_spelling(pair):
    first, second = (word.replace("~", " ") for word in pair.split())
    senses, _ = typed(f"word,sense,definition\n{first},1,move\n,2,work\n{second},1,a game\n", words=["go"])
    one, two = ("I", "II") if "I" in pair else "12"
    assert senses == {
        ("go", f"{one}.1"): ["move"],
        ("go", f"{one}.2"): ["work"],
        ("go", f"{two}.1"): ["a game"],
    }


def test_a_word_may_have_a_number_of_its_own():
    words = ["B1", "B2", "m²", "CO₂", "mp3", "mp4", "catch-22", "World War I", "World War II", "3D", "Iris"]
    words += ["type", "type 1", "type 2"]
    text = "word,definition\n" + "".join(f"{word},a thing\n" for word in words)
    assert [word for word, _ in defined(text)] == words
    assert defined(text, words=["type"]) == [("type", "a thing")]
    shown = "word,sense,text\nphase 1,a,In phase 1.\nphase 2,a,In phase 2.\n"
    assert list(typed(shown)[0]) == [("phase 1", "a"), ("phase 2", "a")]


def test_columns_for_homographs_and_subentries():
    senses, notes = typed(
        "Headword,Homograph,Sub-entry,Sense no.,Gloss,Etymology,Example 1\n"
        "bank,1,,1,firm,Italian,\n,,~ holiday,1,day off,,\n,,,,,,On a bank holiday.\nbank,2,,1,side,,\n"
    )
    assert senses == {
        ("bank", "1.1"): ["firm"],
        ("bank holiday", "1"): ["day off", "bank holiday"],
        ("bank", "2.1"): ["side"],
    }
    assert "not used: etymology." in notes
    assert "not used: meaning." in typed("word,sense,text,year,Meaning\nbank,1,A bank.,1990,firm\n")[1]


def test_a_related_entry_of_tei_p5():
    related = '<re><form type="infl"><orth>{}</orth></form><cit type="trans"><quote>{}</quote></cit></re>'
    inner = related.format("<oRef/> holiday", "jour férié") + related.format("river ~", "rive")
    text = f"<entry><form><orth>bank</orth></form><hom><sense><def>firm</def>{inner}</sense></hom></entry>"
    assert defined(text) == [("bank", "firm"), ("bank holiday", "jour férié"), ("river bank", "rive")]


def test_homographs_with_one_label_go_by_their_ids():
    entry = '<entry><form><orth>bank</orth></form><sense xml:id="e{}.1" n="1"><def>a</def></sense></entry>'
    senses, _ = typed(f"<TEI>{entry.format(1)}{entry.format(2)}</TEI>", "d")
    assert list(senses) == [("bank", "e1.1"), ("bank", "e2.1")]


@pytest.mark.parametrize(
    ("word", "language", "text", "bold", "form"),
    [
        ("ausmachen", "de", "Er hat das Licht ausgemacht.", ["hat", "ausgemacht"], "ausgemacht"),
        ("ausmachen", "de", "Er macht das Licht aus.", ["macht", "aus"], "macht … aus"),
        ("manger", "fr", "Ils auront tout mangé.", ["auront", "mangé"], "mangé"),
        ("bring", "en", "To brynge it.", ["brynge"], "brynge"),
    ],
)
def test_of_several_marks_the_headword_s_form_is_the_target(word, language, text, bold, form):
    spans = [(text.index(part), text.index(part) + len(part)) for part in bold]
    example = {"text": text, "bold_text_offsets": spans}
    example["headwordMarkers"] = [{"startIndex": start, "endIndex": end} for start, end in spans]
    quote = text
    for part in reversed(bold):
        quote = quote.replace(f" {part}", f" <oRef>{part}</oRef>")
    for content in (
        json.dumps({"word": word, "lang_code": language, "senses": [{"examples": [example]}]}),
        json.dumps({"headword": word, "senses": [{"examples": [example]}]}),
        f'<entry><form><orth>{word}</orth></form><cit type="example"><quote>{quote}</quote></cit></entry>',
    ):
        Path("d").write_text(content, encoding="utf-8")
        assert [row.shown_form for row in probekit.open_senses(Path("d"), None, "utf-8", language).rows] == [
            form
        ]


def spoiled(value):
    """The JSON with each of its values in turn replaced by one of a wrong type."""
    yield from (None, [[None]], {"text": {}} if isinstance(value, list | str) else 7.5)
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in inner:
        for wrong in spoiled(item):
            yield (
                {**value, key: wrong} if isinstance(value, dict) else [*value[:key], wrong, *value[key + 1 :]]
            )


@pytest.mark.parametrize(
    "senses",
    [
        [{"glosses": ["firm"], "examples": [{"text": "A bank.", "bold_text_offsets": [[2, 6]]}]}],
        [{"definitions": [{"text": "firm"}], "examples": [{"text": "A bank."}]}],
    ],
)
def test_a_null_or_a_wrong_type_is_named(senses):
    head = {"word": "bank", "lang_code": "en"} if "glosses" in senses[0] else {"headword": "bank"}
    for wrong in spoiled(senses):
        with pytest.raises(ProbekitError, match=r"is not .*: senses"):
            typed(json.dumps(head | {"senses": wrong}), "d")
    with pytest.raises(ProbekitError, match=r"examples\.0\.text has None"):
        opened(CASES / "null-example.json")


@pytest.mark.parametrize(
    "content",
    [
        (CASES / "toolbox.sfm").read_bytes(),
        b"<dictionary><entry><word>bank</word><definition>a firm</definition></entry></dictionary>",
        b'<LexicalResource><Lemma><feat att="writtenForm" val="bank"/></Lemma></LexicalResource>',
        b"<TEI><text><p>The bank shut.</p></text></TEI>",
        b'{"bank": ["a firm", "a side"]}',
        b'{"entries": [{"headword": "bank", "meanings": ["a firm"]}]}',
        b"word\nbank\n",
        b"SQLite format 3\0\x10\xff",
    ],
)
def test_an_unknown_format_is_refused_with_the_known_ones(content):
    Path("d").write_bytes(content)
    with pytest.raises(ProbekitError, match="formats are read") as refusal:
        opened("d", ["bank"])
    assert all(
        name in str(refusal.value) for name in ("table", "Wiktextract", "LIFT", "TEI", "DMLex", "WN-LMF")
    )


def tei(*entries, word="bank"):
    joined = "".join(f"<entry><form><orth>{word}</orth></form>{entry}</entry>" for entry in entries)
    return f"<TEI>{joined}</TEI>"


def tei_sense(number, *inner):
    return f'<sense n="{number}"><def>a thing</def>{"".join(inner)}</sense>'


@pytest.mark.parametrize(
    "example",
    [
        "<cit><quote>Two banks.</quote><bibl>Hardy</bibl></cit>",
        '<cit type="quotation"><quote>Two banks.</quote></cit>',
        '<cit type="eg"><q>Two banks.</q></cit>',
        "<eg><q>Two banks.</q></eg>",
    ],
)
def test_a_tei_example_in_any_markup(example):
    etymon = '<cit type="etymon"><quote>Italian bank</quote></cit>'
    assert typed(tei(tei_sense(1, example, etymon)), "d")[0] == {("bank", "1"): ["a thing", "banks"]}


@pytest.mark.parametrize(
    ("entries", "numbers"),
    [
        ([tei_sense(1, tei_sense("a")) + tei_sense("2.", tei_sense("(a)")) + tei_sense(3)], "1 1a 2 2a 3"),
        ([tei_sense(1, tei_sense("1a"), tei_sense("1.2"), tei_sense(1), tei_sense(10))], "1 1a 1.2 1.1 1.10"),
        ([tei_sense("I", tei_sense("II"), tei_sense(1, tei_sense("b")))], "I I.II I.1 I.1b"),
        ([tei_sense(1) + tei_sense(2), tei_sense(1) + tei_sense(2) + tei_sense(3)], "1.1 1.2 2.1 2.2 2.3"),
        ([tei_sense("") + tei_sense(1) + tei_sense(2)], "3 1 2"),
        ([tei_sense(1) + f"<dictScrap>{tei_sense(4)}</dictScrap>"], "1 4"),
    ],
)
def test_tei_senses_keep_their_numbers(entries, numbers):
    assert [number for _, number in typed(tei(*entries), "d")[0]] == numbers.split()


def test_a_sense_that_opens_with_a_compound_belongs_to_it():
    form = '<form type="{}"><orth>bank holiday</orth></form>'.format
    senses = [
        f"<sense>{form('compound')}<def>day off</def></sense>",
        f"<sense><def>firm</def>{form('compound')}</sense>",
        f"<sense>{form('collocation')}<def>side</def></sense>",
    ]
    assert defined(tei("".join(senses))) == [("bank holiday", "day off"), ("bank", "firm"), ("bank", "side")]


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("words", [None, ["harbour"]])
def test_a_headword_loses_its_marks(format, words):
    spellings = ["har·bour", "ˈharbour", "†harbour", "*harbour", "har|bour"]
    text = in_format(format, [(word, "en", f"port {at}") for at, word in enumerate(spellings)])
    assert [word for word, _ in defined(text, words=words)] == ["harbour"] * 5
    assert defined(in_format(format, [("col·legi", "ca", "school")]), language="ca")[0][0] == "col·legi"


def test_a_headword_with_a_part_of_speech_a_raised_number_or_a_transcription():
    assert defined('word,definition\n"bank, n.",firm\n"bank, v.",tilt\n') == [
        ("bank.n", "firm"),
        ("bank.v", "tilt"),
    ]
    assert defined(tei(tei_sense(1), word='ship<hi rend="sup">1</hi>')) == [("ship", "a thing")]
    transcribed = '<lexical-unit><form lang="en-fonipa"><text>bæŋk</text></form>'
    assert defined(lift([("bank", "a")]).replace("<lexical-unit>", transcribed)) == [("bank", "a gloss")]


def test_senses_that_differ_only_in_case_are_merged_with_a_note():
    senses, notes = typed("word,sense,example\nbank,I,A bank.\nbank,i,Two banks.\n")
    assert list(senses) == [("bank", "I")] and "'i' of bank is taken as 'I'" in notes

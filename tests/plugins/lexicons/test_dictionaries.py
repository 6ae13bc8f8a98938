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
        ('{"langCode": "en", "entries": [{"headword": "bank", "senses": [', "no valid DMLex"),
        ('{"word": "bank", "lang_code": "en", "senses": [1]}\n', "row 1, is no Wiktextract entry"),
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

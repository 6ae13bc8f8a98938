"""Marks that hide a word, marks that make another, and words that print has broken."""

import json
import re
from pathlib import Path

import pandas as pd
import pytest
import regex

import probekit
from probekit.tokens import HYPHENS, fold
from support import spacy_model

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

#: A language, a word, and a text in which its usages are «marked».
MARKED = [
    *[
        ("en", "harbour", f"The «harbours»{mark} shut. A {mark}«harbour». The «har{mark}bour», too.")
        for mark in "\u200b\u200c\u200d\u200e\u2060\u202c\u2069\ufe0f\u034f"
    ],
    ("en", "port", "They trans\u200bport it to the «port»."),
    ("en", "bank\u200e", "Two «banks» shut."),
    ("en", "ice cream", "An «ice\u200e \u200ecream», please."),
    ("en", "❤", "I «❤»\ufe0f it."),
    ("en", "👨", "A «👨» and a 👨\u200d👩\u200d👧 came."),
    ("zh", "银行", "他去«银\u200b行»了。"),
    ("ja", "葛藤", "心の«葛\U000e0100藤»がある。"),
    ("th", "ธนาคาร", "ฉัน\u200bไป\u200b«ธนาคาร»\u200bเมื่อวานนี้"),
    ("fa", "کتاب", "این «کتاب\u200cها» و «کتابها» و «کِتاب» خوب است."),
    ("ar", "كتاب", "هذا «كتـــاب» و «الْكِتَابُ» جديد."),
    ("ar", "كِتَابٌ", "هذا «كتاب» و «كِتَابٍ» و كُتَّاب."),
    ("ar", "سأل", "هو «سَأَلَ» ثم سال الماء."),
    ("ur", "کِتاب", "یہ «کتاب» اچھی ہے۔"),
    ("he", "סֵפֶר", "זה «ספר» וגם «סֵ֣פֶר» אבל הוא סָפַר."),
    ("he", "ספר", "זה «סֵפֶר» טוב."),
    ("ru", "за\u0301мок", "Это «замок», «за\u0301мок» и замо\u0301к. Нет «замка»."),
    ("ru", "мой", "Это «мо\u0301й» дом."),
    ("ru", "бой", "Это «бой», а не бои\u0306ня."),
    ("hi", "ज़मीन", "यह «जमीन» और «\u095bमीन» है।"),
    ("hi", "लड़का", "दो «लडके» और «लड़के» आए।"),
    ("hi", "कल", "वह «कल» काल कुल।"),
    ("pa", "ਜ਼ਮੀਨ", "ਇਹ «ਜਮੀਨ» ਹੈ।"),
    ("de", "Brücke", "Zwei «Brücken» stehen da."),
    ("de", "schon", "Es ist «schon» spät, und schön und scho\u0364n."),
    ("de", "Bru\u0364cke", "Die «Brücke» steht."),
    ("de", "Stadt", "Die Haupt⸗Stadt ist eine «Stadt»."),
    ("es", "año", "Un «año» y un ano."),
    ("vi", "ma", "Con «ma» và má và mà."),
    ("ja", "かき", "«かき»とかぎ。"),
]


def forms(text, word, language, name="a.txt", **options):
    Path(name).write_text(text, encoding="utf-8")
    table = probekit.find(name, word, language=language, **options)
    return [row.text[row.start : row.end] for row in table.itertuples()]


@pytest.mark.parametrize(("language", "word", "text"), MARKED)
def test_a_mark_hides_no_word_and_joins_no_two(language, word, text):
    assert forms(re.sub("[«»]", "", text), word, language) == re.findall("«(.*?)»", text)


@pytest.mark.parametrize(
    ("language", "marked", "plain", "is_one_word"),
    [
        ("la", "Rŏsā", "rosa", True),
        ("grc", "νῑ́κη", "νίκη", True),
        ("bg", "вода\u0300", "вода", True),
        ("sl", "vóda", "voda", True),
        ("hr", "kȕća", "kuća", True),
        ("hr", "kuća", "kuca", False),
        ("mk", "куќа", "кука", False),
        ("lv", "kāzas", "kazas", False),
        ("my", "မေ့", "မေ", False),
    ],
)
def test_the_language_decides_which_marks_are_optional(language, marked, plain, is_one_word):
    assert (fold(marked, language) == fold(plain, language)) == is_one_word


def test_a_tagger_sees_no_invisible_mark():
    text = "They bank here. The \u200ebanks\u200e. A ba\u200bnk shut."
    assert forms(text, "bank.n", "en", analyser=spacy_model("en")) == ["banks", "ba\u200bnk"]


def test_marks_in_a_word_list_and_in_tagged_text():
    Path("words.txt").write_text("\u200fвода\u0301\n", encoding="utf-8")
    conllu = "1\tво\u0301ды\tво\u0301да\u200e\tNOUN\t_\t_\t0\troot\t_\t_\n\n"
    assert forms(conllu, Path("words.txt"), "ru", "a.conllu") == ["во\u0301ды"]


def test_marks_in_a_usages_file():
    rows = pd.DataFrame({"word": ["كِتَاب", "قلم"], "text": ["هذا كتاب\u200f جديد", "هذا قَلَمٌ جديد"]})
    table = probekit.find(rows, ["كتاب", "قَلَم"], language="ar")
    assert list(zip(table.start, table.end, strict=True)) == [(4, 8), (4, 10)]


def test_words_that_the_user_tells_apart_by_marks_stay_two():
    rows = pd.DataFrame({"word": ["за\u0301мок", "замо\u0301к"], "text": ["Это замок.", "Вот замок."]})
    assert list(probekit.find(rows, language="ru").word) == list(rows.word)


def test_a_word_that_a_tag_breaks_is_joined():
    assert texts("The trans-<br />port left port.", "port", "en", "a.jsonl") == ["The transport left port."]


def test_a_line_that_ends_in_a_combining_mark_goes_on():
    text = "It rained.\nWe sat down.\nThe port has a cafe\u0301\nand a shop.\nIt is shut."
    assert texts(text, "port", "en", "a.txt") == ["The port has a cafe\u0301 and a shop."]


def test_the_hyphens_are_unicode_s():
    listed = regex.findall(r"(?=\p{Hyphen})\p{Dash_Punctuation}", "".join(map(chr, range(0x10000))))
    assert set(listed) <= set(HYPHENS)


def texts(text, word, language, name):
    wrapped = {
        "a.txt": text,
        "a.jsonl": json.dumps({"text": text}),
        "a.xml": f"<TEI><text><p>{text}</p></text></TEI>",
    }
    Path(name).write_text(wrapped[name], encoding="utf-8")
    return list(probekit.find(name, word, language=language).text)


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl", "a.xml"])
@pytest.mark.parametrize("gap", ["\n", " ", " \n  "])
def test_a_broken_word_is_joined(gap, name):
    for hyphen in "-\u2010\u2e17\u2e40¬=\u00ad":
        text = f"The trans{hyphen}{gap}port left the har{hyphen}{gap}bour"
        assert texts(text, ["port", "harbour"], "en", name) == ["The transport left the harbour"]


@pytest.mark.parametrize(
    ("language", "word", "text", "mended"),
    [
        ("en", "boat", "A sail- or steam-driven boat.", None),
        ("en", "boat", "A sail- or saw the boat.", "A sailor saw the boat."),
        ("en", "bank", "I left the bank- it was shut.", None),
        ("en", "bank", "The bank had size= large and 3- 4 doors.", None),
        ("en", "bank", "The bank\u00ad was shut.", "The bank was shut."),
        ("en", "man", "A self¬\nmade man.", "A self-made man."),
        ("de", "Tür", "Die Tür ist Ein- und Ausgang.", None),
        ("de", "Tür", "Die Tür ist Ein⸗\nund Ausgang.", "Die Tür ist Ein- und Ausgang."),
        ("de", "Tür", "Die Tür der Zollhafen- mauer.", "Die Tür der Zollhafenmauer."),
        ("de", "Tür", "Die Tür zur Frey⸗ heit.", "Die Tür zur Freyheit."),
        ("de", "Tür", "Die Tu\u0364r zur Bru\u0364⸗\ncke.", "Die Tür zur Brücke."),
        ("nl", "boek", "Een boek over land- en tuinbouw.", None),
        ("ru", "дом", "Дом у до- роги.", "Дом у дороги."),
    ],
)
def test_only_the_halves_of_a_word_are_joined(language, word, text, mended):
    assert texts(text, word, language, "a.xml") == [mended or text]

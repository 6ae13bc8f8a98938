"""Every row of cases/search.jsonl, and more inputs of the same kinds."""

import json
import re

import pytest

import probekit
from probekit.tokens import fold
from support import CASES, spacy_model

ROWS = [json.loads(line) for line in (CASES / "search.jsonl").read_text(encoding="utf-8").splitlines()]


def letters(form):
    return fold(re.sub(r"-?\s+", "", form))


def searched(tmp_path, text, word, language, name="text.txt", **options):
    (tmp_path / name).write_bytes(text.encode())
    corpus = probekit.build("corpus", "text", path=[name], language=language, **options, words=word).component
    return corpus.usages(), corpus.provenance().notes


def check(tmp_path, row, analyser):
    asked = {"word": [row["word"]]}
    if "pos" in row:
        (tmp_path / "words.csv").write_text(f"word,pos\n{row['word']},{row['pos']}\n")
        asked = {"word": [], "word_list": "words.csv"}
    name = row.get("file", "text.txt")
    usages, notes = searched(
        tmp_path, row["text"], language=row["language"], name=name, analyser=analyser, **asked
    )
    if "or_message" in row and row["or_message"] in " ".join(notes).lower():
        # The row allows doubtful matches beside its own, if the user is told.
        usages = usages[: len(row["matches"])]
    assert len(usages) == len(row["matches"])
    for usage, match in zip(usages, row["matches"], strict=True):
        assert letters(usage.form) in map(letters, (match["form"], match.get("or_form", "")))
        assert [usage.text[a:b] for a, b in usage.rest] == (
            [match["rest"]["form"]] if "rest" in match else []
        )
        assert usage.text == match.get("sentence", usage.text)
        assert letters(usage.text[: usage.start][-8:]) in letters(
            re.sub("<.*?>", "", row["text"][: match["start"]])
        )


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_with_the_default_analyser(tmp_path, row):
    if row["kind"] in ("pos-column", "phrase"):
        spacy_model(row["language"])
    check(tmp_path, row, "simple")


@pytest.mark.parametrize("row", [r for r in ROWS if r["language"] in ("en", "de")], ids=lambda row: row["id"])
def test_with_spacy(tmp_path, row):
    check(tmp_path, row, spacy_model(row["language"]))


@pytest.mark.parametrize(
    ("language", "word", "text"),
    [
        ("en", "can", "We «ca»n't go. The cannon fired. She «can»."),
        ("en", "will", "He «wo»n't go. They«'ll» come."),
        ("en", "don't", "I «don’t» know. They don the hats."),
        ("en", "dog", "The «dog»'s bowl. Two «dogs»' bowls. A dog-tired man."),
        ("en", "clock", "At five o'clock we left. The «clock» struck."),
        ("en", "can", "We «can»not go."),
        ("en", "bank", "See the «bank».The end. «Bank»:Lloyds rose."),
        ("de", "Lehrer", "Alle «Lehrer»:innen kommen."),
        ("de", "haus", "Das «Haus» ist alt. Die «Häuser» sind neu."),
        ("de", "Tisch", "Wir haben keinen «tisch» mehr."),
        ("de", "Straße", "Die «Strasse» ist zu."),
        ("de", "lieben", "Ich «liebe» dich. Die Liebe bleibt."),
        ("de", "Fuß", "Der «Fuss» tut weh."),
        ("fr", "aller", "«Va»-t'en donc."),
        ("fr", "oeuvre", "Une «œuvre» rare. Des «oeuvres» rares."),
        ("es", "ver", "Quiero «verlo» hoy."),
        ("ru", "замок", "«За\u0301мок» стоит на горе."),
        ("en", "leave", "She «left» early. He «leaves» today."),
        ("en", "life", "Their «lives» changed."),
        ("en", "#metoo", "They wrote «#MeToo» on it. Say metoo again."),
        ("en", "C++", "We use «C++» here. We use C too."),
        ("en", "🔥", "That song is «🔥» to me."),
        ("en", "ice cream", "Two «ice creams», please. The ice, cream and sugar."),
        ("en", "well-known", "A «well-known» man. He is well known."),
        ("en", "bank", "A **«bank»** here. The __«bank»__ there. See www.bank.com now. The «ｂａｎｋ» shut."),
        ("fr", "eau", "Il boit de l'«eau». Un verre d’«eau» fraîche. Une eau-de-vie forte."),
        ("fr", "donner", "«Donne»-le-moi vite. Que «donnent»-ils donc ?"),
        ("fr", "état", "L'«Etat» paie tout. LES «ETATS» PAIENT."),
        ("fr", "aujourd'hui", "Il pleut «aujourd’hui». Il neige «aujourd'hui»."),
        ("it", "acqua", "Bevo l'«acqua» fresca. Il sapore dell'«acqua» è buono."),
        ("pt", "dizer", "Ele «disse»-me a verdade."),
        ("uk", "яч", "Ми купили новий м'яч."),
        ("de", "Straße", "DIE «STRASSE» IST ZU. Die «Straßen» sind leer."),
        ("de", "Maße", "Die Masse ist groß. Die «Maße» stimmen."),
        ("de", "treffen", "Das Treffen war kurz. Wir «treffen» uns morgen. Er «traf» sie."),
        ("de", "bank", "Die «Bank» ist zu."),
        ("tr", "gelmek", "Dün eve «geldi»."),
        ("tr", "kitap", "Ali'nin «kitabı» burada."),
        ("el", "θάλασσα", "Η «ΘΑΛΑΣΣΑ» ΕΙΝΑΙ ΗΡΕΜΗ."),
        ("fa", "کتاب", "اين «كتاب» خوب است."),
        ("ja", "食べる", "昨日寿司を«食べ»ました。食べ物は好きです。"),
        ("ja", "勉強する", "毎日日本語を«勉強し»ます。"),
        ("ko", "먹다", "나는 밥을 «먹»었다."),
        ("ko", "은행", "중앙은행이 금리를 올렸다. «은행»들이 문을 닫았다."),
        ("zh", "大学生", "他是«大学生»。"),
        ("th", "ธนาคาร", "ฉันไป«ธนาคาร»เมื่อวานนี้"),
        ("th", "ตา", "เขาตายเมื่อวานนี้"),
    ],
)
def test_other_words_and_languages(tmp_path, language, word, text):
    usages, _ = searched(tmp_path, re.sub("[«»]", "", text), [word], language)
    assert [usage.form for usage in usages] == re.findall("«(.*?)»", text)


@pytest.mark.parametrize(
    ("language", "word", "text"),
    [
        ("en", "bank", "The banks were shut. We sat on a bank."),
        ("en", "take place", "The races took place at noon."),
        ("de", "essen", "Das Essen ist kalt. Wir essen heute im Garten."),
        ("de", "Wissen", "Sein Wissen ist groß. Wir wissen das."),
        ("fr", "maison", "Les maisons sont vides."),
    ],
)
def test_a_word_with_no_doubt_gets_no_note(tmp_path, language, word, text):
    usages, notes = searched(tmp_path, text, [word], language)
    assert usages and not notes


@pytest.mark.parametrize(
    ("word", "text", "found", "note"),
    [
        ("see", "Ann saw nothing.", 1, r"counted: 'saw' for see \(1, or saw\)"),
        ("grind", "The ground was wet.", 0, r"other words: 'ground' for grind \(1"),
        ("take into account", "We took the cost into account.", 0, "took … into account.*type \\.\\.\\."),
    ],
)
def test_what_cannot_be_told_is_said(tmp_path, word, text, found, note):
    usages, notes = searched(tmp_path, text, [word], "en")
    assert len(usages) == found and re.search(note, " ".join(notes))


def test_a_gap_that_the_user_marks(tmp_path):
    text = (
        "We took the cost into account. Take into account the rain. He took it, and went into account books."
    )
    usages, _ = searched(tmp_path, text, ["take ... into account"], "en")
    assert [usage.shown_form for usage in usages] == ["took … into account", "Take into account"]


def test_any_word_can_be_a_german_particle(tmp_path):
    text = "Er stellt es bereit. Er lernt sie kennen. Sie freut sich sehr."
    notes = " ".join(searched(tmp_path, text, ["stellen", "sich freuen"], "de")[1])
    assert "taken for bereitstellen" in notes and "'freut sich'" in notes
    usages, told = searched(tmp_path, text, ["bereitstellen"], "de", analyser=spacy_model("de"))
    assert "stellt … bereit" in " ".join([*told, *(usage.shown_form for usage in usages)])

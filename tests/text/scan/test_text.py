from collections import Counter, defaultdict
from statistics import mode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xxhash import xxh3_64_intdigest

import probekit
import treebanks
from probekit.language.census import words_in
from probekit.language.matching import COUNTED, Matcher
from probekit.language.targets import Target
from probekit.language.words import tokenise
from probekit.text.sentences import read_sentences
from probekit.tokens import word_spans
from samples import running_text
from support import spacy_model

PIECES = [
    "Essen",
    "essen.",
    "„Essen“",
    "isst",
    "die",
    "Die",
    "Bank,",
    "Bank/Banken",
    "🙂",
    "ÜBER",
    "sagt:",
    "-",
]
GERMAN = """Das Bankett in der Bank war schön. Die Banken sind schon zu. Auf den Bänken sitzt niemand.
Die Banken sind schon zu. Er schloss das Schloss ab. Die Bank-Aktie fiel stark. Es ist scho\u0308n hier."""


def search(tmp_path, text, words, limit=50, seed=0, **options):
    (tmp_path / "text.txt").write_text(text, encoding="utf-8")
    return probekit.build("corpus", "text:text.txt", **options).component.search(words, limit, seed)


def forms(found):
    return {word: [usage.form for usage in hits.usages] for word, hits in found.items()}


def test_whole_words_by_lemma_without_duplicates(tmp_path):
    found = search(tmp_path, GERMAN, ["Bank", "schon", "schön", "Schloss"], language="de")
    assert forms(found) == {
        "Bank": ["Bank", "Banken", "Bänken"],
        "schon": ["schon"],
        "schön": ["schön", "scho\u0308n"],
        "Schloss": ["Schloss"],
    }
    assert found["Bank"].forms == {"Banken": 2, "Bank": 1, "Bänken": 1}
    assert found["Bank"].usages[0].start == 19


@pytest.mark.parametrize("options", [{"language": "de", "match": "form"}, {"language": "zu"}, {}])
def test_exact_forms(tmp_path, options):
    assert forms(search(tmp_path, GERMAN, ["bank"], **options)) == {"bank": ["Bank"]}


def test_the_user_s_own_forms_and_phrases(tmp_path):
    (tmp_path / "words.csv").write_text("word;forms\nBank;Bänken\nschon zu;\n", encoding="utf-8")
    found = search(tmp_path, GERMAN, None, language="de", word_list="words.csv")
    assert forms(found) == {"Bank": ["Bank", "Bänken"], "schon zu": ["schon zu"]}


def test_a_sample_follows_the_seed_and_not_the_order_or_the_list(tmp_path):
    def texts(lines, words, seed):
        return {
            u.text for u in search(tmp_path, "\n".join(lines), words, 10, seed, language="en")["bank"].usages
        }

    lines = running_text()
    assert len(texts(lines, ["bank"], 0)) == 10
    assert (
        texts(lines, ["bank"], 0)
        == texts(lines[::-1] * 2, ["kettle", "bank"], 0)
        != texts(lines, ["bank"], 1)
    )


def test_with_no_list_the_frequent_content_words(tmp_path):
    text = "\n".join(line.replace("in item", "that was with London") for line in running_text())
    assert list(search(tmp_path, text, None, language="en", frequent=2)) == ["bank", "kettle"]


@given(st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=9), min_size=1, max_size=12))
def test_remembering_pieces_changes_no_hit(tmp_path, lines):
    (tmp_path / "t.txt").write_text("\n".join(map(" ".join, lines)), encoding="utf-8")
    words = ["Essen", "essen", "Bank", "die Bank", "über"]
    corpus = probekit.build("corpus", "text:t.txt", language="de", layout="lines").component
    matcher = Matcher([Target(word) for word in words], "de")
    assert [(u.word, u.text, u.spans) for u in corpus.every_usage(words)] == [
        (words[hit.target], text, hit.spans)
        for _, _, text in read_sentences([tmp_path / "t.txt"], "de", layout="lines")
        for hit in matcher.hits(text, tokenise(text, "de"), False)
        if hit.doubt in COUNTED
    ]


@given(st.text("ab1é²ж'’-_.,(\u00ad\u0301\u00a0\x1f \n"))
def test_the_words_that_are_counted_are_the_pattern_s(text):
    assert words_in(text) == [text[start:end] for start, end in word_spans(text)]


def test_a_sample_is_the_sentences_with_the_highest_lots_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr("probekit.text.scan.stream._BLOCK_CHARACTERS", 500)
    monkeypatch.setattr("probekit.text.scan.finder._MAX_PIECES", 20)
    monkeypatch.setattr("probekit.text.sentences._BLOCK_CHARACTERS", 300)
    lines = [line for line in running_text() if "bank" in line]
    found = search(tmp_path, "\n".join(lines * 3), ["bank"], 7, 5, language="en")["bank"]
    best = sorted(lines, key=lambda line: xxh3_64_intdigest(line.lower().encode(), 5))[-7:]
    assert [usage.text for usage in found.usages] == [line for line in lines if line in best]
    assert sum(found.forms.values()) == 3 * len(lines)


@pytest.mark.parametrize("treebank", ["en_ewt", "de_gsd", "fr_gsd", "ja_gsd", "zh_gsdsimp"])
def test_the_words_taken_from_raw_text_are_content_words_by_gold_tags(shared, tmp_path, treebank):
    sentences = treebanks.gold_sentences(shared / "data" / "ud" / f"{treebank}-ud-dev.conllu")
    tags = defaultdict(list)
    for lemma, tag, _ in (word for own in sentences.values() for word in own):
        tags[lemma].append(tag)
    words = search(tmp_path, "\n".join(sentences), None, language=treebank[:2], frequent=50)
    classes = Counter(mode(tags[word]) for word in words if word in tags)
    assert sum(classes[tag] for tag in ("ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ")) <= 1


def test_spacy_reads_only_sentences_that_can_match(tmp_path, monkeypatch):
    analyser, seen = spacy_model("en"), []
    tokens = analyser["name"].tokens
    monkeypatch.setattr(
        analyser["name"], "tokens", lambda texts, language: tokens(seen.extend(texts) or texts, language)
    )
    found = search(
        tmp_path, "It rained all day. He ran home. She went for a run.", ["run.v"], analyser=analyser
    )
    assert seen == ["He ran home.", "She went for a run."] and forms(found) == {"run.v": ["ran"]}


@pytest.mark.parametrize(("language", "word"), [("zh", "银行"), ("ja", "銀行"), ("ko", "은행")])
def test_frequencies_in_languages_that_wordfreq_cannot_tokenise(language, word):
    assert 1e-6 < probekit.build("lexicon", "wordfreq").component.frequency(word, language) < 1e-2

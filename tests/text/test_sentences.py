import gzip
import textwrap

import pytest

from probekit import ProbekitError
from probekit.text.sentences import MAX_SENTENCE_CHARACTERS, read_sentences, text_files
from samples import running_text

SENTENCES = [
    sentence.replace("item", "well-known item").replace(".", " today.") for sentence in running_text(6)
]
PARAGRAPHS = [" ".join(SENTENCES[start : start + 6]) for start in (0, 6, 12)]


def read(tmp_path, content, **options):
    (tmp_path / "text.txt").write_bytes(content.encode())
    return [text for _, _, text in read_sentences([tmp_path / "text.txt"], "en", **options)]


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(SENTENCES),
        "\ufeff" + "\r\n".join(PARAGRAPHS),
        "\n\n".join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS),
        textwrap.fill(" ".join(PARAGRAPHS), 50),
    ],
    ids=["lines", "paragraphs", "wrapped", "wrapped without breaks"],
)
def test_every_layout_gives_the_same_sentences(tmp_path, content):
    assert read(tmp_path, content) == SENTENCES


def test_unpunctuated_lines_stay_apart(tmp_path):
    lines = ["the bank " + "was very " * (index % 7) + "shut" for index in range(30)]
    assert read(tmp_path, "\n".join(lines)) == lines


def test_even_lines_of_a_transcript_stay_apart(tmp_path):
    lines = ["i went to the bank today", "the river bank was muddy", "and then we all went home"]
    assert read(tmp_path, "\n".join(lines)) == lines


def test_one_endless_line_loses_no_word(tmp_path):
    words = [f"w{index}" for index in range(60_000)]
    sentences = read(tmp_path, " ".join(words))
    assert " ".join(sentences).split() == words
    assert max(map(len, sentences)) <= MAX_SENTENCE_CHARACTERS


def test_folders_and_gzip(tmp_path):
    (tmp_path / "texts" / "deep").mkdir(parents=True)
    (tmp_path / "texts" / "deep" / "a.txt.gz").write_bytes(gzip.compress(b"It was packed."))
    for name in ("b.de", ".hidden", "scan.pdf"):
        (tmp_path / "texts" / name).write_text("It was plain.")
    files, passed_over = text_files([tmp_path / "texts"])
    assert [text for _, _, text in read_sentences(files, "en")] == ["It was plain.", "It was packed."]
    assert [file.name for file in passed_over] == ["scan.pdf"]


def test_a_damaged_archive_is_named(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"Some text. " * 100)[:-20])
    with pytest.raises(ProbekitError, match=r"a.txt.gz cannot be read"):
        list(read_sentences([tmp_path / "a.txt.gz"], "en"))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "See chapter 5.|The U.N. Security Council met.|So did J. Smith."),
        ("de", "Der 2. Weltkrieg endete.|Dr. Müller zahlt 3 Mrd. Euro, d. h. viel."),
        ("fr", "M. Martin voit M. Dupont ici.|Il part."),
        ("en", '"' + "The bank was shut all day.|" * 14 + 'We went home."'),
    ],
)
def test_where_sentences_end(tmp_path, language, text):
    (tmp_path / "t.txt").write_text(text.replace("|", " "), encoding="utf-8")
    assert [own for _, _, own in read_sentences([tmp_path / "t.txt"], language)] == text.split("|")


@pytest.mark.parametrize(
    ("language", "broken", "whole"),
    [
        ("en", "har-\nbour", "harbour"),
        ("en", "dog-\ntired", "dog-tired"),
        ("de", "Ein-\nund Ausgang", "Ein- und Ausgang"),
        ("de", "EU-\nKommission", "EU-Kommission"),
        ("zh", "银\n行", "银行"),
    ],
)
def test_a_word_broken_at_a_line_s_end(tmp_path, language, broken, whole):
    (tmp_path / "t.txt").write_text(broken, encoding="utf-8")
    assert [own for _, _, own in read_sentences([tmp_path / "t.txt"], language, layout="wrapped")] == [whole]

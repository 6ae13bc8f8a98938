"""A usage's typed origin."""

from dataclasses import replace

import pytest

import probekit
from probekit.usage import TextOrigin


def origins(corpus):
    return [usage.origin for usage in corpus.component.usages()]


@pytest.fixture
def letters(tmp_path):
    (folder := tmp_path / "letters").mkdir()
    (folder / "a, b.txt").write_text("The bank is shut. We sat on the bank.\n")
    (folder / "posts.csv").write_text("year,text\n1999,One bank has closed today.\n")
    return folder


def test_a_file_or_a_row_is_a_document_and_no_folder_above_the_input_is_named(letters):
    text = TextOrigin("letters", "letters/a, b.txt", "", "letters/a, b.txt")
    row = TextOrigin("letters", "letters/posts.csv", "row 2", "letters/posts.csv, row 2")
    assert origins(probekit.corpus_of(letters).but(words=["bank"])) == [text, text, row]


def test_a_saved_usages_file_keeps_the_documents(letters):
    probekit.find(letters, "bank", out="found.csv")
    saved = origins(probekit.corpus_of("found.csv"))
    assert [origin.document for origin in saved] == ["letters/a, b.txt"] * 2 + ["letters/posts.csv, row 2"]
    assert {origin.input for origin in saved} == {"found.csv"}


def test_the_origin_is_no_part_of_a_usage_s_identity():
    usage = probekit.Usage("bank", "A bank.", 2, 6)
    placed = replace(usage, origin=TextOrigin("a.txt", "a.txt", "", "a.txt"))
    assert placed == usage and hash(placed) == hash(usage) and repr(placed) == repr(usage)

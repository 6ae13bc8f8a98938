"""The files for raters, against the "Input Format" of Garrafao/WUGs and the DURel tool's checks on upload."""

import re
from pathlib import Path

import probekit
from probekit import Usage
from probekit.meaning.change import rating_files
from support import ROOT

USES = "lemma pos date grouping identifier description context indexes_target_token indexes_target_sentence"
TEXTS = ['"A {}\tand\na line', "=1+1 {},=2+2", 'The {} said "no"', "Ärger am {}."]


def sides(word):
    usages = [Usage(word, t.format("bank"), t.index("{"), t.index("{") + 4, "1") for t in TEXTS]
    return usages[:2], usages[2:]


def rows(content):
    assert content.endswith("\n")
    return [line.split("\t") for line in content[:-1].split("\n")]


def rated(folder):
    return probekit.build("corpus", f"wug:{Path(folder).resolve()}").component


def test_the_files_are_in_the_input_format():
    files = rating_files({"bank": sides("bank"), "bank/side": sides("bank/side")}, 0)
    header, *uses = rows(files["durel-uses.csv"])
    assert header == USES.split() and len({use[4] for use in uses}) == len(uses) == 8
    for use in uses:
        context, (start, end) = use[6], map(int, use[7].split(":"))
        assert all(use) and context[start:end] == "bank" and use[8] == f"0:{len(context)}"
    header, *pairs = rows(files["durel-judgments.csv"])
    assert header[:6] == ["identifier1", "identifier2", "annotator", "judgment", "comment", "lemma"]
    lemmas = {use[4]: use[0] for use in uses}
    assert len(pairs) == 12 and all(lemmas[pair[0]] == lemmas[pair[1]] == pair[5] for pair in pairs)
    assert not any(re.search("[\t,]=", content) for content in files.values())
    # The tool takes one lemma a file.
    assert rows(files["durel-uses-1-bank.csv"])[1:] + rows(files["durel-uses-2-bank_side.csv"])[1:] == uses


def test_a_filled_in_file_reads_back():
    files = rating_files({"bank": sides("bank")}, 0)
    files["durel-judgments-bo.csv"] = files["durel-judgments.csv"].replace("\t\t\t\t", "\tbo\t3.0\t\t", 5)
    for name, content in files.items():
        Path(name).write_bytes(content.encode())
    corpus = rated(".")
    assert [(j.annotator, j.rating) for j in corpus.judgments().by_word["bank"]] == [("bo", 3)] * 5
    assert corpus.provenance().dropped == {"pairs with no rating": 1}


def test_a_sheet_of_the_earlier_layout_reads_back():
    corpus = rated(ROOT / "tests/cases/durel-released")
    assert sorted(judgment.rating for judgment in corpus.judgments().by_word["bank"]) == [2, 2, 4]
    assert corpus.change().degrees == {"bank": 2}

"""Which paragraphs are split, and by which process, changes no usage."""

import random
from concurrent.futures import wait

import pandas as pd
import pytest
from joblib.externals import loky

import probekit
from probekit.system.helpers import Helpers
from probekit_plugins.analysers.simple import Simple

pytestmark = pytest.mark.filterwarnings("ignore::probekit.errors.ProbekitWarning")
SENTENCES = ["It rained.", "Mr. Bill left.", "Yes.", "Yes.", "The bill came.", "Banks fail.", "A mouse ran."]


@pytest.fixture
def text(tmp_path, monkeypatch):
    monkeypatch.setattr("probekit.language.sieve._LEAST_CHARACTERS", 0)
    monkeypatch.setattr("probekit.text.scan.stream._BLOCK_CHARACTERS", 900)
    monkeypatch.setattr("probekit.text.sentences._BLOCK_CHARACTERS", 500)
    draw = random.Random(0)
    paragraphs = [
        [
            f"{sentence[:-1]} {draw.randrange(100, 999)}."
            for sentence in draw.choices(SENTENCES, k=draw.randint(1, 4))
        ]
        for _ in range(400)
    ]
    (tmp_path / "t.txt").write_text("\n\n".join(map(" ".join, paragraphs)))
    return paragraphs


def corpus(path="t.txt", **options):
    return probekit.build("corpus", f"text:{path}", language="en", **options).component


def facts(usage):
    return usage.word, usage.text, usage.start, usage.id, usage.source, usage.around


def test_ids_and_neighbours_are_those_of_the_whole_text(text):
    every = [(p, s, sentence) for p, own in enumerate(text, 1) for s, sentence in enumerate(own, 1)]
    padded = ["", *(sentence for _, _, sentence in every), ""]
    expected = [
        (
            "mouse",
            own,
            2,
            f"t.txt:{p}{f'-{s}' if s > 1 else ''}:2",
            f"t.txt, paragraph {p}",
            (padded[at], padded[at + 2]),
        )
        for at, (p, s, own) in enumerate(every)
        if "mouse" in own
    ]
    assert list(map(facts, corpus().every_usage(["mouse"]))) == expected
    among_others = corpus().every_usage(["mouse", "yes", "rain", "bank", "bill"])
    assert [facts(usage) for usage in among_others if usage.word == "mouse"] == expected


def test_only_paragraphs_with_a_form_are_split_for_a_search(text, monkeypatch):
    split, seen = Simple.sentences, []
    monkeypatch.setattr(
        Simple, "sentences", lambda self, own, language: seen.extend(own) or split(self, own, language)
    )
    monkeypatch.setattr("probekit.text.scan.blocks.Batch.around", lambda self, at: ("", ""))
    corpus().search(["mouse"], 5, 0)
    assert seen == [" ".join(own) for own in text if "mouse" in " ".join(own)]


def test_a_row_s_sentences_keep_their_numbers_when_its_first_paragraph_has_no_form(text):
    rows = ["It rained. It rained again.\n\nYes. A mouse ran.", *["Nothing is here."] * 9]
    pd.DataFrame({"text": rows}).to_csv("t.csv", index=False)
    assert [usage.id for usage in corpus("t.csv").every_usage(["mouse"])] == ["t.csv:1.4:2"]


def test_an_analyser_that_drops_characters_still_has_its_paragraphs_told_apart(text):
    class Dropping(Simple):
        def sentences(self, paragraphs, language):
            return [sentence.rstrip(".") for sentence in super().sentences(paragraphs, language)]

    found = (corpus(**options).every_usage(["mouse"]) for options in ({}, {"analyser": Dropping()}))
    plain, dropping = ([usage.id for usage in usages] for usages in found)
    assert dropping == plain


def test_helpers_change_nothing(text, monkeypatch):
    def everything():
        searched = corpus()
        census = searched.take_census()
        found = searched.search(["mouse", "bill", "bank"], 9, 0)
        samples = [
            (word, list(map(facts, own.usages)), list(own.forms.items())) for word, own in found.items()
        ]
        return (
            samples,
            list(searched.provenance().notes),
            census.words,
            census.lemmas,
            searched.background_texts(),
        )

    alone, sent, send = everything(), [], Helpers._sent

    def patiently(self, item):
        wait([future for work in self._pools.values() for future in work])
        sent.append(len(sent) % 2 and send(self, item))
        return sent[-1]

    monkeypatch.setattr(loky, "cpu_count", lambda: 2)
    monkeypatch.setattr("probekit.text.scan.search._BYTES_FOR_A_HELPER", 1)
    monkeypatch.setattr(Helpers, "_sent", patiently)
    assert everything() == alone
    assert sum(bool(future) and not future.exception() for future in sent) > 3

"""What a word is looked up as, and what a run says about its lexicons and layers."""

from dataclasses import replace

import pytest
import wordfreq

import probekit
from support import Bag, Given, Oracle, marked, noise, two_sense_word


@pytest.mark.parametrize(
    ("word", "pos", "expected"),
    [
        ("attack_nn", None, ("attack", "n")),
        ("circle_vb", None, ("circle", "v")),
        ("bank.n", None, ("bank", "n")),
        ("old_jj", "adj", ("old", "adj")),
        ("take_place", "v", ("take_place", "v")),
        ("vitamin_a", None, ("vitamin_a", None)),
        ("u.s.a", None, ("u.s.a", None)),
    ],
)
def test_a_name_s_headword(word, pos, expected):
    assert marked("«x»", word, pos=pos).headword == expected


def test_dwug_s_words_keep_their_names_and_are_looked_up_by_lemma(shared):
    run = probekit.rank("wug:dwug_en", encoder=Bag(), reference="wordnet")
    ranking = run.tables["ranking"].set_index("word")
    assert ranking.reference.count() == len(ranking) == 46
    # As WordNet 3.0's own index.noun and index.verb count them.
    assert list(ranking.reference[["attack_nn", "circle_vb"]]) == [9, 3]
    assert ranking.frequency["attack_nn"] == wordfreq.word_frequency("attack", "en")


def test_a_user_s_counts_may_list_the_name_or_the_lemma(tmp_path):
    (tmp_path / "counts.csv").write_text("attack,9\nattack_nn,4\nbag,7\n")
    usages = [replace(u, word=name) for name in ("attack_nn", "bag_nn") for u in two_sense_word()]
    options = {"reference": "counts.csv", "set": {"experiment.frequencies": "counts:counts.csv"}}
    ranking = probekit.rank(usages, encoder=Bag(), **options).tables["ranking"].sort_values("word")
    assert list(ranking.reference) == list(ranking.frequency) == [4, 7]


def test_default_lexicons_are_in_the_record_if_they_were_used(shared):
    usages = [u for word in ("bank", "cell", "line") for u in two_sense_word(word)]
    record = probekit.run("variance.toml", corpora=Given(usages), encoders=Bag()).record
    assert record["other_data"]["wordnet"]["sha256"]
    assert not probekit.run("variance.toml", corpora="semcor-sample", encoders=Oracle()).record["other_data"]
    assert "wordfreq 3" in probekit.rank(usages, encoder=Bag()).record["other_data"]["wordfreq"]["version"]


class Deep:
    def layers(self):
        return range(13)

    def encode(self, usages, runtime):
        return [noise(usage.sense, 13, 8) + noise(usage.text, 13, 8) + 1 for usage in usages]


@pytest.mark.parametrize(
    ("command", "settings", "told"),
    [
        ("rank", {}, None),
        ("senses", {"layers": list(range(13))}, None),
        ("rank", {"layers": [9, 10, 11, 12]}, "layers 2 to 5"),
        ("senses", {"encoders.0.layers": [9, 10, 11, 12]}, "layers 9 to 12"),
        ("senses", {"transforms": ["normalise"]}, "go through normalise"),
        ("rank", {"transforms": ["average-layers"]}, "go through average-layers"),
    ],
)
def test_layers_that_change_a_score_s_meaning_are_noted(command, settings, told):
    notes = " ".join(probekit.command(command, two_sense_word(), encoder=[Deep()], set=settings).notes)
    assert told in notes if told else "change what is measured" not in notes

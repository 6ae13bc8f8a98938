"""The figures that the docs give for all-words disambiguation, on sets that no choice was made on."""

from dataclasses import replace

import pytest

import probekit
from probekit.gold import Answers
from probekit.meaning.space import lens_for, write_lens
from support import Given

pytestmark = [pytest.mark.paper, pytest.mark.usefixtures("quickest_precision")]
SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")


def all_words(label, is_kept):
    """The five sets as one, whose ids start with their set's name."""
    usages, right, first = [], {}, {}
    for name in SETS:
        corpus = probekit.build("corpus", f"wsd:{name}").component
        answers = corpus.answers()
        usages += filter(is_kept, (replace(usage, id=name + usage.id) for usage in corpus.usages()))
        right |= {name + key: senses for key, senses in answers.right.items()}
        first |= answers.first
    corpus = Given(usages, "en")
    corpus.answers = lambda: Answers(right, first)
    return {"name": corpus, "label": label}


def test_all_words_from_wordnet_alone(shared, tmp_path):
    """As supervised systems are scored: on every lemma, including those that they met in SemCor."""
    lens = lens_for(probekit.build("encoder", "bert"), None)
    write_lens(replace(lens, lemmas=frozenset()), tmp_path / "any-lemma.lens")
    corpora = [
        all_words("all five", lambda usage: True),
        all_words("lemmas that the lens never saw", lambda usage: usage.word not in lens.lemmas),
    ]
    settings = {
        "experiment.examples": Given([]),
        "experiment.spaces": {"lens": [f"lens:{tmp_path / 'any-lemma.lens'}"]},
    }
    tables = probekit.benchmark("bert", corpora, set=settings).tables
    for name in ("leaderboard", "references"):
        print(f"\n{tables[name][['corpus', 'score', 'low', 'high', 'items']].round(3)}")
    assert list(tables["leaderboard"].score) == pytest.approx([0.733, 0.787], abs=0.015)

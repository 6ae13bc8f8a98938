"""The figures that the docs give for `rank` and `senses`, on words that no choice was made on."""

import hashlib

import numpy as np
import pytest

import probekit
import treebanks
from probekit.analysis import stats
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import by_word
from probekit_plugins.experiments.induction.word_sets import hashed_split
from support import Given

pytestmark = pytest.mark.paper
REFERENCE = {
    "transforms": ["average-layers:4", "standardise:background"],
    "encoders": ["bert"],
    "experiment": {"name": "clusterability", "clusterers": ["ward"], "metrics": ["silhouette"]},
}


def show(name, estimate):
    print(f"\n{name}: {estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f}), {estimate.n} words")
    return estimate.value


def test_rank(shared):
    measures = (
        probekit.rank("monopoly:en", reference="wordnet", fit=True).tables["agreement"].set_index("measure")
    )
    print(f"\n{measures[['value', 'low', 'high', 'words']].round(3)}")
    wanted = ["polysemy with reference", "fitted predictor with reference", "fitted mono/poly accuracy"]
    assert list(measures.value[wanted]) == pytest.approx([0.59, 0.73, 0.79], abs=0.01)


class PartOf(Given):
    """Some usages, with the background of the corpus that they come from."""

    def __init__(self, words, whole):
        super().__init__(usage for usages in words.values() for usage in usages)
        self.whole = whole

    def background_texts(self):
        return (usage.text for usage in self.whole.usages())


def against_reference(name, corpus):
    ours = probekit.senses(corpus).tables
    reference = (
        probekit.run(REFERENCE, corpora=corpus).tables["clusterability"].set_index("word").ari.dropna()
    )
    ari = ours["words"].set_index("word").ari[reference.index]
    show(f"{name}, senses", stats.mean(ari, 0))
    show(f"{name}, reference", stats.mean(reference, 0))
    print(ours["trade_off"].pivot(index="threshold", columns="measure", values="value").round(3))
    return show(f"{name}, gain", stats.paired_difference(ari, reference, 0))


@pytest.fixture
def semcor(shared):
    corpus = probekit.build("corpus", "semcor")
    return corpus, [usage for usage in corpus.component.usages() if len(usage.text.split()) <= 100]


def test_senses_on_semcor_s_test_words(semcor):
    corpus, usages = semcor
    words = hashed_split(usages, 80, 50, 10, 100, 0).test
    assert against_reference("SemCor", PartOf(words, corpus.component)) == pytest.approx(-0.02, abs=0.01)


def test_senses_on_a_file_that_holds_one_word(semcor):
    words = hashed_split(semcor[1], 80, 50, 10, 100, 0).test
    scores = [probekit.senses(usages).tables["words"].ari[0] for usages in words.values()]
    assert show("SemCor, each word alone", stats.mean(scores, 0)) == pytest.approx(0.21, abs=0.01)


def test_senses_on_dwug(shared):
    corpus = probekit.build("corpus", "wug:dwug_en").component
    assert against_reference("DWUG EN", corpus) == pytest.approx(0.05, abs=0.01)


def test_one_sense_for_monosemous_words(semcor):
    corpus, usages = semcor
    pools = PoolOptions(sense_counts=probekit.build("lexicon", "wordnet")).pools_of(corpus, 0)
    mono = sorted(pools.by_band["poly-rand"]["mono"], key=lambda w: hashlib.sha256(w.encode()).digest())
    samples = by_word(usages, 100, 0)
    tables = probekit.senses(
        PartOf({word: samples[word] for word in mono[len(mono) // 2 :]}, corpus.component)
    ).tables
    print(f"\n{tables['trade_off'][['threshold', 'value']].round(3)}")
    one = np.array(tables["words"].senses == 1)
    assert show("One sense", stats.proportion(int(one.sum()), len(one))) == pytest.approx(0.79, abs=0.02)


@pytest.mark.parametrize(
    ("treebank", "least"),
    [(name, (0.95, 0.9)) for name in ("en_ewt", "de_gsd", "fr_gsd", "tr_imst")]
    + [(name, (0.9, 0.8)) for name in ("zh_gsdsimp", "ja_gsd")]
    + [("ko_gsd", (0.85, 0.9))],
)
def test_finding_lemmas_in_raw_sentences(shared, treebank, least):
    precision, recall, *_ = treebanks.score(shared / "data" / "ud", treebank)
    print(f"\n{treebank}: precision {precision:.3f}, recall {recall:.3f}")
    assert precision >= least[0] and recall >= least[1]

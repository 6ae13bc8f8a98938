"""The figures that the docs give for `rank` and `senses`, on words that no choice was made on."""

import hashlib

import numpy as np
import pandas as pd
import pytest

import probekit
import treebanks
from probekit import Plan, Result
from probekit.analysis import stats
from probekit.analysis.agreement import b_cubed, sense_sizes
from probekit.analysis.pools import PoolOptions
from probekit.analysis.sampling import by_word, usages_in
from probekit.meaning import Space
from probekit.meaning.induction.stability import STABLE
from probekit.meaning.naming import definitions
from probekit.meaning.space import lens_for
from probekit.readers.entries import looked_up
from probekit_plugins.experiments.induction.word_sets import hashed_split
from support import Given

pytestmark = [pytest.mark.paper, pytest.mark.usefixtures("quickest_precision")]
#: Definitions change no cluster, and would add to the encoding.
UNNAMED = {"set": {"experiment.dictionary": None}}


def show(name, estimate):
    print(f"\n{name}: {estimate.value:.3f} ({estimate.low:.3f} to {estimate.high:.3f}), of {estimate.n}")
    return estimate.value


def test_rank(shared):
    ours = probekit.rank("monopoly:en", reference="wordnet", fit=True).tables
    measures = ours["agreement"].set_index("measure")
    print(f"\n{measures[['value', 'low', 'high', 'words']].round(3)}")
    wanted = ["polysemy with reference", "fitted predictor with reference", "fitted mono/poly accuracy"]
    assert list(measures.value[wanted]) == pytest.approx([0.64, 0.73, 0.79], abs=0.01)


class PartOf(Given):
    """Some usages, with the background of the corpus that they come from."""

    def __init__(self, words, whole):
        super().__init__((usage for usages in words.values() for usage in usages), "en")
        self.whole = whole

    def background_texts(self):
        return (usage.text for usage in self.whole.usages())


def mean_ari(name, corpus, language="en", encoder=None):
    ours = probekit.senses(corpus, language=language, encoder=encoder, **UNNAMED).tables
    print(ours["trade_off"].pivot(index="threshold", columns="measure", values="value").round(3))
    show(f"{name}, unassigned", stats.mean(ours["words"].noise, 0))
    by_stability(name, ours, corpus)
    return show(name, stats.mean(ours["words"].ari, 0))


def by_stability(name, tables, corpus):
    """A sense matches if its Jaccard overlap with some gold sense is at least a half."""
    usages = tables["senses"].assign(gold=tables["senses"].id.map({u.id: u.sense for u in corpus.usages()}))
    usages = usages.dropna(subset="gold")
    both, found, gold = (
        usages.groupby(["word", *by]).id.transform("size")
        for by in (["cluster", "gold"], ["cluster"], ["gold"])
    )
    overlap = (both / (found + gold - both)).groupby([usages.word, usages.cluster]).max().rename("overlap")
    clusters = tables["clusters"].query("cluster > 0").join(overlap, on=["word", "cluster"], how="inner")
    # A word's only sense is nearly always stable, which would flatter the measure.
    clusters = clusters[clusters.word.map(tables["words"].set_index("word").senses) > 1]
    for stable, own in clusters.groupby(clusters.stability >= STABLE):
        show(
            f"{name}, matching senses (stable: {stable})",
            stats.proportion((own.overlap >= 0.5).sum(), len(own)),
        )


@pytest.mark.parametrize(("encoder", "ari"), [("bert", 0.25), ("xlm-r-large", 0.25)])
def test_senses_on_semcor_s_test_words(semcor, encoder, ari):
    corpus, usages = semcor
    words = hashed_split(usages, 80, 50, 10, 100, 0).test
    assert mean_ari("SemCor", PartOf(words, corpus.component), "en", encoder) == pytest.approx(ari, abs=0.015)


@pytest.mark.parametrize(
    ("name", "language", "encoder", "ari", "tolerance"),
    [
        ("dwug_en", "en", "bert", 0.39, 0.02),
        ("dwug_en", "en", "xlm-r-large", 0.38, 0.02),
        ("dwug_de_sense", "de", "xlm-r", 0.38, 0.03),
        ("dwug_de_sense", "de", "xlm-r-large", 0.44, 0.02),
        ("rudsi", "ru", "xlm-r", 0.24, 0.02),
        ("rudsi", "ru", "xlm-r-large", 0.29, 0.02),
    ],
)
def test_senses_on_word_usage_graphs(shared, name, language, encoder, ari, tolerance):
    corpus = probekit.build("corpus", f"wug:{name}", language=language).component
    assert mean_ari(name, corpus, language, encoder) == pytest.approx(ari, abs=tolerance)


def test_what_the_large_model_gains_in_norwegian(shared):
    large, base = (
        probekit.senses("wug:nordiachange", language="nb", encoder=encoder, **UNNAMED).tables["words"].ari
        for encoder in ("xlm-r-large", "xlm-r")
    )
    assert show("Gain", stats.paired_difference(large, base, 0)) == pytest.approx(0.22, abs=0.03)


def test_one_sense_for_monosemous_words(semcor):
    corpus, usages = semcor
    pools = PoolOptions(sense_counts=probekit.build("lexicon", "wordnet")).pools_of(corpus, 0)
    mono = sorted(pools.by_band["poly-rand"]["mono"], key=lambda w: hashlib.sha256(w.encode()).digest())
    samples = by_word(usages, 100, 0)
    words = PartOf({word: samples[word] for word in mono[len(mono) // 2 :]}, corpus.component)
    tables = probekit.senses(words, **UNNAMED).tables
    print(f"\n{tables['trade_off'][['threshold', 'value']].round(3)}")
    one = np.array(tables["words"].senses == 1)
    assert show("One sense", stats.proportion(int(one.sum()), len(one))) == pytest.approx(0.82, abs=0.02)


def test_b_cubed_at_natural_frequencies(shared, tmp_path):
    """On the half of the lemmas that no choice was made on, through a lens that saw none of the set's."""
    usages = probekit.build("corpus", "semcor-wsi").component.usages()
    lens = tmp_path / "fair.lens"
    probekit.train_lens(
        "bert",
        lens,
        texts=10_000,
        without=sorted({usage.word for usage in usages}),
        set={"experiment.dictionary": None},
    )
    tested = [usage for usage in usages if hashlib.sha256(usage.word.encode()).digest()[0] % 2]
    words = probekit.senses(Given(tested, "en"), lens=lens, **UNNAMED).tables["words"].set_index("word")
    as_one = {
        word: b_cubed([usage.sense for usage in of_word], np.zeros(len(of_word), int))
        for word, of_word in by_word(tested, None, 0).items()
    }
    baseline = pd.Series(as_one)[words.index]
    # A word with too few usages to cluster has one sense.
    ours = words.b_cubed.fillna(baseline)
    show("B-cubed", stats.mean(ours, 0))
    show("One cluster a word", stats.mean(baseline, 0))
    assert show("Gain", stats.paired_difference(ours, baseline, 0)) > 0


class DefiningGoldSenses:
    def plan(self, corpus, seed):
        return Plan(usages := corpus.component.usages(), by_word(usages, None, seed))

    def run(self, studies):
        vectors, wordnet = studies[0].encoders[0], probekit.build("lexicon", "wordnet")
        words = {
            word: [
                [u for u in own if u.sense == sense] for sense, size in sense_sizes(own).items() if size >= 3
            ]
            for word, own in studies[0].details.items()
        }
        space = Space.through(lens_for(vectors.encoder, None))
        rows = []
        for word, matches in definitions.best(words, wordnet.component, vectors, space, "en").items():
            first = looked_up(wordnet.component, *words[word][0][0].headword, "en")[0].key
            for sense, match in zip(words[word], matches, strict=True):
                row = {"word": word, "gold": sense[0].sense, "first": first}
                key, chance = (match.definition.key, match.chance) if match else ("", 0)
                rows.append(row | {"definition_key": key, "definition_confidence": chance})
        return Result("Definitions", [], {"senses": pd.DataFrame(rows)})


def test_definitions(semcor):
    words = Given(usages_in(hashed_split(semcor[1], 80, 50, 10, 100, 0).test), "en")
    senses = probekit.run({"experiment": DefiningGoldSenses()}, corpora=words, encoders="bert").tables[
        "senses"
    ]
    right, shown = senses.definition_key == senses.gold, senses.definition_confidence >= definitions.CONFIDENT
    shares = {
        "The first sense": senses["first"] == senses.gold,
        "Confident": shown,
        "Right if confident": right[shown],
    }
    for name, hits in shares.items():
        show(name, stats.proportion(hits.sum(), len(hits)))
    assert show("Right", stats.proportion(right.sum(), len(right))) == pytest.approx(0.71, abs=0.02)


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

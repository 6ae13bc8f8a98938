import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.metrics import adjusted_rand_score

import probekit
from probekit import ProbekitError
from probekit_plugins.experiments.rank import polysemy, predictor
from samples import MONEY, RIVER, running_text
from support import Bag, Oracle, marked, noise, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")

DEPTHS = np.arange(13) / 12


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text.txt").write_text("\n".join(running_text()))
    return "text.txt"


def test_the_score_follows_its_definition():
    vectors = 1 + noise(0, 9, 13, 20)
    spread = [pdist(vectors[:, layer], "sqeuclidean").mean() / 2 / 20 for layer in (2, 3, 4, 5)]
    core = [pdist(vectors[:, layer], np.dot).mean() / 20 for layer in (8, 9, 10)]
    assert polysemy.polysemy(vectors, DEPTHS)[0] == pytest.approx(np.log(spread).mean() - np.log(core).mean())
    without_first = polysemy.spread_and_core(vectors[1:])
    for ours, expected in zip(polysemy.spread_and_core(vectors), without_first, strict=True):
        np.testing.assert_allclose(ours[:, 1], expected[:, 0])


@pytest.mark.parametrize("usages", [4, 10, 40])
def test_the_interval_covers_the_true_score(usages):
    draws = [
        polysemy.polysemy(1 + np.repeat(noise(seed, usages, 1, 30), 13, axis=1), DEPTHS)
        for seed in range(1000)
    ]
    assert 0.93 <= np.mean([low < 0 < high for _, low, high in draws]) <= 0.98


def test_rank_puts_the_two_sense_word_first_whatever_the_list(text):
    options = {"encoder": Bag(), "out": "out", "set": {"experiment.calibrate": False}}
    both = probekit.rank(text, ["kettle", "bank"], **options).tables["ranking"]
    assert (list(both.word), list(both.senses), list(both.frequency)) == (
        ["bank", "kettle"],
        [2, 1],
        [60, 30],
    )
    alone = probekit.rank(text, "bank", **options).tables["ranking"]
    pd.testing.assert_frame_equal(alone, both[:1])


def test_the_encoder_follows_the_language(cli, text, no_downloaded_models):
    assert " bert " in cli("rank", text, "--dry-run").out
    shown = cli("rank", text, "--language", "DE", "--dry-run").out
    assert " xlm-r " in shown and "does not look like the language 'de'" in shown


def test_a_small_text_lowers_the_sample_and_says_so():
    usages = two_sense_word("bank", 6) + two_sense_word("cell", 4) + two_sense_word("rare", 1)
    run = probekit.rank(usages, encoder=Oracle())
    assert set(run.tables["ranking"].usages) == {8} and "rare (2)" in " ".join(
        run.record["corpora"]["usages"]["notes"]
    )
    with pytest.raises(ProbekitError, match=r"No word has 30 distinct usages: bank \(12\)"):
        probekit.rank(usages, encoder=Oracle(), usages=30)


def test_agreement_with_a_user_s_counts_and_the_fitted_predictor(tmp_path):
    counts = probekit.build("corpus", "semcor-sample").component.sense_counts()
    (tmp_path / "counts.tsv").write_text(
        "".join(f"{word}\t{count}\n" for word, count in list(counts.items())[5:])
    )
    tables = probekit.rank(
        "semcor-sample", encoder=Oracle(), usages=10, reference="counts.tsv", fit=True, out="out"
    ).tables
    known, measures = (
        tables["ranking"].dropna(subset="reference"),
        tables["agreement"].set_index("measure").value,
    )
    assert measures["polysemy with reference"] == pytest.approx(
        spearmanr(known.polysemy, known.reference).statistic
    )
    assert measures["fitted predictor with reference"] > 0.6 and measures["fitted mono/poly accuracy"] > 0.8
    assert len(known) < len(tables["ranking"]) and tables["ranking"].predicted_senses.notna().all()


def test_the_predictor_cannot_learn_a_lemma_from_its_other_part_of_speech():
    lemmas = [f"lemma{index // 2}" for index in range(300)]
    features = [predictor.Features(noise(lemma, 40), noise(lemma, 200)) for lemma in lemmas]
    counts = np.array([1.0 + int(abs(3 * noise((lemma, "count"), 1)[0])) for lemma in lemmas])
    grouped = predictor.predict(features, np.ones(300), lemmas, counts, 0)[0]
    leaking = predictor.predict(features, np.ones(300), list(map(str, range(300))), counts, 0)[0]
    assert abs(spearmanr(grouped, counts).statistic) < 0.2 < 0.5 < spearmanr(leaking, counts).statistic


def test_senses_finds_and_names_two_or_one(text):
    tables = probekit.senses(text, ["bank", "kettle"], encoder=Bag(), out="out").tables
    bank = tables["senses"].query("word == 'bank'")
    assert adjusted_rand_score(bank.text.str.contains("|".join(RIVER)), bank.cluster) == 1
    assert dict(zip(tables["words"].word, tables["words"].senses, strict=True)) == {"bank": 2, "kettle": 1}
    names = [set(context.split(", ")) for context in tables["clusters"].query("word == 'bank'").context]
    assert sorted((own <= set(RIVER), own <= set(MONEY)) for own in names) == [(False, True), (True, False)]
    alone = probekit.senses(text, "bank", encoder=Bag()).tables["senses"]
    pd.testing.assert_frame_equal(alone, bank)
    assert list(tables["trade_off"].value) == sorted(tables["trade_off"].value, reverse=True)


def test_senses_keeps_every_distinct_row_of_a_usages_file():
    usages = (
        two_sense_word()
        + [marked("The same «old» line.", id=str(n)) for n in range(10)]
        + two_sense_word("nan", 1)
    )
    frame = pd.DataFrame(
        [{key: getattr(u, key) for key in ("id", "word", "text", "start", "end")} for u in usages]
    )
    run = probekit.senses(frame, encoder=Bag(), out="out")
    assert run.tables["senses"].groupby("word").cluster.count().to_dict() == {"bank": 12, "nan": 0, "old": 0}
    assert len(run.tables["senses"]) == 15 and run.tables["words"].reason.count() == 2


def test_senses_names_one_least_number_of_usages():
    usages = [usage for each in (1, 2, 3) for usage in two_sense_word(f"w{each}", each)]
    words = probekit.senses(usages, encoder=Bag()).tables["words"]
    assert list(words.reason.dropna()) == ["there are fewer than 6 usages"] * 2
    assert "fewer than 6" in probekit.senses(usages, encoder=Bag(), usages=2).findings[0]


def test_the_background_is_encoded_once():
    probekit.senses(two_sense_word(), encoder=(encoder := Oracle()), set={"experiment.calibrate": False})
    assert len(encoder.seen) == len(set(encoder.seen)) > 12

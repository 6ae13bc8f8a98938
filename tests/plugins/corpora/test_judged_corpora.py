"""Usim and word usage graphs."""

import pandas as pd
import pytest

import probekit
from probekit import ProbekitError
from probekit_plugins.corpora import lexsub
from probekit_plugins.experiments.clusterability import gold
from samples import usim_round


def test_the_mean_ratings(shared):
    usim = probekit.build("corpus", "usim").component
    pairs = usim.judgments().by_word
    assert (len(pairs), len(usim.usages()), sum(map(len, pairs.values()))) == (26, 256, 1133)
    by_id = {usage.id: usage for usage in usim.usages()}
    assert (by_id["2"].key, by_id["2"].form) == ("bright.a", "brighter")
    assert by_id["1"].substitutes == (("intelligent", 3), ("clever", 3), ("smart", 1))
    assert by_id["1886"].substitutes is None


def test_lexsub_s_ill_formed_xml(shared):
    sentences = dict(lexsub.read_sentences(shared / "data" / "lexsub" / "lexsub_test.xml", "utf-8"))
    assert len(sentences) == 1710 and not any("&#" in text for text, _, _ in sentences.values())
    assert all(text[start:end].strip() == text[start:end] != "" for text, start, end in sentences.values())


def test_both_official_rounds(tmp_path):
    root = tmp_path / "data" / "usim"
    second = usim_round(root / "round2", "usim2ratings.csv", ["bar.n", "both.v"], "abcdefgh")
    (root / "round2" / "lexsub_wcdata.xml").write_text(second, encoding="latin-1")
    first = usim_round(root / "round1", "usim.ratings", ["both.v", "old.a"], "xyz", first_id=101)
    with (root / "round1" / "usim.ratings").open("a") as stream:
        stream.write("105,106,?,w,old.a\n")
    with pytest.raises(ProbekitError, match="data get lexsub"):
        probekit.build("corpus", "usim").component.usages()
    (root / "lexsub_trial.xml").write_text(first, encoding="utf-8")
    (root / "lexsub_test.xml").write_text("<corpus/>")
    usim = probekit.build("corpus", "usim").component
    annotators = {word: len({j.annotator for j in own}) for word, own in usim.judgments().by_word.items()}
    assert annotators == {"bar.n": 8, "both.v": 8, "old.a": 3}
    assert {(u.text, u.form) for u in usim.usages() if u.id in ("1", "105")} == {
        ("Café ” 1 bar & so .", "bar"),
        ("Café ” 105 old & so .", "old"),
    }
    assert usim.provenance().dropped == {"undecided judgments": 1}


def test_dwug_s_uiaa_is_its_own_published_agreement(shared):
    dwug = probekit.build("corpus", "wug:dwug_en").component
    assert len(dwug.usages()) == 9107 and "-1" not in {usage.sense for usage in dwug.usages()}
    published = pd.read_csv(
        shared / "data" / "dwug_en" / "stats" / "stats_agreement.csv", sep="\t", index_col="data"
    )
    ours = {word: gold.measures(own, (1, 4))["uiaa"] for word, own in dwug.judgments().by_word.items()}
    assert [round(ours[word], 4) for word in ("plane_nn", "bar_nn", "tip_vb")] == [0.7602, 0.5491, 0.5749]
    assert ours == pytest.approx(published.spr_mean.drop("full").to_dict(), abs=1e-6, nan_ok=True)

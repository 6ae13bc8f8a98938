"""Mono-Poly's released pools, and EuroSense."""

import os
import pickle
import tarfile
import tracemalloc

import pytest

import probekit
from probekit import ProbekitError
from samples import eurosense_sentence


def test_released_pools_keep_their_order_and_duplicates(shared):
    pools = probekit.build("corpus", "monopoly:en").component.pools()
    usages = [usage for words in pools.values() for own in words.values() for usage in own]
    assert (len(usages), len({usage.text for usage in usages})) == (16_720, 8_195)
    assert next(iter(pools["mono"])) == "hotel.n" and any(
        len(set(own)) < 10 for own in pools["poly-rand"].values()
    )
    bands = probekit.build("corpus", "monopoly:fr").component.bands()
    assert {band: len(words) for band, words in bands["poly-rand"].items()} == {
        "low": 300,
        "mid": 300,
        "high": 300,
    }


def test_a_pickle_cannot_run_code(tmp_path):
    class Payload:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    folder = tmp_path / "data" / "monopoly"
    folder.mkdir(parents=True)
    (folder / "mono_poly_semcor_experiments_data_en.pkl").write_bytes(pickle.dumps(Payload()))
    with pytest.raises(ProbekitError, match="only plain data"):
        probekit.build("corpus", "monopoly:en").component.pools()
    assert not (tmp_path / "ran").exists()


def eurosense(tmp_path, sentences, **options):
    (tmp_path / "e.xml").write_text(f"<corpus>{''.join(sentences)}</corpus>", encoding="utf-8")
    return probekit.build("corpus", "eurosense:fr", **({"path": "e.xml"} | options)).component


def test_anchors_are_placed_in_order_and_faults_are_counted(tmp_path):
    text = "La banquette , la banque centrale et la rive de la banque ."
    anchors = ["banque centrale", "rive", "banque", "", "absent"]
    annotations = [("fr", anchor, anchor or "x", f"bn:0000000{n}n") for n, anchor in enumerate(anchors)]
    sentences = [
        eurosense_sentence(0, "fr", text, [*annotations, ("en", "bank", "bank", "bn:1n")]),
        eurosense_sentence(1, "fr", "", [("fr", "a", "a", "bn:1v")]),
        eurosense_sentence(
            2, "fr", "va et va", [("fr", "va", "aller", "bn:1v"), ("fr", "va", "aller", "bn:2v")]
        ),
    ]
    corpus = eurosense(tmp_path, sentences)
    with tarfile.open(tmp_path / "e.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "e.xml", "EuroSense/eurosense.xml")
    for source in (corpus, eurosense(tmp_path, [], path="e.tar.gz")):
        (tmp_path / "e.xml").write_text(f"<corpus>{''.join(sentences)}</corpus>", encoding="utf-8")
        found = [(usage.key, usage.start) for usage in source.usages()]
        assert found == [("rive.n", 40), ("banque.n", 51), ("aller.v", 0), ("aller.v", 6)]
        assert sorted(source.provenance().dropped.values()) == [1, 1, 1, 1]


def test_a_cut_file_is_an_error_and_not_a_smaller_corpus(tmp_path):
    corpus = eurosense(
        tmp_path, [eurosense_sentence(0, "fr", "va", [("fr", "va", "aller", "bn:1v")]), "<sentence"]
    )
    with pytest.raises(ProbekitError, match="cut short"):
        list(corpus.usages())


def test_memory_does_not_follow_the_file(tmp_path):
    sentence = eurosense_sentence(0, "fr", "va " + "et " * 300, [("fr", "va", "aller", "bn:1v")])
    corpus = eurosense(tmp_path, [sentence] * 5000)
    tracemalloc.start()
    count = sum(1 for _ in corpus.usages())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 5000 and peak < (tmp_path / "e.xml").stat().st_size / 10

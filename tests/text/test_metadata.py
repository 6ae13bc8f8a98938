"""A usage's `meta` and `rest`, from the file to the table, and what they do to the cache."""

import json
import pickle
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import ProbekitError, Usage
from probekit.readers.usages import read_usages
from support import Bag, Given, Oracle, marked, plain_loop, two_sense_word

pytestmark = pytest.mark.usefixtures("undrawn_figures")

GAPPED = Usage("give up", "He gave the bank up.", 3, 7, rest=[[17, 19]])


def frame_of(usages, **columns):
    return pd.DataFrame(
        {key: [getattr(u, key) for u in usages] for key in ("word", "text", "start", "end")} | columns
    )


@pytest.mark.parametrize("name", ["u.csv", "u.jsonl", "u.parquet", "frame"])
def test_unknown_columns_reach_the_table(name, tmp_path):
    frame = frame_of(two_sense_word(), Year=range(-6, 6), note=["=1+1", None, "007"] * 4, cluster="mine")
    frame["=cmd"] = "x"
    frame.to_csv("u.csv", sep=";", index=False)
    frame.to_json("u.jsonl", orient="records", lines=True)
    frame.to_parquet("u.parquet")
    run = probekit.senses(frame if name == "frame" else name, encoder=Bag(), out="out")
    table = run.tables["senses"]
    assert list(table.year) == list(map(str, range(-6, 6))) and list(table.note[:3]) == ["=1+1", "", "007"]
    assert set(table.meta_cluster) == {"mine"} and table.cluster.dtype == "Int64"
    assert "'meta_cluster'" in json.dumps(run.record)
    saved = pd.read_csv(tmp_path / "out" / "tables" / "senses.csv")
    assert (saved.note[0], saved.year[0], saved.columns[-1]) == ("'=1+1", -6, "'=cmd")


def test_a_table_of_senses_can_go_round_again(tmp_path):
    frame_of(two_sense_word(), year=1990).to_csv("u.csv", index=False)
    probekit.senses("u.csv", encoder=Bag(), out="1")
    probekit.senses("1/tables/senses.csv", encoder=Bag(), out="2")
    table = probekit.senses("2/tables/senses.csv", encoder=Bag()).tables["senses"]
    assert table.columns.is_unique and {"year", "meta_cluster", "meta_meta_cluster"} <= set(table)


def test_nested_unnamed_and_lookalike_cells_are_kept(tmp_path):
    (tmp_path / "u.csv").write_text(",word,text,rest\n7,bank,a bank,a short one\n")
    assert read_usages("u.csv")[0].meta == {"column 1": "7", "rest": "a short one"}
    row = {"word": "bank", "text": "a bank", "tags": ["é", {"a": 1}], "checked": True, "v": np.arange(2)}
    assert read_usages([row])[0].meta == {"tags": '["é", {"a": 1}]', "checked": "true", "v": "[0, 1]"}


def test_no_cell_is_too_odd_for_a_table():
    rows = [{"word": "bank", "text": "some bank", "title": "cut \ud83d", "odd": {(1, 2): 3}}]
    row = probekit.senses(rows, encoder=Bag(), out="out").tables["senses"].iloc[0]
    assert (row.title, row.odd) == ("cut \\ud83d", "{(1, 2): 3}")


def test_rest_through_parquet_and_pandas():
    frame_of([GAPPED], rest=[[[17, 19]]]).to_parquet("u.parquet")
    for source in ("u.parquet", pd.read_parquet("u.parquet"), frame_of([GAPPED], rest=[[[17, 19.0]]])):
        assert read_usages(source)[0].rest == GAPPED.rest


def test_copies_of_a_usage_have_the_metadata_of_the_first():
    usages = [replace(u, id="", meta={"copy": copy}) for copy in "ab" for u in two_sense_word()]
    assert list(probekit.senses(usages, encoder=Bag()).tables["senses"]["copy"]) == ["a"] * 12


def test_a_word_usage_graph_s_date_and_grouping(shared):
    table = probekit.senses("wug:dwug_en", "attack", encoder=Bag(), usages=20).tables["senses"]
    path = shared / "data" / "dwug_en" / "data" / "attack_nn" / "uses.csv"
    given = pd.read_csv(path, sep="\t", quoting=3, dtype=str, index_col="identifier").loc[table.id]
    assert set(table.word) == {"attack_nn"} and len(table) == 20
    assert (list(table.date), list(table.grouping)) == (list(given.date), list(given.grouping))


@pytest.mark.parametrize("traits", [{}, {"span_only": True}, {"scope": "word"}])
def test_rest_is_in_the_cache_key_and_meta_is_not(traits):
    def encoded(usage):
        encoder = Oracle(fingerprint="1")
        vars(encoder).update(traits)
        probekit.run(
            {"corpora": {"name": Given([usage])}, "encoders": encoder, "experiment": "clusterability"}
        )
        assert not any(seen.meta for seen in encoder.seen)
        return len(encoder.seen)

    changes = [
        {"meta": {"year": "1990"}},
        {"meta": {"year": "2000"}, "source": "x"},
        {"rest": ()},
        {"rest": [(8, 11)]},
        {},
    ]
    assert [encoded(replace(GAPPED, **change)) for change in changes] == [1, 0, 1, 1, 0]


def test_a_subclass_s_own_field_is_in_the_cache_key():
    @dataclass(frozen=True)
    class Glossed(Usage):
        gloss: str = ""

    encoder = Oracle(fingerprint="1")
    probekit.embed([Glossed("a", "a", 0, 1, "", None, None, None, "", gloss) for gloss in "xyx"], encoder)
    assert len(encoder.seen) == 2


def test_a_gapped_target_is_pooled_or_gets_a_note(tiny_bert):
    usage = Usage("x", "the bank of the river", 4, 8, rest=((16, 21),))
    parts = plain_loop(tiny_bert, [marked("the «bank» of the river"), marked("the bank of the «river»")])
    embedding = probekit.embed([usage], f"hf:{tiny_bert}")
    np.testing.assert_allclose(embedding.vectors[0], parts.mean(axis=0), atol=1e-4)
    assert not embedding.notes and "only the first" in next(iter(probekit.embed([usage], Bag()).notes))


def test_rest_survives_a_table_and_its_guard_apostrophe():
    guarded = Usage("give up", "- gave it up", 2, 6, "2", rest=((10, 12),))
    probekit.senses([GAPPED, guarded, marked("«give up»", id="3")], encoder=Bag(), out="out")
    usages = read_usages("out/tables/senses.csv")
    assert [[u.text[a:b] for a, b in u.spans] for u in usages] == [
        ["gave", "up"],
        ["gave", "up"],
        ["give up"],
    ]
    assert "rest" not in usages[0].meta and pickle.loads(pickle.dumps(usages)) == usages


@pytest.mark.parametrize(
    ("rest", "fault"),
    [([(5, 9)], "come after"), ([(17, 30)], "outside"), ([(7, 8)], "white space"), ([(9, 9)], "empty")],
)
def test_a_bad_part_is_refused(rest, fault):
    with pytest.raises(ProbekitError, match=fault):
        replace(GAPPED, rest=rest)

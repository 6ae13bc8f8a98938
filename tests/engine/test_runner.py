import os
from dataclasses import dataclass, replace

import numpy as np
import pytest

import probekit
from probekit import Encoded, ProbekitError
from probekit.engine.encoding import cached as encoding
from probekit.engine.workers import this_machine
from probekit.report import caveats
from support import Given, Oracle, two_sense_word

BANK = two_sense_word()


def run(corpora=None, encoders=None, experiment="clusterability", strict=False, **keys):
    recipe = {
        "corpora": corpora or [Given(BANK)],
        "encoders": encoders or [Oracle()],
        "experiment": experiment,
    }
    return probekit.run(recipe | keys, strict=strict)


def speaking(*languages):
    encoder = Oracle()
    encoder.languages = languages
    return {"name": encoder, "label": "+".join(languages) or "any"}


def test_only_matching_languages_meet():
    corpora = [{"name": Given(BANK, code), "label": code} for code in ("en-GB", "fr")]
    finished = run(corpora, [speaking("en"), speaking("el"), speaking()])
    pairs = [(entry["corpus"], entry["encoder"]) for entry in finished.record["encodings"]]
    assert pairs == [("en-GB", "en"), ("en-GB", "any"), ("fr", "any")]
    assert [skip["name"] for skip in finished.record["skipped"]] == ["el"]


def test_corpora_that_are_skipped_for_their_language_share_a_note():
    corpora = [{"name": Given(BANK, code), "label": f"in-{code}"} for code in ("en", "fr", "es")]
    [note] = caveats.skipped(run(corpora, [speaking("en")]).record)
    assert "in-fr (language fr)" in note and "in-es (language es)" in note


def test_optional_things_are_skipped_with_a_cure_unless_strict():
    corpora, encoders = (
        [Given(BANK), {"name": "usim", "optional": True}],
        [Oracle(), {"name": "elmo", "optional": True}],
    )
    reasons = {skip["name"]: skip["reason"] for skip in run(corpora, encoders).record["skipped"]}
    assert "probekit data get usim" in reasons["usim"] and "probekit data get elmo" in reasons["elmo"]
    with pytest.raises(ProbekitError, match="--strict"):
        run(corpora, encoders, strict=True)
    with pytest.raises(ProbekitError, match="data get usim"):
        run(["usim"])


def test_a_model_with_no_corpus_is_never_fetched():
    unwanted = Oracle()
    unwanted.prepare = lambda download: pytest.fail("it was prepared")
    encoders = [Oracle(), {"name": unwanted, "label": "other", "corpora": ["usim"]}]
    assert list(run([Given(BANK), {"name": "usim", "optional": True}], encoders).record["encoders"]) == [
        "Oracle"
    ]


def test_declined_usages_are_dropped_and_counted():
    class Picky(Oracle):
        def encode(self, usages, runtime):
            return Encoded(
                super().encode(usages, runtime),
                {i: "of taste" for i, u in enumerate(usages) if u.id == "river0"},
            )

    finished = run(encoders=[Picky()])
    assert finished.record["encodings"][0]["dropped"] == {"of taste": 1}
    assert set(finished.tables["clusterability"].usages) == {11}


@pytest.mark.parametrize(("spoil", "message"), [(lambda v: v * np.nan, "NaN"), (lambda v: v[:, :2], "shape")])
def test_a_faulty_encoder_stops_the_run(spoil, message):
    faulty = type("Faulty", (Oracle,), {"encode": lambda self, *given: spoil(Oracle.encode(self, *given))})
    with pytest.raises(ProbekitError, match=message):
        run(encoders=[faulty()])


def test_word_scope_gets_whole_words_and_is_refused_where_words_meet():
    encoder = Oracle()
    encoder.scope = "word"
    run([Given(BANK + two_sense_word("cell"))], [encoder])
    assert sorted((call[0].word, len(call)) for call in encoder.calls) == [("bank", 12), ("cell", 12)]
    with pytest.raises(ProbekitError, match="only within one word"):
        run(["semcor-sample"], [encoder], "anisotropy")
    with pytest.raises(ProbekitError, match="only within one word"):
        probekit.embed(BANK, encoder)


def test_layers_and_transforms_serve_any_experiment():
    assert set(run(layers=[1, -1]).tables["clusterability"].layer) == {1, 3}
    table = run(transforms=["average-layers:2", "standardise:background", "pca:3", "normalise"]).tables[
        "clusterability"
    ]
    assert set(table.layer) == {"2 to 3"} and (table.ari == 1).all()
    with pytest.raises(ProbekitError, match="no layer 7"):
        run(layers=[7])
    with pytest.raises(ProbekitError, match="no layer -5"):
        run(layers=[-5])
    with pytest.raises(ProbekitError, match="fitted per word"):
        run(["semcor-sample"], experiment="anisotropy", transforms=["pca"])
    with pytest.raises(ProbekitError, match="must come before"):
        run(transforms=["pca", "standardise:background"])


def test_a_device_that_is_not_there_is_an_error():
    with pytest.raises(ProbekitError, match="not available"):
        probekit.embed(BANK, Oracle(), device="cuda:63")


def test_several_devices_each_get_a_process_with_one_encoder(monkeypatch):
    @dataclass
    class Telling:
        calls = 0

        def layers(self):
            return [0]

        def encode(self, usages, runtime):
            self.calls += 1
            return np.array([[[len(usage.text), os.getpid(), self.calls]] for usage in usages])

    usages = [replace(BANK[0], text=BANK[0].text + " so" * index) for index in range(30)]
    monkeypatch.setattr(this_machine, "resolve_devices", lambda asked: ["cpu", "cpu"])
    monkeypatch.setattr(encoding, "CPU_CHUNK_CHARACTERS", 200)
    encoder = probekit.Named("telling", "telling", Telling(), {}, Telling)
    lengths, processes, calls = probekit.embed(usages, encoder).vectors[:, 0].T
    assert list(lengths) == [len(usage.text) for usage in usages]
    assert len(set(processes) - {os.getpid()}) == 2 and calls.max() > 2


def test_slow_work_moves_to_processes_in_order(monkeypatch):
    def slowly(number):
        import os
        import time

        time.sleep(2.1 if number == 0 else 0)
        return number, os.getpid()

    monkeypatch.setattr(this_machine.joblib, "cpu_count", lambda: 2)
    numbers, processes = zip(*this_machine.ThisMachine("cpu").map(slowly, iter(range(20)), 20), strict=True)
    assert numbers == tuple(range(20)) and processes[0] not in processes[1:]

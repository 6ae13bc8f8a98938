from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

import probekit
from probekit import Encoded, Plan, ProbekitError, Result
from probekit.engine.cache import store as cache
from probekit.engine.encoding import cached as encoding
from support import Given, Oracle, two_sense_word

USAGES = two_sense_word(each=50)


@dataclass
class Lengths:
    """A third party's experiment, which streams."""

    key: str = "1"
    stops_after: int = 0
    keep: bool = False

    def plan(self, corpus, seed):
        return Plan([], None)

    def run(self, studies):
        (study,), rows = studies, []
        self.read = 0

        def counted():
            for self.read, usage in enumerate(study.corpus.component.usages(), 1):
                yield usage

        def lengths(part):
            return np.linalg.norm(part.vectors, axis=2)

        for part in study.encoders[0].stream(counted(), lengths, "everything", self.key, self.keep):
            rows += [
                (u.id, row if row is None else row[-1]) for u, row in zip(part.usages, part.rows, strict=True)
            ]
            assert self.read <= len(rows) + 2
            if 0 < self.stops_after <= len(rows):
                raise KeyboardInterrupt
        return Result("Lengths", [], {"lengths": pd.DataFrame(rows, columns=["id", "length"])})


class Declining(Oracle):
    def encode(self, usages, runtime):
        declined = {at: "it is the third" for at, usage in enumerate(usages) if usage.id == "river3"}
        return Encoded(super().encode(usages, runtime), declined)


@pytest.fixture(autouse=True)
def small_parts(monkeypatch):
    monkeypatch.setattr(encoding, "CPU_CHUNK_CHARACTERS", 240)


def run(encoder, experiment=None, **recipe):
    return probekit.run(
        {"experiment": experiment or Lengths(), **recipe}, corpora=Given(USAGES), encoders=encoder
    )


def test_every_usage_comes_in_order_and_nothing_stays_in_the_cache(tmp_path):
    done = run(Declining(fingerprint="1"))
    expected = np.linalg.norm(Oracle().encode(USAGES, None)[:, -1], axis=1)
    expected[3] = np.nan
    assert list(done.tables["lengths"].id) == [usage.id for usage in USAGES]
    np.testing.assert_allclose(done.tables["lengths"].length, expected, rtol=1e-6)
    assert "dropped 1 usage, as it is the third" in " ".join(done.notes)
    assert not list((tmp_path / "cache").rglob("*.vectors"))


def test_an_interrupted_run_resumes_unless_the_answers_would_differ():
    whole = run(Declining(fingerprint="1"))
    with pytest.raises(KeyboardInterrupt):
        run(Declining(fingerprint="1"), Lengths(stops_after=60))
    damaged = sorted(cache.journals_folder().glob("*/*.vectors"))[0]
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"?")
    other, resumed = Declining(fingerprint="1"), Declining(fingerprint="1")
    run(other, Lengths(key="2"))
    again = run(resumed)
    assert len(other.seen) == 100 and 30 < len(resumed.seen) <= 51
    assert again.tables["lengths"].equals(whole.tables["lengths"]) and again.notes == whole.notes


def test_cached_vectors_are_used():
    probekit.embed(USAGES[:70], Oracle(fingerprint="1"))
    run(encoder := Oracle(fingerprint="1"))
    assert encoder.seen == USAGES[70:]


def test_what_needs_a_whole_word_cannot_stream():
    with pytest.raises(ProbekitError, match="cannot stream"):
        run(Oracle(), transforms=["standardise:word"])


def test_kept_results_serve_a_later_run_on_any_of_those_usages():
    whole = run(Oracle(fingerprint="1"), Lengths(keep=True)).tables["lengths"]
    encoder = Oracle(fingerprint="1")
    later = probekit.run({"experiment": Lengths(keep=True)}, corpora=Given(USAGES[::-7]), encoders=encoder)
    assert not encoder.seen and list(later.tables["lengths"].length) == list(whole.length[::-7])

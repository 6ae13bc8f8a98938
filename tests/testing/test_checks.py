"""Faulty components must fail the suite, with a message that explains the fault."""

import numpy as np
import pytest

from probekit import Clustering
from probekit.testing import ClustererChecks, EncoderChecks, MetricChecks, TransformChecks
from support import noise


class Sound:
    def layers(self):
        return [0, 1]

    def span(self, usage):
        return usage.text, usage.start, usage.end

    def encode(self, usages, runtime):
        spans = map(self.span, usages)
        return np.array(
            [[noise(text[a:b], 8), noise((text[:a][-20:], text[b:][:20]), 8)] for text, a, b in spans]
        )


class WrongOccurrence(Sound):
    def span(self, usage):
        start = usage.text.index(usage.form)
        return usage.text, start, start + len(usage.form)


class ByteOffsets(Sound):
    def span(self, usage):
        start = len(usage.text.encode()[: usage.start].decode(errors="ignore"))
        return usage.text, usage.start, usage.end if usage.text.isascii() else start

    def encode(self, usages, runtime):
        vectors = super().encode(usages, runtime)
        for vector, usage in zip(vectors, usages, strict=True):
            vector[0] = noise("bank" if usage.text.isascii() and usage.form == "bank" else "the", 8)
        return vectors


class Truncating(Sound):
    def span(self, usage):
        return usage.text[:500], min(usage.start, 496), min(usage.end, 500)


class PaddingLeak(Sound):
    def encode(self, usages, runtime):
        longest = max(len(usage.text) for usage in usages)
        return (
            super().encode(usages, runtime) * np.array([len(u.text) / longest for u in usages])[:, None, None]
        )


class Sorting(Sound):
    def encode(self, usages, runtime):
        return super().encode(sorted(usages, key=lambda usage: len(usage.text)), runtime)


def spoiled(change):
    return type(
        "Spoiled", (Sound,), {"encode": lambda self, *arguments: change(Sound.encode(self, *arguments))}
    )()


def test_a_sound_encoder_passes_every_check():
    calls = []
    EncoderChecks.run(spoiled(lambda vectors: calls.append(len(vectors)) or vectors))
    assert len(calls) > 10


@pytest.mark.parametrize(
    ("encoder", "check", "message"),
    [
        (WrongOccurrence(), "takes_a_repeated_word_by_its_offsets", "wrong occurrence"),
        (PaddingLeak(), "does_not_depend_on_the_batch", "Padding"),
        (spoiled(lambda vectors: vectors * np.nan), "shapes_and_layers", "NaN"),
        (spoiled(lambda vectors: vectors[:, 0]), "shapes_and_layers", "shape"),
        (spoiled(lambda v: v + np.random.default_rng().normal(size=v.shape)), "is_deterministic", "dropout"),
        (Sorting(), "keeps_the_input_order", "order"),
        (Truncating(), "long_text", "window"),
        (ByteOffsets(), "offsets_count_characters", "non-ASCII"),
    ],
)
def test_a_faulty_encoder_fails(encoder, check, message):
    checks = EncoderChecks()
    checks.component = encoder
    with pytest.raises(AssertionError, match=message):
        getattr(checks, f"test_{check}")()
    with pytest.raises(AssertionError):
        EncoderChecks.run(encoder)


class Faulty:
    def measure(self, points, clustering):
        return np.nan

    def cluster(self, points, seed):
        return Clustering(np.random.default_rng().integers(3, size=len(points)))

    def fit(self, vectors):
        return lambda given: given - given.mean(axis=0)


@pytest.mark.parametrize(
    ("checks", "message"),
    [(MetricChecks, "NaN"), (ClustererChecks, "One seed"), (TransformChecks, "depends on the others")],
)
def test_other_faulty_kinds_fail(checks, message):
    with pytest.raises(AssertionError, match=message):
        checks.run(Faulty())

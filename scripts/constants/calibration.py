"""The calibration's constants. Each is scored by the share of monosemous words that get one sense.

The cosines are measured with BERT, and the scales give it the target share. The exponent gives that share to
MiniLM, which has no lens. A score is better the nearer it is to the target.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from constants import development
from constants.inducer import ONE_SENSE, Word, one_sense_share, through_lens, where_target_is_met
from constants.search import Row, row
from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.sampling import background
from probekit.meaning.space import Space, calibration
from probekit.meaning.space.calibration import IN_THE_SAMPLE, OF_A_SENSE, OF_A_WORD, Reference
from probekit.meaning.space.constants import CALIBRATION
from probekit.meaning.space.options import bundled_sample

_MINILM = "hf:sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class _Case:
    """The monosemous words in one space, with the mean cosine from which that space is calibrated."""

    name: str
    words: Sequence[Word]
    cosine: float
    reference: Reference

    def share(self, **changes: float) -> stats.Estimate:
        scale = calibration.core_scale([self.cosine], self.reference._replace(**changes))
        return one_sense_share([word._replace(core_scale=scale) for word in self.words])

    def row(self, constant: str, field: str, derived: float, neutral: float | None = None) -> Row:
        without = None if neutral is None else self.share(**{field: neutral})
        shipped, measure = getattr(CALIBRATION, constant), f"{ONE_SENSE} ({self.name})"
        return row(constant, shipped, derived, measure, self.share(), self.share(**{field: derived}), without)

    def scale_row(self, constant: str) -> Row:
        derived = where_target_is_met(lambda scale: self.share(scale=scale).value, 0.25, 2.0)
        return self.row(constant, "scale", derived, neutral=1.0)


def fit() -> list[Row]:
    text = background(development.semcor(), development.SEED)
    in_text = _without_lens("BERT", "bert", text, OF_A_WORD)
    in_sample = _without_lens("BERT", "bert", bundled_sample(), IN_THE_SAMPLE)
    minilm = _without_lens("MiniLM", _MINILM, bundled_sample(), IN_THE_SAMPLE)
    in_lens = _with_lens()
    # The exponent shortens the core of an encoder whose cosines are above BERT's, and else lengthens it.
    too_few, enough = (1.0, 0.0) if minilm.cosine > IN_THE_SAMPLE.cosine else (0.0, 1.0)
    exponent = where_target_is_met(lambda value: minilm.share(exponent=value).value, too_few, enough)
    return [
        in_text.row("word_cosine_in_text", "cosine", in_text.cosine),
        in_sample.row("word_cosine_in_bundled_sample", "cosine", in_sample.cosine),
        in_lens.row("sense_cosine_in_lens", "cosine", _sense_cosine()),
        in_sample.scale_row("scale_without_lens"),
        in_lens.scale_row("scale_in_lens"),
        minilm.row("scale_exponent", "exponent", exponent, neutral=0.0),
    ]


def _without_lens(name: str, encoder: str, calibrated_on: Sequence[Usage], reference: Reference) -> _Case:
    text = development.encoded(background(development.semcor(), development.SEED), encoder)
    space = Space.standardised_on(text)
    monosemous = development.encoded_words(development.monosemous_words(), encoder)
    sample = development.encoded(calibrated_on, encoder)
    scale = calibration.background_scale(
        sample.usages, Space.standardised_on(sample).vectors(sample), reference
    )
    assert scale
    words = [Word(word.usages, space.vectors(word), scale) for word in monosemous]
    return _Case(name, words, calibration.cosine_behind(scale, reference), reference)


def _with_lens() -> _Case:
    words = through_lens(development.monosemous_words(), "bert")
    return _Case("BERT's lens", words, calibration.cosine_behind(words[0].core_scale, OF_A_SENSE), OF_A_SENSE)


def _sense_cosine() -> float:
    """The shipped lens was not fitted on the development words, so their senses are held out."""
    cosines = []
    for word in through_lens(development.polysemous_words(), "bert"):
        senses = np.array([usage.sense for usage in word.usages])
        groups = [word.vectors[senses == sense] for sense in np.unique(senses)]
        cosines += [calibration.mean_cosine(group) for group in groups if len(group) > 1]
    return float(np.mean(cosines))

"""The inducer's constants, through the shipped lenses.

The threshold is set so that four in five monosemous words get one sense. The others maximise ARI, averaged
over the words of SemCor, NorDiaChange and DWUG DE. Several of them also move the cut, and a finer cut gains
ARI by splitting monosemous words. So each candidate is scored at its own four-in-five threshold.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

import probekit
from constants import development
from constants.search import Grid, Row, row, search
from probekit import Undefined, Usage
from probekit.analysis import stats
from probekit.analysis.agreement import with_gold
from probekit.meaning.space import INDUCER, lens_for, mean_cosine, sense_points
from probekit.meaning.space.constants import InducerConstants
from probekit.protocols import Array, Words
from probekit_plugins.clusterers.merging import Merging

ONE_SENSE_TARGET = 0.8
ONE_SENSE = "monosemous words with one sense"
_GRIDS = {
    "form_share_removed": Grid([0.25, 0.75, 1.0], neutral=0.0),
    "form_prior_usages": Grid([1, 5, 10], neutral=0),
    "threshold_slope": Grid([0.2, 0.6, 0.8], neutral=0.0),
    "min_size_per_root_of_usages": Grid([0.5, 0.75, 1.0], neutral=0.0),
    # With a margin of 2, no cosine is too low, and every usage is assigned.
    "reassignment_margin": Grid([0.0, 0.06, 0.1], neutral=2.0),
    "reassignment_passes": Grid([1, 10], neutral=0),
}


class Word(NamedTuple):
    usages: Sequence[Usage]
    vectors: Array
    core_scale: float


def fit() -> list[Row]:
    polysemous = [
        *through_lens(development.polysemous_words(), "bert"),
        *through_lens(development.norwegian_words(), "xlm-r"),
        *through_lens(development.german_words(), "xlm-r"),
    ]
    monosemous = through_lens(development.monosemous_words(), "bert")

    def at_target(constants: InducerConstants) -> InducerConstants:
        def share_at(threshold: float) -> float:
            return one_sense_share(monosemous, replace(constants, threshold=threshold)).value

        return replace(constants, threshold=where_target_is_met(share_at, 0.7, 0.0))

    def ari(constants: InducerConstants) -> stats.Estimate:
        calibrated = at_target(constants)
        scores = [with_gold(word.usages, _labels(word, calibrated)) for word in polysemous]
        return stats.mean([score["ari"] for score in scores if score], development.SEED)

    calibrated = at_target(INDUCER)
    # The typical cosine only shifts the threshold, so it is measured and not searched for.
    cosines = [mean_cosine(sense_points(*word).vectors) for word in [*polysemous, *monosemous]]
    measured = replace(INDUCER, typical_word_cosine=float(np.mean(cosines)))
    share, rows = one_sense_share(monosemous, INDUCER), []
    for name, derived in (("threshold", calibrated), ("typical_word_cosine", measured)):
        derived_share = one_sense_share(monosemous, derived)
        rows.append(
            row(name, getattr(INDUCER, name), getattr(derived, name), ONE_SENSE, share, derived_share)
        )
    return rows + search(INDUCER, _GRIDS, "ARI", ari)


def through_lens(words: Words, encoder: str) -> list[Word]:
    lens = lens_for(probekit.build("encoder", encoder), None)
    return [
        Word(word.usages, lens(word.vectors, word.layers), lens.core_scale)
        for word in development.encoded_words(words, encoder)
    ]


def one_sense_share(words: Sequence[Word], constants: InducerConstants = INDUCER) -> stats.Estimate:
    return stats.proportion(sum(_labels(word, constants).max() == 0 for word in words), len(words))


def where_target_is_met(share_at: Callable[[float], float], too_few: float, enough: float) -> float:
    """Bisection, between a value at which too few words get one sense and a value at which enough do."""
    while abs(too_few - enough) > 0.005:
        middle = (too_few + enough) / 2
        if share_at(middle) >= ONE_SENSE_TARGET:
            enough = middle
        else:
            too_few = middle
    return enough


def _labels(word: Word, constants: InducerConstants) -> Array:
    clusterer = Merging(constants.threshold)
    clusterer.constants = constants
    with suppress(Undefined):
        return clusterer.cluster(sense_points(*word, constants), development.SEED).labels
    return np.zeros(len(word.usages), int)
